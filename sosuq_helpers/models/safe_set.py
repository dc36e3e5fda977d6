"""A level set whose threshold is calibrated on rows that the fit never saw."""

from os import PathLike
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin, clone

from ..numerics.arrays import Array, Seed
from ..numerics.lift import n_terms
from ..numerics.serial import sorted_columns
from . import storage
from .base import Estimator
from .calibration import TooDependent, calibrate
from .feasibility import held_out_context
from .inputs import Table, as_table, check_count, check_probability, matching_rows
from .level_set import Model, Region
from .selection import PLAIN, Candidate, candidate_table, rank_candidates
from .splits import batch_split, given_split, row_split
from .validation import CoverageReport


class SafeSet(OutlierMixin, Estimator, Region):
    """A set that holds at least `coverage` of future rows, with probability `confidence`."""

    def __init__(
        self,
        model: Model | None = None,
        coverage: float = 0.95,
        confidence: float = 0.95,
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.coverage = coverage
        self.confidence = confidence
        self.random_state = random_state

    def fit(
        self, data: Any, y: None = None, *, calibration: Any = None, batches: Any = None
    ) -> Self:
        """Fit a fresh copy of the model, and set the threshold on held-out rows.

        Those are `calibration`, if given. With `batches`, a label for each row, whole batches are
        held out, and the claim is about one row of a new batch.
        """
        coverage = check_probability("coverage", self.coverage)
        confidence = check_probability("confidence", self.confidence)
        if not isinstance(self.model, Model | None):
            raise ValueError(
                f"model must be a model such as SlicedNormal(degree=2), not {self.model!r:.60}. "
                "The data go to fit: SafeSet(model).fit(data)."
            )
        table, rng = as_table(data), np.random.default_rng(self.random_state)
        m, n = table.rows.shape
        if calibration is not None and batches is not None:
            raise ValueError("Give calibration or batches, not both: batches chooses its own rows.")
        if calibration is not None:
            held_out = matching_rows(calibration, table.columns, n, self)
            split = given_split(table, held_out, coverage, confidence)
        elif batches is not None:
            split = batch_split(table, batches, coverage, confidence, rng)
        else:
            degree = getattr(self.model, "degree", "auto")
            fitting = n_terms(n, 1 if degree == "auto" else check_count("degree", degree))
            split = row_split(table, coverage, confidence, fitting, rng)

        model, tried = None, list[Candidate]()
        with held_out_context(m - len(split.training.rows), m, "for calibration"):
            if self.model is None:
                tried = rank_candidates(split.training, split.units, coverage, rng)
                energy = tried[0].fit()
            else:
                model = clone(self.model).fit(split.training)
                energy = model.polynomial_
        plain = next((k for k, candidate in enumerate(tried) if candidate.name == PLAIN), 0)
        while True:
            try:
                self.threshold_, self._claim = calibrate(energy, split, coverage, confidence)
                break
            except TooDependent:
                if plain == 0:
                    raise
            # In a series, a tighter energy can stay high for longer. One retry at most doubles the
            # chance of a false claim, which the margins for a series leave room for.
            tried.insert(0, tried.pop(plain))
            energy, plain = tried[0].fit(), 0
        self.polynomial_, self.model_ = energy, model
        self.candidates_ = candidate_table(tried) if tried else None
        self._sorted_by = [str(table.labels[j]) for j in sorted_columns(table.rows)]
        self._remember(split.training)
        return self

    @property
    def n_calibration_(self) -> int:
        return self._claim.n_calibration

    @property
    def n_effective_(self) -> int:
        return self._claim.n_effective

    @property
    def rank_(self) -> int:
        return self._claim.rank

    def save(self, path: str | PathLike[str]) -> None:
        """Write the set and its guarantee as JSON. A failure leaves any earlier file intact."""
        self._require_fitted()
        fields = self.columns_, self.n_samples_, self._sorted_by
        storage.write(path, storage.Stored(self.polynomial_, self.threshold_, self._claim, *fields))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """The set that `save` wrote."""
        stored = storage.read(path)
        safe = cls(coverage=stored.claim.coverage, confidence=stored.claim.confidence)
        safe.polynomial_, safe.threshold_, safe._claim = stored[:3]
        safe.model_, safe.candidates_, safe._sorted_by = None, None, stored.sorted_by
        safe._remember(Table(np.empty((0, len(stored.energy.centre))), stored.columns))
        safe.n_samples_ = stored.n_samples
        return safe

    def validate(self, new_rows: Any) -> CoverageReport:
        """The share of `new_rows` inside, its exact interval, and whether the claim stands."""
        inside = self.contains(new_rows)
        if not len(inside):
            raise ValueError("There are no rows to validate on. Give rows that the fit never saw.")
        return CoverageReport(int(inside.sum()), len(inside), *self._claim[:2])

    def score_samples(self, points: Any) -> Array:
        """Minus the energy: high means typical."""
        return -self.energy(points)

    def decision_function(self, points: Any) -> Array:
        """The threshold minus the energy: negative outside the set."""
        return self.score_samples(points) - self.offset_

    def predict(self, points: Any) -> Array:
        """+1 for each row inside the set, and -1 for each outside."""
        return np.where(self.contains(points), 1, -1)

    @property
    def offset_(self) -> float:
        return -self.threshold_

    def _describe(self) -> str:
        claim, groups = self._claim, len(self.polynomial_.parts)
        lines = [
            f"A safe set for {self._variables()}.",
            claim.guarantee(),
            f"Shape: an energy of lift degree {self.polynomial_.degree}"
            + (f", summed over {groups} independent groups" if groups > 1 else "")
            + f", fitted to {self.n_samples_:,} rows.",
            f"Size: energy at most {self.threshold_:.4g}, which is number {claim.rank:,} from the "
            f"top among {claim.n_calibration:,} other "
            f"{'batches' if claim.sampling == 'batches' else 'rows'}, held out for calibration.",
        ]
        if self._sorted_by:
            lines.append(
                f"Order: the rows are sorted by {', '.join(self._sorted_by)}. If that is a clock "
                "or a counter, future rows will pass it: leave it out and fit again."
            )
        return "\n".join(lines)
