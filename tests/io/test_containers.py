"""Folders, archives, workbooks and layers, as people really have them."""

import datetime
import gzip
import json
import os
import subprocess
import zipfile

import geopandas
import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx

RUN = "--zones zones.csv --times times.csv --budget 15min"
TIMES = "--zones zones.csv --budget 15min --times"
ZONES = "--times times.csv --budget 15min --zones"
TOTAL = approx(419 / 60)


@pytest.mark.parametrize(
    "content",
    [
        'Residents\nUnits :,Persons\n\nid,population\na,2\nb,1\nc,3\n\n"","Counts were altered."\n',
        "id,population,note\na,2,\nb,1,\nc,3,\n,,\nSource: a census,,\n\nTwo more\nlines of it\n",
        'GEO_ID,NAME,population\nGeography,Area Name,"Estimate!!Total"\na,A,2\nb,B,1\nc,C,3\n',
        "# Made by hand, in 2020\n# id,population\na,2\nb,1\nc,3\n",
        "id population\na 2\nb 1\nc 3\n",
    ],
)
def test_text_around_the_table_is_passed_over(cityties, content):
    cityties.write("zones.csv", content)
    assert cityties.total(RUN) == TOTAL


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("id,population\na,2\nb,1\nUpper Town,\n", "row 4, column 'population' is blank"),
        ("id,population\nCode,All people\na,2\n", "second header"),
        ('id,population,note\na,2,"open\nb,1,x\nc,3,x\n', "never closed"),
        ("1,2\n2,1\n3,3\n", "has no header"),
    ],
)
def test_rows_that_may_be_data_are_not(cityties, content, words):
    cityties.write("zones.csv", content)
    assert words in cityties.refusal("ties", RUN)


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n3 1\n",
        "% sym\n1 2 \n2 3 \n3 1 \n",
        "# A graph\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t1",
    ],
)
def test_edge_lists_as_network_libraries_write_them(cityties, content):
    cityties.write("ties.txt", content)
    assert cityties.summary("communities ties.txt")["cities"][0]["edges"] == 3


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_quoted_line_breaks_read_the_same_on_any_thread_count(cityties, threads):
    table = pd.read_csv(cityties.folder / "times.csv")
    repeated = pd.concat([table] * 9000).assign(note='He said "go",\nc,a,1,"x"\n')
    repeated.to_csv(cityties.folder / "times.csv", index=False)
    assert cityties.total(RUN, f"--threads {threads}") == TOTAL


def test_every_table_in_a_folder_counts(cityties):
    header, *rows = (cityties.folder / "times.csv").read_text().splitlines(keepends=True)
    cityties.write("parts/part-0.csv", "")
    cityties.write("parts/README.md", "# Times")
    cityties.write("parts/part-1.txt", header + rows[1])
    cityties.write("parts/part-2", header + rows[2])
    cityties.write("elsewhere/part-3.csv", "".join([header, *rows[3:]]))
    (cityties.folder / "parts/linked").symlink_to("../elsewhere")
    (cityties.folder / "parts/again").symlink_to(".")
    assert cityties.total(TIMES, "parts") == TOTAL
    cityties.write("parts/notes.txt", "Ask about the ferry")
    assert "parts/notes.txt" in cityties.refusal("ties", TIMES, "parts")


def test_a_partitions_name_is_a_column(cityties):
    table = pd.read_csv(cityties.folder / "times.csv")
    for origin, part in table.groupby("from_id"):
        path = cityties.write(f"hive/run=1/from_id={origin}/part.parquet", "")
        part.drop(columns="from_id").to_parquet(path, index=False)
    assert cityties.total(TIMES, "hive") == TOTAL


def test_a_named_pipe_is_refused_at_once(cityties):
    (cityties.folder / "parts").mkdir()
    os.mkfifo(cityties.folder / "parts/pipe.csv")
    for name in ("parts", "parts/pipe.csv"):
        done = cityties.run("ties", TIMES, name, timeout=60)
        assert (done.returncode, "is a pipe" in done.stderr) == (2, True)


def test_zip_archives(cityties):
    with zipfile.ZipFile(cityties.folder / "city.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(cityties.folder / "zones.csv", "data/zones.csv")
        archive.writestr("readme.txt", "From the census")
        archive.writestr("__MACOSX/data/._zones.csv", "\0")
    assert cityties.total(ZONES, "city.zip") == TOTAL
    with zipfile.ZipFile(cityties.folder / "city.zip", "a") as archive:
        archive.write(cityties.folder / "times.csv", "times.csv")
    assert "Choose one" in cityties.refusal("ties", ZONES, "city.zip")
    assert (
        cityties.total("--zones city.zip:zones --times city.zip:times.csv --budget 15min") == TOTAL
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data (.rds), which cityties does not read. In R"),
        (b'<?xml version="1.0"?>\n<graphml xmlns="x">', "a GraphML network"),
        (b"<!DOCTYPE html>\n<html><h1>502 Bad Gateway</h1>", "a web page"),
        (b'{"error_code": 171, "error": "No suitable edges"}', "router's error"),
        (b"ARROW1\0\0", "Feather"),
        (b'[{"from_id": "a"}]', "a JSON list"),
    ],
)
def test_a_format_that_we_do_not_read_is_called_what_it_is(cityties, content, words):
    cityties.write("times.dat", content)
    assert words in cityties.refusal("ties", TIMES, "times.dat")


