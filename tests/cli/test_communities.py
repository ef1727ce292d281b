import numpy as np
import pytest

TRIANGLES = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (2, 3)]
TABLE_ONE = {
    "edinburgh": (1645, 2.609, 7.95, 0.070, 36, 0.845836, 0.820062),
    "glasgow": (1802, 2.535, 8.49, 0.065, 42, 0.863812, 0.814089),
    "nottingham": (2066, 3.054, 18.71, 0.119, 57, 0.825612, 0.762476),
    "cardiff": (2685, 3.310, 21.24, 0.196, 43, 0.858906, 0.775237),
    "bristol": (2892, 3.138, 18.30, 0.107, 74, 0.803255, 0.769775),
}


def test_reads_cities_from_one_table_of_mentions(cityties):
    rows = [f"{city},{a},{b}\n{city},{b},{a}\n" for city in "PQ" for a, b in TRIANGLES]
    cityties.write("mentions.csv", "city,source,target\n" + "".join(rows) + "P,0,5\nQ,9,0\n")
    summary = cityties.summary("communities mentions.csv --mentions -o out")
    assert [(city["name"], city["nodes"]) for city in summary["cities"]] == [("P", 6), ("Q", 6)]
    for city in summary["cities"]:
        assert (city["modularity"], city["union_estimate"]) == pytest.approx((6 / 7 - 0.5, 0.5))
    again = cityties.summary("communities mentions.csv --mentions --partition out/members.csv")
    assert again["cities"] == summary["cities"]


def test_takes_an_edge_list_with_no_header(cityties):
    cityties.write("St.Ives.csv", "".join(f"{a},{b}\n" for a, b in TRIANGLES))
    for method in ("greedy", "leiden", "spectral"):
        (town,) = cityties.summary("communities St.Ives.csv --method", method)["cities"]
        assert (town["name"], town["edges"], town["communities"]) == ("St.Ives", 7, 2)


def test_reproduces_table_one(cityties, data):
    folder = data / "social/uk_twitter_2014"
    edges = [folder / f"{name}.csv" for name in TABLE_ONE]
    given = [
        word for name in TABLE_ONE for word in ("--partition", folder / f"{name}_partition.csv")
    ]
    found = cityties.summary("communities --method greedy", *edges)["cities"]
    fixed = cityties.summary("communities", *edges, *given)["cities"]
    for city, partitioned, row in zip(found, fixed, TABLE_ONE.values(), strict=True):
        statistics = [city["nodes"], round(city["mean_degree"], 3)]
        statistics += [round(city["degree_variance"], 2), round(city["clustering"], 3)]
        assert (*statistics, city["communities"]) == row[:5]
        assert city["modularity"] == pytest.approx(row[5], abs=5e-7)
        assert city["union_estimate"] == pytest.approx(row[6], abs=0.004)
        scores = (partitioned["modularity"], partitioned["union_estimate"])
        assert scores == pytest.approx(row[5:], abs=5e-7)


def test_leiden_is_the_default_and_beats_greedy_merging(cityties, data):
    edges = [data / f"social/uk_twitter_2014/{name}.csv" for name in TABLE_ONE]
    found = cityties.summary("communities", *edges)["cities"]
    assert found == cityties.summary("communities --method leiden", *edges)["cities"]
    for city, row in zip(found, TABLE_ONE.values(), strict=True):
        assert city["modularity"] > row[5]


def dense_bisection(ties):
    """The modularity that Newman's method reaches, with whole matrices."""
    tied = np.zeros((ties.max() + 1,) * 2)
    tied[ties[:, 0], ties[:, 1]] = tied[ties[:, 1], ties[:, 0]] = 1
    np.fill_diagonal(tied, 0)
    excess = tied - np.outer(tied.sum(0), tied.sum(0)) / tied.sum()

    def score(group):
        within = excess[np.ix_(group, group)]
        side = np.linalg.eigh(within - np.diag(within.sum(0)))[1][:, -1] > 0
        if within[np.ix_(side, ~side)].sum() > -1e-9:
            return within.sum()
        return score(group[side]) + score(group[~side])

    return score(np.arange(len(tied))) / tied.sum()


def test_spectral_bisection_is_that_of_whole_matrices(cityties):
    random = np.random.default_rng(1)
    tree = [(node, random.integers(node)) for node in range(1, 600)]
    ties = np.vstack([tree, random.integers(0, 600, (200, 2))])
    cityties.write("town.csv", "".join(f"{a},{b}\n" for a, b in ties))
    (town,) = cityties.summary("communities town.csv --method spectral")["cities"]
    assert town["modularity"] == pytest.approx(dense_bisection(ties), abs=1e-9)


def test_spectral_bisection_of_the_five_cities_needs_no_seed(cityties, data):
    edges = [data / f"social/uk_twitter_2014/{name}.csv" for name in TABLE_ONE]
    first, second = (
        cityties.summary("communities --method spectral", options, *edges)["cities"]
        for options in ("--seed 1 --threads 1", "--seed 2 --threads 3")
    )
    assert first == second
    # These are dense_bisection's. Rounding picks the side of people whose entries are nearly 0.
    expected = [0.733, 0.772, 0.745, 0.783, 0.759]
    assert [city["modularity"] for city in first] == pytest.approx(expected, abs=0.02)


def test_bristol_builds_manchester_but_not_leeds(cityties, data):
    folder = data / "social/uk_twitter_2014"
    summary = cityties.summary(
        "communities",
        folder / "bristol.csv",
        "--partition",
        folder / "bristol_partition.csv",
        "--draws 10000 --target Manchester:7646:0.820 --target Leeds:5263:0.735",
    )
    _, manchester, leeds = summary["replication"]
    assert [(row["blocks"], row["replicates"]) for row in (manchester, leeds)] == [
        (196, 1),
        (135, 0),
    ]
    quantiles = [manchester[key] for key in ("low", "median", "high")]
    assert quantiles == pytest.approx([0.761, 0.780, 0.807], abs=0.002)


def test_random_blocks_follow_equation_two_four(cityties):
    sizes = {
        row["blocks"]: row
        for row in cityties.summary("communities --growth --method greedy")["growth"]
    }
    for blocks, estimate, best in [(1, 0.155, 0.155), (5, 0.382, 0.8), (50, 0.433, 0.98)]:
        found = [sizes[blocks][key] for key in ("predicted", "estimated", "repartitioned")]
        assert found == pytest.approx([estimate, estimate, best], abs=0.012)


def test_random_blocks_follow_equation_two_four_by_default_too(cityties):
    for row in cityties.summary("communities --growth")["growth"][1:]:
        assert row["estimated"] == pytest.approx(row["predicted"], abs=0.012)
        assert row["repartitioned"] == pytest.approx(1 - 1 / row["blocks"], abs=0.002)
