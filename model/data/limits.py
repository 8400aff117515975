"""How large a table may be. Past a limit, reading stops at once."""

from model.errors import InputError

ROWS = 20_000_000
COLUMNS = 100_000
CLASSES = 1_000
BYTES = 4 * 1024**3  # Of the file, and of its contents once unpacked.


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    for count, limit, noun in ((rows, ROWS, "rows"), (columns, COLUMNS, "columns")):
        if count > limit:
            raise InputError(f"{name} has more than {limit:,} {noun}, which is Tenfold's limit. Open a part of it.")


def check_size(name: str, size: int) -> None:
    if size > BYTES:
        raise InputError(
            f"{name} holds {size / 1024**3:.1f} GB of data, and Tenfold's limit is {BYTES / 1024**3:g} GB. "
            "Open a part of it."
        )
