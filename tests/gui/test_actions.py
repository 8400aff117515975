"""How many actions each job takes from launch. An action is a click, a choice in a list, or a confirmed dialog."""

import subprocess
import sys

import docx
import pandas as pd
from PySide6.QtWidgets import QApplication

from model.recipe import ModelSpec, Validation
from tests.tables import ROOT, mixed


def untimed(path):
    frame = pd.read_csv(path)
    return frame.drop(columns=[name for name in frame if name.endswith("_seconds")])


def test_roc_curves_take_three_actions_and_the_command_lines_files_five(user):
    user.open(mixed(200))
    user.start_held_comparison(fits=8)
    assert user.actions == 3
    page = user.window.page("compare")
    user.qtbot.waitUntil(lambda: page.roc.figure.plot.chart is not None, timeout=60_000)
    assert user.document.card.result.is_running
    user.document.pool.release()
    user.wait()
    assert page.verdict.lead.text().startswith('"outcome" can be predicted.')
    assert page.leaderboard.view.grid.rowCount() == 9
    user.click("Export", user.folder)
    assert user.actions == 5

    (exported,) = user.folder.glob("table reports *")
    command = [sys.executable, ROOT / "main.py", "run", "table.csv", "--target", "outcome", "--out", "cli"]
    subprocess.run(command, cwd=user.folder, check=True, capture_output=True)
    assert {path.name for path in exported.iterdir()} == {path.name for path in (user.folder / "cli").iterdir()}
    for path in exported.glob("*.csv"):
        pd.testing.assert_frame_equal(untimed(path), untimed(user.folder / "cli" / path.name))
    assert (exported / "verdict.txt").read_text() == (user.folder / "cli" / "verdict.txt").read_text()


def test_from_launch_to_a_file_of_predictions_takes_at_most_eight_actions(user):
    mixed(20, seed=1).drop(columns="outcome").to_csv(user.folder / "new.csv", index=False)
    user.open(mixed(100))
    user.document.change(classifiers=(ModelSpec("logistic"),))  # Only to be quick.
    user.click("Compare")
    user.click("Predict new rows")
    user.click("Open new rows", user.folder / "new.csv")
    user.click("Save as CSV", user.folder / "answers.csv")
    assert user.actions <= 8
    answers = pd.read_csv(user.folder / "answers.csv")
    assert answers["n0"].tolist() == mixed(20, seed=1)["n0"].tolist()
    assert ((answers["p_yes"] > 0.5) == (answers["predicted"] == "yes")).all()


def test_from_a_sheet_with_blank_outcomes_to_a_ranked_workbook_with_reasons_takes_six_actions(user):
    customers = mixed(120)
    customers.insert(1, "customer id", [f"{number * 7919 % 1009:05}" for number in range(120)])
    customers.loc[100:, "outcome"] = None
    customers.to_excel(user.folder / "customers.xlsx", index=False)
    user.click("Open a table", user.folder / "customers.xlsx")
    user.document.change(classifiers=(ModelSpec("logistic"),))  # Only to be quick.
    user.click("Compare")
    assert user.button("Predict the blank rows").text() == "Predict the 20 blank rows"
    user.click("Predict the blank rows")
    user.click("Save as a workbook", user.folder / "calls.xlsx")
    assert user.actions <= 6

    calls = pd.read_excel(user.folder / "calls.xlsx", dtype={"customer id": str}, engine="openpyxl")
    assert list(calls)[:6] == ["rank", "customer id", "p_yes", "reason_1", "reason_2", "reason_3"]
    assert sorted(calls["customer id"]) == sorted(customers["customer id"][100:])
    assert calls["rank"].tolist() == list(range(1, 21))
    assert calls["p_yes"].is_monotonic_decreasing
    leading = calls.iloc[0]
    column = leading["reason_1"].split()[0]
    assert str(leading[column]).removesuffix(".0") in leading["reason_1"]
    shown = user.window.page("predict").rows.grid
    assert [shown.index(0, place).data() for place in range(4)] == [
        "1",
        leading["customer id"],
        f"{leading['p_yes']:.1%}",
        leading["reason_1"],
    ]


def test_a_word_report_for_a_paper_takes_at_most_seven_actions(user):
    user.compare(mixed(120), ["logistic"])
    user.click("Make a report")
    page = user.window.page("report")
    user.click("Save as Word", user.folder / "paper.docx")
    assert user.actions <= 7
    document = docx.Document(user.folder / "paper.docx")
    assert page.report.results in "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert len(document.tables) >= 3
    user.click("Copy Methods")
    assert QApplication.clipboard().text() == page.report.methods
    assert page.report.methods in page.preview.toPlainText()


def test_the_same_analysis_on_next_months_file_takes_four_actions(new_user):
    earlier = new_user()
    earlier.open(mixed(80))
    earlier.document.change(classifiers=(ModelSpec("tree"),), validation=Validation(folds=4), metric="recall")
    earlier.click("Compare")
    earlier.press("Ctrl+S", earlier.folder / "monthly.tenfold")
    earlier.window.close()
    mixed(110, seed=1).to_csv(earlier.folder / "february.csv", index=False)

    user = new_user()
    user.click("monthly.tenfold")
    user.choose_in_menu_bar("Table", "Apply this setup", answer=user.folder / "february.csv")
    user.click("Compare")
    assert user.actions <= 4
    card = user.document.card
    assert (card.best, len(card.study.folds), card.metric.key, len(card.rivals[0].rows)) == ("tree", 4, "recall", 110)
    assert user.window.page("compare").verdict.isVisible()
