import numpy as np
import pytest
from pytest import approx

FIT = "fit --curves curve.csv --cities cities.csv"


@pytest.fixture
def made_up(cityties):
    """Output is twice the ties at 20 minutes, and noise has nothing to do with them."""
    random = np.random.default_rng(1)
    ties = random.lognormal(10, 1, (12, 3)).cumsum(1)
    curves = [f"c{c},1000,{10 * (b + 1)},{ties[c, b]}\n" for c in range(12) for b in range(3)]
    cityties.write("curve.csv", "city,population,budget_min,total_ties\n" + "".join(curves[::-1]))
    rows = [f"c{c},{2 * ties[c, 1]},{random.random()}\n" for c in range(1, 11)]
    cityties.write("cities.csv", "city,output,noise\nc0,0,1\nelsewhere,1,1\n" + "".join(rows))


def test_many_indicators_in_one_call(cityties, made_up, browser):
    summary = cityties.summary(
        FIT, "--indicator output,noise --save-replicates --bootstrap 50 -o o"
    )
    assert (summary["cities"], summary["budget_min"], summary["interval_min"]) == (10, 20, [20, 20])
    assert (summary["slope"], summary["constant"], summary["r2"]) == approx((1, 2, 1))
    assert [fit["identified"] for fit in summary["fits"]] == [True, False]
    assert {city["city"]: city["reason"] for city in summary["dropped"]} == {
        "c0": "its indicator is 0, which has no logarithm",
        "elsewhere": "it has no curve",
        "c11": "it is not in the table of cities",
    }
    assert cityties.column("o/replicates.csv", "budget_min")[:50] == [20] * 50
    seen = browser.inspect(cityties.folder / "o/report.html", "return {};")
    assert seen["plots"] == 10
    assert "The budget is not identified" in seen["text"]
    assert cityties.summary(FIT, "--indicator noise --slope 1")["slope"] == 1


def test_curves_may_overlap_across_files(cityties, made_up):
    header, *rows = (cityties.folder / "curve.csv").read_text().splitlines(keepends=True)
    cityties.write("some.csv", header + "".join(rows[::2]))
    cityties.write("rest.csv", header + "".join(rows[1::2] + rows[:5]))
    split = "fit --curves some.csv --curves rest.csv --cities cities.csv"
    fits = [cityties.summary(words, "--indicator noise")["fits"] for words in (FIT, split)]
    assert fits[0] == fits[1]


@pytest.mark.parametrize(
    ("name", "extra", "options", "words"),
    [
        ("cities.csv", "", "--indicator jobs", "has no column 'jobs'"),
        ("cities.csv", "", "--indicator output --id-column noise", "is not among the cities"),
        ("cities.csv", "c1,1,1\n", "--indicator output", "Give each city one row"),
        ("curve.csv", "c1,1000,10,5\n", "--indicator output", "has other figures earlier"),
        ("curve.csv", ",1000,10,5\n", "--indicator output", "row 38, column 'city': the id is"),
        ("curve.csv", "c2,1000,40,5\n", "--indicator output", "the same --curve"),
        ("curve.csv", "", "--indicator output --prevalence output", "0 cities can be used"),
        ("curve.csv", "", "--indicator output --bootstrap 9999999999", "past the limit"),
    ],
)
def test_faults_are_named(cityties, made_up, name, extra, options, words):
    cityties.write(name, (cityties.folder / name).read_text() + extra)
    assert words in cityties.refusal(FIT, options, "-o out")


def fit_metros(cityties, cities, boundaries, options):
    folder = cities / "us-metros"
    counting = f"ties --city-column {boundaries} --speed 40km/h --curve 5min:6h:1min -o o --zones"
    cityties.summary(counting, folder / "tracts_2010.csv.gz")
    fitting = f"fit --curves o/curve.csv --id-column {boundaries} --per land_area_sqmi {options}"
    return cityties.summary(fitting, "--bootstrap 100000 --cities", folder / "paper_102_msas.csv")


def test_gdp_of_us_metros(cityties, cities):
    fit = fit_metros(cityties, cities, "cbsa_2013", "--indicator gdp_2011_musd")
    assert (fit["cities"], fit["budget_min"], fit["identified"]) == (101, 141, False)
    assert (fit["r2"], fit["slope"]) == approx((0.922164, 1.07137), abs=6e-6)
    assert fit["interval_min"] == approx([6, 360], abs=3)
    assert fit["baselines"]["population"]["r2"] == approx(0.9127, abs=5e-5)


def test_hiv_in_us_metros(cityties, cities):
    fit = fit_metros(
        cityties, cities, "cbsa_2009", "--indicator diagnoses_2011 --prevalence living_2010"
    )
    assert (fit["cities"], fit["budget_min"], fit["identified"]) == (102, 110, False)
    assert fit["fisher_interval_min"][0] == 5
    assert fit["fisher_interval_min"][1] <= 360
    assert "the Fisher interval ends at the shortest budget tried" in fit["verdict"]
    assert (fit["r2"], fit["slope"]) == approx((0.936960, 0.94570), abs=6e-6)
    assert fit["interval_min"] == approx([50, 226], rel=0.1)
    assert fit["baselines"]["population"]["r2"] == approx(0.6878, abs=5e-5)
    assert fit["baselines"]["prevalence"]["r2"] == approx(0.9386, abs=5e-5)


def test_accents_match_however_they_are_saved(cityties, made_up):
    for name, spelling in [("curve.csv", "S\u00e3o,"), ("cities.csv", "Sa\u0303o,")]:
        cityties.write(name, (cityties.folder / name).read_text().replace("c1,", spelling))
    assert cityties.summary(FIT, "--indicator output")["cities"] == 10
