import _thread
import inspect
import pickle
import signal
import threading
import time
from datetime import timedelta
from pathlib import Path

import cityties as package
import geopandas
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import shapely
from scipy.spatial.distance import pdist, squareform

ZONES = {"id": ["a", "b", "c"], "population": [2, 1, 3]}
TIMES = {"from_id": list("aaabbc"), "to_id": list("abcacb"), "travel_time": [0, 10, 10, 10, 20, 5]}
MINUTES = np.array([[0, 10, 10], [10, 0, 20], [np.nan, 5, 0]])


@pytest.fixture
def expected(cityties):
    return cityties.total("--zones zones.csv --times times.csv --budget 15min")


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_any_table_gives_the_commands_answer(table, expected):
    result = package.ties(table(ZONES), table(TIMES), budget="15min")
    assert result.total == expected
    assert list(result.zones["id"]) == ZONES["id"]
    assert result.zones["incoming"].sum() == pytest.approx(expected)


def test_frames_as_analysts_have_them(expected):
    zones = pd.DataFrame({"id": [30, 10, 20], "population": [2, 1, 3], "note": [1, "x", None]})
    times = pd.DataFrame(TIMES).replace({"a": 30, "b": 10, "c": 20})
    times.loc[9] = [20, 30, np.nan]
    times = geopandas.GeoDataFrame(times.astype({"from_id": "category", "to_id": "int64"}))
    result = package.ties(zones.set_index("id"), times, budget=timedelta(minutes=15))
    assert result.total == expected
    assert len(zones.merge(result.zones, on="id")) == 3


def test_zones_and_times_are_matched_by_their_index_in_any_order(expected):
    zones = pd.DataFrame({"population": [2, 1, 3]}, index=[1, 2, 3]).sort_values("population")
    square = pd.DataFrame(MINUTES, index=[1, 2, 3], columns=[1, 2, 3])[[3, 1, 2]]
    for people in (zones, zones["population"], dict(zones["population"])):
        for times in (square, square.stack()):
            assert package.ties(people, times, time_unit="min", budget="15min").total == expected
    people = pl.Series([2, 1, 3])
    assert package.ties(people, MINUTES.tolist(), time_unit="min", budget="15min").total == expected


@pytest.mark.parametrize("times", [pl.DataFrame(TIMES).lazy(), MINUTES[0], MINUTES.astype(str), ""])
def test_other_kinds_of_value_are_named(times):
    with pytest.raises(package.InputError, match="Give a text, a number"):
        package.ties(ZONES, times, budget="15min")


class Foreign:
    """An array that speaks only DLPack."""

    ndim = 2

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def test_arrays_in_any_layout(expected):
    wide = np.repeat(MINUTES, 2, axis=1)
    masked = np.ma.masked_equal(np.nan_to_num(MINUTES, nan=1).astype(int), 1)
    layouts = [MINUTES.astype("f2"), np.asfortranarray(MINUTES), MINUTES.astype(">f4")]
    for times in [*layouts, wide[:, ::2], masked, Foreign(MINUTES)]:
        assert package.ties([2, 1, 3], times, time_unit="min", budget="15min").total == expected
    ranks = package.matrix(np.array([2, 1, 3]), MINUTES, time_unit="min", write="ranks")
    assert ranks[1].tolist() == [0, 0, 2]


def test_a_projected_geodataframe_gives_places_and_outlines(cityties):
    boxes = [shapely.box(east, 51.5, east + 0.01, 51.51) for east in (0, 0.02, 0.1)]
    zones = geopandas.GeoDataFrame(ZONES, geometry=boxes, crs=4326)
    plain = ZONES | {"lon": [0.005, 0.025, 0.105], "lat": [51.505] * 3}
    minutes = package.matrix(zones.to_crs(3857), speed="5km/h", write="times")
    assert np.array_equal(minutes, package.matrix(plain, speed="5km/h", write="times"))
    package.ties(zones, speed=[4, 15], budget=["5min", "1h"], output=cityties.folder / "out")
    assert "MultiPolygon" in (cityties.folder / "out/zones.geojson").read_text()


def test_refusals_and_warnings_are_the_commands():
    with pytest.raises(package.InputError, match="<zones>, row 2, column 'population' is -1"):
        package.ties([2, -1, 3], MINUTES, time_unit="min", budget="15min")
    with pytest.warns(UserWarning, match="2 unconnected groups") as caught:
        package.smacof({"from": [0, 2], "to": [1, 3], "distance": [1, 1]})
    assert caught[0].filename == __file__


def test_compares_named_scenarios():
    faster = TIMES | {"travel_time": [0, 10, 10, 10, 12, 5]}
    scenarios = {"same": {"scenario_times": TIMES}, "faster": {"scenario_times": faster}}
    result = package.compare(ZONES, TIMES, budget="12min", scenarios=scenarios)
    assert result.change_percent == 0
    alone = package.compare(ZONES, TIMES, budget="12min", scenario_times=faster)
    assert result["scenarios"][1]["budgets"][0]["change_percent"] == alone.change_percent > 0


def test_fits_the_curves_of_ties():
    random = np.random.default_rng(1)
    zones = pd.DataFrame({"city": np.repeat(list("ABCDEF"), 30)})
    zones[["x", "y"]] = random.normal(0, 9000, (180, 2))
    zones["population"] = random.integers(1, 900, 180)
    curve = package.ties(
        zones, speed="v2", city_column="city", curve=("20min", "2h", "20min")
    ).curve
    cities = curve[curve["budget_min"] == 60].rename(columns={"total_ties": "gdp"})
    result = package.fit(curve, cities, indicator="gdp", id_column="city")
    assert (result["budget_min"], result["r2"]) == (60, pytest.approx(1))


