"""Simulation and the bootstrap. Peers draw their own numbers, so they agree only statistically."""

import math
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.harness import (
    CITIES,
    SCRATCH,
    Contest,
    Peer,
    Words,
    generated,
    measure,
    our_command,
    peer_command,
    picking,
)

METROS = CITIES / "us-metros"


def keep_output(arguments: Words, name: str, path: Path) -> None:
    measure(our_command(arguments))
    shutil.copy(SCRATCH / "out" / name, path)


def simulation(people: int, layout: str, speed: str, minutes: int, replicates: int) -> Contest:
    city: Words = ["simulate", "--people", people, "--layout", layout, "--speed", speed]
    city = [*city, "--budget", f"{minutes}min"]
    homes = generated(f"people-{people}.csv", partial(keep_output, city, "people.csv"))
    words: Words = [homes, speed, minutes, replicates]
    peers = [Peer(name, peer_command("simulation", name, *words)) for name in ("numpy", "numba")]
    tolerance = 5 / math.sqrt(people * replicates)
    return Contest([*city, "--replicates", replicates], peers, tolerance, picking("simulated_mean"))


def validation() -> Contest:
    peer = Peer("numpy", peer_command("simulation", "validate"), "target 10x")
    return Contest(["simulate", "--validate"], [peer], 5e-3, picking("simulated_mean"))


def write_curves(path: Path) -> None:
    counting: Words = ["ties", "--zones", METROS / "tracts_2010.csv.gz", "--speed", "40km/h"]
    keep_output(
        [*counting, "--city-column", "cbsa_2009", "--curve", "5min:6h:1min"], "curve.csv", path
    )


def bootstrap() -> Contest:
    curves, cities = generated("curves.csv", write_curves), METROS / "paper_102_msas.csv"
    arguments: Words = [
        *("fit", "--curves", curves, "--cities", cities, "--id-column", "cbsa_2009"),
        *("--indicator", "diagnoses_2011", "--prevalence", "living_2010"),
        *("--per", "land_area_sqmi", "--bootstrap", 1_000_000),
    ]
    peer = Peer(
        "numpy", peer_command("bootstrap", "hiv", curves, cities), "target 2x, under 300 MB"
    )
    return Contest(arguments, [peer], 0.025, picking("interval_min"))


JOBS: dict[str, Callable[[], Contest]] = {
    "simulate": partial(simulation, 5000, "gaussian:6km", "v2", 60, 1000),
    "validate": validation,
    "bootstrap": bootstrap,
}
