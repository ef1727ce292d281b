"""What a column is taken to mean, and when the user is asked."""

import pandas as pd
import pytest
from pytest import approx

RUN = "--zones zones.csv --times times.csv --budget 15min"
TOTAL = approx(419 / 60)
PAIRS = ["a,b,10", "a,c,10", "b,a,10", "b,c,20", "c,b,5"]
NUMBERED = "from_id,to_id,travel_time\n1,2,10\n1,3,10\n2,1,10\n2,3,20\n3,2,5\n"


def write_times(cityties, names, further_cell=None):
    rows = [pair + ("" if further_cell is None else f",{further_cell}") for pair in PAIRS]
    cityties.write("times.csv", "\n".join([names, *rows]))


@pytest.mark.parametrize(
    ("names", "cell", "options"),
    [
        ("from_id,to_id,total_time,wait_min", 3, "--time-unit min"),
        ("from_id,to_id,travel_time,walk_min", 3, ""),
        ("from,to,car_min,distance_km", 3, ""),
        ("from,to,free_flow_time,capacity_per_hour", 900, "--time-unit min"),
        ("from,to,Travel time in minutes,source", "model", ""),
        ("from,to,time_s,minutes", 3, "--time-column time_s --time-unit s"),
    ],
)
def test_the_column_of_times(cityties, names, cell, options):
    write_times(cityties, names, cell)
    budget = "15s" if "unit s" in options else "15min"
    assert cityties.total("--zones zones.csv --times times.csv --budget", budget, options) == TOTAL


@pytest.mark.parametrize(
    ("names", "cell", "words"),
    [
        ("from,to,ivt_min,wait_min", 3, "several columns of times"),
        ("from,to,transit,walk_min", 3, "several columns of times"),
        ("from,to,travel_time,total_time", 3, "several columns of times"),
        ("from,to,wait_min", None, "may not be the whole"),
        ("from,to,time_min,time_max", 30, "may not be the whole"),
        ("from,to,length", None, "no column of times"),
        ("from,to,workers", None, "no column of times"),
        ("from,to,S000", None, "no column of times"),
        ("from,to,gen_cost_min", None, "no column of times"),
        ("from,to,travel_time,unit", "seconds", "gives another unit"),
        ("Times (seconds)\nfrom,to,travel_time", None, "speaks of seconds"),
        ("from,to,speed_km_h", None, "no column of times"),
        ("from,to,minutes,source,target", "b,a", "several columns of origins"),
    ],
)
def test_doubtful_columns_of_times_are_refused(cityties, names, cell, words):
    write_times(cityties, names, cell)
    assert words in cityties.refusal("ties", RUN, "--time-unit min")


def test_a_mistyped_name_gets_its_nearest_matches(cityties):
    others = ",".join(f"column_{i}" for i in range(20))
    rows = "".join(f"{zone}{',1' * 21}\n" for zone in "abc")
    cityties.write("zones.csv", f"id,{others},adults\n{rows}")
    assert "nearest are 'adults'," in cityties.refusal("ties", RUN, "--population-column adlts")


def test_two_columns_of_people_are_a_doubt_unless_they_are_the_same(cityties):
    cityties.write("zones.csv", "id,pop,population\na,2,2\nb,1,1\nc,3,3\n")
    assert cityties.total(RUN) == TOTAL
    cityties.write("zones.csv", "id,pop,population\na,2,2\nb,1,1\nc,3,4\n")
    assert "--population-column" in cityties.refusal("ties", RUN)


@pytest.mark.parametrize(
    "names", ["id,taz", "OBJECTID,TAZ_ID", "id,ZoneNo", "fid,district_number", "OBJECTID,bezirk"]
)
def test_ids_are_asked_for_where_two_columns_fit_the_times(cityties, names):
    cityties.write("zones.csv", f"{names},population,x,y\n1,3,3,0,0\n2,1,2,900,0\n3,2,1,0,900\n")
    cityties.write("times.csv", NUMBERED)
    assert "--id-column" in cityties.refusal("ties", RUN)
    assert cityties.total(RUN, "--id-column", names.split(",")[1]) == TOTAL
    assert cityties.total(RUN, "--id-column none") != TOTAL
    assert cityties.total("--zones zones.csv --speed v2 --budget 1h") > 0


