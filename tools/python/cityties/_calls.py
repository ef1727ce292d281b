"""What the public functions do with the keywords that they were given."""

import json
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from cityties import _core
from cityties._inputs import Settings, is_square_frame, is_table
from cityties._results import Capture, Comparison, Embedding, Result

type Keywords = dict[str, Any]

CHANGES = ("add_line", "scenario_times", "scenario_time_unit", "scenario_zones")
PACKAGE = str(Path(__file__).parent)


def given(arguments: Keywords, function: Callable[..., Any]) -> Keywords:
    """The arguments of a call that differ from the function's defaults."""
    defaults = function.__kwdefaults__ or {}
    keywords = {}
    for name, value in arguments.items():
        default = defaults.get(name)
        is_default = value is None or (type(value) is type(default) and value == default)
        if not is_default and name not in ("self", "__class__"):
            keywords[name] = value
    if keywords.pop("no_extrapolation", False):
        keywords["extrapolation"] = False
    return keywords


class OpenCity:
    """All of City but the signatures of its methods."""

    def __init__(self, keywords: Keywords) -> None:
        call = Call("city", None)
        self._answer = call.finish(keywords)
        self._tables = call.settings.tables
        self._warnings = json.loads(self._answer.summary)["warnings"]

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A City cannot be pickled. Open one in each process, or fork after opening."
        )

    def __repr__(self) -> str:
        return self._answer.text.rstrip()


class Call:
    def __init__(self, command: str, city: OpenCity | None) -> None:
        self.command = command
        self.city = city
        job = _core.Job(command, city._answer if city else None)
        self.settings: Settings = Settings(
            job, city._tables if city else {}, are_kept=command == "city"
        )
        self.progress = True

    def add(self, keywords: Keywords) -> None:
        self.progress = bool(keywords.pop("progress", self.progress))
        self.settings.add(keywords.items())

    def finish(self, keywords: Keywords) -> _core.Answer:
        self.add(keywords)
        words = self.settings.words
        name = "City" if self.command == "city" else self.command
        call = f"{'' if self.city else 'cityties'}.{name}({', '.join(words)})"
        answer = self.settings.job.run(self.settings.values, words, call, self.progress)
        for text in json.loads(answer.summary)["warnings"]:
            if not self.city or text not in self.city._warnings:
                warnings.warn(text, stacklevel=2, skip_file_prefixes=(PACKAGE,))
        return answer

    def result[R: Result](self, kind: type[R], keywords: Keywords) -> R:
        return kind(Capture(self.finish(keywords), self.settings.tables))


def run[R: Result](
    kind: type[R], command: str, keywords: Keywords, city: OpenCity | None = None
) -> R:
    return Call(command, city).result(kind, keywords)


def check_scenario(name: str, keywords: Keywords, own_keywords: list[str]) -> None:
    if strangers := [key for key in keywords if key not in own_keywords]:
        raise _core.InputError(
            f"The scenario '{name}' cannot have its own {strangers[0]}=. "
            f"It takes {', '.join(own_keywords)}."
        )
    lines = keywords.get("line")
    if isinstance(lines, list | tuple) and not lines:
        raise _core.InputError(
            f"The scenario '{name}' cannot close every line. Make the city without lines the "
            "base, and give them as add_line=."
        )


def compare(keywords: Keywords, city: OpenCity | None = None) -> Comparison:
    call = Call("compare", city)
    own_keywords = call.settings.job.scenario_keywords()
    scenarios = list(keywords.pop("scenarios", {}).items())
    change = {key: keywords.pop(key) for key in CHANGES if key in keywords}
    if scenarios and (change or "scenario" in keywords):
        stray = next(iter(change), "scenario")
        raise _core.InputError(f"{stray}= is for one change. Put it in each of scenarios= instead.")
    name = keywords.pop("scenario", "scenario")
    # An open city has its own wait and lines already, so those given here are the scenarios'.
    shared = {key: keywords.pop(key) for key in own_keywords if city and key in keywords}
    if not scenarios and (change or shared):
        scenarios = [(name, change)]
    call.add(keywords)
    for name, change in scenarios:
        if not isinstance(change, Mapping):
            raise _core.InputError(
                f"The scenario '{name}' is not a dictionary, such as {{'scenario_times': table}}."
            )
        own = {**shared, **change}
        check_scenario(name, own, own_keywords)
        call.add({"scenario": str(name), **own})
    return call.result(Comparison, {})


def matrix(keywords: Keywords, city: OpenCity | None = None) -> NDArray[np.float64]:
    answer = Call("matrix", city).finish(keywords)
    return answer.take_matrix().reshape(json.loads(answer.summary)["zones"], -1)


def smacof(keywords: Keywords) -> Embedding:
    """A square frame becomes an array and its ids, since an array takes the dense path."""
    if is_square_frame(keywords.get("distances")) and "nodes" not in keywords:
        ids = keywords["distances"].index
        keywords["nodes"] = {"id": ids}
        for name in ("distances", "weights"):
            if is_square_frame(keywords.get(name)):
                keywords[name] = keywords[name].loc[ids, ids].to_numpy(float, na_value=np.nan)
    return run(Embedding, "embed", keywords)


def communities(keywords: Keywords) -> Result:
    call = Call("communities", None)
    cities = keywords.pop("cities", ())
    named: list[tuple[str, Any]]
    if isinstance(cities, Mapping) and all(map(is_table, cities.values())):
        named = [(str(name), table) for name, table in cities.items()]
    else:
        tables = cities if isinstance(cities, list | tuple) else [cities]
        named = [(f"city {number}", table) for number, table in enumerate(tables, 1)]
    for name, table in named:
        if is_table(table):
            call.settings.add_in_memory("edges", name, table)
        else:
            call.add({"edges": table})
    return call.result(Result, keywords)
