"""Turns Python's values into the words of a command, and its tables and arrays into inputs."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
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


def pandas_columns(frame: Any) -> list[tuple[str, Any]]:
    """A named index is a column like any other; one with no name is passed over."""
    geometry = getattr(frame, "active_geometry_name", None)
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    named = [(name, frame.index.get_level_values(name)) for name in levels] + list(frame.items())
    return [(str(name), arrow_column(values)) for name, values in named if name != geometry]


def shape_columns(frame: Any, keep_projection: bool) -> tuple[dict[str, Any], tuple[Any, ...]]:
    """Areas, centres where the frame has none of its own, and outlines as ragged arrays."""
    import shapely

    shapes = frame.geometry
    in_degrees = shapes.crs is not None and not (keep_projection and shapes.crs.is_projected)
    if in_degrees:
        shapes = shapes.to_crs(4326)
    elif shapes.crs is not None:
        metres = shapes.crs.axis_info[0].unit_conversion_factor
        shapes = shapes.scale(metres, metres, origin=(0, 0))
    shapes = shapes.to_numpy()
    centres = shapely.centroid(shapes)
    x, y = shapely.get_x(centres), shapely.get_y(centres)
    square_km = 111.195**2 * np.cos(np.radians(y)) if in_degrees else 1e-6
    own = {str(name).lower() for name in frame}
    columns = {"shape_area_km2": shapely.area(shapes) * square_km}
    if not own & ({"lat", "latitude"} if in_degrees else {"x", "y"}):
        columns |= {"lon": x, "lat": y} if in_degrees else {"x": x, "y": y}
    if not (len(shapes) and np.all(shapely.get_dimensions(shapes) == 2)):
        del columns["shape_area_km2"]
        return columns, ()
    _, points, offsets = shapely.to_ragged_array(shapes, include_z=False)
    if len(offsets) == 2:  # single polygons throughout
        offsets = (*offsets, np.arange(len(shapes) + 1))
    return columns, (points, *(level.astype(np.int64) for level in offsets))


def table_input(name: str, table: Any, keep_projection: bool) -> _core.Input:
    outlines: tuple[Any, ...] = ()
    pandas = sys.modules.get("pandas")
    if isinstance(table, Mapping):
        table = pa.table(dict(table))
    elif pandas is not None and isinstance(table, pandas.DataFrame):
        columns = pandas_columns(table)
        if getattr(table, "active_geometry_name", None) in table:
            added, outlines = shape_columns(table, keep_projection)
            columns += added.items()
        table = pa.table([values for _, values in columns], [name for name, _ in columns])
    return _core.table_input(name, table.__arrow_c_stream__(), outlines)


def as_word(value: Any) -> str:
    if isinstance(value, timedelta):
        return f"{value.total_seconds()}s"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "__arrow_c_stream__")


class Call:
    """A command's words, and the inputs in memory that some of them name."""

    def __init__(self, command: str, keep_projection: bool = False) -> None:
        self.words = [command]
        self.inputs: dict[str, _core.Input] = {}
        self.keep_projection = keep_projection

    def name_input(self, name: str, value: Any) -> str:
        while name in self.inputs:
            name += "'"
        if is_table(value):
            self.inputs[name] = table_input(name, value, self.keep_projection)
        else:
            self.inputs[name] = _core.array_input(name, on_host(value))
        return name

    def add(self, options: Iterable[tuple[str, Any]]) -> None:
        """An option is left out if None or False, and repeated for each item of a list."""
        for name, value in options:
            flag = "--" + name.replace("_", "-")
            is_flat = getattr(value, "ndim", None) == 1 or isinstance(value, list | tuple | range)
            if value is None or value is False:
                continue
            if value is True:
                self.words.append(flag)
            elif is_flat and name in JOINED:
                self.words += [flag, JOINED[name].join(map(as_word, value))]
            elif is_flat:
                self.add((name, item) for item in value)
            elif is_table(value) or getattr(value, "ndim", None) == 2:
                self.words += [flag, self.name_input(f"<{name}>", value)]
            elif word := as_word(value):
                self.words.append(f"{flag}={word}")
            else:
                raise _core.InputError(f"{name} is empty. Give a value, or None.")
