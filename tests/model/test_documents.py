"""The three reports, in the four formats."""

import io
import re
import shutil
import subprocess

import docx
import openpyxl
import pytest

from model.evaluate.scorecard import Scorecard
from model.export.documents import document_writer
from model.recipe import ReportChoices, Validation
from model.report.assembly import Assembler, Picture
from model.report.blocks import Table
from model.watch import Watch
from tests.tables import fitted_here, mixed, patients, study_of

CLASSES = {"no": "=1+1", "yes": "<b>x</b> &amp; $y_1$"}
TITLE = "<i>Étude</i> 研究 {{ 1 }}\x0b"
FEW_FOLDS = Validation(folds=3)


@pytest.fixture(scope="module")
def assembler(pool):
    frame = mixed(240).replace(CLASSES).rename(columns={"n0": "<script>alert(1)</script>", "c0": "<r>y</r>"})
    return Assembler(Scorecard(fitted_here(study_of(frame, ["logistic", "tree"], validation=FEW_FOLDS))), pool)


@pytest.fixture(scope="module")
def record(assembler):
    return assembler.report(ReportChoices("record", TITLE), Watch())


def saved(report, suffix, assembler):
    file = io.BytesIO()
    document_writer(report, suffix, assembler.card, Watch())(file)
    return io.BytesIO(file.getvalue())


def test_word_has_every_table_cell_for_cell_and_every_figure(record, assembler):
    document = docx.Document(saved(record, ".docx", assembler))
    tables = [[table.headings, *table.rows] for table in record.blocks if isinstance(table, Table)]
    assert [[[cell.text for cell in row.cells] for row in table.rows] for table in document.tables] == tables
    assert len(document.inline_shapes) == sum(isinstance(block, Picture) for block in record.blocks) > 5
    assert document.paragraphs[0].text == TITLE.strip()
    assert record.problems == []


def test_the_table_of_classifiers_has_the_scorecards_figures(record, assembler):
    (table,), card = record.parts["Classifiers"], assembler.card
    line = dict(zip(table.headings, next(row for row in table.rows if row[0] == "Logistic regression"), strict=True))
    figures = card.predictions["logistic"].scores["auc"], *card.intervals["logistic"]["auc"]
    assert line["AUC (95% CI)"] == "{:.2f} ({:.2f} to {:.2f})".format(*figures)


def test_tables_and_figures_are_numbered_in_order(record):
    for kind, word in ((Table, "Table"), (Picture, "Figure")):
        titles = [block.title for block in record.blocks if isinstance(block, kind)]
        assert [title.partition(".")[0] for title in titles] == [f"{word} {at + 1}" for at in range(len(titles))]


def test_users_text_stays_text_in_the_page(record, assembler):
    page = saved(record, ".html", assembler).read().decode("utf-8-sig")
    assert "&lt;b&gt;x&lt;/b&gt; &amp;amp;" in page
    assert not any(tag in page for tag in ("<b>x", "<i>", "<r>", "<script", "http:", "https:"))


def test_users_text_stays_text_in_the_workbook_and_numbers_are_numbers(record, assembler):
    book = openpyxl.load_workbook(saved(record, ".xlsx", assembler))
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert {row[1].value for row in book["per_class"].iter_rows(min_row=2)} == set(CLASSES.values())
    assert book["summary"]["C2"].value == pytest.approx(assembler.card.rivals[0].scores["accuracy"])
    (sheet,) = (sheet for sheet in book if sheet.title.endswith("Each class"))
    assert {(row[0].value, row[1].value) for row in sheet.iter_rows(3, 4)} == {(name, 120) for name in CLASSES.values()}


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_users_text_stays_text_in_the_pdf(record, assembler):
    pdf = saved(record, ".pdf", assembler).read()
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert all(piece in text for piece in ("<i>Étude</i>", "{{ 1 }}", CLASSES["yes"], "<r>y</r>"))


def test_a_manager_gets_two_pages_that_name_what_drives_it(assembler):
    report = assembler.report(ReportChoices("manager"), Watch())
    assert list(report.parts) == ["What can be predicted", "How well", "What drives it", "What to do"]
    assert 'The higher "n1" is, the' in " ".join(report.parts["What drives it"][0].items)
    assert len(re.findall(rb"/Type /Page\b", saved(report, ".pdf", assembler).read())) <= 2


def test_a_manager_is_told_not_to_act_on_noise(pool):
    card = Scorecard(fitted_here(study_of(patients(shift=0), ["logistic"], validation=FEW_FOLDS)))
    report = Assembler(card, pool).report(ReportChoices("manager"), Watch())
    assert "could not be predicted" in report.parts["What can be predicted"][0].text
    assert "What drives it" not in report.parts
    assert "Do not base decisions on this model." in report.parts["What to do"][0].items


def test_the_command_line_writes_the_chosen_sections(tenfold, tmp_path):
    patients(80).to_csv("t.csv", index=False)
    run = "run t.csv --target state --classifiers logistic --folds 3 --out o --docx --title Study --sections"
    assert tenfold(f"{run} results,classifiers") == 0
    paragraphs = docx.Document(tmp_path / "o/report.docx").paragraphs
    assert [own.text for own in paragraphs if own.style.name in ("Title", "Heading 1")] == [
        "Study",
        "Results",
        "Classifiers",
    ]
    assert tenfold(f"{run} nothing") == 2
