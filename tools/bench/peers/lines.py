"""Crossrail in NumPy: both cases' curves and incoming ties, but no pair counts or report."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.csv
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from bench.peers import common
from bench.peers.common import Array

SECONDS_PER_KM = 300
WAIT_SECONDS = 300


def ride_seconds(stations: list[str], lines: list[Path]) -> Array:
    direct = np.full((len(stations), len(stations)), np.inf)
    for line in lines:
        for link in pyarrow.csv.read_csv(line).to_pylist():
            ends = stations.index(link["from"]), stations.index(link["to"])
            direct[ends] = min(direct[ends], 60 * link["minutes"])
    rides: Array = shortest_path(csgraph_from_dense(direct, null_value=np.inf))
    np.fill_diagonal(rides, np.inf)
    return rides


def count(places: Array, people: Array, onward: Array, rides: Array) -> float:
    """A row at a time, in single precision, with a scratch array that stays in cache."""
    incoming, curve = np.zeros(len(people)), np.zeros(356)
    scratch = np.empty((20, len(people)), np.float32)
    for origin, home in enumerate(places.T):
        arrivals = (onward[:, origin, None] + rides).min(0)
        seconds = (SECONDS_PER_KM * common.kilometres_from(places, home)).astype(np.float32)
        for first in range(0, len(arrivals), len(scratch)):
            part = slice(first, first + len(scratch))
            trips = np.add(arrivals[part, None], onward[part], out=scratch[: len(arrivals[part])])
            np.minimum(seconds, trips.min(0), out=seconds)
        whole = np.ceil(seconds).astype(np.intp)
        near = np.flatnonzero(whole <= 3600)
        common.add_incoming(incoming, people, origin, near, whole[near])
        reach = np.bincount((whole + 59) // 60, people, 361)[:361].cumsum()[5:] - 1
        curve += people[origin] * common.ties_per_person(reach)
    return float(incoming.sum())


def with_numpy(zones_path: str, rail_path: str) -> dict[str, Any]:
    rail = Path(rail_path)
    zones, stations = (pyarrow.csv.read_csv(path) for path in (zones_path, rail / "stations.csv"))
    places, platforms = (
        common.positions(table["lon"].to_numpy(), table["lat"].to_numpy())
        for table in (zones, stations)
    )
    km = np.array([common.kilometres_from(places, platform) for platform in platforms.T])
    # Each station is reached through its three nearest zones, by a walk of a metre a second.
    onward = np.full(km.shape, np.inf, np.float32)
    for station, nearest in enumerate(np.argpartition(km, 3)[:, :3]):
        for zone in nearest:
            by_road = np.ceil(
                SECONDS_PER_KM * common.kilometres_from(places, places[:, zone]) - 1e-6
            )
            onward[station] = np.minimum(onward[station], by_road + 1000 * km[station, zone])
    people = zones["population"].to_numpy().astype(float)

    def total(*lines: str) -> float:
        rides = ride_seconds(stations["id"].to_pylist(), [rail / line for line in lines])
        rides += WAIT_SECONDS
        return count(places, people, onward, rides.astype(np.float32))

    return {"base_ties": total("before.csv"), "scenario_ties": total("before.csv", "crossrail.csv")}


if __name__ == "__main__":
    common.report({"numpy": with_numpy})
