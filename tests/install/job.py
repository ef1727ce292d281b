"""The main job from an installed package and command, beside pyarrow and GeoPandas."""

import json
import subprocess
import sys
from pathlib import Path

import cityties
import geopandas
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

assert Path(cityties.__file__).is_relative_to(sys.prefix)
places = geopandas.points_from_xy([530000, 531000], [180000, 180000], crs=27700).buffer(100)
zones = geopandas.GeoDataFrame({"id": ["a", "b"], "population": [1, 1]}, geometry=places)
times = pa.table({"from_id": ["a", "b"], "to_id": ["b", "a"], "travel_time": [10, 10]})
pq.write_table(times, "times.parquet")

# Each of two people makes half a tie.
result = cityties.ties(zones, times, budget="10min", output="out", map="gpkg", tables="parquet")
assert np.isclose(result.total, 1)
assert list(pq.read_table("out/zones.parquet")["id"].to_pylist()) == ["a", "b"]
Path("zones.geojson").write_text(zones.to_json())
assert np.isclose(cityties.ties("zones.geojson", "times.parquet", budget="10min").total, 1)
assert zones.to_crs(4326).total_bounds[1] > 51

words = ["cityties", "ties", "--zones", "zones.geojson", "--speed", "v2", "--budget", "1h"]
summary = json.loads(subprocess.check_output([*words, "--json"]))
assert np.isclose(summary["budgets"][0]["total_ties"], 1)
assert not summary["warnings"]

chain = {"u": [0, 1, 2], "v": [1, 2, 3]}
assert cityties.communities(chain)["cities"][0]["communities"] == 2
visits = {"user": list("abcbcdedef"), "place": [0, 0, 0, 1, 1, 1, 1, 2, 2, 2]}
assert cityties.locate(visits, 2, exact=True)["covered"] == 6
