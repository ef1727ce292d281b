"""Writers of inputs at any size: skewed, shuffled and with long ids, as no kernel was tuned to."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


def write_table(path: Path, columns: dict[str, Any], shuffle: bool = True) -> None:
    import pyarrow
    import pyarrow.csv

    table = pyarrow.table(columns)
    if shuffle:
        table = table.take(np.random.default_rng(1).permutation(len(table)))
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def places(count: int) -> Array:
    """Metres, a row for each place."""
    return np.random.default_rng(count).normal(0, 7000, (count, 2)).round(1)


def nearest(count: int, neighbours: int) -> tuple[Array, Array]:
    from scipy.spatial import KDTree

    metres, others = KDTree(places(count)).query(places(count), neighbours)
    return metres, others


def long_ids(count: int) -> Array:
    return np.array([f"statistical-area-2021-{zone * 7919:012d}" for zone in range(count)], object)


def zones(count: int, path: Path) -> None:
    people = np.random.default_rng(1).lognormal(4, 2, count).round() + 1
    x, y = places(count).T
    write_table(path, {"id": long_ids(count), "population": people, "x": x, "y": y}, shuffle=False)


def times(count: int, path: Path, pace: float = 1) -> None:
    """A router's table, of each zone's nearest third."""
    metres, others = nearest(count, count // 3)
    ids = long_ids(count)
    ends = {"from_id": ids.repeat(count // 3), "to_id": ids[others.ravel()]}
    write_table(path, ends | {"travel_time": (pace * metres.ravel() / 150).astype(int)})


def curves(count: int, path: Path) -> None:
    random = np.random.default_rng(1)
    people, crossing = random.lognormal(12, 1, (count, 1)), random.lognormal(4, 0.7, (count, 1))
    minutes = np.arange(2, 122)
    ties = -people * np.expm1(-((minutes / crossing) ** 2))
    columns = {"city": long_ids(count).repeat(120), "population": people.repeat(120)}
    write_table(path, columns | {"budget_min": np.tile(minutes, count), "total_ties": ties.ravel()})


def indicators(count: int, path: Path) -> None:
    output = np.random.default_rng(1).lognormal(12, 1, count) ** 1.1
    noise = np.random.default_rng(2).lognormal(0, 0.3, count)
    write_table(path, {"city": long_ids(count), "gdp": output * noise})


def distances(count: int, dtype: str, path: Path) -> None:
    from scipy.spatial.distance import pdist, squareform

    points = np.random.default_rng(1).normal(size=(count, 12))
    np.save(path, squareform(pdist(points)).astype(dtype))


def start(count: int, path: Path) -> None:
    np.save(path, np.random.default_rng(2).normal(size=(count, 5)))


def flows(count: int, path: Path) -> None:
    metres, others = nearest(count, 30)
    random = np.random.default_rng(1)
    people = random.lognormal(3, 0.7, count)
    amounts = people[:, None] * people[others] / (1 + (metres / metres[:, 5:6]) ** 2)
    ids = long_ids(count)
    ends = {"origin": ids.repeat(30), "destination": ids[others.ravel()]}
    write_table(path, ends | {"flow": random.poisson(amounts).ravel()})


def visits(count: int, path: Path) -> None:
    random = np.random.default_rng(1)
    homes = np.concatenate([np.arange(count), (count * random.random(9 * count) ** 3).astype(int)])
    picks = random.geometric(0.1, (len(homes), 8)).clip(1, 50) - 1
    visited = nearest(count, 50)[1][homes[:, None], picks]
    write_table(path, {"user": np.arange(len(homes)).repeat(8), "place": visited.ravel()})


def outbreak(count: int, path: Path) -> None:
    random = np.random.default_rng(1)
    x, y = places(count).T
    flow = (1e7 * random.lognormal(0, 1, count) / (np.hypot(x - x[0], y - y[0]) + 50)).round() + 1
    columns = {"id": np.arange(count), "x": x, "y": y, "flow": flow}
    write_table(path, columns | {"cases": random.poisson(flow / 50)}, shuffle=False)


def taps(count: int, path: Path) -> None:
    """A week of journeys among Seoul's 510 stations."""
    random = np.random.default_rng(1)
    origin, destination = random.integers(0, 510, (2, count))
    moments = np.datetime64("2012-12-17T00:00:00") + random.integers(0, 7 * 86400, count)
    columns = {"card": random.integers(10**11, 10**12, count), "timestamp": moments}
    write_table(path, columns | {"origin": origin, "destination": destination}, shuffle=False)


def friends(count: int, path: Path) -> None:
    random = np.random.default_rng(count)
    first = random.integers(0, count, 2 * count)
    near = (first + random.geometric(0.1, 2 * count)) % count
    second = np.where(random.random(2 * count) < 0.9, near, random.integers(0, count, 2 * count))
    write_table(path, {"u": first, "v": second})
