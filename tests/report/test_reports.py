import json

import numpy as np
import pytest

HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;"


def square(east, north):
    corners = [(0, 0), (0.01, 0), (0.01, 0.01), (0, 0.01), (0, 0)]
    return {"type": "Polygon", "coordinates": [[[east + x, north + y] for x, y in corners]]}


def write_features(cityties, geometries):
    features = [
        {"type": "Feature", "properties": {"n": 1, "cell": name}, "geometry": geometry}
        for name, geometry in geometries.items()
    ]
    cityties.write("shapes.json", json.dumps({"type": "FeatureCollection", "features": features}))


def test_the_demo_names_a_report_that_draws_and_saves_offline(cityties, browser):
    done = cityties.run("demo")
    assert "out/demo/report.html" in done.stderr
    seen = browser.inspect(
        cityties.folder / "out/demo/report.html",
        """
        const maps = plots.filter((plot) => plot.layout.images);
        const ticks = maps.slice(0, 3).map((map) => map.data.at(-1).marker.colorbar.ticktext);
        const saved = ["svg", "png"].map((format) => Plotly.toImage(maps[0], { format }));
        const before = maps[1].layout.images[0].source;
        await Plotly.relayout(maps[0], { "xaxis.range": [-2, 2], "yaxis.range": [-2, 2] });
        return {
          maps: maps.length,
          ticks,
          saved: (await Promise.all(saved)).map((url) => [url.slice(0, 14), url.length > 30000]),
          zoomedTogether: maps[1].layout.images[0].source !== before,
          scaleBar: maps[0].layout.annotations[0].text,
        };
        """,
    )
    assert (seen["plots"], seen["maps"]) == (8, 5)
    assert seen["ticks"][0] == seen["ticks"][1] == seen["ticks"][2]
    assert seen["ticks"][0][2] == "0"
    assert seen["saved"] == [["data:image/svg", True], ["data:image/png", True]]
    assert seen["zoomedTogether"]
    assert seen["scaleBar"].endswith("km")
    assert "A faster network has losers" in seen["text"]


def test_users_text_stays_text(cityties, browser):
    cityties.write("zones.csv", f"id,pop,lon,lat,kind\n{HOSTILE},5,0,0,{HOSTILE}\nb,0,0.01,0,b\n")
    words = cityties.words(["compare --zones zones.csv --speed v1 --budget 1h --by kind -o out"])
    cityties.run_words([*words, "--scenario", HOSTILE, "--scenario-zones", "zones.csv"])
    seen = browser.inspect(
        cityties.folder / "out/report.html",
        """return { images: document.querySelectorAll("img").length,
                    legend: document.querySelector(".legendtext").textContent };""",
    )
    assert (seen["images"], seen["legend"]) == (0, HOSTILE)
    assert f"What comes into reach from {HOSTILE}" in seen["text"]
    features = json.loads((cityties.folder / "out/zones.geojson").read_text())["features"]
    assert features[0]["properties"]["id"] == HOSTILE


def test_a_report_without_places_has_no_maps(cityties, browser):
    cityties.write("zones.csv", "id,population,x,y\na,2,0,0\nb,1,,\nc,3,0,0\n")
    summary = cityties.summary("ties --zones zones.csv --times times.csv --budget 15min -o out")
    assert "There will be no maps" in summary["warnings"][0]
    seen = browser.inspect(cityties.folder / "out/report.html", "return {};")
    assert seen["plots"] == 1
    assert "1.2 face-to-face ties" in seen["text"]


def test_100000_zones_are_drawn(cityties, browser):
    places = np.random.default_rng(1).normal(0, 9000, (100_000, 2)).round()
    cityties.write("zones.csv", "pop,x,y\n" + "".join(f"9,{x},{y}\n" for x, y in places))
    cityties.summary("ties --zones zones.csv --speed 4km/h --budget 10min -o out")
    assert (cityties.folder / "out/report.html").stat().st_size < 10e6
    seen = browser.inspect(
        cityties.folder / "out/report.html",
        "return { elements: document.querySelectorAll('*').length };",
    )
    assert seen["plots"] == 6
    assert seen["elements"] < 3000


def test_polygons_give_places_and_go_to_the_geojson(cityties):
    write_features(cityties, {"c": square(0.2, 0), "a": square(0, 0), "b": square(0, 0.01)})
    city = "--zones zones.csv --geometry shapes.json --speed 4km/h"
    cityties.summary("matrix", city, "--write times -o m.csv")
    assert cityties.column("m.csv", "b")[0] == 1001 / 60
    cityties.summary("ties", city, "--budget 1h -o out")
    features = json.loads((cityties.folder / "out/zones.geojson").read_text())["features"]
    assert features[2]["geometry"]["coordinates"] == [square(0.2, 0)["coordinates"]]


@pytest.mark.parametrize(
    ("geometries", "words"),
    [
        ({"a": square(0, 0), "b": square(0, 0)}, "the id 'c' is not among the features"),
        ({"a": square(0, 0), "b": square(0, 0), "c": None}, "row 3 has no point or polygon"),
        ({}, "has no rows"),
    ],
)
def test_faulty_geometry_is_named(cityties, geometries, words):
    write_features(cityties, geometries)
    run = "ties --zones zones.csv --times times.csv --geometry shapes.json --budget 5min"
    assert words in cityties.refusal(run)
