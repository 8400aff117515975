import contextlib

import pytest

from model import cli
from tests.tables import mixed


@pytest.fixture
def tenfold(tmp_path, pool, monkeypatch):
    """The command line in this process, in a folder that holds `t.csv`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "Pool", lambda jobs: contextlib.nullcontext(pool))
    mixed(120).to_csv("t.csv", index=False)
    return lambda line: cli.main(line.split())
