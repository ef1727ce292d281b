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
    [("oneway", "False", "True"), ("directed", "0", "1"), ("One_Way", "", "yes")],
)
def test_a_column_of_directions_is_honoured(cityties, column, both, forward):
    links = f"from,to,minutes,{column}\na,b,10,{both}\nb,c,20,{forward}\n"
    assert network_minutes(cityties, links) == [[0, 10, 30], [10, 0, 20], [np.inf, np.inf, 0]]
    uphill = links + f"b,a,15,{both}\n"
    assert network_minutes(cityties, uphill)[1] == [15, 0, 20]
    assert network_minutes(cityties, uphill, "--two-way")[2] == [35, 20, 0]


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
