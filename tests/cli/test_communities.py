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
    found = cityties.summary("communities", *edges)["cities"]
    fixed = cityties.summary("communities", *edges, *given)["cities"]
    for city, partitioned, row in zip(found, fixed, TABLE_ONE.values(), strict=True):
        statistics = [city["nodes"], round(city["mean_degree"], 3)]
        statistics += [round(city["degree_variance"], 2), round(city["clustering"], 3)]
        assert (*statistics, city["communities"]) == row[:5]
        assert city["modularity"] == pytest.approx(row[5], abs=5e-7)
        assert city["union_estimate"] == pytest.approx(row[6], abs=0.004)
        scores = (partitioned["modularity"], partitioned["union_estimate"])
        assert scores == pytest.approx(row[5:], abs=5e-7)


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
    sizes = {row["blocks"]: row for row in cityties.summary("communities --growth")["growth"]}
    for blocks, estimate, best in [(1, 0.155, 0.155), (5, 0.382, 0.8), (50, 0.433, 0.98)]:
        found = [sizes[blocks][key] for key in ("predicted", "estimated", "repartitioned")]
        assert found == pytest.approx([estimate, estimate, best], abs=0.012)
