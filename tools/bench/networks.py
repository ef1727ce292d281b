"""Embedding, location, spread, polycentricity and communities, on real data and at three sizes."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench import made_up
from bench.harness import (
    SCRATCH,
    SHARED,
    Contest,
    Peer,
    Words,
    generated,
    measure,
    our_command,
    peer_command,
    picking,
)

FLOWS, SEOUL = SHARED / "data/flows", SHARED / "data/metro/seoul_2012"


def dense(points: int, dtype: str = "f8", target: str = "") -> Contest:
    distances = generated(
        f"distances-{points}-{dtype}.npy", partial(made_up.distances, points, dtype)
    )
    start = generated(f"start-{points}.npy", partial(made_up.start, points))
    arguments: Words = ["embed", "--distances", distances, "--start", start, "--steps", 100]
    peer = Peer("sklearn", peer_command("manifold", "dense", distances, start, "100"), target)
    tolerance = 1e3 * float(np.finfo(dtype).eps) + 1e-9
    return Contest([*arguments, "--no-extrapolation"], [peer], tolerance, picking("stress"))


def embedding(arguments: Words) -> Contest:
    """Extrapolation, which the peers leave out, takes some per cent off the stress."""
    measure(our_command(arguments))
    kept = shutil.copytree(SCRATCH / "out", SCRATCH / "embedded", dirs_exist_ok=True)
    peers = [
        Peer(name, peer_command("manifold", "steps", name, kept), what)
        for name, what in [("numpy", "its steps alone"), ("scipy", "given our localities")]
    ]
    return Contest(arguments, peers, 0.08, picking("stress"))


def counties() -> Contest:
    folder = FLOWS / "us-counties"
    return embedding(["embed", "--flows", folder / "flows.csv", "--nodes", folder / "nodes.csv"])


def flows(nodes: int) -> Contest:
    table = generated(f"flows-{nodes}.csv", partial(made_up.flows, nodes))
    arguments: Words = ["embed", "--flows", table]
    # The peers hold several N x N matrices.
    return embedding(arguments) if nodes <= 10_000 else Contest(arguments, [])


def locate(visits: Path, sites: int) -> Contest:
    peer = Peer("sklearn", peer_command("manifold", "locate", visits, str(sites)))
    return Contest(["locate", "--visits", visits, "--sites", sites], [peer], 0, picking("covered"))


def made_up_visits(places: int) -> Contest:
    return locate(generated(f"visits-{places}.csv", partial(made_up.visits, places)), places // 20)


def spread(nodes: int) -> Contest:
    towns = generated(f"towns-{nodes}.csv", partial(made_up.outbreak, nodes))
    arguments: Words = [
        "spread",
        "--flows",
        towns,
        "--nodes",
        towns,
        "--cases",
        towns,
        "--origin",
        0,
    ]
    peer = Peer("scipy", peer_command("manifold", "spread", towns))
    return Contest(arguments, [peer], 0.01, picking("r2"))


def likelihoods(summary: dict[str, Any]) -> dict[str, Any]:
    return {"likelihoods": [fit["log_likelihood"] for fit in summary["fits"]]}


def seoul() -> Contest:
    histograms = SEOUL / "histograms.csv"
    arguments: Words = ["polycentricity", "--links", SEOUL / "edges.csv", "--nucleus", 32]
    peer = Peer("numpy", peer_command("journeys", "mixtures", histograms, "32"), "target 10x")
    return Contest([*arguments, "--histograms", histograms], [peer], 1e-8, likelihoods)


def journeys(count: int) -> Contest:
    taps, links = generated(f"taps-{count}.csv", partial(made_up.taps, count)), SEOUL / "edges.csv"
    arguments: Words = ["polycentricity", "--links", links, "--journeys", taps, "--components", 1]
    peer = Peer("pandas", peer_command("journeys", "raw", links, taps), "target 2x")
    return Contest(arguments, [peer], 1e-9, picking("journeys"))


def modularities(summary: dict[str, Any]) -> dict[str, Any]:
    return {"modularities": [city["modularity"] for city in summary["cities"]]}


def communities(cities: list[Path]) -> Contest:
    peer = Peer("igraph", peer_command("communities", "igraph", *cities), "target 2x")
    arguments: Words = ["communities", *cities, "--method", "greedy", "--draws", 10_000]
    return Contest(arguments, [peer], 1e-9, modularities)


def made_up_cities(people: int) -> Contest:
    sizes = [people * share // 4 for share in (2, 3, 4, 5)]
    return communities([generated(f"friends-{n}.csv", partial(made_up.friends, n)) for n in sizes])


JOBS: dict[str, Callable[[], Contest]] = {
    "smacof": partial(dense, 4000, target="target 25x, a quarter of the memory"),
    "smacof-float32": partial(dense, 4000, "f4"),
    "us-counties": counties,
    "new-york": partial(locate, FLOWS / "foursquare-new-york/visits.csv", 50),
    "seoul": seoul,
    "twitch": lambda: communities(sorted((SHARED / "data/social/twitch").glob("*.csv"))),
}
SIZED: list[tuple[str, Callable[[int], Contest], tuple[int, ...]]] = [
    ("smacof", dense, (90, 700, 2200)),
    ("embed", flows, (120, 5000, 50_000)),
    ("locate", made_up_visits, (60, 500, 5000)),
    ("spread", spread, (30, 300, 1000)),
    ("journeys", journeys, (5000, 1_000_000, 10_000_000)),
    ("communities", made_up_cities, (200, 2000, 20_000)),
]
for name, job, sizes in SIZED:
    JOBS |= {f"{name}-{size}": partial(job, size) for size in sizes}
