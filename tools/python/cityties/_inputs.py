"""Turns Python's values into the words of a command, and its tables and arrays into inputs."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cityties import _core


class ArrowStream(Protocol):
    """A pandas, GeoPandas, Polars or Arrow table, among others."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class Tensor(Protocol):
    """A NumPy, CuPy or PyTorch array, among others."""

    def __dlpack_device__(self) -> Any: ...


type Path = str | os.PathLike[str]
type Table = Path | ArrowStream | Mapping[str, Any]
type Duration = str | timedelta
type Option = Table | Tensor | Duration | float | Sequence[Option] | None

# These take their values as one word, parted as shown.
JOINED = {"speed": ",", "origin_at": ",", "curve": ":", "hours": ":", "budget_prior": ":"}
# What the values of a square data frame are, for each option that may be given one.
PAIR_COLUMNS = {
    "times": "time",
    "scenario_times": "time",
    "distances": "distance",
    "flows": "flow",
    "journeys": "count",
}
KINDS = "Give a text, a number, a path, a table, or a square array of numbers."


def on_host(array: Any) -> NDArray[Any]:
    """An array on a device is copied by its own library, through DLPack."""
    host = array if isinstance(array, np.ndarray) else np.from_dlpack(array, device="cpu")
    if isinstance(host, np.ma.MaskedArray):
        host = np.ma.filled(host.astype(float), np.nan)
    is_ready = host.flags.forc and host.flags.aligned and host.dtype.isnative
    return host if is_ready else host.astype(host.dtype.newbyteorder("="), order="C")


def arrow_column(values: Any) -> Any:
    try:
        return pa.array(values)
    except (pa.ArrowException, TypeError):  # as where numbers and text are mixed
        return pa.array(list(map(str, values)), mask=np.asarray(values.isna()))


def pandas_columns(frame: Any, are_zones: bool) -> list[tuple[str, Any]]:
    """A named index is a column like any other. One with no name gives ids to zones with none."""
    geometry = getattr(frame, "active_geometry_name", None)
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    named = [(name, frame.index.get_level_values(name)) for name in levels] + list(frame.items())
    if are_zones and frame.index.names == [None]:
        named.append(("frame_index", frame.index))
    return [(str(name), arrow_column(values)) for name, values in named if name != geometry]


def with_geometry(table: Any, shapes: Any) -> Any:
    """As GeoArrow's WKB, which the library reads as it does a GIS file's geometry."""
    settings = {"crs": shapes.crs.to_wkt()} if shapes.crs is not None else {}
    metadata = {
        "ARROW:extension:name": "geoarrow.wkb",
        "ARROW:extension:metadata": json.dumps(settings),
    }
    field = pa.field(str(shapes.name), pa.large_binary(), metadata=metadata)
    column = pa.array(shapes.to_wkb().to_numpy(), field.type, from_pandas=True)
    return pa.table([*table.columns, column], schema=table.schema.append(field))


def table_input(name: str, table: Any) -> _core.Input:
    pandas = sys.modules.get("pandas")
    if isinstance(table, Mapping):
        table = pa.table(dict(table))
    elif pandas is not None and isinstance(table, pandas.DataFrame):
        frame = table
        columns = pandas_columns(frame, "zones" in name or "geometry" in name)
        table = pa.table([values for _, values in columns], [name for name, _ in columns])
        if getattr(frame, "active_geometry_name", None) in frame:
            table = with_geometry(table, frame.geometry)
    return _core.table_input(name, table.__arrow_c_stream__())


def as_word(name: str, value: Any) -> str:
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, Real):
        return str(value).removesuffix(".0")
    if isinstance(value, str | os.PathLike) and value != "":
        return str(os.fspath(value))
    raise _core.InputError(f"{name} cannot be the {type(value).__name__} {value!r:.40}. {KINDS}")


def is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "__arrow_c_stream__")


def is_square_frame(value: Any) -> bool:
    """As pivot makes: its columns are its rows."""
    shape = getattr(value, "shape", ())
    return hasattr(value, "loc") and shape == (len(value),) * 2 and set(value) == set(value.index)


def populations_table(people: Any) -> dict[str, Any]:
    """Of a list, an array, a Series or a dictionary by id."""
    if isinstance(people, Mapping):
        return {"id": list(people), "population": list(people.values())}
    numbers = on_host(people) if hasattr(people, "__dlpack__") else np.asarray(people)
    ids = people.index if hasattr(people, "loc") else np.arange(len(numbers))
    return {"id": np.asarray(ids), "population": numbers}


def as_table(name: str, value: Any) -> Any:
    """Other shapes that zones and pairs come in."""
    is_flat = len(getattr(value, "shape", ())) == 1 or isinstance(value, list | tuple)
    by_id = isinstance(value, Mapping) and all(isinstance(one, Real) for one in value.values())
    if name.endswith("zones") and (is_flat or by_id):
        return populations_table(value)
    if name in PAIR_COLUMNS and is_square_frame(value):
        rows, columns = np.indices(value.shape, np.int32).reshape(2, -1)
        return {
            "origin": pa.DictionaryArray.from_arrays(rows, arrow_column(value.index)),
            "destination": pa.DictionaryArray.from_arrays(columns, arrow_column(value.columns)),
            PAIR_COLUMNS[name]: value.to_numpy(float, na_value=np.nan).ravel(),
        }
    if name in (*PAIR_COLUMNS, "cases") and is_flat:
        if not hasattr(value, "loc"):
            return np.asarray(value)
        ends = ["id"] if value.index.nlevels == 1 else ["origin", "destination"]
        return value.rename_axis(ends).rename(value.name or PAIR_COLUMNS.get(name, name)).to_frame()
    return value


class Call:
    """A command's words, and the inputs in memory that some of them name."""

    def __init__(self, command: str) -> None:
        self.words = [command]
        self.inputs: dict[str, _core.Input] = {}

    def name_input(self, name: str, value: Any) -> str:
        while name in self.inputs:
            name += "'"
        if is_table(value):
            self.inputs[name] = table_input(name, value)
        elif (array := on_host(value)).ndim == 2 and array.dtype.kind in "iuf":
            self.inputs[name] = _core.array_input(name, array)
        else:
            raise _core.InputError(f"{name} is a {array.shape} array of {array.dtype}. {KINDS}")
        return name

    def add(self, options: Iterable[tuple[str, Any]]) -> None:
        """An option is left out if None or False, and repeated for each item of a list."""
        for name, given in options:
            if given is None or given is False:
                continue
            flag = "--" + name.replace("_", "-")
            value = as_table(name, given)
            is_flat = getattr(value, "ndim", None) == 1 or isinstance(value, list | tuple | range)
            if value is True:
                self.words.append(flag)
            elif is_flat and name in JOINED:
                # Bare numbers such as 4,5 could be one speed with a decimal comma.
                unit = "km/h" if name == "speed" else ""
                parts = (as_word(name, item) + unit * isinstance(item, Real) for item in value)
                self.words += [flag, JOINED[name].join(parts)]
            elif is_flat and name not in PAIR_COLUMNS:
                self.add((name, item) for item in value)
            elif is_table(value) or hasattr(value, "__dlpack__"):
                self.words += [flag, self.name_input(f"<{name}>", value)]
            else:
                self.words.append(f"{flag}={as_word(name, value)}")
