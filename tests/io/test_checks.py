"""Matrices, ids, networks and places pass the same checks in every format."""

import json

import h5py
import numpy as np
import pandas as pd
import pytest
from pytest import approx

NONE = np.nan
FORMATS = ["long.csv", "long.parquet", "square.csv", "c.npy", "fortran.npy", "skims.omx"]


def street(count):
    """Zones 5 minutes apart along a road."""
    return 5.0 * abs(np.arange(count) - np.arange(count)[:, None])


def write_city(cityties, name, minutes):
    """Returns the options that read it."""
    ids = [f"z{i}" for i in range(len(minutes))]
    cityties.write("zones.csv", "id,population\n" + "".join(f"{zone},10\n" for zone in ids))
    path = cityties.folder / name
    square = pd.DataFrame(minutes, ids, ids)
    long = square.stack().dropna().rename_axis(["from", "to"]).rename("time").reset_index()
    if name == "skims.omx":
        with h5py.File(path, "w") as file:
            file["data/time"], file["lookup/zone"] = minutes, np.array(ids, "S")
    elif name.endswith("npy"):
        np.save(path, np.asarray(minutes, order=name[0].upper()))
    elif name == "square.csv":
        square.to_csv(path)
    else:
        (long.to_parquet if name.endswith("parquet") else long.to_csv)(path, index=False)
    return f"--zones zones.csv --times {name} --time-unit min"


def changed(minutes, cells, value):
    minutes = minutes.copy()
    minutes[cells] = value
    return minutes


def observed_trips():
    kept = np.random.default_rng(1).random((40, 40)) < 0.2
    return np.where(kept | kept.T | np.eye(40, dtype=bool), street(40), NONE)


def with_island(minutes, zones):
    minutes = changed(changed(minutes, np.s_[zones, :], NONE), np.s_[:, zones], NONE)
    return changed(minutes, (zones, zones), 0)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("minutes", "budget", "words", "insisting"),
    [
        (changed(street(6), np.s_[:, 5], 0), "10min", "zero time", "--zeros instant"),
        (changed(street(6), (0, 5), 4294967.295), "1h", "cut off", "--missing unreachable"),
        (changed(street(6), (0, 5), 999999), "1h", "may mark trips", "--accept times"),
        (street(6) + np.tril(np.full((6, 6), NONE), -1), "5min", "one direction", None),
        (observed_trips(), "10min", "lacks many that are near", None),
        (changed(street(6), np.s_[:, 5], NONE), "10min", "never has 'z5' as a destination", None),
        (changed(street(6), np.s_[5], NONE), "10min", "starts from 'z5'", "--buffer"),
        (with_island(street(6), [4, 5]), "5min", "20 people in 2 zones reach no other", None),
    ],
    ids=["zeros", "router", "marker", "triangle", "sparse", "column", "row", "islands"],
)
def test_a_likely_wrong_matrix_is_refused_unless_it_is_meant(
    cityties, name, minutes, budget, words, insisting
):
    city = f"{write_city(cityties, name, minutes)} --budget {budget}"
    assert words in cityties.refusal("ties", city)
    assert cityties.total(city, insisting or "--missing unreachable") > 0


@pytest.mark.parametrize("name", FORMATS)
def test_ordinary_matrices_pass(cityties, name):
    cut_off = np.where(street(40) <= 20, street(40), NONE)
    two_in_one_spot = street(6)[np.ix_([0, 0, 1, 2], [0, 0, 1, 2])]
    for minutes in (cut_off, two_in_one_spot, changed(street(6), (0, 5), 999999)):
        summary = cityties.summary("ties", write_city(cityties, name, minutes), "--budget 10min")
        assert summary["warnings"] == []
    city = write_city(cityties, name, with_island(street(8), [7]))
    assert "10 people in 1 zone" in cityties.summary("ties", city, "--budget 5min")["warnings"][0]


