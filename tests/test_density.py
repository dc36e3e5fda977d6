from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
from scipy import special, stats

import sosuq_helpers as sq
from sosuq_helpers.numerics.basis import orthonormal_basis
from sosuq_helpers.numerics.density import Density


def grid(rows, count, margin):
    low, high = rows.min(0) - margin * np.ptp(rows, 0), rows.max(0) + margin * np.ptp(rows, 0)
    axes = np.meshgrid(*np.linspace(low, high, count).T)
    return np.stack(axes, -1).reshape(-1, len(low)), np.prod((high - low) / (count - 1))


@pytest.fixture(scope="module")
def clusters():
    rows = sq.processes.three_clusters(900, 0) * [1e-3, 1e4] + [5, 1e8]
    return rows, sq.SlicedDensity().fit(rows)


@pytest.mark.parametrize("tails", ["normal", "heavy"])
@pytest.mark.parametrize(
    ("rows", "degree", "count"),
    [
        (sq.processes.banana(500, 0)[:, 1:], 3, 20_000),
        (sq.processes.spiral(1000, 0), 8, 700),
        (sq.processes.four_non(800, 0)[:, 1:], 2, 150),
    ],
)
def test_integrates_to_one_on_a_grid(rows, degree, count, tails):
    density = sq.SlicedDensity(degree, tails, 1).fit(rows)
    points, cell = grid(rows, count, margin=1)
    total = np.exp(density.score_samples(points)).sum() * cell
    assert abs(total - 1) <= density.integration_error_ <= 1e-3


@pytest.mark.parametrize("tails", ["normal", "heavy"])
def test_integrates_to_one_in_six_variables(tails):
    rows = np.hstack([sq.processes.banana(1500, seed) for seed in range(3)])
    density = sq.SlicedDensity(2, tails, 1).fit(rows)
    # Importance sampling in the coordinates that straighten the bananas, which keep volumes.
    proposal = stats.multivariate_t(shape=np.diag([1, 0.2] * 3), df=5, seed=0)
    straight = proposal.rvs(1_000_000)
    points = straight + np.roll(straight**2, 1, axis=1) * ([0, 1] * 3)
    total = np.exp(density.score_samples(points) - proposal.logpdf(straight)).mean()
    assert total == pytest.approx(1, abs=1e-2) and density.integration_error_ <= 1e-2
    # A fit that hides mass where it does not look would fall far below the true density.
    entropy = 3 * (stats.norm.entropy() + stats.norm(scale=0.4).entropy())
    assert density.score_samples(rows).mean() > -entropy - 0.25


def banana_log_density(rows):
    x, y = rows.T
    return stats.norm.logpdf(x) + stats.norm.logpdf(y, x**2, 0.4)


@pytest.mark.parametrize("degree", [2, 4])
def test_the_fit_is_as_likely_as_a_truth_that_is_itself_a_sliced_normal(degree):
    rows = sq.processes.banana(1000, 5)
    ours = sq.SlicedDensity(degree, "normal", 1).fit(rows).score_samples(rows)
    assert ours.mean() > banana_log_density(rows).mean() - 0.01


def test_the_default_recovers_a_banana():
    density = sq.SlicedDensity().fit(sq.processes.banana(1000, 5))
    test = sq.processes.banana(20_000, 99)
    assert density.score_samples(test).mean() > banana_log_density(test).mean() - 0.1


@pytest.mark.parametrize("tails", ["normal", "heavy"])
@pytest.mark.parametrize("name", ["engel", "wave_surge"])
def test_a_higher_degree_fits_skewed_rows_no_worse(name, tails):
    rows = sq.read_table(Path(__file__).parents[1] / "data" / f"{name}.csv").iloc[:, :2]
    scores = [sq.SlicedDensity(d, tails, 1).fit(rows).score(rows) / len(rows) for d in (1, 2, 4)]
    assert (np.diff(scores) > 0).all()


def test_a_weaker_pull_fits_the_rows_no_worse():
    rows = sq.processes.three_clusters(600, 6)
    weak, strong = (sq.SlicedDensity(4, "heavy", kappa).fit(rows) for kappa in (0.1, 1))
    assert weak.score(rows) > strong.score(rows)


def test_reaches_the_convex_optimum_that_cvxpy_finds():
    rows, kappa = sq.processes.ring(300, 0), 2
    points, cell = grid(rows, 41, margin=0.15)
    basis = orthonormal_basis(rows, 2)
    y, P = basis.terms(points), cp.Variable((6, 6), PSD=True)
    minus_half_energy = -cp.sum(cp.multiply(y @ P, y), axis=1) / 2
    prior = kappa / 600 * (cp.trace(P) * 6 / 5 - cp.log_det(P))
    loss = cp.trace(P) / 2 + cp.log_sum_exp(minus_half_energy)
    problem = cp.Problem(cp.Minimize(loss + prior))
    problem.solve(cp.CLARABEL)
    assert problem.status == cp.OPTIMAL
    ours = sq.SlicedDensity(2, "normal", kappa).fit(rows).score_samples(rows).mean()
    assert ours == pytest.approx(-loss.value - np.log(cell), abs=0.005)


