"""Skims, routers' replies, GIS files and workbooks, each holding the hand-worked city."""

import json
import subprocess
import zipfile

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest

MINUTES = np.array([[0, 10, 10], [10, 0, 20], [np.nan, 5, 0]])
CITY = "--zones zones.csv --budget 15min --times"


@pytest.fixture
def expected(cityties):
    return pytest.approx(cityties.total(CITY, "times.csv"), rel=1e-12)


def write_omx(cityties, matrices, lookups=None, no_way=None):
    with h5py.File(cityties.folder / "skims.omx", "w") as file:
        for name, values in matrices.items():
            data = file.create_dataset(f"data/{name}", data=values, compression="gzip")
            if no_way is not None:
                data.attrs["NA"] = no_way
        for name, ids in (lookups or {}).items():
            file[f"lookup/{name}"] = ids


def test_omx_adds_and_scales_parts_by_its_lookup(cityties, expected):
    order = np.ix_([2, 0, 1], [2, 0, 1])
    ride = np.nan_to_num(70 * MINUTES, nan=-1)[order]
    wait = np.nan_to_num(15 * MINUTES)[order].astype("f4")
    lookups = {"district": [1, 1, 2], "zone": np.array([b"c", b"a", b"b"])}
    write_omx(cityties, {"IVT": ride, "WAIT": wait}, lookups, no_way=-1)
    skims = "skims.omx --time-unit min --matrix"
    assert cityties.total(CITY, skims, "(IVT+2*WAIT)/100") == expected
    assert cityties.total(CITY, skims, "IVT*0.01+WAIT/50 --lookup zone") == expected
    assert "no matrix 'WALK'" in cityties.refusal("ties", CITY, skims, "IVT+WALK")
    assert "'IVT', 'WAIT'" in cityties.refusal("ties", CITY, "skims.omx --time-unit min")
    assert "--time-unit" in cityties.refusal("ties", CITY, "skims.omx --matrix IVT")


def test_omx_zeros_must_be_explained(cityties, expected):
    write_omx(cityties, {"TIME": np.nan_to_num(MINUTES)})
    skims = "skims.omx --time-unit min"
    assert "mostly means no way" in cityties.refusal("ties", CITY, skims)
    assert cityties.total(CITY, skims, "--unreachable 0") == expected
    assert cityties.total(CITY, skims, "--zeros instant") != expected


