"""A report as a PDF of A4 pages."""

import html
import io
import unicodedata
from functools import cache
from itertools import groupby
from typing import Any, BinaryIO

from model.export.documents import layout
from model.export.files import Writer
from model.report.assembly import Picture, Printed, Report, printable
from model.report.blocks import Bullets, Paragraph, Table

PLAIN, BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Every PDF reader supplies these itself. They go by the start of a letter's Unicode name.
_READERS_FONTS = {"HANGUL": "HYGothic-Medium", "HIRAGANA": "HeiseiKakuGo-W5", "KATAKANA": "HeiseiKakuGo-W5"}
_READERS_FONTS |= dict.fromkeys(("CJK", "IDEOGRAPHIC", "FULLWIDTH"), "STSong-Light")


def pdf_writer(report: Report) -> Writer:
    def write(file: BinaryIO) -> None:
        from reportlab import platypus
        from reportlab.lib.units import mm

        story = [_text(report.title, 18, BOLD), _text(report.subtitle, 8, colour=layout.MUTED)]
        for heading, blocks in report.parts.items():
            pieces = [_flowables(block) for block in blocks]
            pieces[0].insert(0, _text(heading, 12, BOLD, layout.ACCENT, spaceBefore=12))
            for block, own in zip(blocks, pieces, strict=True):
                is_short = isinstance(block, Picture) or (
                    isinstance(block, Table) and len(block.rows) <= layout.ROWS_KEPT_TOGETHER
                )
                story += [platypus.KeepTogether(own)] if is_short else [platypus.CondPageBreak(35 * mm), *own]
        # A frame has 6 points of padding.
        margins = {f"{side}Margin": layout.MARGIN_MM * mm - 6 for side in ("left", "right", "top", "bottom")}
        size = [side * mm for side in layout.PAGE_MM]
        names = {"title": report.title, "author": "", "subject": "", "creator": "Tenfold"}
        document = platypus.SimpleDocTemplate(file, pagesize=size, **margins, **names)
        document.build(story, onFirstPage=_number_page, onLaterPages=_number_page)

    return write


def _number_page(canvas: Any, document: Any) -> None:
    canvas.setFont(PLAIN, 8)
    canvas.drawCentredString(document.pagesize[0] / 2, 30, str(document.page))


@cache
def _letters_of(font: str) -> frozenset[int]:
    """Registers one of the fonts that come with matplotlib."""
    import matplotlib
    from reportlab.pdfbase import pdfmetrics, ttfonts

    loaded = ttfonts.TTFont(font, f"{matplotlib.get_data_path()}/fonts/ttf/{font}.ttf")
    pdfmetrics.registerFont(loaded)
    return frozenset(loaded.face.charToGlyph)


@cache
def _font_for(letter: str, usual: str) -> str:
    from reportlab.pdfbase import cidfonts, pdfmetrics

    font = _READERS_FONTS.get(unicodedata.name(letter, "?").replace("-", " ").split()[0])
    if ord(letter) in _letters_of(usual) or font is None:
        return usual
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(font))
    return font


def _markup(text: str, usual: str) -> str:
    runs = groupby(printable(text), lambda letter: _font_for(letter, usual))
    return "".join(f'<font name="{font}">{html.escape("".join(letters))}</font>' for font, letters in runs)


def _text(text: str, points: float, font: str = PLAIN, colour: str = "000000", lead: str = "", **style: Any) -> Any:
    """`lead` comes first, in bold."""
    from reportlab import platypus
    from reportlab.lib.styles import ParagraphStyle

    _letters_of(PLAIN)
    sizes = {"fontSize": points, "leading": 1.35 * points, "spaceAfter": points / 2, "bulletFontSize": points}
    look = ParagraphStyle("", fontName=PLAIN, bulletFontName=PLAIN, textColor=f"#{colour}", **sizes | style)
    return platypus.Paragraph(_markup(lead, BOLD) + _markup(text, font), look, "•" if "bulletIndent" in style else None)


def _flowables(block: Printed) -> list[Any]:
    from reportlab import platypus
    from reportlab.lib.units import mm

    match block:
        case Paragraph():
            return [_text(block.text, 7.5, colour=layout.MUTED) if block.is_small else _text(block.text, 9)]
        case Bullets():
            return [_text(item, 9, leftIndent=14, bulletIndent=3) for item in block.items]
        case Table():
            footnote = _text(block.footnote, 7.5, colour=layout.MUTED, spaceBefore=3)
            return [_text(block.title, 8.5, BOLD, spaceBefore=6), _grid(block), footnote]
    scale = mm * min(1, layout.MOST_PICTURE_MM / block.height_mm)
    image = platypus.Image(io.BytesIO(block.png), block.width_mm * scale, block.height_mm * scale, hAlign="LEFT")
    return [image, _text(block.caption, 8, lead=f"{block.title} ", spaceBefore=3)]


def _grid(table: Table) -> Any:
    from reportlab import platypus
    from reportlab.lib.enums import TA_LEFT, TA_RIGHT
    from reportlab.lib.units import mm

    # This font runs wider than Word's.
    points = 0.88 * layout.table_points(table)

    def cell(text: str, place: int, font: str) -> Any:
        indent = points / 2 * (len(text) - len(text.lstrip()))
        return _text(
            text.lstrip(),
            points,
            font,
            alignment=TA_LEFT if place < table.text_columns else TA_RIGHT,
            leftIndent=indent,
        )

    lines = [(table.headings, BOLD), *((row, PLAIN) for row in table.rows)]
    cells = [[cell(text, place, font) for place, text in enumerate(texts)] for texts, font in lines]
    style: list[tuple] = [
        (rule, (0, row), (-1, row), 0.6, "black")
        for rule, row in (("LINEABOVE", 0), ("LINEBELOW", 0), ("LINEBELOW", -1))
    ]
    style += [(f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("TOP", "BOTTOM", "LEFT", "RIGHT")]
    widths = [width * mm for width in layout.column_mm(table)]
    return platypus.Table(
        cells, widths, style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")], repeatRows=1, splitInRow=1
    )
