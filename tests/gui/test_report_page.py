import docx
from PySide6.QtWidgets import QApplication

from tests.tables import mixed


def test_a_word_report_for_a_paper_takes_at_most_seven_actions(user):
    user.compare(mixed(120), ["logistic"])
    page = user.page("report")
    user.click("Save as Word", user.folder / "paper.docx")
    assert user.actions <= 7
    document = docx.Document(user.folder / "paper.docx")
    assert page.report.results in "\n".join(paragraph.text for paragraph in document.paragraphs)
    assert len(document.tables) >= 3
    user.click("Copy Methods")
    assert QApplication.clipboard().text() == page.report.methods
    assert page.report.methods in page.preview.toPlainText()


def test_the_preview_and_the_file_follow_the_audience_the_title_and_the_ticks(user):
    user.compare(mixed(120), ["logistic"])
    page = user.page("report")
    user.pick(page.audience, "A manager")
    user.type(page.title, "<b>Who</b> leaves")
    user.click(page.boxes["drivers"])
    shown = page.preview.toPlainText()
    assert shown.startswith("<b>Who</b> leaves")
    assert ("What to do" in shown, "What drives it" in shown, "Methods" in shown) == (True, False, False)
    user.click("Web page", user.folder / "brief.html")
    saved = (user.folder / "brief.html").read_text("utf-8")
    assert ("&lt;b&gt;Who" in saved, "What drives it" in saved, saved.count("data:image/png")) == (True, False, 1)
