import json

import pytest
from pytest import approx

CITY = "compare --zones zones.csv --times times.csv --budget 15min"
FASTER = "from_id,to_id,travel_time\na,b,10\na,c,10\nb,a,10\nb,c,8\nc,b,20\n"


@pytest.fixture
def road(cityties):
    """At 6 km/h the far zone is 100 minutes away, and by the new line 10 plus the wait."""
    cityties.write("zones.csv", "id,pop,x,y,jobs,side\nnear,3,0,0,5,10\nfar,2,10000,0,70,9\n")
    cityties.write("stations.csv", "id,x,y\nWest,0,0\nEast,10000,0\n")
    cityties.write("line.csv", "from,to,minutes\nWest,East,10\nEast,West,10\n")
    return "--zones zones.csv --speed 6km/h --stations stations.csv --wait 5min"


def test_a_new_line_by_hand(cityties, road):
    options = "--add-line line.csv --budget 15min,14min --budget-prior 13min:16min"
    summary = cityties.summary("compare", road, options, "--by side --opportunities jobs -o out")
    base, joined = 3 * 5 / 6 + 2 / 2, 5 * 77 / 60
    percent = 100 * (joined / base - 1)
    first, second = summary["budgets"]
    assert (first["base_ties"], first["scenario_ties"]) == approx((base, joined))
    assert (first["change_percent"], second["change_percent"]) == (approx(percent), 0)
    assert summary["prior_change_percent"] == approx(percent / 2)
    assert summary["peak"] == approx({"budget_min": 15, "change_percent": percent})
    assert first["pairs"]["newly_in_reach"] == approx({"zone_pairs": 2, "person_pairs": 12})
    assert (first["base_accessible"], first["scenario_accessible"]) == approx((31, 75))
    assert (first["people_gaining_local"], first["people_losing_local"]) == (5, 0)

    assert cityties.column("out/zones.csv", "outgoing_change") == approx([1.35, 47 / 30, 0, 0])
    assert [row["group"] for row in cityties.rows("out/groups.csv")][:2] == ["9", "10"]
    assert cityties.column("out/curve.csv", "change_percent")[13:] == approx([0, percent, percent])
    pairs = [row for row in cityties.rows("out/pairs.csv") if float(row["newly_in_reach"]) > 0]
    assert [float(row["from_km"]) <= 10 <= float(row["to_km"]) for row in pairs] == [True]
    feature = json.loads((cityties.folder / "out/zones.geojson").read_text())["features"][1]
    assert feature["geometry"] == {"type": "Point", "coordinates": [10000, 0]}
    assert feature["properties"]["scenario_reachable_15min"] == 4


def test_lines_work_with_ties_and_matrix(cityties, road):
    assert cityties.total(road, "--line line.csv --budget 15min") == approx(77 / 12)
    cityties.summary("matrix", road, "--line line.csv --write times -o times.csv")
    assert cityties.column("times.csv", "far") == [15, 0]


def test_residents_take_the_line_too(cityties, road):
    cityties.write("zones.csv", "pop,x,y,km2\n3,0,0,0\n2,10000,0,0\n")
    summary = cityties.summary(
        "compare", road, "--add-line line.csv --budget 15min --residents -o o"
    )
    assert summary["budgets"][0]["scenario_ties"] == approx(77 / 12)


def test_identical_inputs_give_exactly_zero(cityties):
    scenario = "--scenario-times times.csv --scenario-zones zones.csv --budget-prior 5min:20min"
    summary = cityties.summary(CITY, scenario, "-o out")
    assert (summary["budgets"][0]["change_percent"], summary["prior_change_percent"]) == (0, 0)
    assert cityties.column("out/zones.csv", "local_change") == [0, 0, 0]


