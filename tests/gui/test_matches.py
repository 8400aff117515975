"""The window proposes a match, and the project remembers it."""

from tests.tables import mixed, table_of


def test_a_confirmed_match_serves_later_files_and_a_move_stands_apart(user):
    new = mixed(150, seed=1)
    new.to_csv(user.folder / "same.csv", index=False)
    renamed = new.rename(columns={"n0": "n0 (mm)"})
    renamed.to_csv(user.folder / "other.csv", index=False)
    renamed.assign(**{"n0 (mm)": new["n0"] + new["n0"].std()}).to_csv(user.folder / "later.csv", index=False)
    user.compare(mixed(150), ["logistic"])
    page = user.page("predict")
    user.click("Open new rows", user.folder / "same.csv")
    expected = page.classified.frame["p_yes"].tolist()
    user.click("Open new rows", user.folder / "other.csv")
    assert not page.has_content
    user.click("Match columns")
    user.click("Use these columns")
    assert page.has_content
    assert page.classified.frame["p_yes"].tolist() == expected
    assert page.classified.table.origin.name == "other.csv"
    user.click("Open new rows", user.folder / "later.csv")
    assert '"n0" has moved' in page.remarks.warnings.text.text()
    assert 'reads "n0 (mm)" as "n0"' in page.remarks.notes.text()


def test_a_test_file_is_matched_in_the_data_check(user):
    user.open(mixed(150))
    test = table_of(mixed(40, seed=1).rename(columns={"n0": "n0 (mm)"}))
    user.document.act(lambda session: session.use_test_file(test))
    user.page("data")
    user.click("Match columns")
    user.click("Use these columns")
    assert user.document.study.recipe.shaping.test_matches == {"n0": "n0 (mm)"}