def test_a_buffer_does_not_lose_people_in_silence(cityties):
    minutes = changed(changed(street(6), np.s_[4:], NONE), np.s_[:, 5], NONE)
    city = write_city(cityties, "long.csv", minutes) + " --budget 10min --buffer"
    assert "nobody reaches 10 people" in cityties.refusal("ties", city)
    city = write_city(cityties, "long.csv", changed(street(6), np.s_[:, 0], NONE))
    assert "10 people" in cityties.summary("ties", city, "--budget 10min --buffer")["warnings"][0]


@pytest.mark.parametrize("name", ["long.csv", "long.parquet", "square.csv", "skims.omx"])
def test_zones_may_be_a_subset_if_the_user_says_so(cityties, name):
    city = write_city(cityties, name, street(6)) + " --budget 5min"
    cityties.write("zones.csv", "id,population\nz4,1\nz1,1\nz3,1\n")
    assert "--subset" in cityties.refusal("ties", city)
    assert cityties.total(city, "--subset") == approx(1)


@pytest.mark.parametrize(
    "content",
    [
        ",0,1,2\n3,0,50,50\n1,50,0,10\n2,50,10,0\n",
        '"","V1","V2","V3"\n"3",0,50,50\n"1",50,0,10\n"2",50,10,0\n',
        "3,0,50,50\n1,50,0,10\n2,50,10,0\n",
        '"","3","1","2"\n"1",0,50,50\n"2",50,0,10\n"3",50,10,0\n',
    ],
)
def test_labels_on_one_side_of_a_square_table_are_not_thrown_away(cityties, content):
    cityties.write("zones.csv", "id,population\n1,2\n2,1\n3,3\n")
    cityties.write("times.csv", content)
    run = "ties --zones zones.csv --times times.csv --time-unit min --budget 30min"
    assert "Label" in cityties.refusal(run)


def test_scenarios_choose_their_own_matrix_and_unit(cityties):
    write_city(cityties, "long.csv", street(6))
    with h5py.File(cityties.folder / "skims.omx", "w") as file:
        file["data/AM"], file["data/PM"], file["data/S"] = street(6), 2 * street(6), 60 * street(6)
    run = "compare --zones zones.csv --times skims.omx --matrix AM --time-unit min --budget 10min"
    slower = cityties.total("--zones zones.csv --times skims.omx:PM --time-unit min --budget 10min")
    scenario = cityties.summary(run, "--scenario-times skims.omx:PM")
    assert (scenario["name"], scenario["budgets"][0]["scenario_ties"]) == ("skims:PM", slower)
    assert "nearest are 'PM'," in cityties.refusal(run, "--scenario-times skims.omx:PMM")
    assert "another unit" in cityties.refusal(run, "--scenario-times skims.omx:S")
    same = cityties.summary(run, "--scenario-times skims.omx:S --scenario-time-unit s")
    assert same["budgets"][0]["change_percent"] == 0


def test_a_scenario_that_lacks_the_bases_pairs_is_questioned(cityties):
    write_city(cityties, "square.csv", changed(street(6), (1, 2), NONE))
    run = f"compare {write_city(cityties, 'long.csv', street(6))} --scenario-times square.csv"
    assert "such as 'z1' to 'z2'" in cityties.refusal(run, "--budget 5min")
    closed = cityties.summary(run, "--budget 5min --missing unreachable")
    assert closed["budgets"][0]["change_percent"] < 0


@pytest.mark.parametrize("source", ["--speed 7km/h", "--network links.csv"])
def test_our_own_matrix_reads_back(cityties, source):
    zones = "id,population,x,y\n=a,2,0,0\n@b,1,1234,0\n-c,3,0,2345\n-4,1,900,900\n"
    cityties.write("zones.csv", zones)
    cityties.write("links.csv", "u,v,seconds,oneway\n=a,@b,601,no\n@b,-c,577,no\n-c,-4,5,no\n")
    cityties.summary("matrix --zones zones.csv --write times -o m.csv", source)
    city = "--zones zones.csv --budget 15min"
    assert cityties.total(city, "--times m.csv --time-unit min") == cityties.total(city, source)
    same = cityties.summary("compare", city, source, "--scenario-times m.csv --time-unit min")
    assert (same["budgets"][0]["change_percent"], same["slower_pairs"]) == (0, 0)