def test_named_scenarios_take_the_options_after_them(cityties):
    cityties.write("faster.csv", FASTER)
    cityties.write("grown.csv", "id,population\nc,3\nb,2\na,2\n")
    summary = cityties.summary(
        CITY,
        "--scenario roads --scenario-times faster.csv --scenario homes --scenario-zones grown.csv",
        "--scenario both --scenario-zones grown.csv --scenario-times faster.csv -o out",
    )
    inputs = [("zones", "faster"), ("grown", "times"), ("grown", "faster")]
    for scenario, (zones, times) in zip(summary["scenarios"], inputs, strict=True):
        alone = cityties.total(f"--zones {zones}.csv --times {times}.csv --budget 15min")
        assert scenario["budgets"][0]["scenario_ties"] == alone
    assert [scenario["slower_pairs"] for scenario in summary["scenarios"]] == [1, 0, 1]
    assert summary["budgets"] == summary["scenarios"][0]["budgets"]


def test_groups_are_weighted_by_population(cityties):
    cityties.write("zones.csv", "id,population,income\na,2,low\nb,1,\nc,3,low\n")
    run = "ties --zones zones.csv --times times.csv --budget 15min -o out"
    groups = cityties.summary(run, "--by income")["groups"]
    assert [group["group"] for group in groups] == ["(blank)", "low"]
    assert groups[1]["outgoing_per_person"] == approx((2.9 + 3.25) / 5)
    assert groups[1]["reachable"] == approx((2 * 5 + 3 * 3) / 5)

    cityties.write("out/notes.csv", "the user's own")
    cityties.summary(run)
    assert not (cityties.folder / "out/groups.csv").exists()
    assert (cityties.folder / "out/notes.csv").exists()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (
            "line.csv",
            "from,to,minutes\nWest,Est,1\nWest,Nord,1\n",
            "'Est' is not among the stations",
        ),
        ("line.csv", "from,to,minutes\nWest,Est,1\nWest,Nord,1\n", "nor 'Nord'"),
        ("line.csv", "from,to,time\nWest,East,1\n", "--line-time-unit"),
        ("line.csv", "from,to,minutes\nWest,East,-1\n", "row 2, column 'minutes' is -1"),
        ("stations.csv", "id,x,y\nWest,0,0\nWest,1,0\n", "also that of row 2"),
        (
            "stations.csv",
            "id,lon,lat\nWest,0,0\nEast,1,0\n",
            "in degrees and the other is projected",
        ),
        ("stations.csv", "id,x,y\nWest,9e5,0\nEast,8e5,0\n", "km or more from the zones"),
    ],
)
def test_stations_and_links_that_do_not_match_are_named(cityties, road, name, content, words):
    cityties.write(name, content)
    assert words in cityties.refusal("compare", road, "--add-line line.csv --budget 1h -o out")


def test_a_line_listed_one_way_is_questioned(cityties, road):
    run = f"compare {road} --add-line line.csv --budget 15min"
    both_ways = cityties.summary(run)["budgets"]
    cityties.write("line.csv", "from,to,minutes\nWest,East,10\n")
    assert "Add --two-way" in cityties.refusal(run)
    assert cityties.summary(run, "--two-way")["budgets"] == both_ways
    one_way = cityties.summary(run, "--accept one-way")
    assert one_way["budgets"][0]["scenario_ties"] == approx(3 * 77 / 60 + 1)
    assert "no row for the way back" in one_way["warnings"][0]


