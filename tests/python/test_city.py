import multiprocessing
import pydoc

import cityties as package
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

ZONES = pd.DataFrame(
    {"id": list("abcd"), "population": [4, 5, 6, 7], "side": list("WWEE"), "jobs": [1, 0, 0, 9]}
).assign(x=3000 * np.arange(4), y=0)
STATIONS = {"id": ["A", "D"], "x": [0, 9000], "y": [0, 0]}
LINE = {"from": ["A", "D"], "to": ["D", "A"], "minutes": [10, 10]}
MINUTES = squareform(pdist(ZONES[["x", "y"]])) / 100


def test_a_city_gives_the_answers_of_the_functions():
    city = package.City(ZONES, speed="5km/h")
    for budget in ("20min", "40min"):
        once = package.ties(ZONES, speed="5km/h", budget=budget, by="side", opportunities="jobs")
        again = city.ties(budget=budget, by="side", opportunities="jobs")
        assert again.zones.equals(once.zones)
        assert again.groups.equals(once.groups)
    assert np.array_equal(city.matrix(), package.matrix(ZONES, speed="5km/h"))
    simulated = package.simulate(ZONES, speed="5km/h", budget="1h", seed=3)
    assert city.simulate(budget="1h", seed=3).edges.equals(simulated.edges)
    seeded = package.City(ZONES, speed="5km/h", seed=3)
    assert seeded.simulate(budget="1h").edges.equals(simulated.edges)


def test_a_city_takes_lines_and_waits_by_scenario():
    city = package.City(ZONES, speed="5km/h")
    rail = {"add_line": LINE, "stations": STATIONS, "budget": "20min"}
    gain = package.compare(ZONES, speed="5km/h", **rail).change_percent
    assert city.compare(**rail).change_percent == gain > 0
    assert city.compare(**rail, wait="15min").change_percent == 0
    scenarios = {"slow": {"add_line": LINE, "wait": "15min"}, "quick": {"add_line": LINE}}
    for compare in (city.compare, lambda **more: package.compare(ZONES, speed="5km/h", **more)):
        result = compare(scenarios=scenarios, stations=STATIONS, budget="20min")
        assert [one["budgets"][0]["change_percent"] for one in result["scenarios"]] == [0, gain]
    with pytest.raises(package.InputError, match="add_line= is for one change"):
        city.compare(**rail, scenarios={"slow": {"wait": "15min"}})
    with pytest.raises(package.InputError, match="cannot close every line"):
        city.compare(**rail, line=[])
    with pytest.raises(package.InputError, match="cannot have its own budget="):
        city.compare(scenarios={"odd": {"add_line": LINE, "budget": "1h"}}, budget="20min")


def test_a_city_is_not_changed_by_changing_its_array():
    minutes = MINUTES.copy()
    city = package.City(ZONES, minutes, time_unit="min")
    before = city.ties(budget="30min").total
    minutes *= 100
    assert city.ties(budget="30min").total == before


def test_keywords_are_real_and_documented():
    text = pydoc.render_doc(package.smacof, renderer=pydoc.plaintext)
    assert "dimensions: 'int' = 5" in text
    assert "dimensions: How many coordinates" in text
    with pytest.raises(TypeError, match="colour"):
        package.ties(ZONES, speed="v2", budget="15min", colour="red")


def test_extrapolation_can_be_turned_off():
    distances = squareform(pdist(np.random.default_rng(1).normal(size=(40, 6))))
    stresses = [
        package.smacof(distances, dimensions=2, steps=120, **keywords)["stress"]
        for keywords in ({}, {"extrapolation": False}, {"no_extrapolation": True})
    ]
    assert stresses[0] < stresses[1] == stresses[2]


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({"budget": "1h"}, "Add time_unit= s, min or h"),
        ({"budget": 15, "time_unit": "min"}, "budget=: '15' is not a duration"),
        ({"budget": "1h", "area_column": "jobs"}, "area_column= requires residents=True"),
    ],
)
def test_errors_name_keywords(keywords, expected):
    with pytest.raises(package.InputError) as caught:
        package.ties(ZONES, MINUTES, **keywords)
    assert expected in str(caught.value)


def test_numpy_scalars_and_timedeltas():
    expected = package.ties(ZONES, MINUTES, time_unit="min", budget=["30min", "1h"]).zones
    durations = MINUTES.astype("m8[m]")
    square = pd.DataFrame(durations.astype("m8[s]"), index=ZONES["id"], columns=ZONES["id"])
    budgets = np.array([30, 60], "m8[m]")
    ends = {"from_id": list("aaaabbbbccccdddd"), "to_id": list("abcd" * 4)}
    for times in (durations, square, square.stack(), ends | {"time": durations.ravel()}):
        result = package.ties(ZONES, times, budget=budgets, threads=np.int64(1), verify=np.True_)
        assert result.zones.equals(expected)


def test_axes_named_destination_by_origin_are_not_transposed():
    uphill = MINUTES + 20 * np.triu(np.ones((4, 4)), 1)
    ids = pd.Index(ZONES["id"])
    square = pd.DataFrame(uphill.T, index=ids.rename("to_id"), columns=ids.rename("from_id"))
    for times in (square, square.stack()):
        assert np.array_equal(package.matrix(ZONES, times, time_unit="min", write="times"), uphill)


def total_of_many_zones(budget):
    x, y = np.random.default_rng(1).normal(0, 5000, (2, 3000))
    zones = {"x": x, "y": y, "population": np.ones(3000)}
    return package.ties(zones, speed="v2", budget=budget, threads=2, device="cpu").total


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_pool_works_after_a_call():
    expected = [total_of_many_zones(budget) for budget in ("20min", "1h")]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(total_of_many_zones, ["20min", "1h"]).get(timeout=60) == expected
    assert total_of_many_zones("1h") == expected[1]


def test_a_displayed_result_is_small():
    x, y = np.random.default_rng(1).normal(0, 5000, (2, 2000))
    zones = {"x": x, "y": y, "population": np.ones(2000), "ward": [f"'{one}'" * 9 for one in x]}
    shown = package.ties(zones, speed="v2", budget="1h", by="ward")._repr_html_()
    assert len(shown.encode()) < 300_000
    assert "2,000 people" in shown
