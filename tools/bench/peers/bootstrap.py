"""A million resamples of the HIV fit, as matrix products in blocks that stay in cache."""

from typing import Any

import numpy as np
import pyarrow.csv

from bench.peers import common

BLOCK = 250


def with_numpy(curves_path: str, cities_path: str) -> dict[str, Any]:
    curves, cities = (pyarrow.csv.read_csv(path) for path in (curves_path, cities_path))
    budgets = np.unique(curves["budget_min"].to_numpy())
    ids, people, ties = (
        curves[name].to_numpy().reshape(-1, len(budgets))
        for name in ("city", "population", "total_ties")
    )
    rows = ids[:, 0].searchsorted(cities["cbsa_2009"].to_numpy())
    area, living, cases = (
        cities[name].to_numpy()[:, None]
        for name in ("land_area_sqmi", "living_2010", "diagnoses_2011")
    )
    mixed = 2 * living * (people[rows] - living) / (people[rows] * (people[rows] - 1.0))
    x, y = np.log(ties[rows] * mixed / area), np.log(cases / area)
    x, y, count = x - x.mean(0), y - y.mean(), len(rows)
    table = np.hstack([x, x * x, x * y])

    random = np.random.default_rng(1)
    offsets = count * np.arange(BLOCK)[:, None]
    chosen = []
    for _ in range(1_000_000 // BLOCK):
        draws = random.integers(0, count, (BLOCK, count)) + offsets
        weights = (
            np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
        )
        sx, sxx, sxy = np.split(weights @ table, 3, axis=1)
        covariance = sxy - sx * (weights @ y / count)
        chosen.append((covariance**2 / (sxx - sx * sx / count)).argmax(1))
    return {"interval_min": np.quantile(budgets[np.concatenate(chosen)], [0.025, 0.975]).tolist()}


if __name__ == "__main__":
    common.report({"numpy": with_numpy})
