"""Starting the window, or saying plainly why it cannot start."""

import ctypes
import gc
import os
import re
import sys
from pathlib import Path

_DEBIAN_PACKAGES = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0", "libgobject-2.0": "libglib2.0-0"}


def open_window(argv: list[str]) -> int:
    # Collecting among modules that live to the end would only delay the window. The application takes over.
    gc.disable()
    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication  # noqa: F401 - loads the system libraries

        if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
            if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                print(
                    "There is no screen to open the window on. See `tenfold --help` for the command line.",
                    file=sys.stderr,
                )
                return 2
            if not os.environ.get("WAYLAND_DISPLAY"):
                # Qt would abort without naming the library that its X11 plugin lacks.
                ctypes.CDLL(
                    str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"))
                )
    except (ImportError, OSError) as error:
        print(missing_library_message(str(error)), file=sys.stderr)
        return 2

    from gui.application import Application

    return Application(argv).run()


def missing_library_message(error: str) -> str:
    library = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)", error)
    if library is None:
        return f"Tenfold's window cannot start: {error}"
    stem, version = library[1].lower(), library[2]
    # Debian names a library's package after the library and its version.
    package = _DEBIAN_PACKAGES.get(stem, stem + ("-" if stem[-1].isdigit() else "") + version)
    return (
        f"Tenfold's window needs the system library {library[0]}.\n"
        f"On Debian or Ubuntu, install it with: sudo apt install {package}\n"
        f"On Fedora: sudo dnf install '{library[0]}()(64bit)'"
    )
