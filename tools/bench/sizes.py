"""The commands on ties at three sizes, each about ten times the work of the last or more."""

from collections.abc import Callable
from functools import partial

from bench import made_up
from bench.harness import Contest, Peer, Words, generated, shared_peer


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
    return Contest(["compare", *city(zones), "--scenario-times", faster, "--budget", "30min"], [])


def matrix(zones: int) -> Contest:
    return Contest(["matrix", *city(zones), "--write", "probabilities"], [])


def simulate(people: int) -> Contest:
    arguments: Words = ["simulate", "--people", people, "--layout", "centres:4:3km"]
    return Contest([*arguments, "--speed", "v1", "--budget", "40min"], [])


def fit(cities: int) -> Contest:
    curves = generated(f"curves-{cities}.csv", partial(made_up.curves, cities))
    table = generated(f"cities-{cities}.csv", partial(made_up.indicators, cities))
    return Contest(["fit", "--curves", curves, "--cities", table, "--indicator", "gdp"], [])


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
