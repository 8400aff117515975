"""From a sheet with blank outcomes to a list that someone can act on."""

from PySide6.QtWidgets import QAbstractButton

from tests.tables import mixed


def test_a_table_without_blank_rows_gets_no_such_offer(user):
    user.compare(mixed(60), ["logistic"])
    for place in ("compare", "predict"):
        buttons = user.page(place).findChildren(QAbstractButton)
        (offer,) = (button for button in buttons if button.accessibleName() == "Predict the blank rows")
        assert not offer.isVisible()
