"""The tables that peers.py compares on. The method for sets was not tuned on those set aside."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, make_friedman1, make_moons, make_swiss_roll

import sosuq_helpers as sq
from sosuq_helpers.numerics.arrays import Array

rng = np.random.default_rng(0)


def real(name: str, columns: list[int]) -> Array:
    table = sq.read_table(Path(__file__).parents[1] / "data" / f"{name}.csv")
    healthy = table[table.iloc[:, -1] == 0][:2000] if name == "shuttle" else table
    return healthy.iloc[:, columns].dropna().to_numpy(float)


def surface(m: int) -> Array:
    x, y = rng.uniform(-1, 1, (2, m))
    return np.column_stack([x, y, x**2 - y**2 + x * y + 0.08 * rng.normal(size=m)])


def curved(m: int) -> Array:
    a, b, c, d, e = rng.normal(size=(5, m))
    return np.column_stack([a, b, 0.4 * c + np.sin(1.5 * a), 0.4 * d + 0.7 * a * b, e / 2 + abs(b)])


def torus(m: int) -> Array:
    u, v = rng.uniform(0, 2 * np.pi, (2, m))
    points = [(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)]
    return np.column_stack(points) + 0.08 * rng.normal(size=(m, 3))


def student(m: int) -> Array:
    return rng.normal(size=(m, 3)) @ rng.normal(size=(3, 3)) / np.sqrt(rng.chisquare(4, (m, 1)))


# On whole numbers a mixture collapses onto the lattice, and its volume is near zero.
UNROUNDING = np.random.default_rng(0).uniform(-0.5, 0.5, (2000, 4))
REAL = {
    "Old Faithful": real("old_faithful", [0, 1]),
    "Fiji earthquakes": real("fiji_quakes", [0, 1, 2]),
    "Wave and surge, shuffled": real("wave_surge", [0, 1]),
    "Diabetes": real("diabetes", [2, 3, 4, 5]),
    "Penguins (set aside)": real("penguins", [2, 3, 4, 5]),
    "Engel (set aside)": real("engel", [0, 1]),
    "Breast cancer (set aside)": load_breast_cancer().data[:, [0, 1, 3, 4, 6]],
    "Healthy shuttle (set aside)": real("shuttle", [0, 2, 4, 6]) + UNROUNDING,
}
SIMULATED = {
    "Ring": sq.processes.ring(1000, rng),
    "Three Gaussians": sq.processes.three_clusters(1000, rng),
    "Quadratic surface": surface(1000),
    "4-Non": sq.processes.four_non(1000, rng),
    "Curved": curved(2000),
    "Spiral (set aside)": sq.processes.spiral(1000, rng),
    "Banana": sq.processes.banana(1000, rng),
    "Torus (set aside)": torus(1500),
    "Student's t (set aside)": student(1000),
    "Banana and 4-Non": np.hstack(
        [sq.processes.banana(2000, rng), sq.processes.four_non(2000, rng)]
    ),
    "Two moons (set aside)": make_moons(1000, noise=0.1, random_state=0)[0],
    "Swiss roll (set aside)": make_swiss_roll(1500, noise=0.5, random_state=0)[0],
    "Log-normal (set aside)": np.exp(rng.multivariate_normal([0] * 4, 0.2 + np.eye(4) / 20, 1000)),
    "Friedman 1 (set aside)": np.column_stack(make_friedman1(2000, 5, noise=1, random_state=0)),
}
