"""A report for Word, with real headings, captions and tables, so that it can be edited and pasted from."""

import io
from typing import Any, BinaryIO

from model.export.documents import layout
from model.export.files import Writer
from model.report.assembly import Picture, Report, printable
from model.report.blocks import Bullets, Paragraph, Table


def word_writer(report: Report) -> Writer:
    def write(file: BinaryIO) -> None:
        document = _empty_document(printable(report.title))
        document.add_paragraph(printable(report.title), "Title")
        document.add_paragraph(printable(report.subtitle), "Note")
        for heading, blocks in report.parts.items():
            document.add_heading(heading, 1)
            for block in blocks:
                match block:
                    case Paragraph():
                        document.add_paragraph(printable(block.text), "Note" if block.is_small else None)
                    case Bullets():
                        for item in block.items:
                            document.add_paragraph(printable(item), "List Bullet")
                    case Table():
                        _add_table(document, block)
                    case Picture():
                        _add_picture(document, block)
        document.save(file)

    return write


def _element(tag: str, **attributes: str) -> Any:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _empty_document(title: str) -> Any:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm, Pt, RGBColor

    document = docx.Document()
    properties, page, styles = document.core_properties, document.sections[0], document.styles
    properties.title, properties.author, properties.comments = title[:255], "", ""
    page.page_width, page.page_height = map(Mm, layout.PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(layout.MARGIN_MM)
    for name in ("Note", "Table Text", "Table Figures"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    for name, points, before, after, colour in (
        ("Normal", 10, 0, 6, "000000"),
        ("Title", 20, 0, 4, "000000"),
        ("Heading 1", 13, 14, 4, layout.ACCENT),
        ("Caption", 9, 6, 4, "000000"),
        ("Note", 8.5, 3, 6, layout.MUTED),
        ("Table Text", 9, 1.5, 1.5, "000000"),
        ("Table Figures", 9, 1.5, 1.5, "000000"),
    ):
        font, spacing = styles[name].font, styles[name].paragraph_format
        font.name, font.size, font.color.rgb = "Calibri", Pt(points), RGBColor.from_string(colour)
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    styles["Table Figures"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer, number = page.footer.paragraphs[0], _element("fldSimple", instr="PAGE")
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    number.append(footer.add_run("1").element)
    footer._p.append(number)
    return document


def _rule(cell: Any, sides: list[str]) -> None:
    borders = _element("tcBorders")
    borders.extend(_element(side, val="single", sz="6", color="000000") for side in sides)
    cell._tc.get_or_add_tcPr().append(borders)


def _add_table(document: Any, table: Table) -> None:
    """With a journal's three rules."""
    from docx.shared import Mm, Pt

    document.add_paragraph(printable(table.title), "Caption").paragraph_format.keep_with_next = True
    grid, widths = document.add_table(0, len(table.headings)), layout.column_mm(table)
    grid.autofit, size = False, Pt(layout.table_points(table))
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Mm(width)
    # By its id, since looking a style up by name for every cell is slow.
    left, right = (document.styles[name].style_id for name in ("Table Text", "Table Figures"))
    for number, texts in enumerate([table.headings, *table.rows]):
        row, is_last = grid.add_row(), number == len(table.rows)
        marks = ["cantSplit"] if number else ["cantSplit", "tblHeader"]
        row._tr.get_or_add_trPr().extend(map(_element, marks))
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = left if place < table.text_columns else right
            stays = not number or (len(table.rows) <= layout.ROWS_KEPT_TOGETHER and not is_last)
            paragraph.paragraph_format.keep_with_next = stays or (is_last and bool(table.footnote))
            run = paragraph.add_run(printable(text))
            run.bold, run.font.size = not number, size
            if not number or is_last:
                _rule(cell, ["bottom"] if number else ["top", "bottom"])
    document.add_paragraph(printable(table.footnote), "Note")


def _add_picture(document: Any, picture: Picture) -> None:
    from docx.shared import Mm

    holder = document.add_paragraph()
    holder.paragraph_format.keep_with_next = True
    shape = holder.add_run().add_picture(
        io.BytesIO(picture.png), height=Mm(min(picture.height_mm, layout.MOST_PICTURE_MM))
    )
    shape._inline.docPr.set("descr", printable(picture.title))
    caption = document.add_paragraph(printable(f"{picture.title} "), "Caption")
    caption.add_run(printable(picture.caption)).bold = False
    caption.paragraph_format.keep_together = True