@pytest.mark.parametrize(("one", "other"), [("7", "7.0"), ("1", "001"), ("100000", "1e+05")])
def test_one_id_in_two_spellings_is_refused_in_every_table(cityties, one, other):
    rows = f"{one},5,3\n5,{other},3\n5,{one},3\n"
    cityties.write("links.csv", "from,to,minutes\n" + rows)
    cityties.write("flows.csv", "origin,destination,flow\n" + rows)
    cityties.write("visits.csv", "place,user,visits\n" + rows)
    cityties.write("zones.csv", "id,population\n5,1\n")
    cityties.write("twins.csv", f"id,population,x,y\n{one},1,0,0\n{other},1,900,0\n")
    for run in [
        "ties --zones zones.csv --network links.csv --budget 1h",
        "ties --zones twins.csv --speed v2 --budget 1h",
        "embed --flows flows.csv",
        "communities links.csv",
        "locate --visits visits.csv --sites 1",
    ]:
        assert f"'{other}'" in cityties.refusal(run)
    assert cityties.total("--zones twins.csv --speed v2 --budget 1h --accept ids") == approx(1)


def network_minutes(cityties, links, options=""):
    cityties.write("links.csv", links)
    cityties.summary("matrix --zones zones.csv --network links.csv --write times -o m.npy", options)
    return np.load(cityties.folder / "m.npy").tolist()


@pytest.mark.parametrize(
    ("column", "both", "forward"),
    [
        ("oneway", "False", "True"),
        ("directed", "0", "1"),
        ("One_Way", "", "yes"),
        ("oneway", "f", "t"),
        ("oneway", "N", "Y"),
        ("oneway", "B", "F"),
        ("oneway", "NA", "yes"),
        ("two_way", "1", "0"),
        ("is_bidirectional", "true", "false"),
    ],
)
def test_a_column_of_directions_is_honoured(cityties, column, both, forward):
    links = f"from,to,minutes,{column}\na,b,10,{both}\nb,c,20,{forward}\n"
    assert network_minutes(cityties, links) == [[0, 10, 30], [10, 0, 20], [np.inf, np.inf, 0]]
    uphill = links + f"b,a,15,{both}\n"
    assert network_minutes(cityties, uphill)[1] == [15, 0, 20]
    assert network_minutes(cityties, uphill, "--two-way")[2] == [np.inf, np.inf, 0]
    summary = cityties.summary("ties --zones zones.csv --network links.csv --two-way --budget 1h")
    assert "stay one-way" in summary["warnings"][0]


def test_an_undirected_osmnx_export_goes_by_from_and_to(cityties):
    rows = "a,b,0,False,10,b,a\na,b,1,False,7,a,b\nb,c,0,True,20,c,b\n"
    times = network_minutes(cityties, "u,v,key,oneway,minutes,from,to\n" + rows)
    assert times == [[0, 7, np.inf], [7, 0, np.inf], [27, 20, 0]]


@pytest.mark.parametrize(
    "links",
    [
        "from,to,minutes\na,b,10\nb,c,20\n",
        "from,to,minutes,direction\na,b,10,0\nb,c,20,0\nc,a,30,0\n",
        "from,to,minutes\na,b,10\nb,c,20\nc,0,9\n9,a,9\n"
        + "".join(f"{i},{i + 1},9\n" for i in range(9)),
    ],
    ids=["no way back", "unread column", "no link paired"],
)
def test_links_listed_once_are_questioned(cityties, links):
    assert network_minutes(cityties, links, "--two-way")[2] == [30, 20, 0]
    run = "ties --zones zones.csv --network links.csv --budget 1h"
    assert "Add --two-way" in cityties.refusal(run)
    assert network_minutes(cityties, links, "--accept one-way")[1][0] != 10


def test_lengths_are_not_taken_for_times(cityties):
    cityties.write("zones.csv", "id,population\n0,1\n11,1\n")
    cityties.write("nodes.csv", "id,x,y\n" + "".join(f"{i},{500 * i},0\n" for i in range(12)))
    cityties.write("links.csv", "u,v,weight\n" + "".join(f"{i},{i + 1},500\n" for i in range(11)))
    run = "ties --zones zones.csv --network links.csv --nodes nodes.csv --two-way --budget 1h"
    assert "0.06 km/h" in cityties.refusal(run, "--time-unit min")


