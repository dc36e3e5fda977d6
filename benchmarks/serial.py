"""Does the 95/95 claim hold on rows in time order? python benchmarks/serial.py [REPEATS]

Each series is 5,000 rows of a stationary Gaussian autoregression, bent into a banana.
"""

import sys

import numpy as np
from scipy.signal import lfilter
from scipy.stats import qmc

import sosuq_helpers as sq
from sosuq_helpers.numerics.arrays import Array

ROWS, WARM_UP = 5000, 1000
MODELS = {
    "ellipse": sq.SlicedNormal(1),
    "likelihood, d = 4": sq.SlicedNormal(4),
    "worst case, d = 4": sq.SlicedNormal(4, "worst_case"),
    "default": None,
}


def series(m: int, correlation: float, seed: int) -> Array:
    shocks = np.random.default_rng(seed).normal(size=(2, WARM_UP + m))
    return bend(*lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], shocks)[:, WARM_UP:])


def bend(x: Array, noise: Array) -> Array:
    return np.column_stack([x, 0.5 * x**2 + 0.5 * noise])


FUTURE = bend(*qmc.MultivariateNormalQMC([0, 0], rng=0).random(2**16).T)


def true_coverage(model: str, correlation: float, seed: int) -> float:
    """NaN if the fit is refused."""
    try:
        safe = sq.SafeSet(MODELS[model], random_state=seed).fit(series(ROWS, correlation, seed))
    except ValueError as error:
        assert "too little independent information" in str(error), error
        return np.nan
    return float(safe.contains(FUTURE).mean())


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("| Correlation | Model | Repeats | Refused | Claim kept | Mean coverage |")
    print("|---|---|---|---|---|---|")
    for rho in 0, 0.5, 0.9, 0.98:
        for name in MODELS:
            count = repeats // 5 if name == "default" and rho else repeats
            found = np.array(sq.repeat(true_coverage, count, name, rho))
            fitted = found[~np.isnan(found)]
            print(
                f"| {rho} | {name} | {count:,} | {1 - len(fitted) / count:.1%} "
                f"| {np.mean(fitted >= 0.95):.1%} | {fitted.mean():.1%} |",
                flush=True,
            )
