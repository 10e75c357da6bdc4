"""Prints an edge list whose ends are drawn uniformly: random_edges.py EDGES NODES > edges.txt"""

import sys

import numpy as np

edges, nodes = map(int, sys.argv[1:])
random = np.random.default_rng(1)
for first in range(0, edges, 1_000_000):
    ends = random.integers(nodes, size=(min(1_000_000, edges - first), 2))
    print("\n".join(f"{source} {target}" for source, target in ends.tolist()))
