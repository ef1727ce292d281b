"""Gives the ids and labels in a result the type they came with, and finds the zones' shapes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cityties import _core
from cityties._tables import GivenTable

BLANK_LABEL = "(blank)"


def rows_of(texts: list[str], column: pd.Series) -> NDArray[np.intp]:
    """For each text, the first row whose value the library reads as that text; -1 if none."""
    distinct = column.dropna().drop_duplicates()
    table = GivenTable("<ids>", {"id": distinct, "row": np.asarray(distinct.index)})
    known, wanted = pd.Index(_core.read_as_ids(table.input)), pd.Index(texts)
    if not wanted.isin(known).all():  # The library joins letters to their accents.
        known, wanted = known.str.normalize("NFC"), wanted.str.normalize("NFC")
    is_first = ~known.duplicated()
    rows = np.append(np.asarray(distinct.index)[is_first], -1)
    return np.asarray(rows[known[is_first].get_indexer(wanted)], np.intp)


def integers_if_plain(texts: list[str]) -> pd.Series:
    """A text file does not say what its ids are. As in pandas, whole numbers become integers."""
    column = pd.Series(texts)
    return column.astype("int64") if column.str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all() else column


def as_given(
    texts: list[str], sources: list[_core.Source], given: Mapping[str, GivenTable]
) -> pd.Series:
    if all(name in given and column for name, column, _ in sources):
        columns = [given[name].column(column) for name, column, _ in sources]
        values = pd.concat(columns, ignore_index=True)
        rows = rows_of(texts, values)
        if all(texts[position] == BLANK_LABEL for position in np.flatnonzero(rows < 0)):
            return values.reindex(rows).reset_index(drop=True)
    is_text = any(is_text for _, _, is_text in sources)
    return pd.Series(texts) if is_text else integers_if_plain(texts)


def shapes_of(ids: list[str], sources: list[_core.Source], given: Mapping[str, GivenTable]) -> Any:
    """The zones' geometry, from the first of the sources that is a GeoDataFrame; or None."""
    for name, column, _ in sources:
        if name not in given or (shapes := given[name].shapes) is None:
            continue
        # Zones with no column of ids are numbered from 1.
        numbers = pd.Series(np.arange(1, len(shapes) + 1))
        rows = rows_of(ids, given[name].column(column) if column else numbers)
        if rows.min() >= 0 and (column or rows.max() + 1 == len(shapes)):
            return shapes.iloc[rows].reset_index(drop=True)
    return None
