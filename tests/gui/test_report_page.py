from tests.tables import mixed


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
