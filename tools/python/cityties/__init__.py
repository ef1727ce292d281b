"""Expected face-to-face ties of every resident, and other measures of how cities connect people.

Each function is the command of the same name. Any of its options is a keyword, with underscores:
`id_column="code"` is `--id-column code`, `residents=True` is `--residents`, and a list repeats an
option. `output="folder"` also writes the command's files, and `progress=False` hides progress.

Wherever the command takes a file, a function also takes a pandas, GeoPandas, Polars or Arrow table,
a dictionary of columns, or for a matrix an array. Durations are texts such as "30min", or
timedeltas. What the command refuses raises InputError, with the same message.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cityties import _core
from cityties._core import DeviceError, InputError
from cityties._inputs import (
    Call,
    Duration,
    Option,
    Table,
    Tensor,
    as_word,
    is_square_frame,
    is_table,
)
from cityties._results import Comparison, Embedding, Matrix, Result, Ties

__version__ = _core.version()
__all__ = [
    "Comparison",
    "DeviceError",
    "Embedding",
    "InputError",
    "Result",
    "Ties",
    "communities",
    "compare",
    "demo",
    "embed",
    "fit",
    "locate",
    "matrix",
    "polycentricity",
    "simulate",
    "smacof",
    "spread",
    "ties",
]

type Zones = Table | Tensor | Sequence[float]
type Durations = Duration | Sequence[Duration]


def _finish[R: Result](kind: type[R], call: Call, options: dict[str, Any], depth: int = 3) -> R:
    progress = bool(options.pop("progress", True))
    call.add(options.items())
    result = kind(_core.run(call.words, call.inputs, progress))
    for text in result.summary["warnings"]:
        warnings.warn(text, stacklevel=depth)
    return result


def _run[R: Result](kind: type[R], command: str, options: dict[str, Any]) -> R:
    return _finish(kind, Call(command), options, depth=4)


def demo(output: str = "out/demo", **options: Option) -> Comparison:
    """Generates a city in the folder `output`, and appraises a new rail line in it."""
    return _run(Comparison, "demo", {"output": output, **options})


def ties(
    zones: Zones,
    times: Table | Tensor | None = None,
    *,
    budget: Durations | None = None,
    **options: Option,
) -> Ties:
    """Counts the expected ties of every resident.

    `zones` has each zone's id and population, or is just the populations. `times` is a table of
    origin, destination and time, as r5py gives, or a square array with `time_unit="min"`. Without
    it, give `speed="40km/h"` or `network=links`.

        result = cityties.ties(zones, travel_times, budget="60min")
        result.total, result.zones
    """
    return _run(Ties, "ties", {"zones": zones, "times": times, "budget": budget, **options})


def compare(
    zones: Zones,
    times: Table | Tensor | None = None,
    *,
    budget: Durations | None = None,
    scenarios: Mapping[str, Mapping[str, Option]] | None = None,
    **options: Option,
) -> Comparison:
    """Appraises changes against a base, which is given as to `ties`.

    One change is `add_line=`, `scenario_times=` or `scenario_zones=`. Several go by name in
    `scenarios`, as in `{"Crossrail": {"add_line": links}}`.
    """
    every: dict[str, Any] = {"zones": zones, "times": times, "budget": budget, **options}
    call = Call("compare")
    changes = [name for name in every if name == "add_line" or name.startswith("scenario_")]
    if changes:
        first = {name: every.pop(name) for name in changes}
        scenarios = {str(every.pop("scenario", "scenario")): first, **(scenarios or {})}
    for name, change in (scenarios or {}).items():
        call.add([("scenario", name), *change.items()])
    return _finish(Comparison, call, every)


def matrix(
    zones: Zones,
    times: Table | Tensor | None = None,
    *,
    write: Literal["times", "ranks", "probabilities"] = "probabilities",
    **options: Option,
) -> NDArray[np.float64]:
    """All pairs' minutes, people strictly closer, or chances of a tie, with origins as rows."""
    if "output" in options:
        raise InputError("matrix returns its array. Save that with numpy.save.")
    every = {"zones": zones, "times": times, "write": write, **options}
    return _run(Matrix, "matrix", every).values