def analyses(hostile):
    """A small run of each of the other analyses, with a name that must stay text."""
    random = np.random.default_rng(1)
    places = random.normal(0, 5000, (40, 2))
    distances = squareform(pdist(places))
    nodes = {"id": range(40), "name": [hostile, *"x" * 39], "x": places[:, 0], "y": places[:, 1]}
    first, second = np.indices((40, 40)).reshape(2, -1)
    counts = (4e9 / (distances.ravel() + 300) ** 2).round()
    flows = {"origin": first, "destination": second, "count": counts}
    ring = pd.DataFrame({"u": np.arange(40), "v": (np.arange(40) + 1) % 40})
    visits = {"user": first[counts > 200], "place": second[counts > 200]}
    return [
        package.embed(flows, nodes, sweep_tau=[2, 4]),
        package.smacof(distances, dimensions=2, nodes=nodes),
        package.locate(visits, 4, nodes),
        package.spread(flows, nodes, {"id": range(40), "cases": counts[:40]}, origin=0),
        package.polycentricity(ring, flows, nodes=nodes, nucleus=0),
        package.communities({hostile: ring, 2020: ring}),
        package.simulate(people=50, speed="v2", budget="1h"),
    ]


def test_every_report_draws_and_every_table_opens(tmp_path, browser):
    hostile = "<img src=x onerror=alert(1)><!--&amp;"
    for result in analyses(hostile):
        assert all(len(getattr(result, name)) > 0 for name in result.tables)
        assert result._repr_html_().startswith("<iframe")
        result.save_report(tmp_path / "report.html")
        seen = browser.inspect(tmp_path / "report.html", "return {images: document.images.length}")
        assert seen["plots"] >= 2
        assert seen["images"] == 0


def test_smacof_returns_its_points():
    points = np.random.default_rng(1).normal(size=(30, 3))
    result = package.smacof(squareform(pdist(points)), dimensions=3)
    assert pdist(result.points) == pytest.approx(pdist(points))
    frame = pd.DataFrame(squareform(pdist(points))).rename(index="p{}".format, columns="p{}".format)
    named = package.smacof(frame.iloc[:, ::-1], dimensions=3)
    assert np.array_equal(named.points, result.points)
    assert list(named.coordinates["id"]) == list(frame.index)


@pytest.fixture
def ctrl_c_after():
    """A shell's background jobs ignore SIGINT, and Python then installs no handler of its own."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, _thread.interrupt_main).start()
    signal.signal(signal.SIGINT, inherited)


def test_a_long_job_lets_other_threads_run_and_stops_on_ctrl_c(ctrl_c_after):
    places = np.random.default_rng(1).normal(0, 9000, (2, 2_000_000))
    zones = {"x": places[0], "y": places[1], "population": np.ones(2_000_000)}
    started = time.monotonic()
    ctrl_c_after(1)
    with pytest.raises(KeyboardInterrupt):
        package.ties(zones, speed="v2", budget="1h", device="cpu")
    assert time.monotonic() - started < 120


def test_ctrl_c_stops_a_partition_that_would_take_many_minutes(ctrl_c_after):
    ends = np.random.default_rng(1).integers(0, 400_000, (2, 1_500_000))
    started = time.monotonic()
    ctrl_c_after(3)
    with pytest.raises(KeyboardInterrupt):
        package.communities({"town": {"source": ends[0], "target": ends[1]}}, method="greedy")
    assert time.monotonic() - started < 120


def test_a_result_survives_pickling():
    result = package.ties(ZONES, TIMES, budget="10min")
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.total, repr(copy), copy.html()) == (result.total, repr(result), result.html())
    assert copy.zones.equals(result.zones)


def test_every_public_name_is_documented():
    functions = [getattr(package, name) for name in package.__all__ if not name.endswith("Error")]
    assert all(inspect.getdoc(function) for function in functions)


def test_frames_pass_the_checks_that_files_do():
    zones = pd.DataFrame({"OBJECTID": [1, 2, 3], "TAZ_ID": [3, 1, 2], "population": [5, 6, 7]})
    times = pd.DataFrame([[0, 10, 0], [10, 0, 0], [0, 0, 0]], index=[1, 2, 3], columns=[1, 2, 3])
    with pytest.raises(package.InputError, match="by 'TAZ_ID' or by 'OBJECTID'"):
        package.ties(zones, times, time_unit="min", budget="5min")
    with pytest.raises(package.InputError, match="zero time"):
        package.ties(zones, times, time_unit="min", budget="5min", id_column="TAZ_ID")


@pytest.mark.parametrize("unit", [None, "m"])
def test_a_geodataframe_in_web_mercator_gives_ground_distances(unit):
    plain = pd.DataFrame({"population": [1, 1], "lon": [10.0, 10.1], "lat": [60.0, 60.0]})
    points = geopandas.points_from_xy(plain["lon"], plain["lat"], crs=4326).to_crs(3857)
    frame = geopandas.GeoDataFrame(plain[["population"]], geometry=points)
    minutes = package.matrix(frame, speed="60km/h", write="times", coordinate_unit=unit)
    assert minutes[0, 1] == pytest.approx(5.56, abs=0.02)


def test_a_result_pickled_by_the_first_release_still_loads():
    stored = Path(__file__).parents[1] / "released/0.1.0/ties.pickle"
    result = pickle.loads(stored.read_bytes())
    assert result.total == result.summary["budgets"][0]["total_ties"] > 0
    assert result.zones["outgoing"].sum() == pytest.approx(result.total)
    assert "total ties" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).zones.equals(result.zones)