def test_omx_without_a_lookup_follows_zone_numbers(cityties, expected):
    write_omx(cityties, {"TIME": np.nan_to_num(MINUTES, nan=999999)})
    cityties.write("zones.csv", "taz,population\n3,3\n1,2\n2,1\n")
    assert cityties.total(CITY, "skims.omx --time-unit min --unreachable 999999") == expected
    cut = (cityties.folder / "skims.omx").read_bytes()
    cityties.write("skims.omx", cut[: len(cut) // 2])
    assert "damaged" in cityties.refusal("ties", CITY, "skims.omx --time-unit min")


def test_real_skims_equal_their_numpy_copy(cityties, cities):
    folder = cities / "omx-skims/prototype_mtc"
    with h5py.File(folder / "skims.omx") as file:
        np.save(cityties.folder / "car.npy", file["data/SOV_TIME__AM"][:])
    city = ["--zones", folder / "land_use.csv", "--budget 3min --time-unit min --times"]
    from_omx = cityties.total(*city, folder / "skims.omx", "--matrix SOV_TIME__AM")
    assert from_omx == cityties.total(*city, "car.npy")


def test_routers_replies(cityties, expected):
    seconds = [[None if np.isnan(time) else 60 * time for time in row] for row in MINUTES]
    verbose = [[{"distance": 9, "time": time, "to_index": 1} for time in row] for row in seconds]
    for reply in [
        {"code": "Ok", "distances": [[1] * 3] * 3, "durations": seconds, "sources": [{"a": [1]}]},
        {"sources_to_targets": {"durations": seconds, "distances": [[1] * 3] * 3}},
        {"sources_to_targets": verbose, "units": "kilometers"},
    ]:
        cityties.write("reply.json", json.dumps(reply, indent=1))
        assert cityties.total(CITY, "reply.json") == expected
    for text, words in [
        (json.dumps({"durations": seconds[:2]}), "has 2 rows"),
        (json.dumps({"durations": [[0, 1]] * 3}), "row 1 has 2 times"),
        (json.dumps({"code": "TooBig", "message": "Too many"}), "It says: 'Too many'"),
        (json.dumps({"durations": seconds})[:40], "not whole JSON"),
    ]:
        cityties.write("reply.json", text)
        assert words in cityties.refusal("ties", CITY, "reply.json")


def test_a_reply_whose_places_are_in_another_order_is_refused(cityties):
    cityties.write("zones.csv", "population,lon,lat\n1,0,50\n2,0.1,50\n3,0.2,50\n")
    reply = {
        "durations": [[0, 5, 9]] * 3,
        "sources": [{"location": [x, 50.001]} for x in (0, 0.1, 0.2)],
    }
    cityties.write("reply.json", json.dumps(reply))
    assert cityties.total(CITY, "reply.json") > 0
    reply["sources"].reverse()
    cityties.write("reply.json", json.dumps(reply))
    assert "Sort the zones" in cityties.refusal("ties", CITY, "reply.json")


def test_a_real_osrm_reply(cityties, cities):
    cityties.write("zones.csv", "population\n1\n1\n1\n1\n1\n")
    reply = cities / "osrm-table/table_5x5.json"
    cityties.summary("matrix --zones zones.csv --write times -o m.npy --times", reply)
    seconds = np.array(json.loads(reply.read_text())["durations"])
    assert np.load(cityties.folder / "m.npy") == pytest.approx(seconds / 60)


def test_conveyal_and_pandana_tables(cityties, expected):
    pairs = [(a, b, MINUTES[i, j]) for i, a in enumerate("abc") for j, b in enumerate("abc")]
    median = "".join(f"{a},{b},50,{np.nan_to_num(time, nan=-1):.0f}\n" for a, b, time in pairs)
    header = "origin,destination,percentile,time\n"
    cityties.write("conveyal.csv", header + median)
    assert cityties.total(CITY, "conveyal.csv") == expected
    cityties.write("conveyal.csv", header + "c,a,5,7\n" + median)
    assert "percentiles 5 and 50" in cityties.refusal("ties", CITY, "conveyal.csv")
    assert cityties.total(CITY, "conveyal.csv --percentile 50") == expected

    rows = "".join(f"{a},{b},{np.nan_to_num(time, nan=4294967.295)}\n" for a, b, time in pairs)
    cityties.write("pandana.csv", "source,destination,walk\n" + rows)
    assert cityties.total(CITY, "pandana.csv --time-unit min") == expected
    too_long = "ties --zones zones.csv --times pandana.csv --time-unit min --budget 1h"
    assert "cut off" in cityties.refusal(too_long)


def test_a_shuffled_table_many_times_the_memory_allowed(cityties):
    random = np.random.default_rng(1)
    pd.DataFrame({"id": range(2000), "population": 5}).to_csv(cityties.folder / "zones.csv")
    pairs = random.permutation(2000**2)
    table = {"from_id": pairs // 2000, "to_id": pairs % 2000, "travel_time": pairs % 977 / 8}
    pd.DataFrame(table).to_parquet(cityties.folder / "long.parquet")
    spilled = cityties.summary("ties", CITY, "long.parquet --memory 8MB")
    assert any("temporary file" in note for note in spilled["notes"])
    assert spilled["budgets"][0]["total_ties"] == cityties.total(CITY, "long.parquet")


def write_layer(cityties):
    def feature(name, people, east):
        ring = [
            [east + x, 51.5 + y] for x, y in [(0, 0), (0.01, 0), (0.01, 0.01), (0, 0.01), (0, 0)]
        ]
        return {
            "type": "Feature",
            "properties": {"id": name, "population": people, "note": 'a "b",\nc'},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }

    features = [feature("007", 2, -0.1), feature("b", 1.5, -0.08), feature("c", 3, 0)]
    cityties.write("z.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    rows = "007,2,-0.095,51.505\nb,1.5,-0.075,51.505\nc,3,0.005,51.505\n"
    cityties.write("zones.csv", "id,population,lon,lat\n" + rows)


def test_gis_layers_in_any_projection_give_the_same_zones(cityties):
    write_layer(cityties)
    cityties.run_words(["ogr2ogr", "-t_srs", "EPSG:3857", "z.gpkg", "z.geojson"])
    cityties.run_words(["ogr2ogr", "-t_srs", "EPSG:2263", "z.shp", "z.geojson"])
    with zipfile.ZipFile(cityties.folder / "z.zip", "w") as archive:
        for part in ("shp", "shx", "dbf", "prj"):
            archive.write(cityties.folder / f"z.{part}", f"z.{part}")
    found = []
    for name in ("zones.csv", "z.geojson", "z.gpkg", "z.shp", "z.zip"):
        cityties.summary("matrix --speed 5km/h --write times -o m.csv --zones", name)
        found.append((cityties.folder / "m.csv").read_text())
    assert set(found) == {found[0]}

    cityties.run_words(["ogr2ogr", "-update", "-nln", "other", "z.gpkg", "z.geojson"])
    assert "z.gpkg:z" in cityties.refusal("ties --zones z.gpkg --speed v2 --budget 1h")
    assert (
        cityties.summary("ties --zones z.gpkg:other --speed v2 --budget 1h --residents")["zones"]
        == 3
    )


def test_a_malformed_feature_is_not_passed_over(cityties):
    write_layer(cityties)
    text = (cityties.folder / "z.geojson").read_text()
    cityties.write("z.geojson", text.replace('"Feature"', '"feature"', 1))
    assert "only 2 of its" in cityties.refusal("ties --zones z.geojson --speed v2 --budget 1h")


def test_writes_parquet_and_geopackage_in_place_of_earlier_formats(cityties):
    write_layer(cityties)
    job = "ties --zones z.geojson --speed 5km/h --budget 30min -o out"
    cityties.summary(job)
    incoming = cityties.column("out/zones.csv", "incoming")
    cityties.summary(job, "--tables parquet --map gpkg")
    names = {path.name for path in (cityties.folder / "out").iterdir()}
    assert names == {"curve.parquet", "zones.parquet", "zones.gpkg", "report.html", "summary.json"}
    table = pd.read_parquet(cityties.folder / "out/zones.parquet")
    assert (list(table["id"]), list(table["incoming"])) == (["007", "b", "c"], incoming)
    back = subprocess.check_output(
        ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", cityties.folder / "out/zones.gpkg"]
    )
    first = json.loads(back)["features"][0]
    assert first["properties"]["id"] == "007"
    assert first["geometry"]["coordinates"][0][0][1] == pytest.approx([-0.09, 51.5])


def test_a_workbook_with_a_title_and_a_second_sheet(cityties, expected):
    book = openpyxl.Workbook()
    for row in [
        ["Residents"],
        [],
        ["ID", "Population", "Note"],
        ["a", 2],
        ["b", 1.0, "x"],
        ["c", 3],
    ]:
        book.active.append(row)
    book.create_sheet("Blank")
    book.save(cityties.folder / "zones.xlsx")
    city = "--times times.csv --budget 15min --zones"
    assert cityties.total(city, "zones.xlsx") == expected
    book.create_sheet("Notes").append(["From the census"])
    book.save(cityties.folder / "zones.xlsx")
    assert "'Sheet', 'Notes'" in cityties.refusal("ties", city, "zones.xlsx")
    assert cityties.total(city, "zones.xlsx:Sheet") == expected
    book.active["B4"] = "=1+1"
    book.save(cityties.folder / "zones.xlsx")
    assert "no saved value" in cityties.refusal("ties", city, "zones.xlsx:Sheet")


def write_raster(cityties, *options):
    grid = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 5000000\ncellsize 1000\n"
    cityties.write("p.asc", grid + "1.5 -200 2\n0 4 8\n16 0 32\n")
    cityties.run_words(["gdal_translate", "-a_srs", "ESRI:54009", *options, "p.asc", "p.tif"])


def test_a_raster_gives_a_map_and_loses_nobody_when_coarsened(cityties):
    write_raster(cityties, "-a_nodata", "-200")
    summary = cityties.summary("ties --zones p.tif --speed 4km/h --budget 1h -o out")
    assert (summary["zones"], summary["population"]) == (6, 63.5)
    shape = json.loads((cityties.folder / "out/zones.geojson").read_text())["features"][0]
    assert shape["geometry"]["coordinates"][0][0][0] == pytest.approx([0, 41.92], abs=0.01)
    cityties.summary("ties --zones p.tif --speed 4km/h --budget 1h --coarsen 2 -o out")
    assert cityties.column("out/zones.csv", "population") == [5.5, 10, 16, 32]
    write_raster(cityties)
    assert "holds -200 people" in cityties.refusal("ties --zones p.tif --speed v2 --budget 1h")


def test_an_edge_list_from_networkx(cityties):
    links = "".join(f"{i} {(i + step) % 12} {{}}\n" for i in range(12) for step in (1, 2))
    cityties.write("links.txt", links)
    done = cityties.run("communities links.txt --draws 10")
    assert done.returncode == 0 and "Read 24 ties" in done.stderr, done.stderr
