"""A report as a workbook: its texts, a formatted sheet for each table, its figures, and for the record all numbers."""

import io
import re
from typing import Any, BinaryIO

import pandas as pd

from model.evaluate.scorecard import Scorecard
from model.export.delimited import pieces
from model.export.documents import layout
from model.export.files import Writer
from model.export.reports import standard_reports
from model.export.workbook import add_sheet, fits_a_sheet, workbook, write_text
from model.report.assembly import Picture, Report
from model.report.blocks import Bullets, Paragraph, Table
from model.text.verdict import verdict
from model.watch import Watch

TEXT_LETTERS, ROW_MM = 110, 5.29
_NUMBER = re.compile(r"−?\d[\d,]*(?:\.(\d+))?(%?)")


def workbook_writer(report: Report, card: Scorecard, watch: Watch) -> Writer:
    def write(file: BinaryIO) -> None:
        with workbook(file) as book:
            first, texts = book.add_worksheet("verdict"), {"Verdict": verdict(card), "Methods": report.methods}
            for heading, blocks in report.parts.items():
                lines = [line for block in blocks for line in _lines(block)]
                texts |= {heading: "\n".join(lines)} if lines and heading not in texts else {}
                for table in (block for block in blocks if isinstance(block, Table)):
                    _add_table(book, f"{table.title.partition('.')[0]} {heading}"[:31], table)
            _add_pictures(book, [block for block in report.blocks if isinstance(block, Picture)])
            if report.audience == "record":
                texts |= _add_numbers(book, card, watch)
            _write_texts(book, first, texts | {"Title": report.title, "About": report.subtitle})

    return write


def _lines(block: object) -> list[str]:
    return [block.text] if isinstance(block, Paragraph) else block.items if isinstance(block, Bullets) else []


def _write_texts(book: Any, sheet: Any, texts: dict[str, str]) -> None:
    wrapped, bold = (book.add_format({"text_wrap": True, "valign": "top", "bold": bold}) for bold in (False, True))
    sheet.set_column(0, 0, 22)
    sheet.set_column(1, 1, TEXT_LETTERS)
    for row, (heading, text) in enumerate(texts.items()):
        write_text(sheet, row, 0, heading, bold)
        write_text(sheet, row, 1, text, wrapped)


def _add_table(book: Any, name: str, table: Table) -> None:
    sheet = book.add_worksheet(name)
    sides = ["left" if place < table.text_columns else "right" for place in range(len(table.headings))]
    sheet.hide_gridlines(2)
    sheet.freeze_panes(2, 0)
    write_text(sheet, 0, 0, table.title, book.add_format({"bold": True, "font_size": 12}))
    for place, (heading, width) in enumerate(zip(table.headings, layout.letters(table).tolist(), strict=True)):
        sheet.set_column(place, place, width + 2)
        look = {"align": sides[place], "text_wrap": True, "valign": "top"}
        write_text(sheet, 1, place, heading, book.add_format(look | {"bold": True, "top": 1, "bottom": 1}))
        plain = book.add_format(look)
        for row, text in enumerate((own[place] for own in table.rows), 2):
            if place >= table.text_columns and (match := _NUMBER.fullmatch(text)):
                decimals, is_share = "." + "0" * len(match[1]) if match[1] else "", bool(match[2])
                value = float(text.rstrip("%").replace(",", "").replace("−", "-")) / (100 if is_share else 1)
                sheet.write_number(row, place, value, book.add_format({"num_format": f"#,##0{decimals}{match[2]}"}))
            else:
                write_text(sheet, row, place, text, plain)
    write_text(sheet, len(table.rows) + 3, 0, table.footnote, book.add_format({"font_color": f"#{layout.MUTED}"}))


def _add_pictures(book: Any, pictures: list[Picture]) -> None:
    if not pictures:
        return
    sheet, bold, row = book.add_worksheet("Figures"), book.add_format({"bold": True}), 0
    sheet.hide_gridlines(2)
    for picture in pictures:
        write_text(sheet, row, 0, picture.title, bold)
        write_text(sheet, row + 1, 0, picture.caption)
        sheet.insert_image(
            row + 2, 0, "figure.png", {"image_data": io.BytesIO(picture.png), "description": picture.title}
        )
        row += 5 + round(picture.height_mm / ROW_MM)


def _add_numbers(book: Any, card: Scorecard, watch: Watch) -> dict[str, str]:
    """A sheet for each CSV report. It gives a note on those that are too long."""
    notes = {}
    for name, frames in standard_reports(card).items():
        frame = pd.concat(pieces(frames))
        if fits_a_sheet(frame):
            add_sheet(book, name, frame, watch)
        else:
            notes[name] = (
                f"Left out: its {len(frame):,} rows are too many for a sheet. Export the CSV reports to get it."
            )
    return notes
