"""Results keep the ids, labels and shapes that they were given."""

import pickle

import cityties as package
import geopandas
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import shapely

ZONES = pd.DataFrame({"population": [4, 5, 6, 7], "x": 3000.0 * np.arange(4), "y": 0.0})
CENSUS = ["36001", "36003", "36005", "36007"]


def ties(zones, **keywords):
    return package.ties(zones, speed="30km/h", budget="10min", **keywords)


@pytest.mark.parametrize(
    "ids",
    [
        pd.Series(CENSUS),
        pd.Series(["01", "02", "é", "a\u0301"], dtype="string"),
        pd.Series([7, 3, 9, 1], dtype="int32"),
        pd.Series([7.0, 3.0, 9.0, 1.0]),
        pd.Series(CENSUS, dtype="category"),
    ],
)
def test_ids_keep_their_type(ids):
    result = ties(ZONES.assign(id=ids))
    for one in (result, pickle.loads(pickle.dumps(result))):
        pd.testing.assert_series_equal(one.zones["id"], ids, check_names=False)


def test_ids_of_other_tables_and_of_files(tmp_path):
    zones = ZONES.assign(id=CENSUS)
    zones.to_parquet(tmp_path / "zones.parquet")
    zones.to_csv(tmp_path / "zones.csv", index=False)
    for table in (
        zones.set_index("id"),
        zones.to_dict("list"),
        pl.DataFrame(zones.to_dict("list")),
        tmp_path / "zones.parquet",
    ):
        assert list(ties(table).zones["id"]) == CENSUS
    assert (
        ties(tmp_path / "zones.csv").zones["id"].equals(pd.read_csv(tmp_path / "zones.csv")["id"])
    )


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series(pd.Categorical(["low", "high", "mid", "low"], ["low", "mid", "high"], True)),
        pd.qcut(pd.Series([2, 100, 30, 9]), 4),
        pd.Series(pd.PeriodIndex(["2021Q1", "2020Q4", "2021Q1", "2019Q2"], freq="Q")),
        pd.Series([10, 9, 10, 100]),
        pd.Series([True, False, True, True]),
        pd.Series(["b", None, "a", "b"], dtype="category"),
    ],
)
def test_labels_keep_their_type_and_order(labels):
    zones = ZONES.assign(band=labels)
    result = ties(zones, by="band")
    pd.testing.assert_series_equal(result.zones["group"], labels, check_names=False)
    expected = zones.groupby("band", observed=True, dropna=False)["population"].sum()
    assert list(result.groups["population"]) == list(expected)
    assert result.groups["group"].dtype == labels.dtype


def test_a_polars_enum_keeps_its_order():
    bands = pl.Series(["low", "high", "mid", "low"], dtype=pl.Enum(["low", "mid", "high"]))
    zones = pl.DataFrame(ZONES.to_dict("list")).with_columns(band=bands)
    assert list(ties(zones, by="band").groups["group"]) == ["low", "mid", "high"]


def test_nodes_keep_their_type():
    pairs = {"from": CENSUS[:3], "to": CENSUS[1:], "distance": [1.0, 2.0, 1.5]}
    assert list(package.smacof(pairs, dimensions=1).coordinates["id"]) == CENSUS
    assert sorted(package.communities({"u": CENSUS[:3], "v": CENSUS[1:]}).members["node"]) == CENSUS


def test_the_zones_of_a_geodataframe_are_one():
    boxes = [shapely.box(530000 + x, 180000, 531000 + x, 181000) for x in ZONES["x"]]
    zones = geopandas.GeoDataFrame({"id": CENSUS, "population": 5}, geometry=boxes, crs=27700)
    apart = ties(pd.DataFrame(zones[["id", "population"]]), geometry=zones.iloc[::-1])
    for result in (ties(zones), ties(zones.drop(columns="id")), apart):
        assert isinstance(result.zones, geopandas.GeoDataFrame)
        assert result.zones.crs == zones.crs
        assert list(result.zones.geometry) == boxes
    assert pickle.loads(pickle.dumps(apart)).zones.equals(apart.zones)


def test_a_frame_gives_the_answer_of_the_same_file(tmp_path):
    """One zone lies on both sides of 180°, and another is a collection."""
    across = shapely.MultiPolygon(
        [shapely.box(179.98, 0, 180, 0.02), shapely.box(-180, 0, -179.98, 0.02)]
    )
    mixed = shapely.GeometryCollection(
        [shapely.box(179.9, 0, 179.92, 0.02), shapely.Point(179.95, 0.01)]
    )
    shapes = [across, mixed, shapely.box(-179.92, 0, -179.9, 0.02)]
    zones = geopandas.GeoDataFrame({"id": list("abc"), "population": 5}, geometry=shapes, crs=4326)
    (tmp_path / "zones.geojson").write_text(zones.to_json(drop_id=True))
    minutes = package.matrix(zones, speed="60km/h", write="times")
    assert np.array_equal(
        minutes, package.matrix(tmp_path / "zones.geojson", speed="60km/h", write="times")
    )
    assert minutes[0] == pytest.approx([0, 10, 10], abs=0.05)


def test_labels_from_arrow_and_parquet(tmp_path):
    bands = pd.Categorical(["low", "high", "mid", "low"], ["low", "mid", "high"], True)
    quarters = pd.period_range("2020", periods=4, freq="Q")
    zones = ZONES.assign(band=bands, quarter=quarters, half=pd.qcut(ZONES["x"], 2))
    for column in ("band", "quarter", "half"):
        expected = list(ties(zones, by=column).groups["group"])
        assert list(ties(pa.table(zones), by=column).groups["group"]) == expected
    ZONES.assign(band=bands).to_parquet(tmp_path / "zones.parquet")
    assert list(ties(tmp_path / "zones.parquet", by="band").groups["group"]) == list(
        bands.categories
    )


def test_cities_of_communities_keep_their_type():
    result = package.communities(
        {"u": [0, 1, 2] * 2, "v": [1, 2, 3] * 2, "city": [7] * 3 + [10] * 3}
    )
    assert list(result.cities["name"]) == list(result.members["city"].unique()) == [7, 10]
