import re

from docs.regenerate import DOCS, classifiers_page
from model.cli.arguments import parser
from tests.tables import ROOT


def test_the_table_of_classifiers_is_the_catalogues():
    assert (DOCS / "classifiers.md").read_text("utf-8") == classifiers_page()


def test_every_option_is_documented():
    commands = next(action for action in parser()._actions if action.dest == "command").choices.values()
    options = {name for command in commands for name in re.findall(r"--[a-z-]+", command.format_usage())}
    assert options <= set(re.findall(r"--[a-z-]+", (DOCS / "command-line.md").read_text("utf-8")))


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
