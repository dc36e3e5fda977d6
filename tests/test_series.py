import numpy as np
import pytest
from scipy import signal, stats

import sosuq_helpers as sq
from sosuq_helpers.models.cross_fit import DEGREES
from sosuq_helpers.models.inputs import as_table
from sosuq_helpers.models.splits import row_split
from sosuq_helpers.numerics.serial import correlation_time


def autoregression(m, correlation, seed):
    shocks = np.random.default_rng(seed).normal(size=(m + 1000, 2))
    return signal.lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], shocks, axis=0)[1000:]


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_correlation_time_has_its_closed_form(correlation):
    found = correlation_time(autoregression(200_000, correlation, 0)[:, 0])
    assert found == pytest.approx((1 + correlation) / (1 - correlation), rel=0.08)


@pytest.mark.parametrize(("correlation", "least_fitted"), [(0.9, 180), (0.98, 60), (-0.9, 180)])
def test_the_claim_holds_on_a_series(correlation, least_fitted):
    future, kept = autoregression(40_000, 0, 999), []
    for seed in range(200):
        try:
            safe = sq.SafeSet(sq.SlicedNormal(2)).fit(autoregression(5000, correlation, seed))
            kept.append(safe.contains(future).mean() >= 0.95)
        except ValueError as error:
            assert "too little independent information" in str(error)
    assert len(kept) >= least_fitted and "approximate" in safe.summary()
    assert stats.binomtest(sum(kept), len(kept), 0.95, alternative="less").pvalue > 0.01


def test_a_random_walk_is_refused_as_data_and_as_calibration():
    rows, safe = autoregression(3000, 0, 0), sq.SafeSet(sq.SlicedNormal(2))
    with pytest.raises(ValueError, match="too little independent information"):
        safe.fit(rows.cumsum(axis=0))
    with pytest.raises(ValueError, match="too little independent information"):
        safe.fit(rows, calibration=rows.cumsum(axis=0))


def test_a_slow_residual_of_fast_columns_is_seen():
    fast, slow = autoregression(5000, 0, 0)[:, 0], autoregression(5000, 0.9, 1)[:, 0]
    safe = sq.SafeSet(sq.SlicedNormal(1)).fit(np.column_stack([fast, fast + 0.05 * slow]))
    assert safe.n_effective_ < safe.n_calibration_ / 2


@pytest.mark.parametrize("m", [200, 3000])
def test_independent_rows_lose_nothing_even_when_sorted(m):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        rows, x = sq.processes.banana(m, rng), np.sort(rng.normal(size=m))
        tight = np.column_stack([x, np.sin(2 * x) + 1e-3 * rng.normal(size=m)])
        species = rows + 20 * np.sort(rng.integers(3, size=(m, 1)), axis=0)
        for table in (rows, rows[rows[:, 1].argsort()], tight, species):
            safe = sq.SafeSet(sq.SlicedNormal(1)).fit(table)
            assert safe.n_effective_ == safe.n_calibration_


def test_the_real_records_fit(dataset):
    assert "approximate" in sq.SafeSet().fit(dataset("wave_surge")).summary()
    for table in (dataset("old_faithful"), dataset("penguins").iloc[:, 2:5].dropna()):
        assert sq.SafeSet().fit(table).contains(table).mean() > 0.95
    by_wait = dataset("old_faithful").sort_values("waiting_min")
    assert "sorted by waiting_min" in sq.SafeSet().fit(by_wait).summary()


def test_a_choice_whose_excursions_last_too_long_gives_way_to_the_plain_fit(dataset, monkeypatch):
    def too_slow_unless_lifted(series, energies, coverage):
        return 10 if any(np.allclose(energies, e) for e in lifted) else 1000

    waves = dataset("wave_surge").to_numpy()
    split = row_split(as_table(waves), 0.95, 0.95, 3, np.random.default_rng(0))
    lifted = [sq.SlicedNormal(d).fit(split.training).energy(waves) for d in DEGREES]
    monkeypatch.setattr("sosuq_helpers.models.calibration.exceedance_time", too_slow_unless_lifted)
    safe = sq.SafeSet().fit(waves)
    assert safe.candidates_.fit[0] == "lifted likelihood"
    assert safe.n_effective_ == safe.n_calibration_ // 10


def test_a_refusal_after_the_one_retry_is_a_single_error(dataset, monkeypatch):
    asked = []

    def always_too_slow(series, energies, coverage):
        asked.append(energies)
        return 1000

    monkeypatch.setattr("sosuq_helpers.models.calibration.exceedance_time", always_too_slow)
    with pytest.raises(ValueError, match="too little independent information") as refusal:
        sq.SafeSet().fit(dataset("wave_surge"))
    assert len(asked) == 2 and not np.allclose(*asked)
    assert refusal.value.__context__ is None


@pytest.mark.parametrize("seed", range(5, 9))
def test_the_waves_fit_at_other_seeds(dataset, seed):
    assert sq.SafeSet(random_state=seed).fit(dataset("wave_surge")).n_effective_ >= 59