@pytest.mark.parametrize(
    ("zones", "words", "insisting"),
    [
        ("pop,x,y\n9,520.5,180.2\n9,540.5,181.7\n", "too small", "--coordinate-unit km"),
        ("pop,x,y\n9e5,400,280\n9e6,530,180\n", "too small", "--coordinate-unit km"),
        ("pop,lon,lat\n1,-0.1,51.5\n1,0,0\n", "row 3, column 'lat'", "--accept places"),
        ("pop,x,y\n1,53e4,18e4\n1,54e4,18e4\n1,0,0\n", "is 0, 0", "--accept places"),
    ],
)
def test_unlikely_places_are_refused(cityties, zones, words, insisting):
    cityties.write("zones.csv", zones)
    run = "ties --zones zones.csv --speed 100km/h --budget 1h"
    assert words in cityties.refusal(run)
    assert cityties.summary(run, insisting)["zones"] == zones.count("\n") - 1


def test_zones_that_a_router_moved_far_are_questioned(cityties):
    sources = [{"distance": metres} for metres in (12, 48_000, 30)]
    reply = {"durations": (60 * street(3)).tolist(), "sources": sources}
    cityties.write("reply.json", json.dumps(reply))
    run = "--zones zones.csv --times reply.json --budget 15min"
    assert "moved 'b' by up to 48 km" in cityties.refusal("ties", run)
    assert cityties.total(run, "--accept places") > 0


def test_a_blank_direction_is_read_as_in_openstreetmap(cityties):
    links = "u,v,minutes,oneway,junction\na,b,10,no,\nb,c,20,,{}\n"
    assert network_minutes(cityties, links.format(""))[2] == [30, 20, 0]
    assert network_minutes(cityties, links.format("roundabout"))[2] == [np.inf, np.inf, 0]


@pytest.mark.parametrize(
    ("column", "cells", "options"),
    [
        ("direction", "0,0,1", ""),
        ("direction", "0,0,1", "--two-way"),
        ("reverse_cost", "10,10,-1", "--two-way"),
        ("time_ba", "10,10,40", "--two-way"),
        ("oneway", "T,T,F", ""),
    ],
)
def test_directions_that_cannot_be_read_are_not_ignored(cityties, column, cells, options):
    rows = "a,b,10,{}\nb,a,10,{}\nb,c,20,{}\n".format(*cells.split(","))
    cityties.write("links.csv", f"u,v,minutes,{column}\n{rows}")
    run = "ties --zones zones.csv --network links.csv --budget 1h"
    assert f"'{column}'" in cityties.refusal(run, options)


@pytest.mark.parametrize(("column", "cells"), [("way_id", "7,7,8"), ("dir", "north,south,east")])
def test_labels_of_links_are_no_directions(cityties, column, cells):
    rows = "a,b,10,{}\nb,a,10,{}\nb,c,20,{}\n".format(*cells.split(","))
    assert network_minutes(cityties, f"u,v,minutes,{column}\n{rows}")[0] == [0, 10, 30]


@pytest.mark.parametrize(
    ("further", "is_slip"),
    [
        (["52.6,-1.2"], True),
        (["52.6,52.6"], True),
        (["1.2,52.6"], True),
        (["-1.2,-52.6"], True),
        (["2.35,48.85"], False),
        ([f"1.2,52.6{i}" for i in range(4)], False),
    ],
    ids=["swapped", "copied", "east", "south", "far town", "mirrored city"],
)
def test_one_place_that_has_slipped_is_questioned(cityties, further, is_slip):
    places = [f"-1.2{i % 7},52.6{i // 7}" for i in range(49)] + further
    cityties.write("zones.csv", "pop,lon,lat\n" + "".join(f"1,{place}\n" for place in places))
    run = "ties --zones zones.csv --speed 10km/h --budget 1h"
    if is_slip:
        assert "row 51" in cityties.refusal(run)
    assert cityties.summary(run, "--accept places" if is_slip else "")["zones"] == len(places)


