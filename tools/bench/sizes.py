"""The commands on ties at three sizes, each about ten times the work of the last or more."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bench import made_up
from bench.harness import (
    SCRATCH,
    Contest,
    Peer,
    Words,
    generated,
    peer_command,
    picking,
    shared_peer,
)
from bench.scenarios import both_totals
from bench.surrogates import simulation


def city(zones: int) -> Words:
    table = generated(f"zones-{zones}.csv", partial(made_up.zones, zones))
    times = generated(f"times-{zones}.csv", partial(made_up.times, zones))
    return ["--zones", table, "--times", times, "--missing", "unreachable"]


def ties(zones: int, minutes: int = 30) -> Contest:
    files = city(zones)
    peer = Peer("numba", shared_peer("table", files[1], files[3], minutes))
    return Contest(["ties", *files, "--budget", f"{minutes}min"], [peer])


def compare(zones: int) -> Contest:
    faster = generated(f"faster-{zones}.csv", partial(made_up.times, zones, pace=0.9))
    files = city(zones)
    peer = Peer("numba", peer_command("tables", "compare", files[1], files[3], faster, "30"))
    arguments: Words = ["compare", *files, "--scenario-times", faster, "--budget", "30min"]
    return Contest(arguments, [peer], answer=both_totals)


def last_row(_summary: dict[str, Any]) -> dict[str, Any]:
    return {"last_row": np.load(SCRATCH / "matrix.npy", mmap_mode="r")[-1].tolist()}


def matrix(zones: int) -> Contest:
    files = city(zones)
    peer = Peer("numba", peer_command("tables", "matrix", files[1], files[3]))
    return Contest(["matrix", *files, "--write", "probabilities"], [peer], 1e-6, last_row)


def simulate(people: int) -> Contest:
    return simulation(people, "centres:4:3km", "v1", 40, 30)


def fit(cities: int) -> Contest:
    curves = generated(f"curves-{cities}.csv", partial(made_up.curves, cities))
    table = generated(f"cities-{cities}.csv", partial(made_up.indicators, cities))
    arguments: Words = ["fit", "--curves", curves, "--cities", table, "--indicator", "gdp"]
    peer = Peer("numpy", peer_command("bootstrap", "gdp", curves, table))
    return Contest(arguments, [peer], answer=picking("budget_min", "r2"))


JOBS: dict[str, Callable[[], Contest]] = {
    "ties-tiny-budget": partial(ties, 1500, 1),
    "ties-huge-budget": partial(ties, 1500, 10_000),
}
SIZED: list[tuple[str, Callable[[int], Contest], tuple[int, ...]]] = [
    ("ties", ties, (30, 1500, 4800)),
    ("compare", compare, (30, 1500, 4800)),
    ("matrix", matrix, (30, 1500, 4800)),
    ("simulate", simulate, (40, 3000, 30_000)),
    ("fit", fit, (8, 300, 3000)),
]
for name, job, sizes in SIZED:
    JOBS |= {f"{name}-{size}": partial(job, size) for size in sizes}
