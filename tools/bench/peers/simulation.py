"""Playing the model out. The peers only count ties: no degrees, equal times in fixed order."""

import itertools
import sys
from typing import Any

import numba
import numpy as np

from bench.peers import common
from bench.peers.common import Array

SPEEDS = {
    "v1": [4.0, 4.8, 5.8, 6.9, 8.3, 10.0, 11.9, 14.3],
    "v2": common.V2,
    "v3": [4.0, 6.4, 10.2, 16.4, 26.2, 41.9, 67.1, 107.4],
}
RANDOM = np.random.default_rng(1)


def sorted_rows(km: Array, speeds: list[float], budget_seconds: int) -> list[Array]:
    """Each person, then the others within the budget from nearest to farthest."""
    table = common.kilometre_seconds(speeds)
    rows = []
    for east, north in km:
        distance = np.hypot(km[:, 0] - east, km[:, 1] - north)
        whole = distance.astype(np.intp)
        seconds = table[whole] + (distance - whole) * 900
        near = np.flatnonzero(seconds <= budget_seconds)
        rows.append(near[seconds[near].argsort()])
    return rows


def attributes(people: int, replicates: int) -> Array:
    """[person][replicate], as 16-bit ranks, which are the quickest to compare."""
    ranks = np.tile(np.arange(people, dtype=np.int16), (replicates, 1))
    return np.ascontiguousarray(RANDOM.permuted(ranks, axis=1).T)


def mean_with_numpy(rows: list[Array], replicates: int) -> float:
    values = attributes(len(rows), replicates)
    ties = 0
    for row in rows:
        best = np.maximum.accumulate(values[row])
        ties += int(np.count_nonzero(best[1:] > best[:-1]))
    return ties / replicates


@numba.njit(parallel=True)
def count_records(starts: Array, others: Array, values: Array) -> Array:
    """Vectorised across the replicates."""
    ties = np.zeros(len(starts) - 1)
    for person in numba.prange(len(ties)):
        best = values[person].copy()
        counts = np.zeros(len(best), np.int16)
        for other in others[starts[person] : starts[person + 1]]:
            met = values[other]
            for replicate in range(len(best)):
                counts[replicate] += np.int16(met[replicate] > best[replicate])
                best[replicate] = max(best[replicate], met[replicate])
        ties[person] = counts.sum()
    return ties


def mean_with_numba(rows: list[Array], replicates: int) -> float:
    starts = np.cumsum([0, *map(len, rows)])
    return float(
        count_records(starts, np.concatenate(rows), attributes(len(rows), replicates)).sum()
        / replicates
    )


def one_city(path: str, speed: str, minutes: str, replicates: str) -> dict[str, Any]:
    km = np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:] / 1000
    rows = sorted_rows(km, SPEEDS[speed], 60 * int(minutes))
    mean_with = mean_with_numba if sys.argv[1] == "numba" else mean_with_numpy
    return {"simulated_mean": mean_with(rows, int(replicates))}


def validate() -> dict[str, Any]:
    total = 0.0
    for people, spread, speeds, hours in itertools.product(
        (300, 500, 800, 1200), (0, 3, 6, 9, 12), SPEEDS.values(), (1, 2)
    ):
        km = RANDOM.normal(0, spread, (people, 2)) if spread else RANDOM.uniform(0, 45, (people, 2))
        total += mean_with_numpy(sorted_rows(km, speeds, 3600 * hours), 30)
    return {"simulated_mean": total}


if __name__ == "__main__":
    if sys.argv[1] == "numba":
        mean_with_numba([np.arange(1)], 1)  # compiles
    common.report({"numpy": one_city, "numba": one_city, "validate": validate})
