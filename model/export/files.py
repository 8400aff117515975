"""Writing files so that a failure leaves the earlier ones whole."""

import errno
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from model.errors import InputError
from model.watch import Watch

Writer = Callable[[BinaryIO], object]


def write_files(writers: Mapping[Path, Writer], protected: Collection[Path] = (), watch: Watch | None = None) -> None:
    """All go to temporary names first, and are renamed only when the last is complete."""
    refuse_overwriting(writers, protected)
    temporary = {path: path.with_name(f".{path.name}.partial") for path in writers}
    path = Path()
    try:
        for position, (path, write) in enumerate(writers.items()):
            if watch:
                watch.step(position / len(writers), f"Writing {path.name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                # Finds a read-only file, or one that a spreadsheet holds, before any other is replaced.
                path.open("r+b").close()
            with temporary[path].open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        for path in writers:
            temporary[path].replace(path)
    except OSError as error:
        raise InputError(f"{path} could not be written: {_advice(error)} Any earlier file is unchanged.") from error
    finally:
        for leftover in temporary.values():
            with suppress(OSError):
                leftover.unlink()


def refuse_overwriting(paths: Collection[Path], protected: Collection[Path]) -> None:
    for path in paths:
        if not path.name or path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in protected):
            raise InputError(
                f"{path.name} is the file that the data came from, and is never overwritten. Choose another name."
            )


def _advice(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "the disk is full. Free some space, or choose another disk."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
        return "it is read-only, or open in another program such as Excel. Close it there, or choose another folder."
    if error.errno in (errno.ENOTDIR, errno.EEXIST):
        return "a file stands where a folder should be. Choose another place."
    return f"{error.strerror or error}. Choose another place."


def text_writer(text: str) -> Writer:
    return lambda file: file.write(text.encode())
