# The standalone bundle, for the system that this runs on. See docs/install.md.
# ruff: noqa: F821 - PyInstaller provides the undefined names

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ROOT = Path(SPECPATH).parent.parent
WORK = Path(workpath)
sys.path.insert(0, str(ROOT))
from model import VERSION  # noqa: E402

UNUSED_MODULES = [
    "tkinter",
    "pytest",
    "hypothesis",
    "mypy",
    "setuptools",
    "openpyxl",
]
UNUSED_MODULES += ["rich", "pygments", "pyqtgraph.opengl", "pyqtgraph.examples", "PySide6.QtNetwork", "PySide6.QtDBus"]
UNUSED_MODULES += [f"pyarrow.{name}" for name in ("flight", "_flight", "substrait", "_substrait", "tests", "cuda")]
UNUSED_MODULES += [f"pyarrow.{name}" for name in ("_s3fs", "_gcsfs", "_azurefs", "_hdfs")]
UNUSED_FILES = re.compile(
    r"arrow_(python_flight|flight|s3|gcs|azure)|pyarrow/(include|src|tests)/|\.(pyx|pxd|pxi|pyi|h|cc|tp|c)$|Qt/translations/"
    r"|Qt6(Qml|Quick|Pdf|Network|VirtualKeyboard|EglFS|EglFs)|plugins/(tls|egldeviceintegrations|generic|networkinformation)/"
    r"|platforms/libq(eglfs|linuxfb|minimalegl|vnc|vkkhr)|platformthemes/libqgtk|sklearn/datasets/(images|tests)/"
)


imports_of = cache(get_imports)


def icon():
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    image.save(str(WORK / "icon.png"))
    return str(WORK / "icon.png")


def shipped(name, found):
    """The distribution, and all that it needs."""
    distribution = metadata.distribution(name)
    if distribution.name not in found:
        found[distribution.name] = distribution
        for needed in map(Requirement, distribution.requires or []):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                shipped(needed.name, found)
    return found


def without_orphans(binaries):
    """System libraries that only the files left out needed."""
    while sys.platform == "linux":
        needed = {
            Path(name).name for _, source, kind in binaries if kind != "SYMLINK" for name, _ in imports_of(source)
        }
        kept = [
            entry
            for entry in binaries
            if not entry[1].startswith(("/lib", "/usr/lib"))
            or entry[2] != "BINARY"
            or "python" in entry[0]
            or entry[0] in needed
        ]
        if len(kept) == len(binaries):
            break
        binaries = kept
    return binaries


def strip(folder):
    """Libraries that wheels vendor have been patched, and stripping would break them."""
    paths = [
        path for path in Path(folder).rglob("*.so*") if not path.is_symlink() and not path.parent.name.endswith(".libs")
    ]
    subprocess.run(["strip", "--strip-unneeded", *(path for path in paths if "Qt" not in path.parts)], check=True)


def licences(binaries):
    """One text with the licence of everything in the bundle."""
    parts = [f"Python {sys.version.split()[0]}\n\n" + python_licence()]
    for name, distribution in sorted(shipped("tenfold", {}).items()):
        about = distribution.metadata
        files = [
            file
            for file in distribution.files
            if re.search(r"(?i)(licen[cs]e|copying|notice)[^/]*$|licenses/", str(file))
        ]
        texts = [file.locate().read_text("utf-8", "replace") for file in files if file.suffix not in (".py", ".pyc")]
        terms = about.get("License-Expression") or about.get("License") or ""
        parts.append("\n\n".join([f"{name} {distribution.version}", terms, *texts]))
    # Qt's wheels name the LGPL without including it. Debian keeps it, and the terms of its own libraries.
    texts = [*Path("/usr/share/common-licenses").glob("*GPL-3"), *system_copyrights(binaries)]
    parts += [f"{path}\n\n{path.read_text('utf-8', 'replace')}" for path in texts]
    parts.insert(
        0,
        "Qt and PySide6 are used, unchanged and replaceable, under the LGPL 3: "
        "https://www.gnu.org/licenses/lgpl-3.0\nTheir source is at https://download.qt.io/official_releases/",
    )
    return f"\n\n{'=' * 100}\n\n".join(parts)


def python_licence():
    places = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
    return next(
        (place.read_text("utf-8") for place in places if place.exists()), "https://docs.python.org/3/license.html"
    )


def system_copyrights(binaries):
    names = {Path(source).name for _, source, _ in binaries if source.startswith(("/lib", "/usr/lib"))}
    for listing in sorted(Path("/var/lib/dpkg/info").glob("*.list")):
        if names & {line.rpartition("/")[2] for line in listing.read_text().splitlines()}:
            yield from Path("/usr/share/doc").glob(f"{listing.stem.partition(':')[0]}/copyright")


data = [
    (str(path), str(path.parent.relative_to(ROOT)))
    for pattern in ("*.*", "help/*", "marks/*")
    for path in (ROOT / "resources").glob(pattern)
]
data += collect_data_files("chardet")
# python-docx reaches its templates through "parts/..", so that folder has to exist.
data += collect_data_files("docx", include_py_files=True, includes=["templates/*.*", "parts/__init__.py"])
data += collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"])
for name in ("scikit-learn", "lightgbm", "numpy", "scipy", "pandas"):
    data += copy_metadata(name)
analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=data,
    hiddenimports=[name for package in ("gui", "model", "chardet") for name in collect_submodules(package)],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)
binaries, data = (
    [entry for entry in part if not UNUSED_FILES.search(entry[0].replace(os.sep, "/"))]
    for part in (analysis.binaries, analysis.datas)
)
binaries = without_orphans(binaries)
code, picture = PYZ(analysis.pure), icon()
# A Windows program either has a console or has none, so the command line gets a program of its own.
consoles = {"tenfold": False, "tenfold-cli": True} if sys.platform == "win32" else {"tenfold": sys.platform == "linux"}
programs = [
    EXE(
        code,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else picture,
    )
    for name, console in consoles.items()
]
(WORK / "LICENCES.txt").write_text(licences(binaries), "utf-8")
folder = COLLECT(*programs, binaries, [*data, ("LICENCES.txt", str(WORK / "LICENCES.txt"), "DATA")], name="Tenfold")
shutil.copy(WORK / "LICENCES.txt", folder.name)
if sys.platform == "linux":
    strip(folder.name)
if sys.platform == "darwin":
    kind = {"CFBundleTypeName": "Tenfold project", "CFBundleTypeExtensions": ["tenfold"], "CFBundleTypeRole": "Editor"}
    BUNDLE(folder, name="Tenfold.app", icon=picture, version=VERSION, info_plist={"CFBundleDocumentTypes": [kind]})