def test_skims_with_a_user_block_twin_lookups_and_the_least_float(cityties):
    least = np.finfo("f4").min
    with h5py.File(cityties.folder / "skims.omx", "w", userblock_size=1024) as file:
        file["data/time"] = np.array([[0, 10, 10], [10, 0, 20], [least, 5, 0]], "f4")
        file["lookup/Origin"] = file["lookup/Destination"] = np.array([b"a", b"b", b"c"])
        np.save(cityties.folder / "skim.npy", file["data/time"][:])
    for name in ("skims.omx", "skim.npy"):
        assert cityties.total(TIMES, name, "--time-unit min --unreachable=-3.4028235e38") == TOTAL


def write_sheet(cityties, name, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book.active, lambda: book.save(cityties.folder / name)


def test_no_row_of_a_workbook_is_dropped(cityties):
    rows = [["id", "population", "city"], ["a", 2, "X"], ["b", "1,0"], ["c", 3], [], ["A note: 1"]]
    sheet, save = write_sheet(cityties, "zones.xlsx", rows)
    sheet["XFD3"] = "stray"
    sheet["B2"].number_format = '#,##0.0 "hhs";[Red]-0'
    sheet.merge_cells("C2:C4")
    save()
    assert cityties.total(ZONES, "zones.xlsx --city-column city") == TOTAL


@pytest.mark.parametrize("shown", ["[hh]:mm:ss", "mm:ss", "h:mm", "[m]"])
def test_a_clock_time_in_a_workbook_is_not_taken_for_minutes(cityties, shown):
    sheet, save = write_sheet(cityties, "times.xlsx", [["from", "to", "minutes"], ["a", "b", 0.02]])
    sheet["C2"].number_format = shown
    save()
    assert "'0:28:48' is in a clock's format" in cityties.refusal("ties", TIMES, "times.xlsx")


def test_dates_in_a_workbook_are_dates(cityties):
    cityties.write("links.csv", "u,v\nA,B\nB,C\nC,D\n")
    friday, saturday = datetime.datetime(2024, 7, 5, 8, 15), datetime.datetime(2024, 7, 6)
    rows = [["A", end, friday] for end in "BCD"] + [["A", "B", saturday]]
    write_sheet(cityties, "taps.xlsx", [["origin", "destination", "date"], *rows])[1]()
    run = "polycentricity --links links.csv --journeys taps.xlsx --components 1 --hours 8:9"
    run += " --nucleus A"
    assert cityties.summary(run)["journeys"] == 3


def layer():
    points = geopandas.points_from_xy([10.0, 10.1, 10.3], [60.0, 60.0, 60.0], crs=4326)
    return geopandas.GeoDataFrame({"id": list("abc"), "population": [2, 1, 3]}, geometry=points)


def convert(cityties, name, *options):
    cityties.write("plain.geojson", layer().to_json(drop_id=True))
    cityties.run_words(["ogr2ogr", *options, name, "plain.geojson"])


@pytest.mark.parametrize("options", ["", "--coordinate-unit m"])
@pytest.mark.parametrize("system", [3857, 32632])
def test_only_ground_metres_are_kept(cityties, system, options):
    layer().to_crs(system).to_parquet(cityties.folder / "z.parquet")
    convert(cityties, "z.gpkg", "-t_srs", f"EPSG:{system}")
    for name in ("z.parquet", "z.gpkg"):
        cityties.summary("matrix --speed 60km/h --write times -o m.npy --zones", name, options)
        assert np.load(cityties.folder / "m.npy")[0] == approx([0, 5.57, 16.7], abs=0.06)


@pytest.mark.parametrize("options", ["", "--coordinate-unit m"])
def test_a_geopackage_keeps_its_coordinate_system(cityties, options):
    convert(cityties, "z.gpkg", "-t_srs", "EPSG:32632")
    cityties.summary("ties --zones z.gpkg --speed v2 --budget 1h --map gpkg -o out", options)
    words = ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", cityties.folder / "out/zones.gpkg"]
    back = json.loads(subprocess.check_output(words))
    assert back["crs"]["properties"]["name"].endswith("32632")
    first = layer().to_crs(32632).geometry[0]
    assert back["features"][0]["geometry"]["coordinates"] == approx([first.x, first.y], abs=0.01)


def test_geojson_rings_follow_rfc_7946(cityties):
    clockwise = [[0, 50], [0, 51], [1, 51], [1, 50], [0, 50]]
    hole = [[0.2, 50.2], [0.4, 50.2], [0.4, 50.4], [0.2, 50.2]]
    shape = {"type": "Polygon", "coordinates": [clockwise, hole]}
    features = [{"type": "Feature", "properties": {"population": 5}, "geometry": shape}]
    cityties.write("z.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    cityties.summary("ties --zones z.geojson --speed v2 --budget 1h -o out")
    written = json.loads((cityties.folder / "out/zones.geojson").read_text())["features"][0]
    assert written["geometry"]["coordinates"] == [[clockwise[::-1], hole[::-1]]]


def test_a_features_own_number_is_its_id(cityties):
    frame = json.loads(layer().drop(columns="id").to_json())
    for feature, number in zip(frame["features"], (7, 5, 6), strict=True):
        feature["id"] = number
    cityties.write("z.geojson", json.dumps(frame))
    cityties.write("times.csv", "from,to,minutes\n7,5,10\n7,6,10\n5,7,10\n5,6,20\n6,5,5\n")
    assert cityties.total(ZONES, "z.geojson") == TOTAL


def test_an_error_of_gdals_stops_the_run(cityties):
    convert(cityties, "z.shp")
    whole = (cityties.folder / "z.dbf").read_bytes()
    cityties.write("z.dbf", whole[:-30])
    assert "z.shp cannot be read" in cityties.refusal("ties", ZONES, "z.shp")
