"""Expected face-to-face ties of every resident, and other measures of how cities connect people.

Each function is the command of the same name, and its options are keywords: see `help(ties)`.
A `City` is read once and can be asked many questions. `output="folder"` also writes the command's
files.

Wherever the command takes a file, a function also takes a pandas, GeoPandas, Polars or Arrow table,
a dictionary of columns, or for a matrix an array. Durations are texts such as "30min", or
timedeltas. What the command refuses raises InputError.
"""

from cityties import _core
from cityties._api import (
    City,
    communities,
    compare,
    demo,
    embed,
    fit,
    locate,
    matrix,
    polycentricity,
    simulate,
    smacof,
    spread,
    ties,
)
from cityties._core import DeviceError, InputError
from cityties._results import Comparison, Embedding, Result, Ties

__version__ = _core.version()
__all__ = [
    "City",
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