def test_stations_pass_over_zones_with_no_trips_and_list_their_walks(cityties, road):
    zones = "id,pop,x,y\nnear,3,0,0\nfar,2,10060,0\n"
    cityties.write("zones.csv", zones + "yard,0,10001,0\n")
    cityties.write("times.csv", "from,to,minutes\nnear,far,90\nfar,near,90\n")
    run = "compare --zones zones.csv --times times.csv --stations stations.csv --add-line line.csv"
    summary = cityties.summary(run, "--budget 11min,659s -o out")
    assert [one["scenario_ties"] for one in summary["budgets"]] == approx([77 / 12, 3.5])
    walks = [tuple(row.values()) for row in cityties.rows("out/stations.csv")]
    assert walks[2:] == [("East", "far", "60", "1", "line"), ("East", "near", *walks[3][2:])]
    assert "is therefore an estimate" in (cityties.folder / "out/report.html").read_text()
    cityties.summary("ties --zones zones.csv --times times.csv --budget 1h -o out")
    assert not (cityties.folder / "out/stations.csv").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "nothing to compare"),
        ("--scenario empty", "changes nothing"),
        ("--scenario-times times.csv --scenario late", "Put it before"),
        ("--scenario-times times.csv --scenario-times times.csv", "--scenario NAME"),
        ("--scenario-zones fewer.csv", "Give every zone"),
        ("--add-line times.csv", "Add --stations"),
        ("--scenario-times times.csv --budget-prior 1h:3h", "--missing unreachable"),
        ("--scenario-times times.csv --reach-from z", "'z' is not among"),
    ],
)
def test_bad_scenarios_are_refused(cityties, options, words):
    cityties.write("fewer.csv", "id,population\na,1\n")
    assert words in cityties.refusal(CITY, options)


def test_people_cannot_move_where_no_time_starts(cityties):
    cityties.write("grown.csv", "id,population\na,2\nb,1\nc,3\nd,9\n")
    cityties.write("zones.csv", "id,population\na,2\nb,1\nc,3\nd,0\n")
    assert "people move into 'd'" in cityties.refusal(CITY, "--scenario-zones grown.csv")


def london(cities, zones):
    rail = cities / "london-rail"
    return [
        *("compare --speed 12km/h --wait 5min --zones", cities / "london-birmingham-zones" / zones),
        *("--stations", rail / "stations.csv", "--line", rail / "before.csv"),
    ]


def test_crossrail(cityties, cities):
    crossrail = ("--add-line", cities / "london-rail/crossrail.csv", "--budget 1h")
    summary = cityties.summary(*london(cities, "london_msoa_2011.csv"), *crossrail)
    result = summary["budgets"][0]
    assert (result["base_ties"], result["scenario_ties"]) == approx(
        (120711063.8, 120884337.7), rel=1e-6
    )
    assert result["change_percent"] == approx(0.1435, abs=5e-5)
    assert (result["zones_losing_local"], result["zones_losing_outgoing"]) == (304, 0)
    assert summary["slower_pairs"] == 0


def test_hs2(cityties, cities):
    rail = cities / "london-rail"
    lines = ("--line", rail / "west_coast.csv", "--add-line", rail / "hs2.csv")
    budgets = "--budget 146min --budget-prior 1h:3h --curve 5min:6h:1min"
    summary = cityties.summary(*london(cities, "msoa_2011.csv"), *lines, budgets)
    assert summary["budgets"][0]["change_percent"] == approx(1.2789, abs=1e-4)
    assert summary["prior_change_percent"] == approx(0.6170, abs=1e-4)
    assert summary["peak"]["budget_min"] == 136


def test_a_huge_budget_keeps_the_peak(cityties, road):
    summary = cityties.summary("compare", road, "--add-line line.csv --budget 1000h")
    assert summary["peak"]["budget_min"] == 15


@pytest.mark.parametrize("order", [("full.csv", "cut.csv"), ("cut.csv", "full.csv")])
def test_an_own_time_in_only_one_matrix_is_no_gain(cityties, order):
    cityties.write("zones.csv", "id,population\na,100\nb,100\n")
    pairs = "from_id,to_id,travel_time\na,b,10\nb,a,10\nb,b,5\n"
    cityties.write("cut.csv", pairs)
    run = "compare --zones zones.csv --times {} --scenario-times {} --budget 10min".format(*order)
    cityties.write("full.csv", pairs + "a,a,40\n")
    assert "cut.csv has no time above 0 from 'a' to itself" in cityties.refusal(run)
    cityties.write("full.csv", pairs + "a,a,0\n")
    assert cityties.summary(run)["budgets"][0]["change_percent"] == 0