def simulate(
    zones: Zones | None = None,
    times: Table | Tensor | None = None,
    *,
    budget: Durations | None = None,
    **options: Option,
) -> Result:
    """Plays the model out in a city given as to `ties`, or in one of `people=500, speed="v2"`.

    The tables are `replicates`, `degrees`, `edges` and `people`.
    """
    return _run(Result, "simulate", {"zones": zones, "times": times, "budget": budget, **options})


def fit(
    curves: Table | Sequence[Table],
    cities: Table,
    *,
    indicator: str | Sequence[str],
    **options: Option,
) -> Result:
    """Finds the budget that best explains a column of `cities`, from the `curve` of `ties`.

    The tables are `profile`, `residuals` and `dropped`.
    """
    given = {"curves": curves, "cities": cities, "indicator": indicator}
    return _run(Result, "fit", given | options)


def smacof(
    distances: Table | Tensor,
    *,
    weights: Tensor | None = None,
    dimensions: int = 5,
    steps: int | None = None,
    start: Tensor | None = None,
    **options: Option,
) -> Embedding:
    """Places points to match distances, which is `embed --distances`.

    `distances` is a symmetric array with NaN where they are not known, or a table of origin,
    destination, distance and perhaps weight. The result has `points` and `["stress"]`.
    """
    given: dict[str, Any] = {"distances": distances, "weights": weights, "start": start}
    if is_square_frame(distances):  # as an array it takes the dense path
        ids = given["distances"].index
        given["nodes"] = {"id": np.asarray(ids)}
        for name in ("distances", "weights"):
            if is_square_frame(given[name]):
                given[name] = given[name].loc[ids, ids].to_numpy(float, na_value=np.nan)
    return _run(Embedding, "embed", given | {"dimensions": dimensions, "steps": steps, **options})


def embed(flows: Table, nodes: Table | None = None, **options: Option) -> Embedding:
    """Embeds a table of origin, destination and flow as a manifold.

    `nodes` may give their names and places, to set geography beside it.
    """
    return _run(Embedding, "embed", {"flows": flows, "nodes": nodes, **options})


def locate(visits: Table, sites: int, nodes: Table | None = None, **options: Option) -> Result:
    """Chooses the places that the most users visit, from a table of user and place.

    The tables are `sites` and `places`.
    """
    return _run(Result, "locate", {"visits": visits, "sites": sites, "nodes": nodes, **options})


def spread(
    flows: Table, nodes: Table, cases: Table, *, origin: str | int, **options: Option
) -> Result:
    """Tests whether cases spread evenly from an origin, on the manifold and on the ground.

    The tables are `positions`, `sectors` and `search`.
    """
    given = {"flows": flows, "nodes": nodes, "cases": cases, "origin": origin}
    return _run(Result, "spread", given | options)


def polycentricity(
    links: Table,
    journeys: Table | None = None,
    *,
    nucleus: str | int | None = None,
    **options: Option,
) -> Result:
    """Measures how far journeys between stations are from having one centre.

    Without `journeys`, give `histograms=`. The tables are `regressions`, `mixtures`, `nuclei` and
    `lengths`.
    """
    given = {"links": links, "journeys": journeys, "nucleus": nucleus}
    return _run(Result, "polycentricity", given | options)


def communities(
    cities: Table | Mapping[str, Table] | Sequence[Table] = (), **options: Option
) -> Result:
    """Compares cities by the communities among their ties.

    `cities` is tables of ties by name, a list of files, or one table with a column `city`. The
    tables are `cities`, `replication`, `ensembles`, `members`, `blocks` and `splits`.
    """
    call = Call("communities")
    named: list[tuple[str, Any]]
    if isinstance(cities, Mapping) and all(map(is_table, cities.values())):
        named = [(str(name), table) for name, table in cities.items()]
    else:
        tables = cities if isinstance(cities, list | tuple) else [cities]
        named = [(f"city {number}", table) for number, table in enumerate(tables, 1)]
    for name, table in named:
        call.words.append(call.name_input(name, table) if is_table(table) else as_word(name, table))
    return _finish(Result, call, options)
