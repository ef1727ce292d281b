"""Our own Python package, on the words of a command."""

from typing import Any

import cityties
from cityties import _calls

from bench.peers import common


def run(command: str, *words: str) -> dict[str, Any]:
    call = _calls.Call(command, None)
    remaining = iter(words)
    for word in remaining:
        if not word.startswith("-"):
            call.add({"edges": word})
            continue
        flag, _, value = ("--output" if word == "-o" else word).partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        if name == "no_extrapolation":
            call.add({"extrapolation": False})
        elif name != "json":
            call.add({name: call.settings.job.is_flag(name) or value or next(remaining)})
    return call.result(cityties.Result, {"progress": False}).summary


if __name__ == "__main__":
    common.report({"run": run})
