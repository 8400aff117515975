"""Recognising a file by its contents, wherever it has moved."""

import hashlib
from typing import BinaryIO

SAMPLED_BYTES = 1024**2


def fingerprint(file: BinaryIO) -> str:
    """From its size and both ends, so that a file of any size takes no time."""
    size = file.seek(0, 2)
    digest = hashlib.sha256()
    for start in (0, max(0, size - SAMPLED_BYTES)):
        file.seek(start)
        digest.update(file.read(SAMPLED_BYTES))
    return f"{size}-{digest.hexdigest()[:32]}"