@pytest.mark.parametrize(
    ("corner", "is_turned"),
    [("to_id", True), ("destination\\origin", True), ("from\\to", False), ("Minutes to", False)],
)
def test_a_square_of_destinations_by_origins_is_questioned(cityties, corner, is_turned):
    cityties.write("times.csv", f"{corner},a,b,c\na,0,5,9\nb,6,0,5\nc,9,5,0\n")
    run = "--zones zones.csv --times times.csv --time-unit min --budget 5min"
    if is_turned:
        assert "Transpose" in cityties.refusal("ties", run)
    assert cityties.total(run, "--accept one-way" if is_turned else "") > 0


def ring(ids):
    pairs = zip(ids, ids[1:] + ids[:1], strict=True)
    return "source,target\n" + "".join(f"{one},{other}\n" for one, other in pairs)


@pytest.mark.parametrize(
    ("ids", "odd"),
    [("1 2 3", "NA"), ("1 2 3", "\\N"), ("N1 N2 N3", "NULL"), ("N1 N2 N3", "n1"), ("1 2 3", "All")],
)
def test_ids_that_are_likely_no_node_are_questioned(cityties, ids, odd):
    cityties.write("ties.csv", ring([*ids.split(), odd]))
    assert f"'{odd}'" in cityties.refusal("communities ties.csv --draws 10")


@pytest.mark.parametrize("ids", [["GB", "FR", "NA", "ZA"], ["Bank", "All Saints", "Poplar", "ALL"]])
def test_names_that_only_look_odd_pass(cityties, ids):
    cityties.write(
        "zones.csv",
        "id,pop,x,y\n" + "".join(f"{zone},1,{1000 * i},0\n" for i, zone in enumerate(ids)),
    )
    assert cityties.summary("ties --zones zones.csv --speed 10km/h --budget 1h")["zones"] == 4


@pytest.mark.parametrize("turned", [False, True])
def test_a_margin_of_flows_is_questioned_whatever_its_name(cityties, turned):
    table = pd.DataFrame(street(6) + 1)
    table["Region"] = table.sum(axis="columns")
    flows = (table.T if turned else table).stack().rename_axis(["from", "to"]).rename("flow")
    flows.to_csv(cityties.folder / "flows.csv")
    assert "'Region' is the sum" in cityties.refusal("embed --flows flows.csv")


@pytest.mark.parametrize("name", ["square.csv", "long.csv", "c.npy"])
@pytest.mark.parametrize(
    ("cells", "marker", "words"),
    [(street(8) > 20, 0, "are 0"), (street(8) == 35, 999999, "far above")],
)
def test_markers_among_distances_are_questioned(cityties, name, cells, marker, words):
    write_city(cityties, name, changed(street(8), cells, marker))
    run = f"embed --distances {name} --dimensions 2"
    run += " --distance-column time" if name == "long.csv" else ""
    assert words in cityties.refusal(run)
    assert words in cityties.summary(run, "--accept times")["warnings"][0]


@pytest.mark.parametrize(
    "times",
    ["from,to,minutes\n1,1,0\n1,2,5\n2,1,5\n2,2,0\n1,2.0,5\n", ",1,2.0,3\n1,0,5,9\n2,5,0,9\n"],
)
def test_a_subset_does_not_pass_over_a_respelt_zone(cityties, times):
    cityties.write("zones.csv", "id,population\n1,1\n2,1\n")
    cityties.write("times.csv", times)
    run = "ties --zones zones.csv --times times.csv --time-unit min --subset --budget 5min"
    assert "'2.0'" in cityties.refusal(run)


def test_an_only_matrix_must_not_be_named_as_another_quantity(cityties):
    with h5py.File(cityties.folder / "skims.omx", "w") as file:
        file["data/DIST"] = street(3)
    run = "--zones zones.csv --times skims.omx --time-unit min --budget 5min"
    assert "'DIST'" in cityties.refusal("ties", run)
    assert cityties.total(run, "--matrix DIST") > 0
