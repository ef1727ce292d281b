"""SMACOF, t-SNE and Isomap, by scikit-learn, SciPy and NumPy."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.sparse.csgraph
import scipy.sparse.linalg
from scipy.spatial import Delaunay
from sklearn.manifold import TSNE, smacof

from bench.peers import common
from bench.peers.common import Array


def dense_smacof(distances: str, start: str, steps: str) -> dict[str, Any]:
    _, stress = smacof(
        np.load(distances), init=np.load(start), max_iter=int(steps), n_init=1, eps=0
    )
    return {"stress": float(stress)}


def classical_scaling(distances: Array, dimensions: int) -> Array:
    squares = distances**2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    values, vectors = scipy.sparse.linalg.eigsh(-centred / 2, dimensions, which="LA")
    return np.asarray(vectors * np.sqrt(values))


def weighted_steps(solver: str, folder: str) -> dict[str, Any]:
    """The localities and the boundary are taken from our results. NumPy is timed on its 250 steps
    alone, and SciPy on the shortest paths and classical scaling as well."""
    nodes = pd.read_csv(Path(folder, "coordinates.csv"), dtype={"id": str}).set_index("id")
    edges = pd.read_csv(Path(folder, "localities.csv"), dtype={"id": str, "neighbour": str})
    ends = [nodes.index.get_indexer(edges[name]) for name in ("id", "neighbour")]
    count = len(nodes)
    local = scipy.sparse.csr_array((edges["distance"], ends), (count, count))
    local = local.maximum(local.T)
    paths = scipy.sparse.csgraph.dijkstra(local)
    depth = paths[nodes["boundary"].to_numpy() > 0].min(0)
    trusted = (local.toarray() > 0) | (paths <= depth + depth[:, None] + 1e-9)
    weights = np.triu(np.where(trusted, 1, 0.3 * (paths <= 3 * np.median(local.data))), 1)
    first, second = np.nonzero(weights)
    weight, given = weights[first, second], paths[first, second]
    identity = scipy.sparse.eye_array(count, format="csr")
    difference = identity[first] - identity[second]
    laplacian = (difference.T * weight) @ difference
    points = classical_scaling(paths, 5)

    start = time.perf_counter()
    if solver == "numpy":
        solve = np.linalg.inv(laplacian.toarray() + 1).dot
    else:
        grounded = (laplacian + identity[[0]].T @ identity[[0]]).tocsc()
        solve = scipy.sparse.linalg.splu(grounded, "MMD_AT_PLUS_A", diag_pivot_thresh=0).solve
    for _ in range(250):
        apart = difference @ points
        lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", apart, apart)), 1e-300)
        points = solve(difference.T @ (apart * (weight * given / lengths)[:, None]))
    stress = weight @ (np.linalg.norm(difference @ points, axis=1) - given) ** 2
    return {"stress": stress} | (
        {"seconds": time.perf_counter() - start} if solver == "numpy" else {}
    )


def sites_and_tsne(path: str, sites: str) -> dict[str, Any]:
    """Without the cartogram and the uniformity test, for which there is no library."""
    table = pd.read_csv(path, engine="pyarrow").drop_duplicates()
    ends = [pd.factorize(table[name], sort=True)[0] for name in ("place", "user")]
    visits = scipy.sparse.csr_array((np.ones(len(table)), ends))
    waiting = np.ones(visits.shape[1])
    for _ in range(int(sites)):
        waiting[visits[[(visits @ waiting).argmax()]].indices] = 0
    shared = (visits @ visits.T).toarray()
    fewer = np.minimum.outer(shared.diagonal(), shared.diagonal())
    distances = np.where(shared > 0, fewer / np.maximum(shared, 1), 10)
    np.fill_diagonal(distances, 0)
    perplexity = min(30, (len(shared) - 1) / 3)
    TSNE(metric="precomputed", init="random", perplexity=perplexity, n_jobs=-1).fit(distances)
    return {"covered": int((waiting == 0).sum())}


def isomap_search(path: str) -> dict[str, Any]:
    """The origin is the first row."""
    towns = pd.read_csv(path)
    triangles = Delaunay(towns[["x", "y"]]).simplices
    adjacent = np.zeros((len(towns), len(towns)))
    adjacent[triangles, np.roll(triangles, 1, axis=1)] = 1
    adjacent = np.maximum(adjacent, adjacent.T)
    flows = np.zeros_like(adjacent)
    flows[0, 1:] = flows[1:, 0] = towns["flow"][1:]
    best = 0.0
    for b in np.logspace(0, 5, 11):
        strength = flows + b * adjacent
        distances = 1 - np.log(strength / strength.max() + 1e-16)
        for radius in 1 - np.log(np.geomspace(b, 1, 10) / strength.max()):
            kept = scipy.sparse.csr_array(np.where(distances <= radius + 1e-9, distances, 0))
            points = classical_scaling(scipy.sparse.csgraph.dijkstra(kept), 2)
            away = np.log(np.linalg.norm(points[1:] - points[0], axis=1))
            best = max(best, np.corrcoef(away, np.log1p(towns["cases"][1:]))[0, 1] ** 2)
    return {"r2": best}


if __name__ == "__main__":
    common.report(
        {
            "dense": dense_smacof,
            "steps": weighted_steps,
            "locate": sites_and_tsne,
            "spread": isomap_search,
        }
    )
