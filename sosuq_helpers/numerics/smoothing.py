"""Plausible new rows, so that a fit to a few rows does not cling to them."""

import numpy as np
from scipy.spatial import KDTree

from .arrays import Array

PAIRS, NEIGHBOURS_PER_VARIABLE = 1500, 4


def smoothed(rows: Array, reach: float, rng: np.random.Generator) -> Array:
    """Copies of the rows, moved both ways by random mixes of the steps to their neighbours.

    So the noise runs along a thin shape, not across it, and is widest where rows are sparse.
    A move is about `reach` times as long as a step.
    """
    m, n = rows.shape
    k = min(NEIGHBOURS_PER_VARIABLE * n, m - 1)
    scaled = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    neighbours = KDTree(scaled).query(scaled, range(2, k + 2))[1]
    copies = np.tile(np.arange(m), -(-PAIRS // m))
    mix = rng.normal(0, reach / np.sqrt(k), (len(copies), k, 1))
    steps = (mix * (rows[neighbours[copies]] - rows[copies, None])).sum(axis=1)
    return np.vstack([rows[copies] + steps, rows[copies] - steps])
