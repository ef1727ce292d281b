"""Our own Python package, on the words of a command."""

import json
from typing import Any

from cityties import _core

from bench.peers import common


def run(*words: str) -> dict[str, Any]:
    return dict(json.loads(_core.run(list(words), {}, False).summary))


if __name__ == "__main__":
    common.report({"run": run})
