"""Ties under a speed model: NumPy as an analyst would write it, and Numba as an expert would."""

import math
from typing import Any

import numba
import numpy as np
import pyarrow.csv

from bench.peers import common
from bench.peers.common import Array

BUDGET_SECONDS = 3600


def read_zones(path: str) -> tuple[Array, Array]:
    zones = pyarrow.csv.read_csv(path)
    places = common.positions(zones["lon"].to_numpy(), zones["lat"].to_numpy())
    return places, zones["population"].to_numpy().astype(float)


def with_numpy(path: str) -> dict[str, Any]:
    places, people = read_zones(path)
    table = common.kilometre_seconds(common.V2)
    incoming = np.zeros(len(people))
    for origin, home in enumerate(places.T):
        km = common.kilometres_from(places, home)
        whole = km.astype(np.intp)
        seconds = table[whole] + (km - whole) * (3600 / common.V2[0]) - 1e-6
        near = np.flatnonzero(seconds <= BUDGET_SECONDS)
        common.add_incoming(incoming, people, origin, near, np.ceil(seconds[near]).astype(np.intp))
    return {"total_ties": incoming.sum()}


@numba.njit(fastmath=True)
def psi(x: float) -> float:
    shift = 0.0
    while x < 12:
        shift -= 1 / x
        x += 1
    inverse = 1 / x
    square = inverse * inverse
    return shift + math.log(x) - inverse / 2 - square * (1 / 12 - square / 120)


@numba.njit(parallel=True, fastmath=True)
def incoming_ties(places: Array, people: Array, table: Array, threads: int) -> Array:
    """Vectorised distances, then only the zones near enough to be in reach are timed and binned."""
    count = len(people)
    farthest = np.flatnonzero(table <= BUDGET_SECONDS)[-1] + 1
    pull = np.zeros((threads, count))
    own = np.zeros(count)
    x, y, z = places[0], places[1], places[2]
    for thread in numba.prange(threads):
        squares = np.empty(count, np.float32)
        near = np.empty(count, np.uint32)
        seconds = np.empty(count, np.uint32)
        bins = np.empty(BUDGET_SECONDS + 2)
        for a in range(thread, count, threads):
            for b in range(count):
                squares[b] = (x[b] - x[a]) ** 2 + (y[b] - y[a]) ** 2 + (z[b] - z[a]) ** 2
            found = 0
            for b in range(count):
                near[found] = b
                found += squares[b] <= farthest**2
            bins[:] = 0
            for i in range(found):
                square = squares[near[i]]
                km = math.sqrt(square) * (1 + square / (24 * 6371.0088**2))
                time = math.ceil(table[int(km)] + (km - int(km)) * 900 - 1e-6)
                seconds[i] = min(time, BUDGET_SECONDS + 1)
                bins[seconds[i]] += people[near[i]]
            bins[0] -= min(people[a], 1.0)
            closer, before = 0.0, psi(2.0)
            for second in range(BUDGET_SECONDS + 1):
                if bins[second] > 0:
                    closer += bins[second]
                    after = psi(closer + 2)
                    bins[second] = people[a] * (after - before) / bins[second]
                    before = after
            bins[-1] = 0
            for i in range(found):
                pull[thread, near[i]] += bins[seconds[i]]
            own[a] = bins[0] * min(people[a], 1.0)
    incoming: Array = pull.sum(0) * people - own
    return incoming


def total_with_numba(places: Array, people: Array) -> float:
    centred = (places - places.mean(1, keepdims=True)).astype(np.float32)
    table = common.kilometre_seconds(common.V2)
    return float(incoming_ties(centred, people, table, numba.get_num_threads()).sum())


def with_numba(path: str) -> dict[str, Any]:
    return {"total_ties": total_with_numba(*read_zones(path))}


def metro_curves(path: str) -> dict[str, Any]:
    """The sum of all cities' curves, at 40 km/h from 5 minutes to 6 hours."""
    tracts = pyarrow.csv.read_csv(path)
    cities = tracts["cbsa_2013"].to_numpy()
    everywhere = common.positions(tracts["LONGITUDE"].to_numpy(), tracts["LATITUDE"].to_numpy())
    everybody = tracts["POPULATION"].to_numpy().astype(float)
    curve = np.zeros(356)
    for city in np.unique(cities[~np.isnan(cities)]):
        places, people = everywhere[:, cities == city], everybody[cities == city]
        for origin, home in enumerate(places.T):
            seconds = 90 * common.kilometres_from(places, home)
            minutes = np.ceil((seconds - 1e-6) / 60).astype(np.intp)
            reach = np.bincount(minutes, people, 361)[:361].cumsum()[5:] - min(people[origin], 1)
            curve += people[origin] * common.ties_per_person(reach)
    return {"curve": curve.tolist()}


if __name__ == "__main__":
    import sys

    if sys.argv[1] == "numba":
        total_with_numba(np.eye(3), np.ones(3))  # compiles
    common.report({"numpy": with_numpy, "numba": with_numba, "metros": metro_curves})
