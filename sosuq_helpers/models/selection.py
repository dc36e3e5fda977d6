"""Rank energies by the volume of their sets on rows that they did not see."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..numerics.arrays import Array, one_thread
from ..numerics.separable import Energy, Separable
from .cross_fit import CLINGING_PRICE, CrossFit, Recipe, climb
from .density import MAX_VARIABLES
from .feasibility import MAX_GRAM, checked_basis
from .independence import MAX_COLUMNS, MIN_ROWS, independent_groups
from .inputs import Table
from .progress import progress

DEGREE_PRICE = 0.003  # of the volume, for each degree: a near tie goes to the simpler polynomial
PLAIN = "lifted likelihood"


class Candidate(NamedTuple):
    name: str
    degree: int
    log_volume: float
    fit: Callable[[], Energy]
    smoothing: float = 0.0

    def price(self, rows: int) -> float:
        # Only ellipsoids and smoothed fits keep their shape as far out as the threshold.
        clings = self.degree > 1 and not self.smoothing
        return self.log_volume + DEGREE_PRICE * self.degree + clings * CLINGING_PRICE / rows


@one_thread()
def rank_candidates(
    table: Table, units: Array, coverage: float, rng: np.random.Generator
) -> list[Candidate]:
    """Best first. Rows with the same label in `units` are held out together."""
    checked_basis(table, 1)
    cross, (m, n) = CrossFit(table.rows, units, rng), table.rows.shape
    tried: list[Candidate] = []
    with progress(None, "Choosing a model") as bar:

        def log_volume(recipe: Recipe) -> float:
            bar.update()
            return cross.log_volume(cross.fit_folds(recipe), coverage)

        for name, ladder in _ladders(cross).items():
            for recipe, score in climb(ladder, log_volume).items():
                fit = partial(cross.fit, recipe)
                tried.append(Candidate(name, recipe.degree, score, fit, recipe.smoothing))
        if tried and m >= MIN_ROWS and n <= MAX_COLUMNS:
            groups = [np.array(group) for group in independent_groups(cross.rows).groups]
            if len(groups) > 1:
                tried.append(_over_groups(cross, groups, coverage, bar.update))

    if not tried:  # so few rows that no fold can be spared
        ellipsoid = partial(cross.fit, Recipe("likelihood", 1))
        tried.append(Candidate(PLAIN, 1, np.nan, ellipsoid))
    return sorted(tried, key=lambda candidate: candidate.price(m))


def candidate_table(tried: list[Candidate]) -> pd.DataFrame:
    with np.errstate(over="ignore"):
        rows = [(c.name, c.degree, np.exp(c.log_volume)) for c in tried]
    return pd.DataFrame(rows, columns=["fit", "degree", "held_out_volume"])


def _ladders(cross: CrossFit) -> dict[str, list[Recipe]]:
    """For each kind of fit, the recipes to try, simplest first."""
    degrees, n = cross.degrees(), cross.rows.shape[1]
    ladders = {
        PLAIN: [Recipe("likelihood", degree) for degree in degrees],
        "worst case": [Recipe("worst_case", degree) for degree in degrees],
    }
    if n <= MAX_VARIABLES:
        ladders["data space"] = [Recipe("heavy", degree) for degree in degrees]
        # Smoothing guards against a high degree, so two of the highest are enough.
        usable = cross.smoothed_degrees(MAX_GRAM)
        ladders["smoothed data space"] = [Recipe.smoothed(d) for d in sorted(usable[::-2][:2])]
        ladders["lightly smoothed data space"] = [Recipe.lightly_smoothed(d) for d in usable[-1:]]
    return ladders


def _over_groups(
    cross: CrossFit, groups: list[Array], coverage: float, tick: Callable[[], object]
) -> Candidate:
    """Independent Sliced Normals multiply, so their energies add.

    The sum's boundary cuts each part at every level, so a part's degree is chosen by likelihood.
    """

    def loss(own: CrossFit, recipe: Recipe) -> float:
        tick()
        return own.log_loss(recipe)

    chosen = []
    for group in groups:
        own = cross.of_columns(group)
        degrees = own.degrees() if len(group) <= MAX_VARIABLES else []
        losses = climb((Recipe("normal", degree) for degree in degrees), partial(loss, own))
        price = {recipe: value + DEGREE_PRICE * recipe.degree for recipe, value in losses.items()}
        chosen.append(
            (group, own, min(price, key=price.__getitem__, default=Recipe("likelihood", 1)))
        )

    by_group = [[(group, energy) for energy in own.fit_folds(r)] for group, own, r in chosen]
    return Candidate(
        f"data space, in {len(groups)} independent groups",
        max(recipe.degree for _, _, recipe in chosen),
        cross.log_volume(map(Separable, zip(*by_group, strict=True)), coverage),
        lambda: Separable(tuple((group, own.fit(recipe)) for group, own, recipe in chosen)),
    )
