"""The different cells of a column, so that each is read only once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.data import stored
from model.data.cells import CellArray, as_text


@dataclass(frozen=True, eq=False)
class Distinct:
    texts: pa.Array  # In order of first appearance.
    codes: np.ndarray  # For each row, its place among them.
    counts: np.ndarray
    cells: CellArray  # The same, with their types.

    @classmethod
    def of(cls, cells: CellArray) -> "Distinct":
        texts, codes = _encoded(as_text(cells))
        if pa.types.is_string(cells.type):
            return cls(texts, codes, np.bincount(codes, minlength=len(texts)), texts)
        if (numbers := stored.numbers(cells)) is not None:
            # The number 1.234 and the text `1.234` look alike, but the text may mean a thousand times as much.
            codes = _encoded(pa.array(2 * codes + np.isnan(numbers)))[1]
        # Codes count up as they appear, so a new highest code marks a first row.
        examples = cells.filter(np.diff(np.maximum.accumulate(codes), prepend=-1) > 0)
        examples = examples.combine_chunks() if isinstance(examples, pa.ChunkedArray) else examples
        return cls(as_text(examples), codes, np.bincount(codes), examples)

    def by_text(self) -> "Distinct":
        """With cells that look alike as one, whatever their types."""
        if pa.types.is_string(self.cells.type):
            return self
        texts, places = _encoded(self.texts)
        codes = places[self.codes]
        return Distinct(texts, codes, np.bincount(codes), texts)

    def stored(self, read: Callable[[CellArray], np.ndarray | None]) -> np.ndarray:
        """Their stored values of one type, such as `stored.numbers`, and NaN for the other cells."""
        values = read(self.cells)
        return np.full(len(self.texts), np.nan) if values is None else values


def _encoded(column: CellArray) -> tuple[pa.Array, np.ndarray]:
    encoded = pc.dictionary_encode(column)
    encoded = encoded.combine_chunks() if isinstance(encoded, pa.ChunkedArray) else encoded
    return encoded.dictionary, encoded.indices.to_numpy()
