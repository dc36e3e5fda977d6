import numpy as np
import pytest

import sosuq_helpers as sq
from sosuq_helpers.numerics.smoothing import smoothed


@pytest.mark.parametrize("reach", [0.3, 0.5])
def test_copies_add_a_share_of_the_neighbours_scatter(reach):
    rows = np.random.default_rng(0).normal(size=(9, 2))  # every other row is a neighbour
    copies = smoothed(rows, reach, np.random.default_rng(1))
    expected = np.cov(rows.T, ddof=0) + 2 * reach**2 * np.cov(rows.T)
    assert copies.mean(axis=0) == pytest.approx(rows.mean(axis=0))
    assert np.cov(copies.T) == pytest.approx(expected, abs=0.08 * expected.max())


def test_copies_follow_a_thin_shape_whatever_the_units():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 400)
    circle, unit, offset = np.column_stack([np.cos(angle), np.sin(angle)]), [1e-3, 1e4], [5, 1e9]
    copies = smoothed(circle, 0.5, np.random.default_rng(1))
    assert np.hypot(*copies.T).std() < 0.005
    converted = smoothed(circle * unit + offset, 0.5, np.random.default_rng(1))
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


def clumps(m, seed):
    centres = np.random.default_rng(0).normal(size=(25, 2))
    rng = np.random.default_rng(seed)
    return rng.choice(centres, m) + 0.06 * rng.normal(size=(m, 2))


def test_small_clumps_get_light_smoothing():
    tried = sq.SafeSet().fit(clumps(300, 1), calibration=clumps(100, 2)).candidates_
    assert tried.fit[0] == "lightly smoothed data space"
    assert tried.held_out_volume[0] < 0.9 * tried.held_out_volume[1:].min()


def test_a_smoothed_density_is_normalised_and_likelier_on_new_rows():
    rows, fresh = clumps(300, 1), clumps(5000, 2)
    density, plain = sq.SlicedDensity().fit(rows), sq.SlicedDensity(regularisation=5).fit(rows)
    assert density.smoothing_ > 0 == plain.smoothing_ and "smoothed" in density.summary()
    assert density.score(fresh) > plain.score(fresh)
    axis, step = np.linspace(-6, 6, 600, retstep=True)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    assert np.exp(density.score_samples(points)).sum() * step**2 == pytest.approx(1, abs=1e-3)