@pytest.mark.parametrize(
    "zones",
    [
        "OBJECTID,TAZ,population\n1,3,3\n2,1,2\n3,2,1\n",
        "id,code,zone,population\n3,E03,1,3\n1,E01,1,2\n2,E02,2,1\n",
        "name,population,jobs\nAbbey,2,3\nBow,1,1\nCity,3,2\n",
        "population,county_id,tract_id\n3,7,3\n2,7,1\n1,7,2\n",
    ],
)
def test_ids_that_only_one_column_can_hold_need_no_option(cityties, zones):
    cityties.write("zones.csv", zones)
    cityties.write("times.csv", NUMBERED)
    assert cityties.total(RUN) == TOTAL


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ("OBJECTID,TAZ,x,y", "--id-column TAZ"),
        ("OBJECTID,TAZ,x,y", ""),
        ("fid,zone,x,y", ""),
        ("id,number,x,y", "--geometry-id-column number"),
        ("OBJECTID,TAZ,e,n", "--x-column e --y-column n"),
        ("id,TAZ,x,y", ""),
    ],
)
def test_geometry_is_joined_by_the_ids_and_not_by_row_numbers(cityties, names, options):
    cityties.write("zones.csv", "TAZ,population\n1,2\n2,1\n3,3\n")
    cityties.write("places.csv", f"{names}\n1,3,50000,0\n2,1,0,0\n3,2,1000,0\n")
    run = "--zones zones.csv --geometry places.csv --speed 10km/h --budget 30min"
    assert cityties.total(run, options) == approx(2.5 + 2.5)
    cityties.write("places.csv", "OBJECTID,number,x,y\n1,3,50000,0\n2,1,0,0\n3,2,1000,0\n")
    assert "--geometry-id-column" in cityties.refusal("ties", run)


@pytest.mark.parametrize("label", ["Total", "GRAND TOTAL:", ""])
def test_a_row_of_totals_is_no_zone(cityties, label):
    cityties.write("zones.csv", f"id,population\na,2\nb,1\nc,3\n{label},6\n")
    assert cityties.total(RUN) == TOTAL


def test_a_row_that_may_be_a_total_is_questioned(cityties):
    run = "--zones zones.csv --speed v2 --budget 1h"
    rows = "".join(f"z{i},{i},{500 * i},0\n" for i in range(1, 7))
    for last in ("England,21", "Total North,6"):
        cityties.write("zones.csv", f"id,population,x,y\n{rows}{last},1500,0\n")
        assert "--accept totals" in cityties.refusal("ties", run)
        assert cityties.summary("ties", run, "--accept totals")["zones"] == 7


def test_na_and_none_are_labels(cityties):
    cityties.write("zones.csv", "id,population,cars\na,2,None\nb,1,NA\nc,3,\n")
    groups = cityties.summary("ties", RUN, "--by cars")["groups"]
    assert [group["group"] for group in groups] == ["(blank)", "NA", "None"]
    cities = cityties.summary("ties", RUN, "--city-column cars")["cities"]
    assert [(city["name"], city["population"]) for city in cities] == [("NA", 1), ("None", 2)]


