"""Fit on all folds but one, and score on that one: the basis of every automatic choice."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from ..numerics import geometry
from ..numerics.arrays import Array, effective_count, one_thread
from ..numerics.basis import orthonormal_basis
from ..numerics.data_space import Problem
from ..numerics.density import Density, Tails
from ..numerics.lift import SumOfSquares, n_terms
from ..numerics.lines import ROUGH, log_unit_volume
from ..numerics.nodes import Nodes, nodes_around
from ..numerics.separable import Energy
from ..numerics.smoothing import smoothed
from .feasibility import highest_degree
from .inputs import Table
from .sliced_normal import SlicedNormal

FOLDS = 4
DEGREES = (1, 2, 3, 4, 6, 8, 10)
MAX_TERMS = 130
MAX_COMPARED_ROWS, MAX_DATA_SPACE_ROWS = 4000, 30_000
REGULARISATION = 5.0
HEAVY_TAPER = 0.6
# Divided by the rows: what a fit pays if it may go wild further out than held-out rows can see.
CLINGING_PRICE = 40
ENOUGH_NODES = 300  # below this effective number, integrate along lines instead


class Recipe(NamedTuple):
    """How to fit one energy. `fit` is an objective of `SlicedNormal`, or a density's tails."""

    fit: str
    degree: int
    regularisation: float = REGULARISATION
    smoothing: float = 0.0

    @classmethod
    def smoothed(cls, degree: int) -> Recipe:
        return cls("heavy", degree, 10.0, 0.5)

    @classmethod
    def lightly_smoothed(cls, degree: int) -> Recipe:
        """For rows in small clumps or along thin tracks."""
        return cls("heavy", degree, 3.0, 0.3)


class CrossFit:
    """Folds of `rows`, in which rows with the same label in `units` stay together."""

    def __init__(self, rows: Array, units: Array, rng: np.random.Generator) -> None:
        self.all_rows, self.rng = rows, rng
        some = np.sort(rng.permutation(len(rows))[:MAX_COMPARED_ROWS])
        labels = np.unique(units[some], return_inverse=True)[1]
        self.rows, folds = rows[some], rng.permutation(labels.max() + 1)[labels] % FOLDS
        self.held_out = [folds == k for k in np.unique(folds)]

    @cached_property
    def nodes(self) -> Nodes:
        return nodes_around(self.all_rows, self.rng)

    def of_columns(self, columns: Array) -> CrossFit:
        """The same folds, for some of the variables."""
        own = copy(self)
        own.all_rows, own.rows = self.all_rows[:, columns], self.rows[:, columns]
        vars(own).pop("nodes", None)
        return own

    def degrees(self) -> list[int]:
        m, n = self.rows.shape
        allowed = [d for d in range(2, DEGREES[-1] + 1) if n_terms(n, d) <= min(MAX_TERMS, m / 3)]
        return [1, *(d for d in allowed if d in DEGREES or d == allowed[-1])]

    def smoothed_degrees(self, max_terms: int = MAX_TERMS) -> list[int]:
        """Noise would hide that the rows cannot bear a degree, so that is checked first."""
        allowed = [d for d in self.degrees() if n_terms(self.rows.shape[1], d) <= max_terms]
        top = highest_degree(Table(self.rows, None), allowed[-1])
        return [d for d in allowed if 1 < d <= top]

    @one_thread()
    def fit(self, recipe: Recipe, rows: Array | None = None) -> SumOfSquares:
        """A rough fit to `rows`, or else a full one to all the rows."""
        rough, rows = rows is not None, self.all_rows if rows is None else rows
        if recipe.fit in ("likelihood", "worst_case"):
            model = SlicedNormal(recipe.degree, recipe.fit).fit(Table(rows, None))
            return model.polynomial_.parts[0][1]
        if len(rows) > MAX_DATA_SPACE_ROWS:
            rows = self.rng.choice(rows, MAX_DATA_SPACE_ROWS, replace=False)
        fitted = smoothed(rows, recipe.smoothing, self.rng) if recipe.smoothing else rows
        kappa = recipe.regularisation * (len(fitted) / len(rows))  # copies are no new evidence
        basis = orthonormal_basis(fitted, recipe.degree)
        taper = HEAVY_TAPER if recipe.fit == "heavy" else 1.0
        problem = Problem(fitted, basis, kappa, self.nodes, self.rng, taper)
        return (problem.rough if rough else problem.solve)(self._tails(recipe))

    def fit_folds(self, recipe: Recipe) -> list[SumOfSquares]:
        return [self.fit(recipe, self.rows[~held]) for held in self.held_out]

    def density(self, recipe: Recipe, energy: Energy) -> Density:
        return Density(energy, self._tails(recipe), float(np.quantile(energy(self.rows), 0.9)))

    def log_volume(self, energies: Iterable[Energy], coverage: float) -> float:
        """The log of the volume at which each fold's energy covers its held-out rows."""
        pairs = list(zip(energies, self.held_out, strict=True))
        held_out = np.concatenate([energy(self.rows[held]) for energy, held in pairs])
        # One quantile would be noisy, so average over a range round the one that is wanted.
        levels = 1 - (1 - coverage) * np.geomspace(0.2, 4, 14)
        thresholds = np.quantile(held_out, levels.clip(coverage / 2), method="higher")
        points, weights, log_unit = self.nodes
        # The folds' sets are much alike, so they can share out the nodes, in evenly spread runs.
        turn, at_nodes = np.arange(len(points)) // 16 % len(pairs), np.empty(len(points))
        for k, (energy, _) in enumerate(pairs):
            at_nodes[turn == k] = energy(points[turn == k])
        inside = at_nodes <= thresholds[:, None]
        if effective_count(weights * inside[-1]) >= ENOUGH_NODES:
            return float(np.log(inside @ weights).mean()) + log_unit
        energy, threshold = pairs[0][0], float(np.exp(np.log(thresholds).mean()))
        whitened = geometry.sweep_set(energy, threshold, ROUGH, self.rng).integral.value
        return float(np.log(whitened)) + log_unit_volume(energy) if whitened else np.inf

    def log_loss(self, recipe: Recipe) -> float:
        """Minus the mean log density of held-out rows."""
        tails, losses = self._tails(recipe), []
        for energy, held in zip(self.fit_folds(recipe), self.held_out, strict=True):
            log_mass = np.log(self.nodes.weights) - tails.cost(energy(self.nodes.points))
            if effective_count(np.exp(log_mass - log_mass.max())) >= ENOUGH_NODES:
                log_integral = logsumexp(log_mass) + self.nodes.log_unit
            else:
                log_integral = self.density(recipe, energy).log_integral(ROUGH, self.rng).value
            losses.append(tails.cost(energy(self.rows[held])) + log_integral)
        return float(np.concatenate(losses).mean())

    def _tails(self, recipe: Recipe) -> Tails:
        return Tails.named(recipe.fit, self.rows.shape[1], recipe.degree)


def climb(recipes: Iterable[Recipe], score: Callable[[Recipe], float]) -> dict[Recipe, float]:
    """Score ever richer recipes, until two in a row are no better or the rows can bear no more."""
    scores: dict[Recipe, float] = {}
    for recipe in recipes:
        try:
            scores[recipe] = score(recipe)
        except ValueError:  # too few rows or levels in some fold
            break
        if np.argmin(list(scores.values())) < len(scores) - 2:
            break
    return scores
