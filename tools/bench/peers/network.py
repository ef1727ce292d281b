"""Ties on a street network whose every node is a zone.

The peers only find each zone's reach, which gives the total. They are spared the incoming ties.
"""

import sys
from typing import Any

import numpy as np

from bench.peers import common
from bench.peers.common import Array

BUDGET_SECONDS = 900


def read(zones_path: str, links_path: str) -> tuple[Array, Array, Array]:
    """The zones' rows, the links' ends as zone numbers, and their seconds; the fastest of each."""
    zones = np.loadtxt(zones_path, delimiter=",", skiprows=1)
    links = np.loadtxt(links_path, delimiter=",", skiprows=1)
    links = links[links[:, 2].argsort()]
    order = zones[:, 0].argsort()
    ends = order[zones[order, 0].searchsorted(links[:, :2])]
    ends, fastest = np.unique(ends, axis=0, return_index=True)
    return zones, ends, links[fastest, 2]


def total(people: Array, reach: Array) -> dict[str, Any]:
    return {"total_ties": people @ common.ties_per_person(reach - np.minimum(people, 1))}


def with_scipy(zones_path: str, links_path: str) -> dict[str, Any]:
    zones, ends, seconds = read(zones_path, links_path)
    people = zones[:, 3]
    graph = csr_array((seconds, ends.T.astype(np.int32)), shape=(len(zones), len(zones)))
    limit = BUDGET_SECONDS + 1e-6
    reach = [
        np.isfinite(dijkstra(graph, indices=origins, limit=limit)) @ people
        for origins in np.array_split(np.arange(len(zones)), 200)
    ]
    return total(people, np.concatenate(reach))


def with_pandana(zones_path: str, links_path: str) -> dict[str, Any]:
    zones, ends, seconds = read(zones_path, links_path)
    columns = [pandas.Series(values) for values in (zones[:, 1], zones[:, 2], *ends.T)]
    network = pandana.Network(*columns, pandas.DataFrame({"seconds": seconds}), twoway=False)
    network.set(pandas.Series(np.arange(len(zones))), variable=pandas.Series(zones[:, 3]))
    reach = network.aggregate(BUDGET_SECONDS, type="sum", decay="flat")
    return total(zones[:, 3], reach.to_numpy())


if __name__ == "__main__":
    if sys.argv[1] == "pandana":
        import pandana
        import pandas
    else:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra
    common.report({"scipy": with_scipy, "pandana": with_pandana})
