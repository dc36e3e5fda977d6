"""A threshold from held-out energies, and the claim that it supports."""

from math import floor
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from ..numerics.guarantees import calibration_rank, confidence_of, coverage_of, rows_needed
from ..numerics.separable import Energy
from ..numerics.serial import exceedance_time
from .splits import Split
from .validation import percent


class TooDependent(ValueError):
    """A series holds too little independent information for a claim about this energy."""


class Claim(NamedTuple):
    """What a safe set guarantees. `sampling` is "rows", "batches" or "series"."""

    coverage: float
    confidence: float
    sampling: str
    n_calibration: int
    n_effective: int
    rank: int

    def guarantee(self) -> str:
        future = "rows drawn each from a new batch" if self.sampling == "batches" else "future rows"
        assumption = (
            "the rows are a series whose behaviour does not change. They resemble their "
            f"neighbours, so the {self.n_calibration:,} calibration rows, kept in unbroken blocks, "
            f"count as {self.n_effective:,} independent ones. For dependent rows the guarantee is "
            "approximate."
            if self.sampling == "series"
            else f"past and future {self.sampling} are independent draws from one distribution."
        )
        return (
            f"Guarantee: with {percent(self.confidence)} confidence, it holds at least "
            f"{percent(self.coverage)} of {future}.\nAssumption: {assumption}"
        )


def calibrate(
    energy: Energy, split: Split, coverage: float, confidence: float
) -> tuple[float, Claim]:
    count = effective = len(split.held_out)
    if split.series is None:
        rank = calibration_rank(count, coverage, confidence)
    else:
        effective = floor(count / exceedance_time(split.series, energy(split.series), coverage))
        rank = _rank_in_series(count, effective, coverage, confidence)
    at_rank = np.argpartition(energy(split.held_out), -rank)[-rank]
    threshold = float(energy.ceiling(split.held_out[[at_rank]])[0])
    if not np.isfinite(threshold):
        raise ValueError(
            "Some calibration rows are so far from the rest that their energy overflows. "
            "Look for placeholder values, such as 1e300, and remove them."
        )
    return threshold, Claim(coverage, confidence, split.sampling, count, effective, rank)


def _rank_in_series(count: int, effective: int, coverage: float, confidence: float) -> int:
    """The rank among `count` rows at the quantile that `effective` independent ones would allow."""
    needed = rows_needed(coverage, confidence)
    if effective < needed:
        offer = floor(100 * coverage_of(max(effective, 1), 1, confidence))
        raise TooDependent(
            "The rows hold too little independent information: they resemble their neighbours so "
            f"closely that {count:,} calibration rows count as {effective:,}, and "
            f"{percent(coverage)} coverage at {percent(confidence)} confidence needs {needed:,}. "
            f"Record for longer, or ask for less than {offer}% coverage. Leave out any column that "
            "is a clock or a counter. Shuffle the rows only if they were sorted, and not recorded "
            "in this order."
        )
    rank = calibration_rank(effective, coverage, confidence)
    if rank < effective:
        rank = brentq(lambda r: confidence_of(effective, r, coverage) - confidence, rank, rank + 1)
    # Each excursion counts by its peak, so rank 1 stays rank 1.
    return 1 + floor((rank - 1) * count / effective)
