import numpy as np
from scipy.sparse import coo_array
from scipy.spatial import KDTree
from sklearn.manifold import TSNE, trustworthiness

LOCATE = "locate --visits visits.csv --sites 20 -o out"


def local_visits(places, reach):
    """Ten users a place make six visits each, at about `reach` from home in a unit square."""
    random = np.random.default_rng(1)
    geography = random.random((places, 2))
    homes = random.random((10 * places, 2)).repeat(6, axis=0)
    _, visited = KDTree(geography).query(random.normal(homes, reach))
    return geography, np.arange(10 * places).repeat(6), visited


def lay_out(cityties, users, visited, options=""):
    """The summary, and the t-SNE positions in the order of the places' numbers."""
    rows = "".join(f"{user},{place}\n" for user, place in zip(users, visited, strict=True))
    cityties.write("visits.csv", "user,place\n" + rows)
    summary = cityties.summary(LOCATE, options)
    ids, x, y = (cityties.column("out/places.csv", name) for name in ("id", "tsne_x", "tsne_y"))
    return summary, np.column_stack([x, y])[np.argsort(ids)]


def overlap_distances(users, visited):
    """min(users of each) / users of both, with places that share nobody the farthest."""
    goes = (coo_array((np.ones(len(users)), (visited, users))).tocsr() > 0).astype(float)
    shared = (goes @ goes.T).toarray()
    fewer = np.minimum.outer(shared.diagonal(), shared.diagonal())
    distances = np.where(shared > 0, fewer / np.maximum(shared, 1), 2 * fewer.max())
    np.fill_diagonal(distances, 0)
    return distances


def test_is_as_trustworthy_as_scikit_learns(cityties):
    geography, users, visited = local_visits(2000, reach=0.05)
    summary, ours = lay_out(cityties, users, visited)
    assert summary["uniformity"] > 0.8
    assert summary["misplaced_area"] < 0.02

    distances = overlap_distances(users, visited)
    peer = TSNE(metric="precomputed", init="random", max_iter=500, random_state=1)
    theirs = peer.fit_transform(distances)
    scores = [trustworthiness(distances, one, metric="precomputed") for one in (ours, theirs)]
    assert scores[0] > scores[1] - 0.01
    assert trustworthiness(geography, ours) > 0.98


def test_places_with_no_pattern_stay_apart_on_any_number_of_threads(cityties):
    users = np.arange(20_000).repeat(6)
    visited = np.random.default_rng(1).integers(0, 2000, len(users))
    summary, points = lay_out(cityties, users, visited, "--threads 1")
    assert len(np.unique(points, axis=0)) == 2000
    assert np.linalg.eigvalsh(np.cov(points.T)).min() > 0.1
    assert summary["uniformity"] > 0.5
    assert summary["misplaced_area"] < 0.02
    assert np.array_equal(lay_out(cityties, users, visited, "--threads 3")[1], points)


def test_places_with_the_same_users_get_cells_of_their_own(cityties):
    summary, _ = lay_out(cityties, np.arange(600) // 300, np.arange(600))
    assert len(set(cityties.column("out/places.csv", "cartogram_x"))) == 600
    assert summary["misplaced_area"] < 0.05
