import numpy as np
import pytest

import sosuq_helpers as sq
from sosuq_helpers.numerics.smoothing import smoothed


def test_copies_add_a_quarter_of_the_neighbours_scatter():
    rows = np.random.default_rng(0).normal(size=(9, 2))  # every other row is a neighbour
    copies = smoothed(rows, np.random.default_rng(1))
    expected = np.cov(rows.T, ddof=0) + 2 * np.cov(rows.T) / 4
    assert copies.mean(axis=0) == pytest.approx(rows.mean(axis=0))
    assert np.cov(copies.T) == pytest.approx(expected, abs=0.08 * expected.max())


def test_copies_follow_a_thin_shape_whatever_the_units():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 400)
    circle, unit, offset = np.column_stack([np.cos(angle), np.sin(angle)]), [1e-3, 1e4], [5, 1e9]
    copies = smoothed(circle, np.random.default_rng(1))
    assert np.hypot(*copies.T).std() < 0.005
    converted = smoothed(circle * unit + offset, np.random.default_rng(1))
    assert (converted - offset) / unit == pytest.approx(copies, abs=1e-6)


def test_a_short_skewed_table_gets_a_set_near_the_least():
    def draw(m, seed):
        return np.exp(0.7 * np.random.default_rng(seed).normal(size=(m, 2)))

    # The least sets are discs in the logarithms, round the mode.
    def truth(rows):
        return np.square(np.log(rows) + 0.7**2).sum(axis=1)

    fresh, ratios = draw(200_000, 99), []
    inverse_density = 2 * np.pi * 0.7**2 * np.exp((truth(fresh) - 2 * 0.7**4) / (2 * 0.7**2))
    for seed in range(4):
        safe = sq.SafeSet().fit(draw(150, seed), calibration=draw(2000, 10 + seed))
        least = truth(fresh) <= np.quantile(truth(fresh), safe.contains(fresh).mean())
        ratios.append(safe.volume().value / np.mean(inverse_density * least))
    assert min(ratios) > 0.98 and np.mean(ratios) < 1.25