def test_blank_opportunities_count_as_zero_on_request(cityties):
    cityties.write("zones.csv", "id,population,jobs\na,2,NA\nb,1,7\nc,3,\n")
    assert "--blank-opportunities zero" in cityties.refusal("ties", RUN, "--opportunities jobs")
    cityties.summary("ties", RUN, "--opportunities jobs --blank-opportunities zero -o out")
    assert cityties.column("out/zones.csv", "accessible") == [7, 7, 7]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--times times.csv --lookup taz", "Drop --lookup"),
        ("--times times.csv --percentile 50", "Drop --percentile"),
        ("--times times.csv:AM", "no sheets, layers or matrices"),
        ("--times times.csv --coarsen 2", "Drop --coarsen"),
        ("--times times.csv --wait 5min", "without a line"),
        ("--times times.csv --two-way", "--two-way"),
        ("--times square.csv --time-unit min --matrix AM", "has no effect"),
        ("--speed v2 --time-unit s", "--time-unit has no effect"),
        ("--speed v2 --unreachable 0", "--unreachable has no effect"),
    ],
)
def test_an_option_with_no_effect_is_refused(cityties, options, words):
    cityties.write("zones.csv", "id,population,x,y\na,2,0,0\nb,1,900,0\nc,3,0,900\n")
    cityties.write("square.csv", ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n")
    assert words in cityties.refusal("ties --zones zones.csv --budget 15min", options)


def test_visits_and_ties_with_a_count_of_zero(cityties):
    cityties.write("visits.csv", "user,place,visit_count\n1,p,2\n2,p,0\n3,q,1\n")
    locate = "locate --visits visits.csv --sites 1 --sites-only"
    assert "'visit_count' may hold" in cityties.refusal(locate)
    assert cityties.summary(locate, "--count-column visit_count")["covered"] == 1
    assert cityties.summary(locate, "--count-column none")["covered"] == 2

    ties = "source,target,weight\n1,2,1\n2,3,1\n3,1,{}\n3,4,0\n"
    cityties.write("ties.csv", ties.format(1))
    assert cityties.summary("communities ties.csv")["cities"][0]["nodes"] == 3
    cityties.write("ties.csv", ties.format(5))
    assert "differ in weight" in cityties.refusal("communities ties.csv")
    for column, nodes in [("weight", 3), ("none", 4)]:
        summary = cityties.summary("communities ties.csv --weight-column", column)
        assert summary["cities"][0]["nodes"] == nodes


def test_flows_of_several_days_are_not_added_up_unasked(cityties):
    ring = [f"{i},{(i + step) % 12},9" for i in range(12) for step in (1, 2, 11, 10)]
    rows = [f"{row},{day}" for day in ("2020-01-01", "2020-01-02") for row in ring]
    cityties.write("flows.csv", "\n".join(["origin,destination,flow,date", *rows]))
    assert "--day-column" in cityties.refusal("embed --flows flows.csv")
    assert cityties.summary("embed --flows flows.csv --day-column none")["nodes"] == 12


def test_a_unit_is_heeded_wherever_it_is_stated(cityties):
    in_seconds = "--zones zones.csv --times times.csv --budget 15s"
    write_times(cityties, "from,to,travel_time,unit", "seconds")
    assert cityties.total(in_seconds) == TOTAL
    write_times(cityties, "Travel times in seconds\nfrom,to,travel_time")
    assert "speaks of seconds" in cityties.refusal("ties", in_seconds)
    assert cityties.total(in_seconds, "--time-unit s") == TOTAL
    write_times(cityties, "Peak hour trips within 2 hours\nfrom,to,travel_time")
    assert cityties.total(RUN) == TOTAL


@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_durations_have_their_own_unit(cityties, unit):
    times = pd.read_csv(cityties.folder / "times.csv")
    times["travel_time"] = pd.to_timedelta(times["travel_time"], "min").dt.as_unit(unit)
    times.to_parquet(cityties.folder / "times.parquet")
    run = "--zones zones.csv --times times.parquet --budget 15min"
    assert cityties.total(run) == TOTAL
    assert "Drop --time-unit" in cityties.refusal("ties", run, "--time-unit min")
    assert cityties.total("--zones zones.csv --network times.parquet --budget 15min") > 0


def test_coordinates_are_in_the_unit_of_their_names(cityties):
    cityties.write("zones.csv", "pop,x_ft,y_ft\n1,0,0\n1,3000,0\n")
    run = "--zones zones.csv --x-column x_ft --y-column y_ft --speed 1km/h --budget 1h"
    assert cityties.total(run) == cityties.total(run, "--coordinate-unit ft") > 0
    assert "another unit" in cityties.refusal("ties", run, "--coordinate-unit km")


def test_the_coordinates_of_arcgis(cityties):
    cityties.write("zones.csv", "pop,POINT_X,POINT_Y\n1,0,0\n1,900,0\n")
    assert cityties.total("--zones zones.csv --speed 1km/h --budget 1h") > 0


def test_a_percentage_is_not_the_population(cityties):
    cityties.write("zones.csv", "id,Population (%)\na,33\nb,17\nc,50\n")
    assert "no column of people" in cityties.refusal("ties", RUN)
    cityties.write("zones.csv", "id,Population (%),Population\na,33,2\nb,17,1\nc,50,3\n")
    assert cityties.total(RUN) == TOTAL


@pytest.mark.parametrize("first", ["tract_id", "LSOA21CD", "GEOGRAPHY_CODE"])
def test_repeats_in_a_column_named_like_ids_are_refused(cityties, first):
    rows = f"{first},pop,x,y,{{}}\nA,1,0,0,1\nA,1,900,0,2\nB,1,0,900,3\n"
    run = "ties --zones zones.csv --speed 5km/h --budget 1h"
    for last in ["year", "OBJECTID"]:
        cityties.write("zones.csv", rows.format(last))
        assert "is also that of row 2" in cityties.refusal(run)
        assert cityties.summary(run, "--id-column none")["zones"] == 3
    cityties.write("zones.csv", rows.format("block_id"))
    assert cityties.summary(run)["zones"] == 3


@pytest.mark.parametrize(
    "scenario", ["pop,x,y\n2,900,0\n1,0.0,0\n3,0,900\n", "pop,name\n2,b\n1,a\n3,c\n"]
)
def test_a_scenario_without_ids_must_be_in_the_same_order(cityties, scenario):
    cityties.write("zones.csv", "pop,x,y,name\n1,0,0,a\n2,900,0,b\n3,0,900,c\n")
    cityties.write("later.csv", scenario)
    run = "compare --zones zones.csv --speed 5km/h --scenario-zones later.csv --budget 1h"
    assert "in another order" in cityties.refusal(run)
    cityties.write("later.csv", "pop,x,y,name\n2,0,0,a\n1,900,0,b\n3,0,900,c\n")
    assert cityties.summary(run)["warnings"] == []


@pytest.mark.parametrize(
    ("first", "times"), [(1, NUMBERED), (0, ",0,1,2\n0,0,10,10\n1,10,0,20\n2,,5,0\n")]
)
def test_a_saved_index_may_be_the_ids(cityties, first, times):
    cityties.write("zones.csv", f",population\n{first + 2},3\n{first},2\n{first + 1},1\n")
    cityties.write("times.csv", times)
    run = RUN + " --time-unit min"
    assert "--id-column unnamed" in cityties.refusal("ties", run)
    assert cityties.total(run, "--id-column unnamed") == TOTAL
    cityties.write("zones.csv", f",population\n{first},2\n{first + 1},1\n{first + 2},3\n")
    assert cityties.total(run) == TOTAL


@pytest.mark.parametrize(
    ("run", "names", "cell"),
    [
        ("locate --sites 1 --visits", "user,place,Freq", 2),
        ("locate --sites 1 --visits", "user,place,size", 2),
        ("locate --sites 1 --visits", "user,place,0", 2),
        ("communities", "source,target,calls", 2),
        ("communities", "source,target,Type", "Directed"),
        ("polycentricity --links times.csv --journeys", "origin,destination,dow", "Mon"),
        ("polycentricity --links times.csv --journeys", "origin,destination,downo", 2),
    ],
)
def test_counts_days_and_directions_are_not_ignored(cityties, run, names, cell):
    cityties.write("pairs.csv", f"{names}\na,b,{cell}\nb,c,{cell}\n")
    assert f"column '{names.split(',')[2]}'" in cityties.refusal(run, "pairs.csv")


def test_the_columns_of_lines(cityties):
    cityties.write("zones.csv", "pop,x,y\n1,0,0\n1,9000,0\n")
    cityties.write("stops.csv", "stop_id,x,y\nA,0,0\nB,9000,0\n")
    run = "compare --zones zones.csv --speed 5km/h --stations stops.csv --add-line line.csv"
    cityties.write("line.csv", "from_stop_id,to_stop_id,minutes\nA,B,5\nB,A,5\n")
    assert cityties.summary(run, "--budget 1h")["warnings"] == []
    cityties.write("line.csv", "here,there,minutes\nA,B,5\nB,A,5\n")
    assert cityties.refusal(run, "--budget 1h").endswith("Call that column 'origin'.")
