import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import smacof


def coordinates(cityties, dimensions):
    names = [f"z{k + 1}" for k in range(dimensions)]
    return np.column_stack([cityties.column("out/coordinates.csv", name) for name in names])


def ring_flows(prefix, count):
    pairs = [(node, (node + step) % count, 90 // step) for node in range(count) for step in (1, 2)]
    return "".join(f"{prefix}{a},{prefix}{b},{flow + a}\n" for a, b, flow in pairs)


@pytest.mark.parametrize(("dtype", "order", "tolerance"), [("f8", "C", 1e-9), ("f4", "F", 1e-4)])
def test_takes_the_steps_of_scikit_learn(cityties, dtype, order, tolerance):
    random = np.random.default_rng(1)
    distances = squareform(pdist(random.normal(size=(150, 9))))
    start = random.normal(size=(150, 3))
    np.save(cityties.folder / "d.npy", distances.astype(dtype, order=order))
    np.save(cityties.folder / "start.npy", start.astype("f8", order=order))
    expected, stress = smacof(distances, init=start, n_init=1, max_iter=30, eps=0)

    summary = cityties.summary(
        "embed --distances d.npy --start start.npy --dimensions 3 --steps 30 -o out"
    )
    assert (summary["nodes"], summary["steps"]) == (150, 30)
    assert summary["stress"] == pytest.approx(stress, rel=tolerance)
    assert pdist(coordinates(cityties, 3)) == pytest.approx(pdist(expected), abs=100 * tolerance)


def test_embeds_a_table_of_distances_and_names_a_faulty_pair(cityties):
    cityties.write("d.csv", "from,to,distance,weight\na,b,3,1\nb,c,4,2\nc,a,5,1\nb,a,3,1\n")
    cityties.summary("embed --distances d.csv --dimensions 2 -o out")
    assert pdist(coordinates(cityties, 2)) == pytest.approx([3, 5, 4], abs=1e-5)
    cityties.write("d.csv", "from,to,distance\na,b,3\nb,a,4\n")
    assert "the pair of 'a' and 'b'" in cityties.refusal("embed --distances d.csv")


@pytest.mark.parametrize(
    ("table", "ids"),
    [
        ('"","a","b","c"\n"a",0,3,5\n"b",3,0,4\n"c",5,4,0\n', ["a", "b", "c"]),
        ("town;a;b;c\nc;5;4;0\na;0;3;5\nb;3,0;0;4\n", ["a", "b", "c"]),
        ("a,b,c\n0,3,5\n3,0,4\n5,4,0\n", ["a", "b", "c"]),
        ("0,3,5\n3,0,4\n5,4,0\n", ["0", "1", "2"]),
        ("0,1,2\n0,3,5\n3,0,4\n5,4,0\n", ["0", "1", "2"]),
        (",V1,V2,V3\n1,0,3,5\n2,3,0,4\n3,5,4,0\n", ["1", "2", "3"]),
    ],
)
def test_embeds_a_square_table(cityties, table, ids):
    cityties.write("d.csv", table)
    cityties.summary("embed --distances d.csv --dimensions 2 -o out")
    assert pdist(coordinates(cityties, 2)) == pytest.approx([3, 5, 4], abs=1e-5)
    rows = (cityties.folder / "out/coordinates.csv").read_text().splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == ids


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (",a,b,c\na,0,3,5\nb,3,0,4\n", "'c' has 0 distances"),
        (",a,b,c\na,0,3,5\nb,3,0,4\nb,3,0,4\n", "'b' has 6 distances"),
        (",a,b,c\na,0,3,5\nb,3,0,4\nd,5,4,0\n", "'d'"),
        (",a,b,c\na,0,3,5\nb,3,0,4\nc,5,7,0\n", "the pair of"),
        ("0,3,5\n3,0,4\n", "2 rows of numbers"),
    ],
)
def test_refuses_a_table_that_is_not_square(cityties, table, cause):
    cityties.write("d.csv", table)
    assert cause in cityties.refusal("embed --distances d.csv --dimensions 2")


def test_reports_separate_networks_and_nodes_without_links(cityties):
    rows = ring_flows("a", 12) + ring_flows("b", 8) + "a0,lone,1\n"
    cityties.write("flows.csv", "origin,destination,flow\n" + rows)
    summary = cityties.summary("embed --flows flows.csv -o out")
    assert (summary["nodes"], summary["components"], summary["dropped"]) == (20, 2, ["lone"])
    assert "2 unconnected groups" in summary["warnings"][0]
    assert cityties.column("out/coordinates.csv", "component") == [1] * 12 + [2] * 8

    reversed_rows = "".join(reversed(rows.splitlines(keepends=True)))
    cityties.write("flows.csv", "origin,destination,flow\n" + reversed_rows)
    assert cityties.summary("embed --flows flows.csv --threads 3")["stress"] == summary["stress"]


def test_flows_and_distances_are_not_taken_for_each_other(cityties):
    cityties.write("flows.csv", "origin,destination,flow\n" + ring_flows("a", 9))
    assert "no column of distances" in cityties.refusal("embed --distances flows.csv")
    cityties.write("far.csv", "origin,destination,distance_km\n" + ring_flows("a", 9))
    assert "no column of flows" in cityties.refusal("embed --flows far.csv")


def test_refuses_negative_flows_and_tiny_networks(cityties):
    cityties.write("flows.csv", "origin,destination,flow\n" + ring_flows("a", 9) + "a1,a5,-3\n")
    assert "row 20, column 'flow' is -3" in cityties.refusal("embed --flows flows.csv")
    cityties.write("flows.csv", "origin,destination,flow\n" + ring_flows("a", 5))
    assert "a locality takes 6" in cityties.refusal("embed --flows flows.csv")


@pytest.mark.parametrize(
    ("name", "nodes", "at_three", "at_four"),
    [
        ("italy-provinces", 107, (0.917, 0.861), (0.907, 0.808)),
        ("england-wales-districts", 334, (0.968, 0.925), (0.957, 0.893)),
        ("china-cities", 373, (0.684, 0.732), (0.723, 0.621)),
        ("us-counties", 3108, (0.877, 0.865), (0.900, 0.804)),
    ],
)
def test_reaches_the_reference_quality(cityties, data, name, nodes, at_three, at_four):
    folder = data / "flows" / name
    summary = cityties.summary(
        "embed --flows", folder / "flows.csv", "--nodes", folder / "nodes.csv", "--sweep-tau 4"
    )
    assert summary["nodes"] == nodes
    assert summary["dichotomy"]["p"] < 1e-70
    for setting, (topological, metric) in zip(summary["sweep"], [at_three, at_four], strict=True):
        assert -0.01 < setting["topological_quality"] - topological < 0.025
        assert setting["metric_quality"] == pytest.approx(metric, abs=0.005)
