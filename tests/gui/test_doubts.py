import numpy as np
import pytest

from tests.tables import patients


def leaking():
    frame = patients(200, 0.4)
    says_sick = (frame["state"] == "sick") ^ (np.arange(200) % 50 == 0)
    frame.insert(0, "<b>ward", np.where(says_sick, "x", "y"))
    return frame


@pytest.mark.parametrize(("button", "is_used"), [("Yes, use it", True), ("No, leave it out", False)])
def test_a_doubt_stands_above_the_leaderboard_until_it_is_answered(user, button, is_used):
    page = user.compare(leaking(), ["logistic"])
    assert user.document.card.rivals[0].scores["auc"] < 0.8
    assert user.button(button).mapToGlobal(page.rect().topLeft()).y() < page.tabs.mapToGlobal(page.rect().topLeft()).y()
    user.click(button)
    card = user.document.card
    assert (card.rivals[0].scores["auc"] > 0.95) == is_used
    assert not (card.result.doubts or page.doubts.cards.count() or user.document.is_outdated)
    user.press("Ctrl+Z")
    user.click("Compare")
    assert page.doubts.cards.count() == 1


def test_the_data_page_names_a_leak_before_any_comparison(user):
    user.open(leaking())
    assert user.document.draft.review.roles["<b>ward"] == "ignored"
    user.click("Use it anyway")
    assert "<b>ward" in user.document.study.dataset.columns
    user.click("Ignore it")
    assert "<b>ward" not in user.document.study.dataset.columns
