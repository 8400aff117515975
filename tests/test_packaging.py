import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PySide6.QtCore import QStandardPaths

from gui import desktop
from tests.tables import ROOT, mixed

SOURCE = ("main.py", "gui", "model", "resources")
OPEN_A_SAMPLE = """
import sys
from tenfold import main
from gui.application import Application
from model.data.samples import SAMPLES

if __name__ == "__main__":
    application = Application([])
    document = application.window.document
    application.window.storage.open_sample(SAMPLES["fruit"])
    while document.study is None:
        application.processEvents()
    print(main.__file__, len(document.table))
    application.window.close()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in (*SOURCE, "pyproject.toml", "README.md", "LICENSE"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(next((folder / "dist").glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_the_whole_source_under_one_name(wheel):
    files = [
        path.relative_to(ROOT) for name in SOURCE for path in (ROOT / name, *(ROOT / name).rglob("*")) if path.is_file()
    ]
    expected = {f"tenfold/{path.as_posix()}" for path in files if not {"__pycache__", "bundle"} & set(path.parts)}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_wheel_works_outside_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    mixed(60).to_csv(tmp_path / "t.csv", index=False)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "TENFOLD_HOME": str(tmp_path)}

    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
            timeout=120,
        ).stdout

    assert "better than guessing" in python(
        "-m", "tenfold.main", "run", "t.csv", "--target", "outcome", "--out", "o", "--html"
    )
    assert python("-c", OPEN_A_SAMPLE).strip() == f"{Path(tmp_path, 'site', 'tenfold', 'main.py')} 120"


def test_the_window_shows_without_scikit_learn(tmp_path):
    script = (
        "import sys; from gui.application import Application; Application([]).window.show(); "
        "print('sklearn' in sys.modules)"
    )
    environment = os.environ | {"TENFOLD_HOME": str(tmp_path)}
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True).stdout
        == "False\n"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the files are those of Linux desktops")
def test_registering_ties_project_files_to_the_program(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation) == str(tmp_path)
    desktop.register()
    assert f'Exec="{sys.executable}" %f' in (tmp_path / "applications" / "tenfold.desktop").read_text()
    assert "*.tenfold" in (tmp_path / "mime" / "packages" / "tenfold.xml").read_text()
