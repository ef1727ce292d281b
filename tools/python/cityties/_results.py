"""What the analyses return."""

import html
import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cityties import _core
from cityties._tables import GivenTable

if TYPE_CHECKING:
    import pandas as pd

# Where one of these is a list, nothing is known of its ids but their text.
ID_COLUMNS = {"id", "neighbour", "node"}


class Capture:
    """A job's answer, whose tables and pages are made when they are asked for."""

    def __init__(self, answer: _core.Answer, given: Mapping[str, GivenTable]) -> None:
        self.summary = answer.summary
        self.table = answer.text
        self._answer = answer
        self._given = given

    def names(self) -> list[str]:
        return self._answer.names()

    def columns(self, name: str) -> dict[str, Any]:
        from cityties._ids import as_given, shapes_of

        columns = {}
        shapes = None
        for column, values, sources in self._answer.columns(name):
            has_ids = sources and isinstance(values, list)
            columns[column] = as_given(values, sources, self._given) if has_ids else values
            if (name, column) == ("zones", "id"):
                shapes = shapes_of(values, self._answer.shape_sources(), self._given)
        return columns if shapes is None else columns | {"geometry": shapes}

    def numbers(self, name: str) -> dict[str, Any]:
        """The columns without the work of restoring their ids."""
        return {column: values for column, values, _ in self._answer.columns(name)}

    def html(self) -> str:
        return self._answer.html()

    def brief_html(self) -> str:
        return self._answer.brief_html()


class SavedCapture:
    """All that a capture can make, for a result that leaves this process.

    Pickles name this class and its attributes, so those names must stay.
    """

    # Format version 1 has no brief page.
    _brief_html = ""

    def __init__(self, capture: "Capture | SavedCapture") -> None:
        self.summary: str = capture.summary
        self.table: str = capture.table
        self._sheets: dict[str, Any] = {name: capture.columns(name) for name in capture.names()}
        self._html: str = capture.html()
        self._brief_html = capture.brief_html()

    def names(self) -> list[str]:
        return list(self._sheets)

    def columns(self, name: str) -> dict[str, Any]:
        return {column: values.copy() for column, values in self._sheets[name].items()}

    numbers = columns

    def html(self) -> str:
        return self._html

    def brief_html(self) -> str:
        return self._brief_html or f"<pre>{html.escape(self.table)}</pre>"


class Result:
    """An analysis. It prints as the command's table, and shows its headlines in a notebook.

    Each table that the command writes is an attribute of the same name, as a data frame:
    `zones.csv` is `result.zones`. `result.tables` names them, and `result["key"]` is a key of
    the summary. Ids and labels have the type that they came with.
    """

    def __init__(self, capture: Capture | SavedCapture) -> None:
        self._capture = capture
        self.summary: dict[str, Any] = json.loads(capture.summary)

    @property
    def tables(self) -> list[str]:
        return self._capture.names()

    def __getattr__(self, name: str) -> "pd.DataFrame":
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(f"This result has no '{name}'. See its .tables and .summary.")
        import pandas as pd

        from cityties._ids import integers_if_plain

        columns = self._capture.columns(name)
        for column in ID_COLUMNS & set(columns):
            if isinstance(columns[column], list):
                columns[column] = integers_if_plain(columns[column])
        frame = pd.DataFrame(columns, copy=False)
        if "geometry" in columns:
            import geopandas

            frame = geopandas.GeoDataFrame(frame, geometry="geometry")
        setattr(self, name, frame)
        return frame

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (SavedCapture(self._capture),)

    def __getitem__(self, key: str) -> Any:
        return self.summary[key]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.tables})

    def __repr__(self) -> str:
        return self._capture.table.rstrip()

    def html(self) -> str:
        """The report: one page, which opens with no network."""
        return self._capture.html()

    def save_report(self, path: str | Path) -> None:
        """Writes the report to a file."""
        Path(path).write_text(self.html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 560px; border: 0"
        return (
            f'<iframe style="{style}" srcdoc="{html.escape(self._capture.brief_html())}"></iframe>'
        )


class Ties(Result):
    """Has the tables `zones` and `curve`, and `groups` if `by` was given."""

    @property
    def total(self) -> float:
        """The expected ties within the first budget, or the curve's last if there is none."""
        budgets = self.summary["budgets"]
        return float((budgets[0] if budgets else self.summary["curve"][-1])["total_ties"])


class Comparison(Result):
    """Has the tables `zones`, `curve` and `pairs`, and `groups` if `by` was given."""

    @property
    def change_percent(self) -> float:
        """The change in total ties, under the first scenario and budget."""
        return float(self.summary["budgets"][0]["change_percent"])


class Embedding(Result):
    """Has the tables `coordinates`, `localities` and `stress`, and for flows `sweep`."""

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The coordinates, with a row for each point."""
        columns = self._capture.numbers("coordinates")
        return np.column_stack([columns[f"z{k + 1}"] for k in range(self.summary["dimensions"])])
