"""Whether a table can bear a lift of some degree and, if not, what would work."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import numpy as np

from ..numerics.basis import DegenerateLift, orthonormal_basis
from ..numerics.lift import SumOfSquares, n_terms
from .inputs import Table, name_columns, transposition_hint

MAX_TERMS = 2000
MAX_GRAM = 84  # the most monomials that a certificate can take in about a minute


def checked_basis(table: Table, degree: int, max_terms: int = MAX_TERMS) -> SumOfSquares:
    """The orthonormal basis of `table`, or an error that names the cause and the remedy."""
    check_size(table, degree, max_terms)
    try:
        return orthonormal_basis(table.rows, degree)
    except DegenerateLift as failure:
        cause = _cause(table, failure.degree)
        raise ValueError(f"{cause} {_remedy(failure.degree - 1)}") from None


def check_size(table: Table, degree: int, max_terms: int = MAX_TERMS) -> None:
    """Refuse, before anything large is allocated, a lift that is too big for us or for the data."""
    m, n = table.rows.shape
    if m == 0:
        raise ValueError("The data have no rows. Did a filter or dropna() remove them all?")
    p = n_terms(n, min(degree, max_terms))
    if p <= min(m, max_terms):
        return
    if p > max_terms:
        cause = (
            f"Degree {degree} on {n:,} columns is past the limit of {max_terms - 1:,} lifted "
            "dimensions. Use a lower degree or fewer columns."
        )
    else:
        cause = (
            f"Degree {degree} on {n:,} columns has {p - 1:,} lifted dimensions, so it needs at "
            f"least {p:,} rows, but the fit has {m:,} sample{'s' * (m != 1)}."
        )
    if hint := transposition_hint(m, n):
        raise ValueError(f"{cause} {hint}")
    affordable = next(d for d in count() if n_terms(n, d + 1) > min(m, max_terms))
    # Trying the lower degree on a long table would make the refusal slow.
    if affordable and m * n_terms(n, affordable) ** 2 > 2e9:
        raise ValueError(f"{cause} The highest degree of a size that works is {affordable}.")
    raise ValueError(f"{cause} {_remedy(highest_degree(table, affordable))}")


def highest_degree(table: Table, at_most: int) -> int:
    """The highest degree, up to `at_most`, at which the lifted rows span their space."""
    try:
        if at_most:
            orthonormal_basis(table.rows, at_most)
    except DegenerateLift as failure:
        return failure.degree - 1
    return at_most


@contextmanager
def held_out_context(held_out: int, m: int, purpose: str) -> Iterator[None]:
    """Tell the reader of an error why the fit had fewer rows than they gave."""
    try:
        yield
    except ValueError as error:
        note = f" ({held_out:,} of your {m:,} rows are held out {purpose}.)" if held_out else ""
        raise ValueError(f"{error}{note}") from None


def _remedy(working_degree: int) -> str:
    if working_degree:
        return f"The highest degree that works is {working_degree}."
    return "No degree works on these columns: leave out any that adds no information."


def _cause(table: Table, degree: int) -> str:
    rows = table.rows
    levels = [len(np.unique(column)) for column in rows.T]
    if constant := [name for name, k in zip(table.labels, levels, strict=True) if k == 1]:
        return f"Every row has the same value in {name_columns(constant)}: it is constant."
    if coarse := [name for name, k in zip(table.labels, levels, strict=True) if k <= degree]:
        return (
            f"There are only {min(levels)} distinct values in {name_columns(coarse)}, "
            f"and degree {degree} needs {degree + 1}."
        )
    needed = n_terms(rows.shape[1], degree)
    if max(levels) < needed and (distinct := len(np.unique(rows, axis=0))) < needed:
        return f"There are too few distinct rows: {distinct}, and degree {degree} needs {needed}."

    involved = list(range(rows.shape[1]))
    for column in involved[::-1]:
        others = [j for j in involved if j != column]
        if others and highest_degree(Table(rows[:, others], None), degree) < degree:
            involved = others
    names = name_columns([table.labels[j] for j in involved])
    relation = (
        "one column is a duplicate or a linear combination of others"
        if degree == 1
        else f"the rows lie on a curve or surface of degree {degree}"
    )
    return (
        f"In {names}, to working precision, {relation}, so a set round them has no volume. "
        "A few values very far from the rest have the same effect."
    )
