"""The comparison of cities with python-igraph and NumPy."""

from typing import Any

import igraph
import numpy as np
import pandas as pd

from bench.peers import common


def compare(*paths: str) -> dict[str, Any]:
    cities = []
    for path in paths:
        edges = pd.read_csv(path, engine="pyarrow").to_numpy()
        graph = igraph.Graph(edges=edges).simplify().connected_components().giant()
        graph.transitivity_undirected()
        partition = graph.community_fastgreedy().as_clustering()
        blocks = []
        for block in partition.subgraphs():
            inner = block.community_fastgreedy().as_clustering()
            ties, within = block.ecount(), block.ecount() - sum(inner.crossing())
            blocks.append([ties, within, ties * within - ties**2 * inner.modularity if ties else 0])
        cities.append((graph.vcount(), partition.modularity, np.array(blocks, float)))

    random = np.random.default_rng(1)
    replicated = 0
    for people, _, terms in cities:
        for target, modularity, _ in cities:
            size = max(1, round(target * len(terms) / people))
            drawn = random.integers(0, len(terms), (10_000, size))
            ties, within, expected = (column[drawn].sum(1) for column in terms.T)
            low, *_, high = np.quantile(
                (within - expected / ties) / ties, [0, 0.025, 0.5, 0.975, 1]
            )
            replicated += int(low <= modularity <= high)
    return {"modularities": [city[1] for city in cities], "replicated": replicated}


if __name__ == "__main__":
    common.report({"igraph": compare})
