"""Writes cityties/_api.py, whose functions have a real, typed keyword for each option.

Names, kinds, defaults and help come from the library's table of options. This file adds only what
is Python's own: which arguments come by position, and each function's introduction.
"""

import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

type Option = dict[str, Any]

HEAD = '''"""The public functions, which the build writes from the library's options."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cityties import _calls
from cityties._calls import given
from cityties._inputs import Duration, Id, Path, Table, Tensor, Zones
from cityties._results import Comparison, Embedding, Result, Ties
'''
TYPES = {
    "flag": "bool",
    "text": "str",
    "id": "Id",
    "count": "int",
    "number": "float",
    "duration": "Duration",
    "path": "Path",
    "input": "Table",
}
# These keywords take more than others of their kind.
WIDER_TYPES = {
    "zones": "Zones",
    "scenario_zones": "Zones",
    "times": "Table | Tensor",
    "scenario_times": "Table | Tensor",
    "distances": "Table | Tensor",
    "weights": "Table | Tensor",
    "start": "Path | Tensor",
    "speed": "str | float | Sequence[float]",
    "slope": 'Literal["free", "1", 1]',
    "scenario": "str",
}
PROGRESS = ("progress", "bool", "True", "Shows how far a long job has come")
SCENARIOS = (
    "scenarios",
    "Mapping[str, Mapping[str, Any]] | None",
    "None",
    "Several changes by name, each with its own keywords",
)


@dataclass
class Function:
    """`body` is called with the keywords that were given. `options` names its table of options."""

    name: str
    options: str
    returns: str
    body: str
    introduction: str
    positional: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    # The name, type, default and help of keywords that are not options.
    extras: list[tuple[str, str, str, str]] = field(default_factory=list)
    required: tuple[str, ...] = ()


CITY = ("zones", "times")
ARRAY = "NDArray[np.float64]"
FLOW_OPTIONS = ("flows", "flow_column", "day_column", "min_flow", "tau", "boundary")
FLOW_OPTIONS_TOO = ("broken_triangles", "sweep_dimensions", "sweep_tau")
DISTANCE_OPTIONS = ("distances", "weights", "start", "distance_column", "weight_column")
MATRIX = "All pairs' minutes, people strictly closer, or chances of a tie, with origins as rows."

FUNCTIONS = [
    Function(
        "demo",
        "demo",
        "Comparison",
        '_calls.run(Comparison, "demo", {})',
        "Generates a city in the folder `output`, and appraises a new rail line in it.",
        positional=("output",),
    ),
    Function(
        "ties",
        "ties",
        "Ties",
        '_calls.run(Ties, "ties", {})',
        """Counts the expected ties of every resident.

        `zones` has each zone's id and population, or is just the populations. `times` is a table of
        origin, destination and time, as r5py gives, or a square array with `time_unit="min"`.
        Without it, give `speed="40km/h"` or `network=links`.

            result = cityties.ties(zones, travel_times, budget="60min")
            result.total, result.zones""",
        positional=CITY,
    ),
    Function(
        "compare",
        "compare",
        "Comparison",
        "_calls.compare({})",
        """Appraises changes against a base, which is given as to `ties`.

        One change is `add_line=`, `scenario_times=` or `scenario_zones=`. Several go by name in
        `scenarios`, as in `{"Crossrail": {"add_line": links, "wait": "3min"}}`.""",
        positional=CITY,
        extras=[SCENARIOS],
    ),
    Function("matrix", "matrix", ARRAY, "_calls.matrix({})", MATRIX, CITY, left_out=("output",)),
    Function(
        "simulate",
        "simulate",
        "Result",
        '_calls.run(Result, "simulate", {})',
        """Plays the model out in a city given as to `ties`, or in one of `people=500, speed="v2"`.

        The tables are `replicates`, `degrees`, `edges` and `people`.""",
        positional=CITY,
    ),
    Function(
        "fit",
        "fit",
        "Result",
        '_calls.run(Result, "fit", {})',
        """Finds the budget that best explains a column of `cities`, from the `curve` of `ties`.

        The tables are `profile`, `residuals` and `dropped`.""",
        positional=("curves", "cities"),
    ),
    Function(
        "smacof",
        "embed",
        "Embedding",
        "_calls.smacof({})",
        """Places points to match distances.

        `distances` is a symmetric array with NaN where they are not known, or a table of origin,
        destination, distance and perhaps weight. The result has `points` and `["stress"]`.""",
        positional=("distances",),
        left_out=FLOW_OPTIONS + FLOW_OPTIONS_TOO,
        required=("distances",),
    ),
    Function(
        "embed",
        "embed",
        "Embedding",
        '_calls.run(Embedding, "embed", {})',
        """Embeds a table of origin, destination and flow as a manifold.

        `nodes` may give their names and places, to set geography beside it.""",
        positional=("flows", "nodes"),
        left_out=DISTANCE_OPTIONS,
        required=("flows",),
    ),
    Function(
        "locate",
        "locate",
        "Result",
        '_calls.run(Result, "locate", {})',
        """Chooses the places that the most users visit, from a table of user and place.

        The tables are `sites` and `places`.""",
        positional=("visits", "sites", "nodes"),
    ),
    Function(
        "spread",
        "spread",
        "Result",
        '_calls.run(Result, "spread", {})',
        """Tests whether cases spread evenly from an origin, on the manifold and on the ground.

        The tables are `positions`, `sectors` and `search`.""",
        positional=("flows", "nodes", "cases"),
    ),
    Function(
        "polycentricity",
        "polycentricity",
        "Result",
        '_calls.run(Result, "polycentricity", {})',
        """Measures how far journeys between stations are from having one centre.

        Without `journeys`, give `histograms=`. The tables are `regressions`, `mixtures`, `nuclei`
        and `lengths`.""",
        positional=("links", "journeys"),
    ),
    Function(
        "communities",
        "communities",
        "Result",
        "_calls.communities({})",
        """Compares cities by the communities among their ties.

        The tables are `cities`, `replication`, `ensembles`, `members`, `blocks` and `splits`.""",
        positional=("cities",),
        left_out=("edges",),
        extras=[
            (
                "cities",
                "Table | Mapping[str, Table] | Sequence[Table]",
                "()",
                "Tables of ties by name, a list of files, or one table with a column of cities",
            )
        ],
    ),
]

