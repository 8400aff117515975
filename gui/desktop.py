"""Making the bundle known to the user's desktop: its place in the menu, and project files. macOS does this itself."""

import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from model import RESOURCES
from model.export.files import text_writer, write_files
from model.export.project import SUFFIX

_MIME_TYPE = "application/x-tenfold"
_MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_MIME_TYPE}">
    <comment>Tenfold project</comment><icon name="tenfold"/><glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def can_register() -> bool:
    return getattr(sys, "frozen", False) and sys.platform != "darwin"


def register() -> None:
    if sys.platform == "win32":
        classes = QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)
        classes.setValue(f"{SUFFIX}/Default", "Tenfold.Project")
        classes.setValue("Tenfold.Project/Default", "Tenfold project")
        classes.setValue("Tenfold.Project/DefaultIcon/Default", sys.executable)
        classes.setValue("Tenfold.Project/shell/open/command/Default", f'"{sys.executable}" "%1"')
        return
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
    entry = {"Type": "Application", "Name": "Tenfold", "Comment": "Compare classifiers on a spreadsheet"}
    entry |= {
        "Exec": f'"{sys.executable}" %f',
        "Icon": "tenfold",
        "MimeType": f"{_MIME_TYPE};",
        "Categories": "Science;",
    }
    texts = {
        "applications/tenfold.desktop": "[Desktop Entry]\n"
        + "".join(f"{key}={value}\n" for key, value in entry.items()),
        "mime/packages/tenfold.xml": _MIME_INFO,
        "icons/hicolor/scalable/apps/tenfold.svg": (RESOURCES / "icon.svg").read_text("utf-8"),
    }
    write_files({home / name: text_writer(text) for name, text in texts.items()})
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, home / folder], check=False, capture_output=True)
