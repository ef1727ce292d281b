"""Ties from speed models and networks, on the public data of ../shared/data."""

import csv
import gzip
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.harness import CITIES, ROOT, Contest, Peer, generated, peer_command

OUTPUT_AREAS = CITIES / "london-birmingham-zones/oa_2011.csv.gz"
STREETS = CITIES / "porto-alegre"


def output_areas() -> Contest:
    peers = [
        Peer("numpy", peer_command("speed", "numpy", OUTPUT_AREAS), "target 30x, under 200 MB"),
        Peer("numba", peer_command("speed", "numba", OUTPUT_AREAS), "target 3x"),
    ]
    arguments = ["ties", "--zones", str(OUTPUT_AREAS), "--speed", "v2", "--budget", "1h"]
    return Contest(arguments, peers, tolerance=1e-6)


def write_thinned_london(path: Path) -> None:
    """Four people in each of 25,000 output areas."""
    with gzip.open(OUTPUT_AREAS, "rt") as file:
        areas = [area for area in csv.DictReader(file) if area["city"] == "London"]
    rows = (f"4,{area['area_km2']},{area['lon']},{area['lat']}\n" for area in areas[:25_000])
    path.write_text("population,area_km2,lon,lat\n" + "".join(rows))


def residents() -> Contest:
    zones = generated("thinned-london.csv", write_thinned_london)
    arguments = ["ties", "--zones", str(zones), "--residents", "--speed", "v2", "--budget", "1h"]
    return Contest([*arguments, "--verify"], [], timed_arguments=arguments)


def whole_curve(summary: dict[str, Any]) -> dict[str, Any]:
    return {"curve": [point["total_ties"] for point in summary["curve"]]}


def us_metros() -> Contest:
    tracts = CITIES / "us-metros/tracts_2010.csv.gz"
    arguments = ["ties", "--zones", str(tracts), "--city-column", "cbsa_2013", "--speed", "40km/h"]
    peer = Peer("numpy", peer_command("speed", "metros", tracts), "target 10x")
    return Contest([*arguments, "--curve", "5min:6h:1min"], [peer], 1e-6, whole_curve)


def write_street_zones(path: Path) -> None:
    with gzip.open(STREETS / "nodes.csv.gz", "rt") as file:
        header, *nodes = file.read().splitlines()
    rows = (f"{node},{1 + number * 7 % 50}\n" for number, node in enumerate(nodes))
    path.write_text(f"{header},population\n" + "".join(rows))


def pandana_python() -> Path:
    prefix = ROOT / ".toolchain/pandana"
    create = 'source "$0" && create_environment "$1" "$2"'
    files = [ROOT / "scripts/environment.sh", ROOT / "tools/bench/pandana.yml", prefix]
    subprocess.run(["bash", "-euc", create, *files], check=True)
    return prefix / "bin/python"


def street_nodes() -> Contest:
    zones, links = generated("street-zones.csv", write_street_zones), STREETS / "links.csv.gz"
    pandana = [pandana_python(), *peer_command("network", "pandana", zones, links)[1:]]
    peers = [
        Peer("scipy", peer_command("network", "scipy", zones, links), "target 20x"),
        # pandana cuts times down to milliseconds in single precision, so the rim differs a little.
        Peer("pandana", pandana, "target 2x", tolerance=1e-4),
    ]
    return Contest(["ties", "--zones", zones, "--network", links, "--budget", "15min"], peers)


JOBS: dict[str, Callable[[], Contest]] = {
    "output-areas": output_areas,
    "residents": residents,
    "us-metros": us_metros,
    "street-nodes": street_nodes,
}
