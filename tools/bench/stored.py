"""Ties from stored matrices and long tables, against the peers of ../shared/peers.py."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.harness import Contest, Peer, generated, shared_peer


def homes(count: int, scattered: bool) -> NDArray[np.float32]:
    """Kilometres east and north in a Gaussian city.

    Zones are listed by district, as a census or an H3 grid lists them, unless they are scattered.
    """
    places = np.random.default_rng(count).normal(0, 8, (2, count)).astype(np.float32)
    return places if scattered else places[:, np.lexsort(places // 4)]


def zone_ids(count: int) -> list[str]:
    return [f"89a88{zone * 2654435761 % 16**6:06x}ffff" for zone in range(count)]


def minutes(count: int, scattered: bool = False) -> NDArray[np.float32]:
    """At 15 km/h with up to 5 minutes' wait, so that about half of all pairs are within an hour."""
    east, north = homes(count, scattered)
    times = np.random.default_rng(0).random((count, count), np.float32)
    for zone, row in enumerate(times):
        row *= 5
        row += 4 * np.hypot(east - east[zone], north - north[zone])
    return times


def write_zones(count: int, path: Path) -> None:
    people = np.random.default_rng(1).lognormal(5, 1, count).astype(int)
    rows = (f"{name},{size}\n" for name, size in zip(zone_ids(count), people, strict=True))
    path.write_text("id,population\n" + "".join(rows))


def write_matrix(count: int, unit: str, dtype: str, scattered: bool, path: Path) -> None:
    np.save(path, (minutes(count, scattered) * (60 if unit == "s" else 1)).astype(dtype))


def write_long_table(count: int, shuffled: bool, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet

    pairs = np.arange(count * count)
    if shuffled:
        np.random.default_rng(2).shuffle(pairs)
    ids = pa.array(zone_ids(count))
    times = minutes(count).astype(np.int32).ravel()[pairs]
    columns = [pa.DictionaryArray.from_arrays(zone, ids) for zone in divmod(pairs, count)]
    table = pa.table(
        [*(column.dictionary_decode() for column in columns), times],
        names=["from_id", "to_id", "travel_time"],
    )
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(table, path)
    else:
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def contest(count: int, times: Path, unit: str, budget_min: int, peer: str, target: str) -> Contest:
    zones = generated(f"zones-{count}.csv", partial(write_zones, count))
    budget = budget_min * (60 if unit == "s" else 1)
    arguments: list[str | Path] = ["ties", "--zones", zones, "--times", times]
    arguments += ["--time-unit", unit, "--budget", f"{budget_min}min"]
    command = shared_peer(peer, zones, times, budget)
    return Contest(arguments, [Peer(peer, command, target)])


def matrix(
    unit: str, dtype: str, target: str = "", scattered: bool = False, budget_min: int = 60
) -> Contest:
    count = 16_000
    name = f"{count}-{unit}-{dtype}{'-scattered' if scattered else ''}.npy"
    times = generated(name, partial(write_matrix, count, unit, dtype, scattered))
    return contest(count, times, unit, budget_min, "numpy" if "float" in dtype else "numba", target)


def long_table(count: int, suffix: str, shuffled: bool, target: str) -> Contest:
    name = f"{count}-{'shuffled' if shuffled else 'ordered'}{suffix}"
    times = generated(name, partial(write_long_table, count, shuffled))
    return contest(count, times, "min", 60, "table", target)


JOBS: dict[str, Callable[[], Contest]] = {
    "minutes": partial(matrix, "min", "uint16", "target 3x"),
    "minutes-scattered": partial(matrix, "min", "uint16", scattered=True),
    "minutes-all-in-reach": partial(matrix, "min", "uint16", budget_min=300),
    "seconds": partial(matrix, "s", "uint16", "target 3x"),
    "float32": partial(matrix, "min", "float32", "target 10x"),
    "parquet": partial(long_table, 5000, ".parquet", False, "target 5x, a fifth of the memory"),
    "parquet-shuffled": partial(long_table, 5000, ".parquet", True, ""),
    "csv": partial(long_table, 5000, ".csv", False, "target 2x, a fifth of the memory"),
    "hundred-zones": partial(long_table, 100, ".csv", False, "target 0.15 s"),
}
