import csv

import pandas as pd
import pytest

LINE = "polycentricity --links links.csv --nodes stations.csv --components 1 --nucleus centre"
TAPS = """origin,destination,timestamp
Centre,B,2014-01-20 08:15:00
A,C,2014-01-20T17:40:00
A,D,2014-01-21 08:00:00
C,D,2014-01-21 09:59:59
B,B,2014-01-21 10:00:00
A,B,2014-01-25 08:00:00
"""


@pytest.fixture
def line(cityties):
    cityties.write("links.csv", "u,v\nA,B\nB,C\nC,D\n")
    cityties.write("stations.csv", "id,name\nA,Centre\nB,\nC,\nD,\nE,Island\n")
    cityties.write("taps.csv", TAPS)
    return cityties


def lengths(cityties):
    rows = cityties.rows("out/lengths.csv")
    return {row["id"]: [float(row[f"h{hops}"]) for hops in (1, 2, 3)] for row in rows}


def test_averages_raw_journeys_over_weekdays(line):
    summary = line.summary(LINE, "--journeys taps.csv -o out")
    expected = {"B": [0.5, 0, 0], "C": [0, 0.5, 0], "D": [0.5, 0, 0.5]}
    assert lengths(line).items() >= expected.items()
    # Means of 1, 2 and 2 at 1, 2 and 3 hops.
    assert summary["fits"][0]["regressions"][0]["slope"] == pytest.approx(0.5)
    assert line.summary(LINE, "--histograms out/lengths.csv")["fits"] == summary["fits"]

    taps = pd.read_csv(line.folder / "taps.csv")
    taps["timestamp"] = pd.to_datetime(taps["timestamp"], format="ISO8601")
    taps.to_parquet(line.folder / "taps.parquet")
    assert line.summary(LINE, "--journeys taps.parquet")["fits"] == summary["fits"]


def test_keeps_the_days_and_hours_asked_for(line):
    line.summary(LINE, "--journeys taps.csv --days all --hours 17:9 -o out")
    assert lengths(line)["B"] == pytest.approx([2 / 3, 0, 0])
    assert lengths(line)["D"] == pytest.approx([0, 0, 1 / 3])
    assert "no day '2014-01-22'" in line.refusal(LINE, "--journeys taps.csv --skip-day 2014-01-22")
    line.write("taps.csv", TAPS.replace("2014-01-25", "03/01/2014"))
    assert "'03/01/2014' does not say which day" in line.refusal(LINE, "--journeys taps.csv")


def test_a_column_that_may_hold_counts_or_days_is_never_passed_over(line):
    friday = "".join(f"{trip},2024-07-05\n" for trip in ("A,C,2", "A,D,1", "B,C,1", "A,B,1"))
    rows = "A,B,30,2024-07-06\n" + friday
    line.write("od.csv", "origin,destination,ridership,when\n" + rows)
    job = f"{LINE} --journeys od.csv"
    assert "'ridership' may hold the counts" in line.refusal(job)
    assert "'when' may hold the days" in line.refusal(job, "--count-column ridership")
    assert line.summary(job, "--count-column ridership --day-column when")["journeys"] == 5
    assert line.summary(job, "--count-column none --day-column none")["journeys"] == 5
    assert line.summary(job, "--count-column ridership --day-column none")["journeys"] == 35


def test_counts_and_days_are_suspected_by_their_names(line):
    rows = "".join(f"{trip},WEEKDAY\n" for trip in ("A,C,2", "A,D,1", "B,C,1", "A,B,1"))
    line.write("od.csv", "origin,destination,card_count,DAY_TYPE\nA,B,30,WEEKENDS/HOLIDAY\n" + rows)
    job = f"{LINE} --journeys od.csv"
    assert "'card_count' may hold the counts" in line.refusal(job)
    assert "'DAY_TYPE' may hold the days" in line.refusal(job, "--count-column card_count")
    assert line.summary(job, "--count-column card_count --day-column DAY_TYPE")["journeys"] == 5


def test_names_unknown_and_unconnected_stations(line):
    line.write("od.csv", "origin,destination,count\nA,B,3\nA,Nowhere,2\n")
    assert "'Nowhere' is not among the stations" in line.refusal(LINE, "--journeys od.csv")
    line.write("od.csv", "origin,destination,count\nA,B,3\nA,E,2\n")
    assert "joins 'Centre' to 'Island'" in line.refusal(LINE, "--journeys od.csv")


@pytest.mark.parametrize(
    ("city", "nucleus", "stations", "table", "likelihoods"),
    [
        (
            "london_2014",
            "19",
            353,
            [4.352186, 0.283182, 0.579720, 0.026611, 0.758193],
            [-9722210.1, -8803392.7, -8727535.8],
        ),
        (
            "seoul_2012",
            "32",
            487,
            [8.203051, 0.156918, 0.152081, 0.009576, 0.584902],
            [-23499625.6, -18802722.4, -18383630.3],
        ),
    ],
)
def test_reproduces_table_one(cityties, data, city, nucleus, stations, table, likelihoods):
    folder = data / "metro" / city
    files = ["--links", folder / "edges.csv", "--histograms", folder / "histograms.csv"]
    summary = cityties.summary("polycentricity", *files, "--nucleus", nucleus, "-o out")
    line = summary["fits"][0]["regressions"][0]
    keys = ["intercept", "intercept_error", "slope", "slope_error", "r"]
    assert [line[key] for key in keys] == pytest.approx(table, abs=5e-7)
    assert summary["stations"] == stations
    found = [fit["log_likelihood"] for fit in summary["fits"]]
    assert found == pytest.approx(likelihoods, abs=0.06)

    rows = cityties.rows("out/mixtures.csv")
    ours = {row["id"]: float(row["log_likelihood"]) for row in rows if row["components"] == "3"}
    with (folder / "reference_fits.csv").open() as file:
        for row in csv.DictReader(file):
            assert ours[row["station_id"]] > float(row["k3_loglik"]) - 1e-3


def test_counts_londons_pairs(cityties, data):
    folder = data / "metro/london_od"
    files = ["--links", folder / "edges.csv", "--nodes", folder / "nodes.csv"]
    files += ["--journeys", folder / "od.csv"]
    words = [*cityties.words(["polycentricity --components 1 -o out", *files]), "--nucleus"]
    cityties.run_words([*words, "piccadilly circus"])
    (line,) = cityties.rows("out/regressions.csv")
    found = [float(line[key]) for key in ("points", "intercept", "slope", "r")]
    assert found == pytest.approx([397, 6.022, 0.027, 0.062], abs=5e-4)
