"""The nearest rows. Among many wide rows, a rough pass in float32 halves the time, and finds the same ones."""

import numpy as np

ROUGH_FROM_ROWS, ROUGH_FROM_COLUMNS, ROUGH_UP_TO_K = 8_000, 16, 20
STRIDES, ASKED_AT_ONCE = 64, 128
ROUNDING = 2e-6  # Of a squared distance in float32, relative to the squared lengths that go into it.


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """In the rows' own precision. scikit-learn's goes through float64, which takes three times as long."""
    squares = -2 * rows @ others.T
    squares += (rows**2).sum(1, keepdims=True)
    squares += (others**2).sum(1)
    return np.maximum(squares, 0, out=squares)


class NearestRows:
    def __init__(self, matrix: np.ndarray, k: int) -> None:
        from sklearn.neighbors import NearestNeighbors

        self.matrix, self.k = matrix, k
        self._exact = NearestNeighbors(n_neighbors=k, algorithm="brute" if matrix.shape[1] > 5 else "auto").fit(matrix)

    def of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distances and places of each row's neighbours, nearest first."""
        count, width = self.matrix.shape
        if count < ROUGH_FROM_ROWS or width < ROUGH_FROM_COLUMNS or self.k > ROUGH_UP_TO_K:
            return self._exact.kneighbors(rows)
        # With a one beside a row, a product with these gives its squared distances, less its own squared length.
        factors = np.zeros((count + -count % STRIDES, width + 1), np.float32)
        factors[:count, :-1], factors[:count, -1], factors[count:, -1] = -2 * self.matrix, (self.matrix**2).sum(1), 1e30
        distances, places = np.empty((len(rows), self.k)), np.empty((len(rows), self.k), np.intp)
        is_sure = np.zeros(len(rows), bool)
        for start in range(0, len(rows), ASKED_AT_ONCE):
            part = slice(start, start + ASKED_AT_ONCE)
            distances[part], places[part], is_sure[part] = self._roughly(rows[part], factors)
            if is_sure[part].mean() < 0.5:
                break
        if not is_sure.all():
            distances[~is_sure], places[~is_sure] = self._exact.kneighbors(rows[~is_sure])
        return distances, places

    def _roughly(self, rows: np.ndarray, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """With whether the next neighbour is further off than rounding could explain."""
        squares = (factors @ np.column_stack([rows, np.ones(len(rows), np.float32)]).T).reshape(STRIDES, -1, len(rows))
        # The nearest rows lie in the groups whose own nearest is nearest.
        groups = np.argpartition(squares.min(0), self.k, axis=0)[: self.k + 1]
        near = np.take_along_axis(squares, groups[None], 1).reshape(-1, len(rows))
        stride, rank = np.divmod(np.argpartition(near, self.k, axis=0)[: self.k + 1], self.k + 1)
        places = (stride * squares.shape[1] + np.take_along_axis(groups, rank, 0)).T
        exact = ((self.matrix[places] - rows[:, None].astype(float)) ** 2).sum(2)
        order = np.argsort(exact, axis=1)
        exact, places = np.take_along_axis(exact, order, 1), np.take_along_axis(places, order, 1)
        is_sure = exact[:, -1] - exact[:, -2] > ROUNDING * (4 * (rows**2).sum(1) + 2 * exact[:, -1])
        return np.sqrt(exact[:, :-1]), places[:, :-1], is_sure
