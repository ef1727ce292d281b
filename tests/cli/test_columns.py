"""What a column is taken to mean, and when the user is asked."""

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
