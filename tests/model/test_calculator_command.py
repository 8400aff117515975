"""`tenfold calculator`, from a saved project."""

import pytest

from model.cli import commands
from model.cli.arguments import parser
from model.errors import InputError
from tests.tables import patients


def test_a_saved_project_says_what_it_holds_and_gives_a_calculator(tmp_path, pool, capsys):
    def tenfold(*words):
        options = parser().parse_args(list(map(str, words)))
        assert getattr(commands, options.command)(options, pool) == 0
        return " ".join(capsys.readouterr().out.split())

    data, project, page = (tmp_path / name for name in ("data.csv", "work.tenfold", "page.html"))
    patients(80).to_csv(data, index=False)
    choices = "--target", "state", "--classifiers", "lda,knn", "--folds", 2
    assert "contains your whole table" in tenfold("run", data, *choices, "--out", tmp_path / "out", "--save", project)
    with pytest.raises(InputError, match="the best is the linear discriminant"):
        tenfold("calculator", project, "--out", page, "--classifier", "knn")
    with pytest.raises(InputError, match=r"must end in \.html"):
        tenfold("calculator", project, "--out", project)
    assert not page.exists()
    assert "of the linear discriminant is" in tenfold("calculator", project, "--out", page)
    assert "Calculator for state" in page.read_text("utf-8")
