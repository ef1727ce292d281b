from collections import Counter

import pytest
from pytest import approx

SURROGATE = "simulate --people 500 --layout gaussian:6km --speed v2 --budget 1h"


def test_a_surrogate_city_agrees_with_the_exact_count(cityties, browser):
    summary = cityties.summary(SURROGATE, "--replicates 400 -o out")
    assert summary["simulated_mean"] == approx(
        summary["expected_ties"], abs=4 * summary["standard_error"]
    )
    assert summary["standard_error"] == approx(summary["simulated_sd"] / 20)
    totals = cityties.column("out/replicates.csv", "ties")
    assert len(cityties.rows("out/edges.csv")) == totals[0]
    for column in ("out_share", "in_share"):
        shares = cityties.column("out/degrees.csv", column)
        mean_degree = sum(degree * share for degree, share in enumerate(shares))
        assert (sum(shares), 500 * mean_degree) == approx((1, summary["simulated_mean"]))

    people = "--zones out/people.csv --sample-of 500 --speed v2 --budget 1h"
    assert cityties.total(people) == approx(summary["expected_ties"])
    assert browser.inspect(cityties.folder / "out/report.html", "return {};")["plots"] == 3


def test_the_seed_alone_decides(cityties):
    means = [
        cityties.summary(SURROGATE, options)["simulated_mean"]
        for options in ("--seed 5 --threads 1", "--seed 5 --threads 3", "--seed 6")
    ]
    assert means[0] == means[1] != means[2]


def test_a_users_zones_with_two_attributes(cityties):
    cityties.write("zones.csv", "id,population\na,2.2\nb,0.9\nc,2.9\n")
    run = (
        "simulate --zones zones.csv --times times.csv --budget 15min,0min --replicates 20000 -o out"
    )
    summary = cityties.summary(run)
    assert [attribute["expected_ties"] for attribute in summary["attributes"]] == approx(
        [419 / 60, 3.5]
    )
    assert summary["simulated_mean"] == approx(419 / 60 + 3.5, abs=4 * summary["standard_error"])
    zones = {row["person"]: row["zone"] for row in cityties.rows("out/people.csv")}
    assert Counter(zones.values()) == {"a": 2, "b": 1, "c": 3}
    at_home = [row for row in cityties.rows("out/edges.csv") if row["attribute"] == "2"]
    assert {zones[row["from"]] == zones[row["to"]] for row in at_home} == {True}


def test_validate_runs_the_papers_experiment(cityties, browser):
    summary = cityties.summary("simulate --validate -o out")
    assert len(summary["cities"]) == len(cityties.rows("out/validation.csv")) == 120
    assert summary["simulated_mean"] == approx(summary["expected_ties"], rel=2e-3)
    assert browser.inspect(cityties.folder / "out/report.html", "return {};")["plots"] == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--people 5 --speed v1", "Give --budget"),
        ("--people 5 --budget 1h", "--speed alone"),
        ("--people 5 --zones zones.csv --speed v1 --budget 1h", "either --people or --zones"),
        ("--people 99999999 --speed v1 --budget 1h", "between 1 and 16000000"),
        ("--people -5 --speed v1 --budget 1h", "people"),
        ("--people 5 --speed v1 --budget 1h --replicates 0", "1 to 10000000 replicates"),
        ("--people 5 --speed v1 --budget 1h --layout blob", "is not a layout"),
        ("--validate --people 5", "excludes"),
    ],
)
def test_bad_usage_is_refused(cityties, options, words):
    assert words in cityties.refusal("simulate -o out", options)
