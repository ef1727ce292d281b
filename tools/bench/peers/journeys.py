"""Poisson mixtures in NumPy, and raw journeys in pandas."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse.csgraph
from scipy.special import gammaln

from bench.peers import common
from bench.peers.common import Array


def best_likelihoods(counts: Array, components: int) -> Array:
    """All stations and starts at once, each fit leaving the arrays as it settles."""
    starts = np.array(list(combinations([1.0, 2, 4, 8, 12, 18, 26, 36], components)))
    hops = np.arange(1.0, counts.shape[1] + 1)
    basis = np.vstack([np.ones_like(hops), hops, -gammaln(hops + 1)])
    station = np.repeat(np.arange(len(counts)), len(starts))
    means = np.tile(starts, (len(counts), 1))
    weights = np.full_like(means, 1 / components)
    shares = (counts / counts.sum(1, keepdims=True))[station]
    before, best = np.full(len(station), -np.inf), np.full(len(counts), -np.inf)
    for _ in range(5000):
        terms = np.stack([np.log(weights) - means, np.log(means), np.ones_like(means)], axis=2)
        chances = np.exp(terms.reshape(-1, 3) @ basis).reshape(len(means), components, -1)
        total = chances.sum(1)
        likelihood = np.einsum("fh,fh->f", shares, np.log(total))
        chances *= (shares / total)[:, None]
        sums = (chances.reshape(-1, len(hops)) @ basis[:2].T).reshape(len(means), components, 2)
        weights = sums[..., 0] + 1e-300
        means = np.maximum(sums[..., 1] / weights, 1)
        going = likelihood - before > 1e-12
        np.maximum.at(best, station, likelihood)
        before = likelihood
        if not going.all():
            station, means, weights, shares, before = (
                values[going] for values in (station, means, weights, shares, before)
            )
        if len(station) == 0:
            break
    return np.asarray(best * counts.sum(1))


def mixtures(path: str, nucleus: str) -> dict[str, Any]:
    table = pd.read_csv(path)
    counts = table[table["node"] != int(nucleus)].filter(regex=r"^h\d+$").to_numpy(float)
    counts = counts[counts.sum(1) > 0]
    return {"likelihoods": [best_likelihoods(counts, size).sum() for size in (1, 2, 3)]}


def raw_journeys(links_path: str, journeys_path: str) -> dict[str, Any]:
    links = pd.read_csv(links_path).to_numpy()[:, :2].astype(int)
    count = links.max() + 1
    graph = scipy.sparse.csr_array((np.ones(len(links)), links.T), (count, count))
    hops = scipy.sparse.csgraph.shortest_path(graph, directed=False, unweighted=True).astype(int)
    taps = pd.read_csv(
        journeys_path, engine="pyarrow", usecols=["origin", "destination", "timestamp"]
    )
    day = taps["timestamp"].to_numpy().astype("datetime64[D]").astype(int)
    on_weekday = (day + 3) % 7 < 5
    origin, destination = (taps[name].to_numpy()[on_weekday] for name in ("origin", "destination"))
    width = hops.max() + 1
    counts = np.bincount(destination * width + hops[origin, destination], minlength=count * width)
    days = np.count_nonzero(np.bincount(day[on_weekday] - day.min()))
    return {"journeys": counts.reshape(count, width)[:, 1:].sum() / days}


if __name__ == "__main__":
    common.report({"mixtures": mixtures, "raw": raw_journeys})
