"""What the peers share. Each is a script that prints its answer and its seconds as JSON."""

import io
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

type Array = NDArray[Any]

EARTH_RADIUS_KM = 6371.0088
V2 = [4.0, 5.6, 7.8, 11.0, 15.4, 21.5, 30.1, 42.2]


def finish_imports() -> None:
    """pyarrow and pandas import each other on first use, which must not count against a peer."""
    import pandas as pd

    pd.read_csv(io.StringIO("a\n1\n"), engine="pyarrow")


def report(peers: dict[str, Callable[..., dict[str, Any]]]) -> None:
    """Times the peer that the first argument names, reading included, on the other arguments."""
    if "pyarrow" in sys.modules:
        finish_imports()
    start = time.perf_counter()
    answer = peers[sys.argv[1]](*sys.argv[2:])
    print(json.dumps({"seconds": time.perf_counter() - start} | answer))


def positions(longitude: Array, latitude: Array) -> Array:
    """Kilometres from the Earth's centre, a row per axis."""
    east, north = np.radians(longitude), np.radians(latitude)
    from_axis = np.cos(north)
    axes = [from_axis * np.cos(east), from_axis * np.sin(east), np.sin(north)]
    return EARTH_RADIUS_KM * np.array(axes)


def kilometres_from(places: Array, origin: Array) -> Array:
    chord = np.sqrt(sum((axis - home) ** 2 for axis, home in zip(places, origin, strict=True)))
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(chord / (2 * EARTH_RADIUS_KM)))


def kilometre_seconds(speeds: list[float]) -> Array:
    """The time of each whole number of kilometres, bit by bit."""
    whole = np.arange(2048)
    bits = ((whole & (1 << bit)) / speeds[min(bit, len(speeds) - 1)] for bit in range(11))
    return np.asarray(3600 * sum(bits))


def ties_per_person(others: Array) -> Array:
    return np.asarray(digamma(others + 2) - digamma(2))


def add_incoming(incoming: Array, people: Array, origin: int, near: Array, bins: Array) -> None:
    """Adds the ties of one origin, which reaches the zones `near` at the whole times `bins`."""
    others = people[near] - np.minimum(people[origin], 1) * (near == origin)
    sizes = np.bincount(bins, others)
    made = np.diff(ties_per_person(sizes.cumsum()), prepend=0)
    incoming[near] += people[origin] * (made / np.maximum(sizes, 1e-300))[bins] * others
