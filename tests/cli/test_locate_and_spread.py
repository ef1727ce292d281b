import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import Delaunay


def test_locate_names_its_sites_and_improves_them_exactly(cityties):
    visitors = {"west": "abc", "middle": "bcde", "east": "def"}
    rows = "".join(f"{user},{place}\n" for place, users in visitors.items() for user in users)
    cityties.write("visits.csv", "user,place\n" + rows)
    greedy = cityties.summary("locate --visits visits.csv --sites 2")
    assert (greedy["covered"], greedy["bound"], greedy["sites"][0]) == (5, 6, "middle")
    exact = cityties.summary("locate --visits visits.csv --sites 2 --exact -o out")
    assert (exact["covered"], exact["gap"], exact["sites"]) == (6, 0, ["east", "west"])
    assert cityties.column("out/sites.csv", "covered") == [3, 6]


def test_a_search_that_runs_out_of_time_gives_the_best_so_far(cityties):
    visited = np.random.default_rng(1).integers(0, 3000, (30_000, 6))
    rows = [f"{user},{place}\n" for user, places in enumerate(visited) for place in places]
    cityties.write("visits.csv", "user,place\n" + "".join(rows))
    locate = "locate --visits visits.csv --sites 200 --sites-only"
    greedy = cityties.summary(locate)
    exact = cityties.summary(locate, "--exact --time-limit 1s")
    assert greedy["covered"] <= exact["covered"] < exact["bound"] <= greedy["bound"]
    assert np.isin(visited, np.array(exact["sites"], int)).any(axis=1).sum() == exact["covered"]


def test_a_row_of_no_visits_is_no_visit(cityties):
    rows = [f"{user},{place},{int(user % 3 == place)}\n" for user in range(6) for place in range(3)]
    cityties.write("visits.csv", "user,place,visits\n" + "".join(rows))
    assert cityties.summary("locate --visits visits.csv --sites 1")["covered"] == 2


def test_locate_in_new_york(cityties, data):
    folder = data / "flows/foursquare-new-york"
    summary = cityties.summary(
        "locate --sites 50 --visits", folder / "visits.csv", "--nodes", folder / "nodes.csv"
    )
    assert summary["covered"] == 3218
    assert 1.05 < summary["uniformity"] < 1.45
    assert summary["spaces"][0]["random_mean"] == pytest.approx(1, abs=0.1)
    assert summary["misplaced_area"] < 0.02


def isomap_r2(places, flows, cases, origin, b, radius):
    """Equation 5 and Isomap on whole matrices."""
    strength = np.zeros((len(places), len(places)))
    for triangle in Delaunay(places).simplices:
        strength[np.ix_(triangle, triangle)] = b
    strength[origin] += flows
    strength[:, origin] += flows
    np.fill_diagonal(strength, 0)
    distances = 1 - np.log(strength / strength.max() + 1e-16)
    squares = shortest_path(np.where(distances <= radius + 1e-9, distances, 0)) ** 2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = vectors[:, -2:] * np.sqrt(values[-2:])
    away = np.linalg.norm(np.delete(points, origin, 0) - points[origin], axis=1)
    return np.corrcoef(np.log(away), np.log1p(np.delete(cases, origin)))[0, 1] ** 2


def test_spread_is_isomap_at_every_setting(cityties):
    random = np.random.default_rng(1)
    places = random.normal(0, 9000, (60, 2))
    flows = random.lognormal(6, 2, 60).round() + 1
    cases = random.poisson(flows / 20)
    rows = zip(range(60), *places.T, flows, cases, strict=True)
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    cityties.write("towns.csv", "id,x,y,flow,cases\n" + lines)
    summary = cityties.summary(
        "spread --flows towns.csv --nodes towns.csv --cases towns.csv --origin 31 -o out"
    )
    tried = [{name: float(row[name]) for name in row} for row in cityties.rows("out/search.csv")]
    assert summary["r2"] == pytest.approx(max(setting["r2"] for setting in tried))
    for setting in tried[::7]:
        expected = isomap_r2(places, flows, cases, 31, setting["b"], setting["radius"])
        assert setting["r2"] == pytest.approx(expected, abs=2e-3)


def test_spread_from_wuhan(cityties, data):
    table = data / "flows/wuhan-outflow/cities.csv"
    arguments = ["spread --flows", table, "--nodes", table, "--cases", table, "--origin Wuhan"]
    assert "'Wuhan' is not among" in cityties.refusal(*arguments)
    arguments.append("--origin-at 114.338,30.626")
    assert "several columns of cases" in cityties.refusal(*arguments)
    summary = cityties.summary(*arguments, "--cases-column cases_2020_02_19")
    assert summary["r2"] == pytest.approx(0.53, abs=0.03)
    assert summary["geography"]["r2"] == pytest.approx(0.42, abs=0.005)
    assert summary["flow_r2"] == pytest.approx(0.63, abs=0.006)
