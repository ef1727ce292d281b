"""What the Python functions add to the C++ call beneath them: scripts/bench overhead."""

import timeit
from collections.abc import Callable
from functools import partial

import cityties
import numpy as np
from cityties import _core
from cityties._calls import Call


def least_seconds(action: Callable[[], object]) -> float:
    return min(timeit.repeat(action, number=1, repeat=15))


def run_prepared(call: Call) -> None:
    _core.Job("ties", None).run(call.settings.values, [], "", False)


def main() -> None:
    random = np.random.default_rng(1)
    for zones in (10, 8000):
        people = random.integers(1, 500, zones)
        minutes = random.integers(0, 120, (zones, zones), np.uint16)
        call = partial(cityties.ties, people, minutes, time_unit="min", budget="1h", device="cpu")
        whole = least_seconds(call)

        prepared = Call("ties", None)
        prepared.add({"zones": people, "times": minutes, **call.keywords})
        inner = least_seconds(partial(run_prepared, prepared))
        print(f"ties on {zones} zones: {1e3 * whole:.2f} ms, of which {1e3 * inner:.2f} ms in C++")


if __name__ == "__main__":
    main()
