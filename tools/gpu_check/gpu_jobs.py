"""The GPU benchmarks. gpu_bench.cpp builds the same input from the same numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
import torch_peers
from numpy.typing import NDArray


@dataclass
class Case:
    """With no peers, the answer and the time are held against our own on the CPU."""

    numbers: NDArray[np.float64]
    work: float
    peers: dict[str, Callable[[], torch.Tensor]]


@dataclass
class Job:
    name: str
    size: int
    prepare: Callable[[int, str], Case]
    target: str
    unit: str = "pairs"
    tolerance: float = 1e-6


def random_zones(count: int) -> NDArray[np.float64]:
    """Rows of east and north in whole metres, and people."""
    random = np.random.default_rng(1)
    metres = random.normal(0, 8000, (2, count)).round()
    return np.vstack([metres, random.integers(1, 600, count)])


def stored_case(seconds_per_step: float, count: int, device: str) -> Case:
    """A trip takes 0.2 s per metre along a street grid, plus a wait of up to 5 minutes."""
    zones = random_zones(count)
    east, north, people = torch.from_numpy(zones).to(device)
    index = torch.arange(count, device=device)
    dtype = torch.int16 if seconds_per_step else torch.float32
    times = torch.empty((count, count), dtype=dtype, device=device)
    for rows in index.split(1000):
        metres = (east[rows, None] - east).abs() + (north[rows, None] - north).abs()
        milliseconds = 200 * metres.long() + (rows[:, None] * 7919 + index * 104729) % 300_000
        if seconds_per_step:
            times[rows] = (milliseconds // int(1000 * seconds_per_step)).to(dtype)
        else:
            times[rows] = (milliseconds.double() / 60_000).to(dtype)

    def rows_of(first: int, last: int) -> torch.Tensor:
        return times[first:last]

    if seconds_per_step:
        peers = torch_peers.counting_peers(rows_of, people, int(3600 / seconds_per_step))
    else:
        peers = torch_peers.sorting_peers(rows_of, people, 60)
    return Case(zones, count**2, peers)


def speed_case(limit: int, count: int, device: str) -> Case:
    """One person at each place, travelling by the paper's v2."""
    zones = random_zones(count)
    zones[2] = 1
    east, north, people = torch.from_numpy(zones).to(device)
    peers = torch_peers.speed_peers(east.float(), north.float(), people, limit)
    return Case(zones, count**2, peers)


def lines_case(count: int, device: str) -> Case:
    """A base of 19 lines of 21 stations, and a scenario with one more, at 12 km/h otherwise."""
    zones = random_zones(count)
    stations = np.vstack([np.repeat(np.arange(20.0), 21), np.tile(np.arange(21.0) - 10, 20)])
    angle, metres = stations[0] * np.pi / 20, 2000 * stations[1]
    places = np.vstack([metres * np.cos(angle), metres * np.sin(angle)]).round()
    peers = torch_peers.line_peers(
        torch.from_numpy(zones).to(device), torch.from_numpy(places).to(device)
    )
    return Case(np.concatenate([places.ravel(), zones.ravel()]), 2 * count**2, peers)


def simulation_case(count: int, device: str) -> Case:
    """The peer draws its own attributes, so the mean ties agree only statistically."""
    zones = random_zones(count)
    places = torch.from_numpy(zones[:2]).to(device).float()
    return Case(zones, count * 1000, torch_peers.simulation_peers(places))


def bootstrap_case(resamples: int, device: str) -> Case:
    """102 made-up cities at 356 budgets. The answer is the mean index of the budget chosen."""
    random = np.random.default_rng(1)
    people, crossing = random.lognormal(13, 1, (102, 1)), random.lognormal(4.5, 0.8, (102, 1))
    ties = -people * np.expm1(-((np.arange(5, 361) / crossing) ** 2))
    indicator = ties[:, 100] * random.lognormal(0, 0.2, 102)
    x, y = (torch.from_numpy(np.log(values)).to(device) for values in (ties, indicator))
    peers = torch_peers.bootstrap_peers(x, y, resamples)
    return Case(np.concatenate([[resamples], indicator, ties.ravel()]), resamples, peers)


def street_case(side: int, device: str) -> Case:
    """A square grid of streets with a zone at every corner."""
    return Case(np.array([side], float), side**4, {})


def smacof_case(count: int, device: str) -> Case:
    """1000 steps in float32, which read 4 bytes a pair. Our time includes the upload."""
    points = np.random.default_rng(1).normal(size=(count, 12))
    peers = torch_peers.smacof_peers(torch.from_numpy(points).to(device), 1000)
    return Case(points, 4 * 1000 * count**2, peers)


def sparse_smacof_case(count: int, device: str) -> Case:
    """250 steps, with 40 pairs a point."""
    random = np.random.default_rng(1)
    points = random.normal(size=(count, 12))
    first = np.arange(count).repeat(20)
    second = (first + random.integers(1, count, len(first))) % count
    distances = np.linalg.norm(points[first] - points[second], axis=1)
    return Case(np.column_stack([first, second, distances]), 250 * len(first), {})


def mixture_case(stations: int, device: str) -> Case:
    """Three components from 56 starts."""
    random = np.random.default_rng(1)
    means = random.uniform(2, 30, (stations, 4)).repeat(500, axis=1)
    counts = [np.bincount(row, minlength=99)[1:51] for row in random.poisson(means)]
    return Case(np.array(counts, float), 56 * stations, {})


JOBS = [
    Job("minutes", 60_000, partial(stored_case, 60), "10x and 400 G"),
    Job("seconds", 60_000, partial(stored_case, 1), "10x and 400 G"),
    Job("float32", 40_000, partial(stored_case, 0), "3x"),
    Job("minutes_streamed", 40_000, partial(stored_case, 60), "none: the bus is the limit"),
    Job("speed_model", 200_000, partial(speed_case, 3600), "10x and 300 G", tolerance=1e-3),
    Job("lines", 28_000, lines_case, "10x", tolerance=1e-3),
    Job("simulate", 5000, simulation_case, "10x", "walks", tolerance=0.01),
    Job("bootstrap", 1_000_000, bootstrap_case, "2x and 100 ms", "resamples", tolerance=0.01),
    Job("smacof", 30_000, smacof_case, "5x and 2000 G", "bytes", tolerance=1e-3),
    Job("smacof_sparse", 50_000, sparse_smacof_case, "none", tolerance=1e-3),
    Job("mixtures", 5000, mixture_case, "none", "fits"),
    Job("network", 200, street_case, "none"),
]