def test_degree_one_is_a_gaussian():
    rows = sq.processes.eleven_lin(3000, 0)[0][:, :3]
    gaussian = stats.multivariate_normal(rows.mean(0), np.cov(rows.T))
    ours = sq.SlicedDensity(1, "normal", 0.1).fit(rows).score_samples(rows)
    assert abs(ours - gaussian.logpdf(rows)).mean() < 0.03


def test_degree_one_is_scored_fairly_in_five_variables():
    rows = stats.multivariate_t(np.zeros(5), df=6, seed=0).rvs(1000)
    best = sq.SlicedDensity(1, "auto", 5).fit(rows).candidates_.iloc[0]
    truth = stats.multivariate_t(np.zeros(5), df=6).logpdf(rows).mean()
    assert best.tails == "heavy" and best.held_out_log_likelihood == pytest.approx(truth, abs=0.06)


def test_the_spiral_is_followed():
    density = sq.SlicedDensity(8).fit(sq.processes.spiral(1000, 0))
    test, along = sq.processes.spiral(2000, 1), np.linspace(0, 1, 1000)
    curve = (0.3 + 0.9 * along) * np.exp(2.5j * np.pi * along)
    distances = abs((test @ [1, 1j])[:, None] - curve)
    truth = special.logsumexp(-200 * distances**2, axis=1) - np.log(1000 * 2 * np.pi * 0.05**2)
    assert density.score_samples(test).mean() > truth.mean() - 0.15


def test_samples_have_the_densitys_weights_and_moments(clusters):
    rows, density = clusters
    points, cell = grid(rows, 500, margin=1)
    mass, drawn = np.exp(density.score_samples(points)) * cell, density.sample(40_000)

    def features(x):
        z = (x - rows.mean(0)) / rows.std(0)
        return np.column_stack([z, z**2, z.prod(axis=1), z[:, 1] > 0.65, z[:, 1] < -0.65])

    error = features(drawn).std(0) / np.sqrt(len(drawn))
    assert (abs(features(drawn).mean(0) - mass @ features(points)) < 4 * error).all()
    np.testing.assert_allclose(features(drawn).mean(0), features(rows).mean(0), atol=0.08)
    np.testing.assert_array_equal(density.sample(5, random_state=3), density.sample(5, 3))


def test_far_points_have_a_finite_or_zero_density(clusters):
    rows, density = clusters
    far = rows.mean(0) + np.ptp(rows, 0) * [[3, -3], [-1e4, 1e4], [1e200, 1e200]]
    scores = density.score_samples(far)
    assert scores[0] > scores[1] > scores[2] == -np.inf


@pytest.mark.parametrize(
    ("settings", "n", "message"),
    [
        ({}, 7, "at most 6 variables"),
        ({"degree": 8}, 4, "limit of 249"),
        ({"degree": "best"}, 2, "must be an integer"),
        ({"tails": "t"}, 2, "'normal', 'heavy' or 'auto'"),
        ({"regularisation": 0}, 2, "positive number"),
    ],
)
def test_refusals(settings, n, message):
    with pytest.raises(ValueError, match=message):
        sq.SlicedDensity(**settings).fit(np.random.default_rng(0).normal(size=(600, n)))


def test_a_column_beside_its_logarithm_does_not_overflow():
    x = np.exp(np.random.default_rng(0).normal(size=600))
    rows = np.column_stack([x, np.log(x).round(6)])
    lower, higher = (sq.SlicedDensity(d, "normal", 5).fit(rows).score(rows) for d in (3, 4))
    assert lower < higher < np.inf


def test_a_choice_that_cannot_be_integrated_gives_way_to_a_lower_degree(monkeypatch):
    integrate = Density.log_integral

    def rough_above_degree_two(density, tolerance, rng):
        found = integrate(density, tolerance, rng)
        return found._replace(error=0.5) if density.energy.degree > 2 else found

    monkeypatch.setattr(Density, "log_integral", rough_above_degree_two)
    rows = sq.processes.spiral(300, 0)
    density = sq.SlicedDensity("auto", "heavy", 5).fit(rows)
    assert density.degree_ == density.candidates_.degree[0] == 2
    tried = density.candidates_
    given_up = tried.held_out_log_likelihood == -np.inf
    assert given_up.any() and given_up.equals(tried.degree > 2)
    with pytest.raises(ValueError, match="too thin"):
        sq.SlicedDensity(3, "heavy").fit(rows)


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_a_near_tie_goes_to_tails_that_forgive_a_far_row(seed):
    rows = sq.processes.banana(300, seed)
    density = sq.SlicedDensity(regularisation=5).fit(rows)
    best = density.candidates_.groupby("tails").held_out_log_likelihood.max()
    assert abs(best["normal"] - best["heavy"]) < 0.1
    assert density.score_samples([rows.mean(0) + 15 * rows.std(0)])[0] > -100
