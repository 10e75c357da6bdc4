"""A graph's missing links and new nodes, beside simple rules, by the command's defaults."""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from timing import FIRTH, Command, print_table, timed

Pairs = NDArray[np.int64]


class Graph:
    """Its nodes are numbered from 0, and the files for Firth use those numbers."""

    def __init__(self, path: Path, folder: Path, seed: int) -> None:
        names, ends = np.unique(np.loadtxt(path, dtype=str)[:, :2], return_inverse=True)
        self.names: list[str] = names.tolist()
        self.edges = np.unique(np.sort(ends.reshape(-1, 2)), axis=0)
        self.folder = folder
        self.seed = seed
        self.random = np.random.default_rng(seed)

    def matrix(self, pairs: Pairs) -> sparse.csr_array:
        one_way = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=[len(self.names)] * 2)
        return one_way + one_way.T

    def write(self, pairs: Pairs) -> Path:
        np.savetxt(self.folder / "pairs", pairs, fmt="%d")
        return self.folder / "pairs"

    def train(self, pairs: Pairs, name: str, *flags: str | Path) -> float:
        output: Command = ["-o", self.folder / name, "--seed", self.seed, "--quiet"]
        return timed([FIRTH, "train", "graph", self.write(pairs), *output, *flags]).seconds

    def run(self, command: str, name: str, *inputs: Path) -> tuple[list[list[str]], float]:
        result = timed([FIRTH, command, self.folder / name, *inputs, "-o", "-", "--quiet"])
        return list(csv.reader(result.output.splitlines()))[1:], result.seconds

    def vectors(self, name: str) -> NDArray[np.float64]:
        text = timed([FIRTH, "export", self.folder / name, "--format", "glove", "-o", "-"]).output
        return self.by_node(np.loadtxt(text.splitlines()), 1)

    def by_node(self, rows: NDArray[np.float64], first: int) -> NDArray[np.float64]:
        vectors = np.zeros((len(self.names), rows.shape[1] - first))
        vectors[rows[:, 0].astype(int)] = rows[:, first:]
        return vectors


def missing_links(graph: Graph) -> None:
    """A tenth of the edges are hidden from Firth, and from its own --hold-out."""
    hidden, known = np.split(graph.random.permutation(graph.edges), [len(graph.edges) // 10])
    arcs, wanted = graph.matrix(known), graph.matrix(hidden)
    degrees = arcs.sum(axis=1)
    hidden = hidden[degrees[hidden].min(axis=1) > 0]
    others = graph.random.choice(np.flatnonzero(degrees), (2 * len(hidden), 2))
    others = others[((arcs + wanted)[tuple(others.T)] == 0) & (others[:, 0] != others[:, 1])]
    pairs = np.concatenate([hidden, others[: len(hidden)]])
    is_edge = np.arange(len(pairs)) < len(hidden)
    sources = np.unique(hidden)

    def row(name: str, scores: NDArray[np.float64], listed: Pairs, seconds: str = "") -> list[str]:
        precision = wanted[tuple(listed.T)].sum() / (10 * len(sources))
        return [name, f"{roc_auc_score(is_edge, scores):.3f}", f"{precision:.3f}", seconds]

    table = [["Scored by", "AUC", "Precision at 10", "Seconds for all lists"]]
    for name, flags in {"Firth, `--hold-out`": ["--hold-out"], "Firth": []}.items():
        graph.train(known, "links", *flags)
        scores = np.array(
            [each[2] for each in graph.run("predict", "links", graph.write(pairs))[0]]
        )
        lists, seconds = graph.run("recommend", "links")
        listed = np.array([(each[0], each[2]) for each in lists], dtype=int)
        table.append(row(name, scores.astype(float), listed, f"{seconds:.1f}"))
    for name, power in {"Common neighbours": 0.0, "Resource allocation": -1.0}.items():
        paths = (arcs.multiply(np.maximum(degrees, 1) ** power) @ arcs).astype("f4").toarray()
        scores = paths[tuple(pairs.T)]
        paths[arcs.nonzero()] = -1
        np.fill_diagonal(paths, -1)
        best = [(node, top) for node in sources for top in np.argpartition(-paths[node], 10)[:10]]
        table.append(row(name, scores, np.array(best)))
    print_table(table)


def new_nodes(graph: Graph, path: Path) -> None:
    """A tenth of the nodes come late. The classifier learns from the first model's other nodes."""
    labels = {key: own for key, *own in map(str.split, path.read_text().splitlines())}
    truth = MultiLabelBinarizer().fit_transform([labels.get(name, []) for name in graph.names])
    is_late = (graph.random.random(len(graph.names)) < 0.1)[graph.edges].any(axis=1)
    old, late = graph.edges[~is_late], graph.edges[is_late]
    seconds = graph.train(old, "old")
    before = graph.vectors("old")
    is_old = before.any(axis=1)
    ties = graph.matrix(late).multiply(is_old).tocsr()
    new = np.flatnonzero(~is_old & (ties.sum(axis=1) > 0) & truth.any(axis=1))
    known = graph.random.permutation(np.flatnonzero(is_old & truth.any(axis=1)))
    tested, taught = np.split(known, [len(known) // 5])
    classifier = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear"))
    classifier.fit(normalize(before[taught]), truth[taught])

    def scores(vectors: NDArray[np.float64], nodes: Pairs) -> list[str]:
        ranks = (-classifier.decision_function(normalize(vectors[nodes]))).argsort().argsort()
        guess = ranks < truth[nodes].sum(axis=1, keepdims=True)
        both = (
            f1_score(truth[nodes], guess, average=a, zero_division=0) for a in ("micro", "macro")
        )
        return [f"{score:.3f}" for score in both]

    rows, inferring = graph.run("infer", "old", graph.write(late))
    updating = graph.train(late, "new", "--init", graph.folder / "old")
    after = graph.vectors("new")
    inferred = graph.by_node(np.array(rows, dtype=float), 2)
    print_table(
        [
            ["Nodes", "Vectors", "Micro-F1", "Macro-F1", "Seconds"],
            [f"{len(new):,} new", "The neighbours' mean", *scores(ties @ before, new), ""],
            ["", "`infer`", *scores(inferred, new), f"{inferring:.1f}"],
            ["", "`--init` with their edges", *scores(after, new), f"{updating:.1f}"],
            [f"{len(tested):,} old", "As first trained", *scores(before, tested), f"{seconds:.1f}"],
            ["", "After that update", *scores(after, tested), ""],
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", type=Path, help="two nodes on each line; up to about 20,000 nodes")
    parser.add_argument("--labels", type=Path, help="score new nodes by these, in place of links")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(args.edges, Path(folder), args.seed)
        if args.labels:
            new_nodes(graph, args.labels)
        else:
            missing_links(graph)


if __name__ == "__main__":
    main()
