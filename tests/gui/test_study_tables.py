from tests.tables import mixed


def test_the_window_shows_odds_ratios_participants_and_the_flow(user):
    user.compare(mixed(150, classes=3).rename(columns={"n0": "<i>a</i>"}), ["naive_bayes"])
    odds = user.view("odds_ratios")
    assert set(odds.table.cells.grid.frame["Class"]) == {"kind 0", "kind 1", "kind 2"}
    assert odds.equation.toPlainText().count("[<i>a</i>]") == 3
    view = user.view("participants")
    assert "kind 1 (n = 50)" in view.table.cells.grid.names
    assert "too few" in view.verdict.text()
    user.pick(view.which, "From the file's rows to those analysed")
    assert ["Rows analysed", "150"] in view.table.cells.grid.frame.to_numpy().tolist()
    assert not user.errors
