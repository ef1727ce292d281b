"""Comparisons and probabilities from long tables, on the reader and loops of ../shared/peers.py."""

import importlib
import sys
from typing import Any

import numba
import numpy as np
import pyarrow.csv

from bench.harness import SCRATCH, SHARED
from bench.peers import common
from bench.peers.common import Array

sys.dont_write_bytecode = True  # ../shared is only to be read
sys.path.append(str(SHARED))
peers = importlib.import_module("peers")
UNREACHABLE = 65535


def read_city(zones_path: str, *times_paths: str) -> tuple[Array, list[Array]]:
    zones = pyarrow.csv.read_csv(zones_path)
    ids = zones["id"].combine_chunks()
    people = zones["population"].to_numpy().astype(float)
    return people, [peers.read_long(path, ids) for path in times_paths]


def compare(zones: str, base: str, scenario: str, minutes: str) -> dict[str, Any]:
    """The two totals alone: no curve, and no counts of pairs."""
    people, cases = read_city(zones, base, scenario)
    totals = [peers.ties_numba(times, people, minutes).sum() for times in cases]
    return {"base_ties": totals[0], "scenario_ties": totals[1]}


@numba.njit(parallel=True, fastmath=True)
def tie_probabilities(times: Array, people: Array) -> Array:
    chances = np.zeros(times.shape)
    for origin in numba.prange(len(people)):
        row = times[origin]
        reached = np.flatnonzero(row != UNREACHABLE)
        bins = np.bincount(row[reached], people[reached])
        bins[row[origin]] -= 1
        closer = 0.0
        for minute, others in enumerate(bins):
            if others > 0:
                bins[minute] = (peers.psi(closer + others + 2) - peers.psi(closer + 2)) / others
                closer += others
        chances[origin, reached] = bins[row[reached]]
    return chances


def matrix(zones: str, times: str) -> dict[str, Any]:
    people, cases = read_city(zones, times)
    chances = tie_probabilities(cases[0], people)
    np.save(SCRATCH / "peer-matrix.npy", chances)
    return {"last_row": chances[-1].tolist()}


if __name__ == "__main__":
    small = np.zeros((2, 2), np.uint16)
    peers.ties_numba(small, np.ones(2), 1)  # compiles
    tie_probabilities(small, np.ones(2))
    common.report({"compare": compare, "matrix": matrix})
