"""Writing files so that a failure leaves the earlier ones whole, and no copy behind."""

import errno
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from model.data.cells import Origin
from model.data.fingerprint import fingerprint
from model.errors import InputError
from model.watch import Watch

Writer = Callable[[BinaryIO], object]
_TEMPORARY_NAME = re.compile(r"tenfold-(?P<process>\d{1,9})-[0-9a-f]{8}\.partial")


def write_files(
    writers: Mapping[Path, Writer],
    protected: Collection[Origin] = (),
    watch: Watch | None = None,
    private: bool = False,
) -> None:
    """Writes all to temporary names, and renames them only when the last is complete.

    A link leads to its file, and a file that is replaced keeps its permissions. Only the user can read a `private` one.
    """
    check_destinations(writers, protected)
    real = {path: Path(os.path.realpath(path)) for path in writers}
    temporary = {path: real[path].with_name(f"tenfold-{os.getpid()}-{secrets.token_hex(4)}.partial") for path in real}
    for folder in {path.parent for path in real.values()}:
        remove_leftovers(folder)
    try:
        for position, (path, write) in enumerate(writers.items()):
            if watch:
                watch.step(position / len(writers), f"Writing {path.name}")
            with _explained(path), _created(temporary[path], real[path], private) as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
        for path in writers:
            with _explained(path):
                temporary[path].replace(real[path])
    finally:
        for leftover in temporary.values():
            with suppress(OSError):
                leftover.unlink()


def check_destinations(paths: Iterable[Path], protected: Collection[Origin] = ()) -> None:
    """Raises for a path that cannot or must not be written. It leaves nothing, so it can come before long work."""
    taken: set[Path] = set()
    for path in paths:
        with _explained(path):
            real = Path(os.path.realpath(path))
            if real.is_dir():
                raise InputError(f"{path} is a folder. Give the name of a file.")
            if any(other == real or other in real.parents or real in other.parents for other in taken):
                raise InputError(f"{path} is needed for two different things. Choose another name for one of them.")
            taken.add(real)
            _try_writing(real)
            if real.is_file() and _is_protected(real, protected):
                raise InputError(
                    f"{path.name} is the file that the data came from, and is never overwritten. Choose another name."
                )


def remove_leftovers(folder: Path) -> None:
    """Removes the temporary files of writes that were killed."""
    with suppress(OSError):
        for path in folder.glob("tenfold-*.partial"):
            import psutil

            if (name := _TEMPORARY_NAME.fullmatch(path.name)) and not psutil.pid_exists(int(name["process"])):
                path.unlink()


def text_writer(text: str) -> Writer:
    return lambda file: file.write(text.encode())


def _try_writing(path: Path) -> None:
    folder = next(parent for parent in path.parents if parent.exists())
    for name in path.relative_to(folder).parts:
        # The system finds a name too long only where the folder exists.
        with suppress(FileNotFoundError):
            (folder / name).stat()
    tempfile.TemporaryFile(dir=folder).close()
    if path.exists():
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Choose another name.")
        # Finds a read-only file, or one that a spreadsheet holds, before any other is replaced.
        path.open("r+b").close()


def _is_protected(path: Path, protected: Collection[Origin]) -> bool:
    with path.open("rb") as file:
        if fingerprint(file) in {origin.fingerprint for origin in protected}:
            return True
    for origin in protected:
        with suppress(OSError):
            if origin.path and path.samefile(origin.path):
                return True
    return False


def _created(path: Path, replaced: Path, private: bool) -> BinaryIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = replaced.stat() if replaced.exists() else None
    path.touch(0o600 if private or earlier else 0o666, exist_ok=False)
    file = path.open("wb")
    if earlier and not private:
        # Where the group cannot be kept, the rights of that group must not pass to another.
        with suppress(OSError):
            if path.stat().st_gid != earlier.st_gid:
                os.chown(path, -1, earlier.st_gid)
            path.chmod(stat.S_IMODE(earlier.st_mode))
    return file


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} could not be written: {_advice(error)} Any earlier file is unchanged.") from error


def _advice(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "the disk is full. Free some space, or choose another disk."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
        return "it is read-only, or open in another program such as Excel. Close it there, or choose another folder."
    if error.errno in (errno.ENOTDIR, errno.EEXIST):
        return "a file stands where a folder should be. Choose another place."
    if error.errno == errno.ENAMETOOLONG:
        return "its name is too long. Choose a shorter one."
    return f"{error.strerror or error}. Choose another place."
