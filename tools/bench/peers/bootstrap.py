"""Fits of the budget, with the resamples as matrix products in blocks that stay in cache."""

from typing import Any

import numpy as np
import pyarrow.compute
import pyarrow.csv

from bench.peers import common
from bench.peers.common import Array

BLOCK = 250


def read_curves(path: str, ids: pyarrow.ChunkedArray) -> tuple[Array, Array, Array]:
    """The budgets, and the people and ties of the cities `ids` as [city][budget]."""
    curves = pyarrow.csv.read_csv(path)
    curves = curves.append_column("row", pyarrow.compute.index_in(curves["city"], ids))
    curves = curves.drop_columns("city").drop_null()
    budgets = np.sort(curves["budget_min"].unique().to_numpy())
    rows = curves["row"].to_numpy()
    columns = budgets.searchsorted(curves["budget_min"].to_numpy())
    people, ties = np.empty((2, len(ids), len(budgets)))
    people[rows, columns] = curves["population"].to_numpy()
    ties[rows, columns] = curves["total_ties"].to_numpy()
    return budgets, people, ties


def fit(budgets: Array, x: Array, y: Array, resamples: int) -> dict[str, Any]:
    """With no baselines or held-out fits."""
    x, y, count = x - x.mean(0), y - y.mean(), len(y)
    table = np.hstack([x, x * x, x * y])
    r2 = (x * y).sum(0) ** 2 / ((x * x).sum(0) * (y * y).sum())

    random = np.random.default_rng(1)
    offsets = count * np.arange(BLOCK)[:, None]
    chosen = []
    for _ in range(resamples // BLOCK):
        draws = random.integers(0, count, (BLOCK, count)) + offsets
        weights = (
            np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
        )
        sx, sxx, sxy = np.split(weights @ table, 3, axis=1)
        covariance = sxy - sx * (weights @ y / count)
        chosen.append((covariance**2 / (sxx - sx * sx / count)).argmax(1))
    return {
        "budget_min": float(budgets[r2.argmax()]),
        "r2": r2.max(),
        "interval_min": np.quantile(budgets[np.concatenate(chosen)], [0.025, 0.975]).tolist(),
    }


def hiv(curves_path: str, cities_path: str) -> dict[str, Any]:
    cities = pyarrow.csv.read_csv(cities_path)
    budgets, people, ties = read_curves(curves_path, cities["cbsa_2009"])
    area, living, cases = (
        cities[name].to_numpy()[:, None]
        for name in ("land_area_sqmi", "living_2010", "diagnoses_2011")
    )
    mixed = 2 * living * (people - living) / (people * (people - 1))
    return fit(budgets, np.log(ties * mixed / area), np.log(cases / area), 1_000_000)


def gdp(curves_path: str, cities_path: str) -> dict[str, Any]:
    cities = pyarrow.csv.read_csv(cities_path)
    budgets, _, ties = read_curves(curves_path, cities["city"])
    return fit(budgets, np.log(ties), np.log(cities["gdp"].to_numpy()[:, None]), 1000)


if __name__ == "__main__":
    common.report({"hiv": hiv, "gdp": gdp})
