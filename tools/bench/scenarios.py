"""Crossrail, with a full curve, maps and the report."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bench.harness import CITIES, Contest, Peer, Words, peer_command

RAIL = CITIES / "london-rail"


def both_totals(summary: dict[str, Any]) -> dict[str, Any]:
    return {key: summary["budgets"][0][key] for key in ("base_ties", "scenario_ties")}


def crossrail(zones_name: str, with_peer: bool) -> Contest:
    zones = CITIES / "london-birmingham-zones" / zones_name
    arguments: Words = [
        *("compare", "--zones", zones, "--speed", "12km/h", "--wait", "5min"),
        *("--stations", RAIL / "stations.csv", "--line", RAIL / "before.csv"),
        *("--add-line", RAIL / "crossrail.csv", "--budget", "1h", "--curve", "5min:6h:1min"),
    ]
    if not with_peer:
        return Contest([*arguments, "--verify"], [], timed_arguments=arguments)
    peer = Peer("numpy", peer_command("lines", "numpy", zones, RAIL), "target 20x, under 300 MB")
    return Contest(arguments, [peer], 1e-6, both_totals)


JOBS: dict[str, Callable[[], Contest]] = {
    "crossrail": partial(crossrail, "lsoa_2011.csv", True),
    "crossrail-output-areas": partial(crossrail, "oa_2011.csv.gz", False),
}
