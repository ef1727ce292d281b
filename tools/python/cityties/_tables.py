"""Hands tables to the library as Arrow, and keeps their columns to restore the ids' types."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from cityties import _core


@dataclass
class Coded:
    """A long column that repeats a few labels."""

    codes: Any
    labels: Any


def arrow_column(values: Any) -> Any:
    """Categories keep their order. Intervals and periods become categories of text."""
    if isinstance(values, Coded):
        return pa.DictionaryArray.from_arrays(values.codes, plain_column(values.labels))
    pandas, dtype = sys.modules.get("pandas"), getattr(values, "dtype", None)
    if pandas and isinstance(
        dtype, pandas.CategoricalDtype | pandas.IntervalDtype | pandas.PeriodDtype
    ):
        coded = pandas.Categorical(values)
        labels = plain_column(coded.categories)
        return pa.DictionaryArray.from_arrays(
            coded.codes, labels, mask=coded.codes < 0, ordered=True
        )
    return plain_column(values)


def plain_column(values: Any) -> Any:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    dtype = getattr(values, "dtype", None)
    if hasattr(dtype, "categories"):
        values = np.asarray(values)
    elif isinstance(values, np.ndarray) and values.dtype.kind == "m":
        values = values.astype("m8[us]")  # Arrow has no minutes or hours.
    try:
        column = pa.array(values)
        if not isinstance(column.type, pa.BaseExtensionType):
            return column
    except (pa.ArrowException, TypeError):  # as where numbers and text are mixed
        pass
    import pandas as pd

    return pa.array(list(map(str, values)), mask=np.asarray(pd.isna(values)))


def pandas_columns(frame: Any, are_zones: bool) -> list[tuple[str, Any]]:
    """A named index is a column like any other. One with no name gives ids to zones with none."""
    geometry = getattr(frame, "active_geometry_name", None)
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    named = [(name, frame.index.get_level_values(name)) for name in levels] + list(frame.items())
    if are_zones and frame.index.names == [None]:
        named.append(("frame_index", frame.index))
    return [(str(name), values) for name, values in named if name != geometry]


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


class GivenTable:
    """A table in memory, with its columns as the user had them."""

    def __init__(self, name: str, table: Any, are_zones: bool = False) -> None:
        pandas = sys.modules.get("pandas")
        self.shapes: Any = None
        self._columns: dict[str, Any] = {}
        if isinstance(table, Mapping):
            columns = [(str(name), values) for name, values in table.items()]
        elif pandas is not None and isinstance(table, pandas.DataFrame):
            columns = pandas_columns(table, are_zones)
            if getattr(table, "active_geometry_name", None) in table:
                self.shapes = table.geometry.copy()
        else:
            self._take_arrow(name, pa.table(table))
            return
        self._columns = dict(columns)
        arrow = pa.table(
            [arrow_column(values) for _, values in columns], [one for one, _ in columns]
        )
        if self.shapes is not None:
            arrow = with_geometry(arrow, self.shapes)
        self.input = _core.table_input(name, arrow.__arrow_c_stream__())

    def _take_arrow(self, name: str, table: Any) -> None:
        """Arrow holds pandas' intervals and periods as codes, which would make poor labels."""
        self._columns = dict(zip(table.column_names, table.columns, strict=True))
        for position, field in enumerate(table.schema):
            kind = getattr(field.type, "value_type", field.type)
            if getattr(kind, "extension_name", "").startswith("pandas."):
                self._columns[field.name] = labels = arrow_to_pandas(table.column(position))
                table = table.set_column(position, field.name, arrow_column(labels))
        self.input = _core.table_input(name, table.__arrow_c_stream__())

    def column(self, name: str) -> Any:
        """As a pandas Series, with the rows counted from 0."""
        import pandas as pd

        values = self._columns[name]
        if isinstance(values, Coded):
            values = values.labels
        elif isinstance(values, pa.Array | pa.ChunkedArray):
            values = arrow_to_pandas(values)
        elif hasattr(values, "to_arrow"):  # a Polars Series
            values = arrow_to_pandas(values.to_arrow())
        return pd.Series(values).reset_index(drop=True)


def arrow_to_pandas(column: Any) -> Any:
    """Polars' categories have a type of text and of code that pandas does not take."""
    if not pa.types.is_dictionary(column.type):
        return column.to_pandas()
    import pandas as pd

    coded = pa.chunked_array(column).unify_dictionaries().combine_chunks()
    codes = coded.indices.cast(pa.int64()).fill_null(-1)
    return pd.Categorical.from_codes(
        codes, coded.dictionary.to_pandas(), ordered=coded.type.ordered
    )
