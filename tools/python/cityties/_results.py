"""What the analyses return."""

import html
import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cityties import _core

if TYPE_CHECKING:
    import pandas as pd

ID_COLUMNS = {"id", "neighbour", "node"}


class SavedCapture:
    """All that a capture can make, for a result that leaves this process."""

    def __init__(self, capture: "_core.Capture | SavedCapture") -> None:
        self.summary: str = capture.summary
        self.table: str = capture.table
        self._sheets: dict[str, Any] = {name: capture.sheet(name) for name in capture.names()}
        self._html: str = capture.html()

    def names(self) -> list[str]:
        return list(self._sheets)

    def sheet(self, name: str) -> dict[str, Any]:
        return {column: values.copy() for column, values in self._sheets[name].items()}

    def html(self) -> str:
        return self._html


class Result:
    """An analysis. It prints as the command's table, and shows as its report in a notebook.

    Each table that the command writes is an attribute of the same name, as a data frame:
    `zones.csv` is `result.zones`. `result.tables` names them, and `result["key"]` is a key of
    the summary. Ids are text, unless all of a table's are plain whole numbers.
    """

    def __init__(self, capture: _core.Capture | SavedCapture) -> None:
        self._capture = capture
        self.summary: dict[str, Any] = json.loads(capture.summary)

    @property
    def tables(self) -> list[str]:
        return self._capture.names()

    def __getattr__(self, name: str) -> "pd.DataFrame":
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(f"This result has no '{name}'. See its .tables and .summary.")
        import pandas as pd

        frame = pd.DataFrame(self._capture.sheet(name), copy=False)
        for column in ID_COLUMNS & set(frame):
            if frame[column].astype(str).str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all():
                frame[column] = frame[column].astype("int64")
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
        style = "width: 100%; height: 760px; border: 0"
        return f'<iframe style="{style}" srcdoc="{html.escape(self.html())}"></iframe>'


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
        columns = self._capture.sheet("coordinates")
        return np.column_stack([columns[f"z{k + 1}"] for k in range(self.summary["dimensions"])])


class Matrix(Result):
    """Takes over the array of `matrix`, with no copy."""

    def __init__(self, capture: _core.Capture) -> None:
        super().__init__(capture)
        self.values: NDArray[np.float64] = capture.take_matrix().reshape(self["zones"], -1)
