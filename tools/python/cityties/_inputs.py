"""Turns Python's values into a job's settings, and its tables and arrays into inputs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from cityties import _core
from cityties._tables import Coded, GivenTable


class ArrowStream(Protocol):
    """A pandas, GeoPandas, Polars or Arrow table, among others."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class Tensor(Protocol):
    """A NumPy, CuPy or PyTorch array, among others."""

    def __dlpack_device__(self) -> Any: ...


type Path = str | os.PathLike[str]
type Table = Path | ArrowStream | Mapping[str, Any]
type Zones = Table | Tensor | Sequence[float]
type Duration = str | timedelta | np.timedelta64
type Id = str | int | date

# What the values of a square data frame are, for each option that may be given one.
PAIR_COLUMNS = {
    "times": "time",
    "scenario_times": "time",
    "distances": "distance",
    "flows": "flow",
    "journeys": "count",
}
KINDS = "Give a text, a number, a path, a table, or a square array of numbers."
SECOND = np.timedelta64(1, "s")


def on_host(array: Any) -> NDArray[Any]:
    """An array on a device is copied by its own library, through DLPack."""
    host = array if isinstance(array, np.ndarray) else np.from_dlpack(array, device="cpu")
    if isinstance(host, np.ma.MaskedArray):
        host = np.ma.filled(host.astype(float), np.nan)
    is_ready = host.flags.forc and host.flags.aligned and host.dtype.isnative
    return host if is_ready else host.astype(host.dtype.newbyteorder("="), order="C")


def array_input(name: str, value: Any, is_kept: bool) -> _core.Input:
    """An array that a city keeps is copied unless it is read-only, so that it cannot change."""
    is_durations = isinstance(value, np.ndarray) and value.dtype.kind == "m"
    array = on_host(value / SECOND if is_durations else value)
    if array.ndim != 2 or array.dtype.kind not in "iuf":
        raise _core.InputError(f"{name} is a {array.shape} array of {array.dtype}. {KINDS}")
    if is_kept and array.flags.writeable and not is_durations:
        array = array.copy()
    return _core.array_input(name, array, is_durations)


def as_text(name: str, value: Any) -> str:
    if isinstance(value, np.timedelta64):
        return f"{value / SECOND:f}s"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[D]"))
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value).removesuffix(".0")
    if isinstance(value, str | os.PathLike) and value != "":
        return str(os.fspath(value))
    raise _core.InputError(f"{name}= cannot be the {type(value).__name__} {value!r:.40}. {KINDS}")


def is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "__arrow_c_stream__")


def is_square_frame(value: Any) -> bool:
    """As pivot makes: its columns are its rows."""
    shape = getattr(value, "shape", ())
    return hasattr(value, "loc") and shape == (len(value),) * 2 and set(value) == set(value.index)


def ends_of(first: object, second: object) -> list[str]:
    """Two axes are origin and destination, unless their names say the opposite."""
    is_reversed = _core.names_destination_first(str(first or ""), str(second or ""))
    return ["destination", "origin"] if is_reversed else ["origin", "destination"]


def populations_table(people: Any) -> dict[str, Any]:
    """Of a list, an array, a Series or a dictionary by id."""
    if isinstance(people, Mapping):
        return {"id": list(people), "population": list(people.values())}
    numbers = on_host(people) if hasattr(people, "__dlpack__") else np.asarray(people)
    ids = people.index if hasattr(people, "loc") else np.arange(len(numbers))
    return {"id": ids, "population": numbers}


def pairs_table(square: Any, quantity: str) -> dict[str, Any]:
    rows, columns = np.indices(square.shape, np.int32).reshape(2, -1)
    first, second = ends_of(square.index.name, square.columns.name)
    is_durations = all(dtype.kind == "m" for dtype in square.dtypes)
    values = square.to_numpy() if is_durations else square.to_numpy(float, na_value=np.nan)
    return {
        first: Coded(rows, square.index),
        second: Coded(columns, square.columns),
        quantity: values.ravel(),
    }


def as_table(name: str, value: Any) -> Any:
    """Other shapes that zones and pairs come in."""
    is_flat = len(getattr(value, "shape", ())) == 1 or isinstance(value, list | tuple)
    by_id = isinstance(value, Mapping) and all(isinstance(one, Real) for one in value.values())
    if name.endswith("zones") and (is_flat or by_id):
        return populations_table(value)
    if name in PAIR_COLUMNS and is_square_frame(value):
        return pairs_table(value, PAIR_COLUMNS[name])
    if name in (*PAIR_COLUMNS, "cases") and is_flat:
        if not hasattr(value, "loc"):
            return np.asarray(value)
        ends = ["id"] if value.index.nlevels == 1 else ends_of(*value.index.names[:2])
        return value.rename_axis(ends).rename(value.name or PAIR_COLUMNS.get(name, name)).to_frame()
    return value


class Settings:
    """What a job is given. Tables in memory are kept by the names they have in messages."""

    def __init__(self, job: _core.Job, tables: Mapping[str, GivenTable], are_kept: bool) -> None:
        self.job = job
        self.tables = dict(tables)
        self.values: list[tuple[str, bool | str | _core.Input]] = []
        self.words: list[str] = []
        self._are_kept = are_kept
        self._names = set(tables)

    def add(self, keywords: Iterable[tuple[str, Any]]) -> None:
        """A keyword is left out if it is None, and repeated for each item of a list."""
        for name, given in keywords:
            value = given[()] if isinstance(given, np.ndarray) and given.ndim == 0 else given
            if self.job.is_flag(name) and isinstance(value, Real | np.bool_):
                self._append(name, bool(value))
            elif value is not None and value is not False:
                self._add_value(name, as_table(name, value))

    def add_in_memory(self, name: str, label: str, value: Any) -> None:
        while label in self._names:
            label += "'"
        self._names.add(label)
        if is_table(value):
            are_zones = "zones" in name or name == "geometry"
            self.tables[label] = GivenTable(label, value, are_zones)
            self.values.append((name, self.tables[label].input))
        else:
            self.values.append((name, array_input(label, value, self._are_kept)))
        self.words.append(f"{name}={label}")

    def _add_value(self, name: str, value: Any) -> None:
        is_flat = len(getattr(value, "shape", ())) == 1 or isinstance(value, list | tuple | range)
        if is_flat and (separator := self.job.separator(name)):
            # Bare numbers such as 4,5 could be one speed with a decimal comma.
            unit = "km/h" if name == "speed" else ""
            parts = (as_text(name, item) + unit * isinstance(item, Real) for item in value)
            self._append(name, separator.join(parts))
        elif is_flat and name not in PAIR_COLUMNS:
            self.add((name, item) for item in value)
        elif is_table(value) or hasattr(value, "__dlpack__"):
            self.add_in_memory(name, f"<{name}>", value)
        else:
            self._append(name, as_text(name, value))

    def _append(self, name: str, value: bool | str) -> None:
        self.values.append((name, value))
        self.words.append(f"{name}={value!r}")
