"""Maximum likelihood in the data's own space, for the energy E = yᵀPy with P positive definite.

    minimise  mean cost(Eᵢ) + log ∫ exp(-cost(E)) + κ/2m · (tr(P P₀⁻¹) - log det P)

P₀ is the lifted likelihood fit, scaled. The last term pulls towards it with the weight of κ rows,
and keeps P positive definite. With normal tails the problem is convex in P. L-BFGS works on P's
triangular factor, which maps one to one to P, so every stationary point is the optimum.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg.blas import strmm
from scipy.optimize import minimize
from scipy.special import expit

from .arrays import Array
from .density import Density, Tails
from .lift import SumOfSquares, exponents
from .lines import ROUGH
from .nodes import Nodes

MAX_LEVERAGE = 1e12  # nodes further out than this carry no mass, and would overflow
RUNAWAY = 1e6  # a sound fit gives the rows an energy of about n
MAX_WALKERS, MAX_STEPS = 12_000, 40
SHARES = (1, 0.4, 0.1, 0.02)  # of P₀, in a blend with the quick fit

# From the rows' costs and the log of the integral: a loss, and its slope in each row's cost.
RowLoss = Callable[[Array, float], tuple[float, Array]]


@dataclass
class Problem:
    """`basis` must be orthonormal on `rows`. In P₀, each degree weighs `taper` times the last."""

    rows: Array
    basis: SumOfSquares
    kappa: float
    nodes: Nodes
    rng: np.random.Generator
    taper: float = 1.0

    def rough(self, tails: Tails) -> SumOfSquares:
        """A quick fit with the integral taken on fixed nodes: enough to compare settings."""
        return self._energy(self._on_nodes(tails))

    def solve(self, tails: Tails) -> SumOfSquares:
        """Rounds that each make the rows likelier than draws from the last round's density.

        On fixed nodes a long fit would gain by hiding mass between them. Draws follow the mass.
        """
        n = self.rows.shape[1]
        firm = replace(self, kappa=max(self.kappa, 5))  # a weak pull strays into local optima
        factor, rounds = firm._on_nodes(tails), n + 2
        if tails.k == np.inf:
            factor, share = self._without_islands(factor, tails)
            rounds += n * (share > SHARES[-1])  # it has further to go
        count, steps = min(4000 * n, MAX_WALKERS), min(12 * n, MAX_STEPS)
        points, log_weights = self.rows, None
        for _ in range(rounds):
            cost = partial(_cost, self._energy(factor), tails)
            chance = None if log_weights is None else _normalised(log_weights - cost(points))[0]
            points = self.rng.choice(points, count, p=chance)
            points, log_weights = _walk(points, cost, steps, self.rng)
            loss = partial(_contrast, cost(self.rows) + np.log(count))
            factor = self._minimise(factor, tails, points, log_weights, loss)
        return self._energy(factor)

    def _without_islands(self, quick: Array, tails: Tails) -> tuple[Array, float]:
        """Blend in as much of P₀ as helps, judged by integrals along whole lines.

        Under normal tails the quick fit can leave far islands that no walk would reach. P₀ has
        none, but is so peaked that the rounds would need far too long to come from it.
        """
        identity = np.eye(len(quick))
        best, least = (identity, 1.0), np.inf
        for share in SHARES:
            precision = share * identity + (1 - share) * quick.T @ quick
            factor = np.flip(np.linalg.cholesky(np.flip(precision))).T  # lower, as FᵀF needs
            at_rows = (energy := self._energy(factor))(self.rows)
            density = Density(energy, tails, float(np.quantile(at_rows, 0.9)))
            loss = tails.cost(at_rows).mean() + density.log_integral(ROUGH, self.rng).value
            if loss > least:
                break
            best, least = (factor, share), loss
        return best

    def _energy(self, factor: Array) -> SumOfSquares:
        """The energy whose P is factorᵀ factor in the basis that makes P₀ the identity."""
        n = self.rows.shape[1]
        weights = self.taper ** np.maximum(exponents(n, self.basis.degree).sum(axis=1), 1)
        scale = np.sqrt((n + 3) * weights / weights.sum())
        return self.basis.with_factor(scale * factor @ self.basis.factor)

    def _on_nodes(self, tails: Tails) -> Array:
        """Keeps some nodes, likelier where the rows are, with weights that make up for that."""
        n, p = self.rows.shape[1], len(self.basis.factor)
        points, weights, _ = self.nodes
        leverage = self.basis(points) / p
        usable = leverage <= max(MAX_LEVERAGE, leverage.min())
        decay = max(2.5, (n + 5) / (2 * self.basis.degree))  # or far nodes would take every place
        appeal = usable * weights / (1 + np.minimum(leverage, 1e20) / 3) ** decay
        chance = np.minimum(min(1200 * n + 20 * p, 9000) * appeal / appeal.sum(), 1)
        kept = self.rng.random(len(chance)) < chance
        log_weights = np.log(weights[kept] / chance[kept])
        with np.errstate(over="ignore", invalid="ignore"):
            factor = self._minimise(np.eye(p), tails, points[kept], log_weights, _likelihood)
        # If the rows' shape is so thin that the nodes miss it, the loss has no floor.
        return factor if np.median(self._energy(factor)(self.rows)) < RUNAWAY else np.eye(p)

    def _minimise(
        self, first: Array, tails: Tails, points: Array, log_weights: Array, row_loss: RowLoss
    ) -> Array:
        m, p = len(self.rows), len(first)
        lifted = self._energy(np.eye(p)).terms(np.vstack([self.rows, points]))
        # Single precision doubles the speed, and its error is far below that of the points.
        lifted = lifted.astype(np.float32, order="F")
        lower, pull = np.tril_indices(p), self.kappa / m

        def as_matrix(entries: Array) -> Array:
            factor = np.zeros((p, p))
            factor[lower] = entries
            return factor

        def loss(entries: Array) -> tuple[float, Array]:
            factor = as_matrix(entries)
            terms = strmm(1, factor.T, lifted, side=1)  # lifted @ factor.T, without the zeros
            energy = np.einsum("ij,ij->i", terms, terms).astype(float)
            cost = tails.cost(energy)
            mass, log_integral = _normalised(log_weights - cost[m:])
            value, slopes = row_loss(cost[:m], log_integral)
            share = np.concatenate([slopes, -slopes.sum() * mass])
            terms *= (2 * share * tails.slope(energy)).astype(np.float32)[:, None]
            diagonal = factor.diagonal()
            barrier = entries @ entries / 2 - np.log(abs(diagonal)).sum()
            gradient = terms.T @ lifted + pull * (factor - np.diag(1 / diagonal))
            return value + pull * barrier, gradient[lower]

        options = {"maxiter": 30, "ftol": 1e-5}
        return as_matrix(
            minimize(loss, first[lower], jac=True, method="L-BFGS-B", options=options).x
        )


def _likelihood(cost: Array, log_integral: float) -> tuple[float, Array]:
    return cost.mean() + log_integral, np.full(len(cost), 1 / len(cost))


def _contrast(before: Array, cost: Array, log_integral: float) -> tuple[float, Array]:
    """A logistic loss on each row's change in log density.

    At no change it has the likelihood's gradient, so the rounds settle at the same optimum. But
    no row can gain much in one round, so the density stays where the draws can see it.
    """
    fall = cost + log_integral - before
    return 2 * np.logaddexp(0, fall).mean(), 2 * expit(np.maximum(fall, -30)) / len(cost)


def _walk(
    points: Array, cost: Callable[[Array], Array], steps: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Metropolis steps along differences of other points. A full difference jumps between modes."""
    now = cost(points)
    for _ in range(steps):
        others = points[rng.permutation(len(points))]
        length = np.minimum(np.exp(rng.uniform(-3.5, 0.5, (len(points), 1))), 1)
        trial = points + length * (others - np.roll(others, 1, axis=0))
        new = cost(trial)
        moves = new < now + rng.exponential(size=len(points))
        points, now = np.where(moves[:, None], trial, points), np.where(moves, new, now)
    return points, now


def _cost(energy: SumOfSquares, tails: Tails, points: Array) -> Array:
    return tails.cost(energy(points))


def _normalised(logs: Array) -> tuple[Array, float]:
    """Shares and the log of the sum. The floor keeps slow subnormal numbers out of the gradient."""
    weights = np.exp(np.maximum(logs - logs.max(), -40))
    return weights / weights.sum(), logs.max() + np.log(weights.sum())
