"""Working on several long columns at once. Arrow's functions let go of the interpreter lock, so threads help."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

FEWEST_ROWS = 20_000
T = TypeVar("T")
R = TypeVar("R")


def column_map(work: Callable[[T], R], columns: Iterable[T], rows: int) -> Iterator[R]:
    if rows < FEWEST_ROWS:
        yield from map(work, columns)
        return
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as threads:
        yield from threads.map(work, columns)
