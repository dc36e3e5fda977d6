"""Prove that a polynomial f stays above a bound on the set g ≥ 0, where g = 1 - energy/threshold.

If f - γ = s + σ·g + r, with s and σ sums of squares, then f ≥ γ - max|r| on the set. The solver
only proposes s and σ. The residual r is worked out afresh, and bounded on a box round the set.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import ROUND_FLOOR, Context
from itertools import count
from math import comb
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.linalg import qr, solve_triangular
from scipy.optimize import minimize

from ..numerics import geometry
from ..numerics.arrays import Array, one_thread
from ..numerics.lift import exponents
from ..numerics.separable import Separable
from ..numerics.squares import Gram, Polynomial, largest_size, pair_sums, total
from .base import Summarised
from .feasibility import MAX_GRAM
from .formulas import as_polynomial
from .level_set import Region

QUICK_GRAM = 56
CLOSE_ENOUGH = 0.005  # of the polynomial's range over the set
MARGIN = 1e-7  # keeps each Gram matrix far enough inside the cone to absorb the solver's error
Squares = tuple[Array, Array]


@dataclass(frozen=True, eq=False)
class Certificate(Summarised):
    """A proof that the expression is at least `value` on the set. With none, `value` is -inf."""

    value: float
    attained: float
    point: Array
    multiplier_degree: int
    residual: float = np.inf
    squares: list[Squares] = field(default_factory=list, repr=False)
    multiplier: Squares | None = field(default=None, repr=False)

    @property
    def found(self) -> bool:
        return self.value > -np.inf

    def summary(self) -> str:
        seen = f"The lowest value seen in the set is {self.attained:.4g}."
        if not self.found:
            return (
                f"No certificate was found with a multiplier of degree {self.multiplier_degree}, "
                f"so nothing is proved. Try another multiplier_degree, or a simpler set. {seen}"
            )
        rounded_down = float(Context(4, ROUND_FLOOR).create_decimal(self.value))
        return (
            f"Proved: the expression is at least {rounded_down:g} everywhere in the set, by a "
            f"multiplier of degree {self.multiplier_degree}. {seen}"
        )


@one_thread()
def certify_lower_bound(
    expression: Any, safe: Region, multiplier_degree: int | None = None
) -> Certificate:
    """A proved lower bound on a SymPy polynomial in `safe.symbols_`, over the whole set.

    `multiplier_degree` is even. With None it rises until the bound is near a value that is
    attained, or the program would be slow.
    """
    if not isinstance(safe, Region):
        raise ValueError(f"safe must be a SafeSet or a model's level_set, not {safe!r:.60}.")
    if multiplier_degree is not None and multiplier_degree not in range(0, 1000, 2):
        raise ValueError(
            f"multiplier_degree must be None or 0, 2, 4 and so on, not {multiplier_degree!r}: "
            "the multiplier is a sum of squares."
        )
    safe._require_fitted()
    energy, n = safe.polynomial_, len(safe.polynomial_.centre)
    highest = next(2 * d for d in count() if comb(n + d + 1, n) > MAX_GRAM)
    f = as_polynomial(expression, safe.symbols_, energy, highest)
    shapes = [(own, part.degree) for own, part in energy.parts]
    half = int(multiplier_degree or 0) // 2
    _check_size(_gram_powers(f, shapes, half))

    program = _Program(f, safe)
    best = program.solve(half)
    while multiplier_degree is None and not program.is_close(best):
        half += 1
        if _size(_gram_powers(f, shapes, half)) > QUICK_GRAM:
            break
        best = max(program.solve(half), best, key=lambda certificate: certificate.value)
    return best


def _gram_powers(f: Polynomial, shapes: list[tuple[Array, int]], half: int) -> list[Array]:
    """The monomials of each Gram matrix of s: one for each group of variables, and one for f."""
    n, for_f = f.powers.shape[1], (f.powers.sum(axis=1).max() + 1) // 2
    _check_size([range(comb(n + half, n))])
    if len(shapes) == 1:
        degree = max(shapes[0][1] + half, for_f)
        _check_size([range(comb(n + degree, n))])
        return [exponents(n, degree)]
    blocks = [pair_sums(exponents(n, half), _within(own, n, degree)) for own, degree in shapes]
    return [np.unique(block, axis=0) for block in [*blocks, exponents(n, for_f)]]


def _within(own: Array, n: int, degree: int) -> Array:
    return exponents(len(own), degree) @ np.eye(n, dtype=int)[own]


def _size(blocks: list[Any]) -> int:
    """The side of one Gram matrix with as many entries as all of these."""
    return round(sum(len(block) ** 2 for block in blocks) ** 0.5)


def _check_size(blocks: list[Any]) -> None:
    if _size(blocks) > MAX_GRAM:
        raise ValueError(
            f"The proof needs a Gram matrix of side {_size(blocks):,} or more, past the limit of "
            f"{MAX_GRAM}. Lower multiplier_degree, or fit the set to fewer columns or at a lower "
            "degree, such as SafeSet(SlicedDensity(degree=2))."
        )


class _Program:
    """All is in the scaled variables u = transform·(x - centre), with f scaled to unit range."""

    def __init__(self, f: Polynomial, safe: Region) -> None:
        energy, n = safe.polynomial_, f.powers.shape[1]
        order = np.concatenate([own for own, _ in energy.parts])  # the transform's rows go by group
        transform = energy.transform[np.argsort(order)]
        self.f, self.u = f, (safe.sample(3000) - energy.centre) @ transform.T
        self.scale = float(np.ptp(f(self.u))) or 1.0
        to_data = np.linalg.inv(transform).T
        low = self._descend(lambda u: 1 - energy(energy.centre + u @ to_data) / safe.threshold_)
        self.attained, self.point = float(f(low[None])[0]), energy.centre + low @ to_data
        self.shapes = [(own, part.degree) for own, part in energy.parts]
        squares = [
            Polynomial.squares(_within(own, n, p.degree), p.factor) for own, p in energy.parts
        ]
        self.g = total([Polynomial.constant(1, n), total(squares).scaled(-1 / safe.threshold_)])
        in_u = [
            (own, replace(part, centre=0 * part.centre, transform=np.eye(len(own))))
            for own, part in energy.parts
        ]
        self.radii = np.abs(geometry.bounding_box(Separable(tuple(in_u)), safe.threshold_)).max(0)

    def _descend(self, slack: Callable[[Array], Array]) -> Array:
        """The lowest point of the set that a local search finds, from some of the low samples."""
        starts = self.u[np.argsort(self.f(self.u))[[0, 5, 20, 60]]]
        inside = {"type": "ineq", "fun": lambda u: slack(u[None]) - 1e-5}
        with np.errstate(all="ignore"):
            ends = [
                minimize(lambda u: self.f(u[None])[0] / self.scale, u, constraints=inside).x
                for u in starts
            ]
            found = np.vstack([starts[0], *(u for u in ends if slack(u[None])[0] > 1e-6)])
        return found[self.f(found).argmin()]

    def is_close(self, certificate: Certificate) -> bool:
        return certificate.attained - certificate.value <= CLOSE_ENOUGH * self.scale

    def solve(self, half: int) -> Certificate:
        n, attained = self.u.shape[1], self.attained
        nothing = Certificate(-np.inf, attained, self.point, 2 * half)
        grams = [Gram.orthonormal(p, self.u) for p in _gram_powers(self.f, self.shapes, half)]
        sigma = Gram.orthonormal(exponents(n, half), self.u)
        shifted = total([self.f, Polynomial.constant(-attained, n)]).scaled(1 / self.scale)
        if (proposal := _propose(shifted, self.g, grams, sigma)) is None:
            return nothing

        gamma = attained + self.scale * proposal[0]
        *squares, multiplier = [
            (gram.powers, gram.factor(self.scale * matrix))
            for gram, matrix in zip([*grams, sigma], proposal[1], strict=True)
        ]
        right = [Polynomial.squares(*s) for s in squares]
        right += [Polynomial.squares(*multiplier).times(self.g), Polynomial.constant(gamma, n)]
        left_over = total([self.f, total(right).scaled(-1)])
        residual = largest_size(
            left_over, self.radii, operations=4 * sum(len(p) for p, _ in squares)
        )
        if not residual <= self.scale:  # rounding has swamped the proof
            return nothing
        return replace(
            nothing,
            value=gamma - residual,
            residual=residual,
            squares=squares,
            multiplier=multiplier,
        )


def _propose(
    f: Polynomial, g: Polynomial, grams: list[Gram], sigma: Gram
) -> tuple[float, list[Array]] | None:
    """The largest γ, and the Gram matrices of s and then σ, if Clarabel finds them."""
    one = Polynomial.constant(1, f.powers.shape[1])
    terms = np.unique(np.vstack([pair_sums(gram.powers, gram.powers) for gram in grams]), axis=0)
    places = {tuple(term): k for k, term in enumerate(terms.tolist())}
    target = np.zeros(len(terms))
    target[[places[tuple(term)] for term in f.powers.tolist()]] = f.coefficients
    # Monomial coefficients differ vastly in size, so the equations are made orthonormal.
    to_s, root = qr(np.hstack([s.coefficient_map(one, places) for s in grams]).T, mode="economic")
    to_sigma, to_gamma, target = (
        solve_triangular(root, part, trans="T")
        for part in (sigma.coefficient_map(g, places), np.eye(len(terms))[0], target)
    )

    sides = [len(gram.powers) for gram in [*grams, sigma]]
    ends = np.cumsum(np.square(sides))[:-1]
    to_grams = np.vstack([to_s, to_sigma.T])
    margin = MARGIN * np.concatenate([np.eye(k).ravel() for k in sides])

    # The dual has far fewer unknowns, and the Gram matrices are its multipliers.
    y = cp.Variable(len(terms))
    cones = [
        cp.reshape(block @ y, (k, k), order="C") >> 0
        for block, k in zip(np.split(to_grams, ends), sides, strict=True)
    ]
    problem = cp.Problem(cp.Minimize((target - margin @ to_grams) @ y), [to_gamma @ y == 1, *cones])
    try:
        with warnings.catch_warnings(action="ignore"):  # the residual will judge an inaccurate one
            problem.solve(cp.CLARABEL, equilibrate_enable=False)  # it is well scaled already
    except cp.SolverError:
        return None
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        return None
    gamma = -float(problem.constraints[0].dual_value)
    entries = margin + np.concatenate([np.ravel(cone.dual_value) for cone in cones])
    entries[: len(to_s)] -= to_s @ (entries @ to_grams + gamma * to_gamma - target)
    return gamma, [
        part.reshape(k, k) for part, k in zip(np.split(entries, ends), sides, strict=True)
    ]
