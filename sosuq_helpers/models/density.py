"""A Sliced Normal that integrates to 1, fitted by likelihood in the data's own space."""

from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from ..numerics.arrays import Array, Seed, one_thread
from .cross_fit import CLINGING_PRICE, REGULARISATION, CrossFit, Recipe, climb
from .feasibility import checked_basis
from .inputs import as_table, check_count
from .level_set import Model
from .progress import progress
from .splits import independent_units

MAX_VARIABLES, MAX_TERMS = 6, 250


class SlicedDensity(Model):
    """The density exp(-E/2) / Z, or with heavy tails (1 + E/2k)⁻ᵏ / Z, where E = yᵀPy and P ≻ 0.

    Parameters
    ----------
    degree : int or "auto"
    tails : {"normal", "heavy", "auto"}
        Heavy tails mix Sliced Normals of many widths, as Student's t mixes Gaussians.
    regularisation : float or "auto"
        The weight, in rows, of a pull towards the lifted likelihood fit.

    Each "auto" is chosen by the likelihood of held-out rows. If the degree and the regularisation
    are both "auto", a heavy-tailed fit to lightly smoothed rows competes too.
    """

    def __init__(
        self,
        degree: int | str = "auto",
        tails: str = "auto",
        regularisation: float | str = "auto",
        random_state: Seed = 0,
    ) -> None:
        self.degree = degree
        self.tails = tails
        self.regularisation = regularisation
        self.random_state = random_state

    @one_thread()
    def fit(self, data: Any, y: None = None) -> Self:
        """Fit to an array or DataFrame of at most six columns. `y` is ignored."""
        self._check_settings()
        table, rng = as_table(data), np.random.default_rng(self.random_state)
        m, n = table.rows.shape
        if MAX_VARIABLES < n < m:
            raise ValueError(
                f"A density can be integrated in at most {MAX_VARIABLES} variables, not {n}. Fit "
                "each of independent_groups(data) apart, or use SlicedNormal."
            )
        checked_basis(table, 1 if self.degree == "auto" else int(self.degree), MAX_TERMS)
        cross = CrossFit(table.rows, independent_units(table), rng)
        recipe, losses = self._choose(cross)
        tolerance = 1e-3 if n <= 3 else 1e-2
        while True:
            density = cross.density(recipe, cross.fit(recipe))
            log_integral, error = density.log_integral(0.85 * tolerance, rng)
            if error <= tolerance:
                break
            losses |= {tried: np.inf for tried in losses if tried.degree >= recipe.degree}
            if not np.isfinite(list(losses.values())).any():
                raise ValueError(
                    f"The density is too thin to integrate: the error is {error:.2g}, not below "
                    f"{tolerance}. Use a lower degree, or drop a column that others nearly "
                    "determine."
                )
            recipe = self._ranked(losses, cross)[0]
        self._density, self.polynomial_ = density, density.energy
        self.tails_, self.degree_, self.regularisation_, self.smoothing_ = recipe
        self.tail_power_ = density.tails.k
        self.log_normaliser_, self.integration_error_ = log_integral, error
        self.candidates_ = pd.DataFrame(
            [(*tried, -losses[tried]) for tried in self._ranked(losses, cross)],
            columns=["tails", "degree", "regularisation", "smoothing", "held_out_log_likelihood"],
        )
        self._remember(table)
        return self

    def score_samples(self, points: Any) -> Array:
        """The normalised log density at each row of `points`."""
        energy = self.energy(points)
        return -self._density.tails.cost(energy) - self.log_normaliser_

    def score(self, points: Any, y: None = None) -> float:
        """The total log-likelihood of `points`, as scikit-learn's `KernelDensity` gives."""
        return float(self.score_samples(points).sum())

    def sample(self, n_samples: int = 1, random_state: Seed = 0) -> Array:
        """Draws from the density, one in each row."""
        self._require_fitted()
        count = check_count("n_samples", n_samples)
        return self._density.sample(count, np.random.default_rng(random_state))

    def _check_settings(self) -> None:
        if self.degree != "auto":
            check_count("degree", self.degree)
        if self.tails not in ("normal", "heavy", "auto"):
            raise ValueError(f"tails must be 'normal', 'heavy' or 'auto', not {self.tails!r}.")
        kappa = self.regularisation
        if kappa != "auto" and not (isinstance(kappa, Real) and 0 < float(kappa) < np.inf):
            raise ValueError(
                f"regularisation must be 'auto' or a positive number, such as 1, not {kappa!r}."
            )

    def _choose(self, cross: CrossFit) -> tuple[Recipe, dict[Recipe, float]]:
        """The degree for each kind of tails, then the regularisation for the best of those."""
        kinds = ["normal", "heavy"] if self.tails == "auto" else [self.tails]
        degrees = cross.degrees() if self.degree == "auto" else [int(self.degree)]
        kappa = REGULARISATION if self.regularisation == "auto" else float(self.regularisation)
        best, losses = Recipe(kinds[0], degrees[0], kappa), dict[Recipe, float]()
        with progress(None, "Choosing a density") as bar:

            def loss(recipe: Recipe) -> float:
                bar.update()
                return cross.log_loss(recipe)

            for kind in kinds if "auto" in (self.degree, self.tails, self.regularisation) else []:
                losses |= climb((Recipe(kind, degree, kappa) for degree in degrees), loss)
            if losses and self.regularisation == "auto":
                best = self._ranked(losses, cross)[0]
                losses |= climb((best._replace(regularisation=k) for k in (20.0, 1.0, 0.1)), loss)
                if self.degree == "auto" and "heavy" in kinds:
                    losses |= climb(
                        map(Recipe.lightly_smoothed, cross.smoothed_degrees()[-1:]), loss
                    )
        return next(iter(self._ranked(losses, cross)), best), losses

    def _ranked(self, losses: dict[Recipe, float], cross: CrossFit) -> list[Recipe]:
        """Best first. Normal tails must win clearly: one far row can cost them thousands."""

        def price(recipe: Recipe) -> float:
            brittle = self.tails == "auto" and recipe.fit == "normal" and recipe.degree > 1
            return losses[recipe] + brittle * CLINGING_PRICE / len(cross.rows)

        return sorted(losses, key=price)

    def _describe(self) -> str:
        rows = "smoothed rows" if self.smoothing_ else "rows"
        return (
            f"A sliced density of degree {self.degree_} with {self.tails_} tails on "
            f"{self._variables()}, fitted to {self.n_samples_:,} {rows} with regularisation "
            f"{self.regularisation_:g}. It integrates to 1 within {self.integration_error_:.0e}."
        )
