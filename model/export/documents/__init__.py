"""A report as a file to read. Each format loads its library only when it is written."""

from model.evaluate.scorecard import Scorecard
from model.export.documents.page import report_page
from model.export.documents.pdf import pdf_writer
from model.export.documents.sheets import workbook_writer
from model.export.documents.word import word_writer
from model.export.files import Writer, text_writer
from model.report.assembly import Report
from model.watch import Watch


def document_writer(report: Report, suffix: str, card: Scorecard, watch: Watch) -> Writer:
    match suffix.lower():
        case ".docx":
            return word_writer(report)
        case ".pdf":
            return pdf_writer(report)
        case ".xlsx":
            return workbook_writer(report, card, watch)
    return text_writer(report_page(report))
