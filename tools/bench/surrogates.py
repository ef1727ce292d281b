"""Simulation and the bootstrap. Peers draw their own numbers, so they agree only statistically."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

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
)

CITY: Words = [
    "simulate",
    "--people",
    5000,
    "--layout",
    "gaussian:6km",
    "--speed",
    "v2",
    "--budget",
    "1h",
]
METROS = CITIES / "us-metros"


def keep_output(arguments: Words, name: str, path: Path) -> None:
    measure(our_command(arguments))
    shutil.copy(SCRATCH / "out" / name, path)


def write_people(path: Path) -> None:
    keep_output(CITY, "people.csv", path)


def simulated_mean(summary: dict[str, Any]) -> dict[str, Any]:
    return {"simulated_mean": summary["simulated_mean"]}


def simulation() -> Contest:
    people = generated("people.csv", write_people)
    peers = [
        Peer("numpy", peer_command("simulation", "numpy", people), "target 20x"),
        Peer("numba", peer_command("simulation", "numba", people), "target 3x"),
    ]
    return Contest([*CITY, "--replicates", 1000], peers, 3e-3, simulated_mean)


def validation() -> Contest:
    peer = Peer("numpy", peer_command("simulation", "validate"), "target 10x")
    return Contest(["simulate", "--validate"], [peer], 5e-3, simulated_mean)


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
        "numpy", peer_command("bootstrap", "numpy", curves, cities), "target 2x, under 300 MB"
    )
    return Contest(arguments, [peer], 0.025, lambda fit: {"interval_min": fit["interval_min"]})


JOBS: dict[str, Callable[[], Contest]] = {
    "simulate": simulation,
    "validate": validation,
    "bootstrap": bootstrap,
}