CITY_INTRODUCTION = """Zones and travel times that are read once, and then asked many questions.

    city = cityties.City(zones, travel_times)
    city.ties(budget="60min").total
    city.compare(scenario_times=faster, budget="45min").zones"""

METHODS = [
    Function(
        "__init__",
        "city",
        "None",
        "super().__init__({})",
        "Reads and checks the city. Its device, threads and memory hold for its questions too.",
        positional=CITY,
    ),
    Function(
        "ties",
        "city.ties",
        "Ties",
        '_calls.run(Ties, "ties", {}, self)',
        "Counts the expected ties of every resident.",
    ),
    Function(
        "compare",
        "city.compare",
        "Comparison",
        "_calls.compare({}, self)",
        """Appraises changes against this city, which stays as it is.

        The keywords of a change make one scenario. With `scenarios`, a `wait`, `stations` or the
        like that is given here holds for each scenario that has none of its own.""",
        extras=[SCENARIOS],
    ),
    Function(
        "matrix", "city.matrix", ARRAY, "_calls.matrix({}, self)", MATRIX, left_out=("output",)
    ),
    Function(
        "simulate",
        "city.simulate",
        "Result",
        '_calls.run(Result, "simulate", {}, self)',
        "Plays the model out in this city.",
    ),
]


def type_of(option: Option) -> str:
    if option["name"] in WIDER_TYPES:
        return WIDER_TYPES[option["name"]]
    one = TYPES.get(option["kind"]) or f"Literal{json.dumps(option['choices'])}"
    if option["has_parts"]:
        return f"str | Sequence[{one}]"
    return f"{one} | Sequence[{one}]" if option["repeats"] else one


def default_of(option: Option) -> str:
    text = option["default"]
    if option["kind"] == "flag":
        return str(bool(text))
    if not text:
        return "None"
    if option["kind"] in ("count", "number"):
        return f"({text},)" if option["repeats"] else text
    return json.dumps(text)


def keywords_of(function: Function, options: list[Option]) -> list[tuple[str, str, str, str]]:
    """The name, type, default and help of each. A keyword that is required has no default."""
    keywords = []
    for option in options:
        name, kind, default = option["name"], type_of(option), default_of(option)
        if name in function.left_out:
            continue
        if option["is_required"] or name in function.required:
            default = ""
        if function.options.startswith("city.") and name in ("device", "verify", "seed", "two_way"):
            default = "None"  # The city's own holds unless one is given.
        kind += " | None" * (default == "None")
        meaning = "The name of the one change" if name == "scenario" else option["help"]
        keywords.append((name, kind, default, meaning))
        if option["alias"]:
            keywords.append((option["alias"], kind, default, f"The same as {name}="))
        if default == "True":
            keywords.append((f"no_{name}", "bool", "False", f"The same as {name}=False"))
    keywords += [*function.extras, PROGRESS]
    order = {name: position for position, name in enumerate(function.positional)}
    return sorted(keywords, key=lambda keyword: order.get(keyword[0], len(order)))


def docstring(text: str) -> str:
    return textwrap.indent(f'"""{text}\n"""', "    ")


def source_of(function: Function, options: list[Option], is_method: bool) -> str:
    keywords = keywords_of(function, options)
    parameters = [
        f"{name}: {kind}" + f" = {value}" * bool(value) for name, kind, value, _ in keywords
    ]
    parameters.insert(len(function.positional), "*")
    first_line, _, rest = function.introduction.partition("\n")
    introduction = f"{first_line}\n{textwrap.dedent(rest)}".rstrip()
    arguments = "\n".join(f"    {name}: {meaning}." for name, _, _, meaning in keywords)
    # A keyword may hide the function's own name, as `matrix` does.
    itself = f"City.{function.name}" if is_method else f"globals()[{function.name!r}]"
    body = function.body.format(f"given(locals(), {itself})")
    return "\n".join(
        [
            f"def {function.name}(",
            *(f"    {parameter}," for parameter in ["self"] * is_method + parameters),
            f") -> {function.returns}:",
            docstring(f"{introduction}\n\nArgs:\n{arguments}"),
            f"    {body}\n" if function.returns == "None" else f"    return {body}\n",
        ]
    )


def main(describer: str, output: str) -> None:
    options = json.loads(subprocess.check_output([describer]))
    functions = [source_of(one, options[one.options], is_method=False) for one in FUNCTIONS]
    methods = [source_of(one, options[one.options], is_method=True) for one in METHODS]
    city = f"class City(_calls.OpenCity):\n{docstring(CITY_INTRODUCTION)}\n\n"
    city += textwrap.indent("\n".join(methods), "    ")
    Path(output).write_text("\n\n".join([HEAD, *functions, city]))


if __name__ == "__main__":
    main(*sys.argv[1:])
