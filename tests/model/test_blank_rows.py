"""Blank rows, their ranking, and the files of answers."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from model.errors import InputError
from model.evaluate.blank_rows import blank_table, find_blank_rows
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment import batches
from model.export.answers import answers_writer
from model.export.files import write_files
from model.recipe import ColumnEdit
from model.watch import Watch
from tests.tables import at_positions, fitted_here, mixed, study_of, table_of


def customers(classes=2):
    """The last 20 of 120 rows are blank."""
    frame = mixed(120, classes=classes)
    frame.insert(2, "customer id", [f"Q{number * 7919 % 1009:04}" for number in range(120)])
    frame.loc[100:, "outcome"] = ""
    return frame


def card_of(frame, **choices):
    return Scorecard(fitted_here(study_of(frame, ["logistic"], **choices)))


def saved(path, classified, ranked):
    write_files({path: answers_writer(path, classified, ranked, ".", Watch())})
    return path


def test_only_blank_rows_that_take_part_are_listed_and_the_others_are_counted():
    frame = customers(classes=3)
    frame.loc[:, "n3"], frame.loc[[101, 102, 103], "n3"] = 50.0, 5.0
    study = study_of(frame, left_out_classes=("kind 2",), left_out_rows=at_positions(3, 100, 101), rules=("n3 > 10",))
    blank, of_left_out_class = find_blank_rows(study), (frame["outcome"] == "kind 2").sum()
    assert blank.rows.tolist() == list(range(104, 120))
    assert blank.left_out == (
        f"Not in the list: {100 - of_left_out_class} rows with a known outcome, {of_left_out_class} rows of a class "
        "that you left out, 2 rows that you left out by hand and 2 rows outside the rule n3 > 10."
    )


def test_without_blank_rows_the_message_says_why():
    with pytest.raises(InputError, match='Every row has a value for "outcome"'):
        blank_table(study_of(mixed(60)))
    with pytest.raises(InputError, match="20 rows that you left out by hand"):
        blank_table(study_of(customers(), left_out_rows=at_positions(*range(100, 120))))


def test_blank_rows_get_the_answers_of_the_same_rows_in_a_file(pool):
    whole = customers().sort_values("c0", ignore_index=True)
    whole.loc[whole.index % 9 == 0, "n3"] = 999
    whole.loc[whole.index[whole["outcome"] == ""][0], "c1"] = "overseas"
    written_once = whole.assign(c0=whole["c0"].mask(whole["c0"].duplicated()))
    card = card_of(written_once, columns={"c0": ColumnEdit(fill_down=True), "n2": ColumnEdit(cuts=(45, 55))})
    blank = classify(card, blank_table(card.study), None, pool, Watch()).frame
    from_file = classify(card, table_of(whole), None, pool, Watch()).frame[whole["outcome"] == ""]
    assert blank["customer id"].tolist() == from_file["customer id"].tolist()
    np.testing.assert_allclose(blank["p_yes"], from_file["p_yes"])
    assert np.flatnonzero(blank["warning"].str.contains("c1 has an unseen value")).tolist() == [0]


def test_the_ranked_list_starts_with_rank_identifier_and_percentage_and_keeps_ties_in_order(pool, tmp_path):
    card, new = card_of(customers()), pd.concat([customers()[100:102]] * 20, ignore_index=True)
    new = new.assign(**{"customer id": [f"N{39 - number}" for number in range(40)], "rank": "captain"})
    classified = classify(card, table_of(new), None, pool, Watch())
    plain, ranked = (pd.read_csv(saved(tmp_path / f"{ranked}.csv", classified, ranked)) for ranked in (False, True))
    assert list(plain) == [*new, "predicted", "p_no", "p_yes", "warning"]
    assert list(ranked)[:3] == ["rank", "customer id", "percent_yes"]
    expected = sorted(plain.index, key=lambda row: -plain["p_yes"][row])
    assert ranked["customer id"].tolist() == new["customer id"][expected].tolist()
    assert ranked["rank"].tolist() == list(range(1, 41))
    assert set(ranked["rank (2)"]) == {"captain"}
    np.testing.assert_allclose(ranked["percent_yes"], 100 * ranked["p_yes"], atol=0.05)


def test_a_workbook_is_formatted_and_keeps_the_original_cells(pool, tmp_path):
    cells = {
        "joined": (["31/01/2024", ""], [datetime(2024, 1, 31), None]),
        "seen": (["2024-03-01 14:30", "2024-03-02 09:00"], [datetime(2024, 3, 1, 14, 30), datetime(2024, 3, 2, 9)]),
        "month": (["2024-03", "2024-04"], None),
        "born": (["1850-01-02", "1990-05-06"], None),
        "zoned": (["2024-03-01T23:30:00-05:00", "2024-03-02T10:00:00-05:00"], None),
        "zip": (["00123", "04567"], None),
        "card": (["12345678901234567890", "22345678901234567891"], None),
        "customer id": (["123456789012", "223456789012"], None),
        "<r>note</r>": (["=1+1", "<r>x</r>"], None),
        "visits": (["3", "4"], [3, 4]),
    }
    new = customers()[100:102].assign(**{name: written for name, (written, _) in cells.items()})
    classified = classify(card_of(customers()), table_of(new), None, pool, Watch())
    sheet = openpyxl.load_workbook(saved(tmp_path / "calls.xlsx", classified, False)).active
    columns = {heading.value: below for heading, *below in sheet.columns}
    for name, (written, typed) in cells.items():
        assert [cell.value for cell in columns[name]] == (typed or written), name
    assert columns["<r>note</r>"][0].data_type == "s"
    assert [columns[name][0].number_format for name in ("p_yes", "joined")] == ["0.0%", "yyyy-mm-dd"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
    assert sheet.column_dimensions[columns["card"][0].column_letter].width > 20


def test_batches_change_no_answer_even_with_new_texts(pool, monkeypatch):
    def with_notes(frame, day):
        words = np.where(frame["outcome"] == "yes", "very angry about the bill", "quite happy with the service")
        return frame.assign(note=[f"{text} on {day} {row % 37}" for row, text in enumerate(words)])[["note", *frame]]

    card = card_of(with_notes(mixed(80), "Monday"), columns={"note": ColumnEdit(kind="text")})
    new = table_of(pd.concat([with_notes(mixed(25, seed=1), day) for day in ("Friday", "Monday")]))
    at_once = classify(card, new, None, pool, Watch()).frame["p_yes"]
    monkeypatch.setattr(batches, "BATCH_ROWS", 7)
    np.testing.assert_allclose(classify(card, new, None, pool, Watch()).frame["p_yes"], at_once)


@pytest.mark.parametrize("rows", ["", "t.csv --blank"])
def test_the_command_needs_either_a_file_or_blank(tenfold, capsys, rows):
    assert tenfold(f"predict p.tenfold {rows} --out calls.csv") == 2
    assert "either a file of new rows, or --blank" in capsys.readouterr().err
