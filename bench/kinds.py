"""Graphs and documents beside their peers: whole processes, run in turn, with scores."""

import argparse
import csv
import json
import random
import shlex
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, median

from timing import (
    FIRTH,
    PEERS,
    Command,
    add_other_flag,
    add_peer_runs_flag,
    firth_json,
    print_table,
    timed,
)

WALKS = "--dim 128 --walks 10 --walk-length 80 --window 10 --epochs 1"
DOCS = "--id-column id --dim 100 --window 5 --subsample 1e-4 --min-count 5 --epochs 20"
VARIANTS = {
    "graph": {
        "deepwalk": WALKS,
        "node2vec": f"{WALKS} --method node2vec --p 0.25 --q 0.25",
        "line": "--method line --dim 128 --edge-samples 50000000",
        "default": "",
    },
    "docs": {"dbow": DOCS, "dm": f"{DOCS} --method dm"},
}


def write_walks(edges: Path, walks: Path) -> None:
    neighbours = defaultdict(list)
    for a, b in map(str.split, edges.read_text().splitlines()):
        neighbours[a].append(b)
        neighbours[b].append(a)
    draw = random.Random(1)
    with walks.open("w") as file:
        for _ in range(10):
            for start in draw.sample(list(neighbours), len(neighbours)):
                walk = [start]
                while len(walk) < 80:
                    walk.append(draw.choice(neighbours[walk[-1]]))
                print(*walk, file=file)


def contestants(args: argparse.Namespace, folder: Path, seed: int) -> dict[str, Command]:
    model, vectors = folder / "model", folder / "vectors"
    train: Command = [FIRTH, "train", args.kind, args.input, "-o", model, "--seed", seed, "--quiet"]
    known: dict[str, Command] = {
        f"firth-{name}": [*shlex.split(args.launcher), *train, *f"{flags} {args.flags}".split()]
        for name, flags in VARIANTS[args.kind].items()
    }
    if args.kind == "graph":
        known["gensim-walks"] = [*PEERS, "gensim_walks", folder / "walks", vectors, seed]
        known["pecanpy"] = [*PEERS, "pecanpy_node2vec", args.input, vectors, seed]
    else:
        for method in ("dbow", "dm"):
            known[f"gensim-{method}"] = [*PEERS, "gensim_docs", method, args.input, vectors, seed]
    chosen = {name: known[name] for name in args.only or known}
    for name, line in args.other:
        chosen[name] = [w.format(input=args.input, vectors=vectors) for w in shlex.split(line)]
    return chosen


def finds_itself(table: Path, model: Path, seed: int) -> float:
    """The share of 200 documents whose inferred vector is nearest to their trained one."""
    with table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = 0
    for row in random.Random(seed).sample(rows, 200):
        nearest = firth_json("similar", model, "--text", row["text"], "--top", "1")
        found += nearest[0]["neighbours"][0]["key"] == row["id"]
    return found / 200


def scores(args: argparse.Namespace, model: Path) -> dict[str, float]:
    if not args.scorer:
        score = firth_json("eval", model, "--labels", args.labels)["labels"][0]
        return {name: score[name] for name in ("micro_f1", "macro_f1")}
    exported = model.with_suffix(".bin")
    firth_json("export", model, "--format", "word2vec-binary", "-o", exported)
    return dict(json.loads(timed([*shlex.split(args.scorer), exported, args.labels]).output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=list(VARIANTS))
    parser.add_argument("input", type=Path, help="an edge list, or a TSV table of id and text")
    parser.add_argument("labels")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--only", nargs="+", help="such as firth-deepwalk gensim-walks")
    parser.add_argument("--flags", default="--threads 2", help="for Firth")
    parser.add_argument("--launcher", default="", help="for Firth, such as 'mpirun -n 4'")
    parser.add_argument("--scorer", help="takes vectors and labels, and prints scores as JSON")
    add_other_flag(parser, "input")
    add_peer_runs_flag(parser)
    args = parser.parse_args()

    results: dict[str, list[dict[str, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, vectors = folder / "model", folder / "vectors"
        if "gensim-walks" in contestants(args, folder, 0):
            # In a process of its own, since later children would inherit this one's peak memory.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(write_walks, args.input, folder / "walks").result()
        for number, seed in enumerate(args.seeds):
            for contestant, command in contestants(args, folder, seed).items():
                if number >= args.peer_runs and not contestant.startswith("firth"):
                    continue
                timing = timed(command)
                result = {"seconds": timing.seconds, "peak": timing.peak_mb}
                if vectors.exists():
                    firth_json("import", vectors, "-o", model)
                    vectors.unlink()
                elif args.kind == "docs":
                    result["finds_itself"] = finds_itself(args.input, model, seed)
                results[contestant].append(result | scores(args, model))
                print(contestant, results[contestant][-1], file=sys.stderr)

    rows = [["Run", "Seconds", "Peak MB", "Scores"]]
    for contestant, runs in results.items():
        seconds, peak, *others = ([run[figure] for run in runs] for figure in runs[0])
        means = (f"{n} {mean(x):.4f}" for n, x in zip(list(runs[0])[2:], others, strict=True))
        rows.append([contestant, f"{median(seconds):.2f}", f"{max(peak):.0f}", ", ".join(means)])
    print_table(rows)


if __name__ == "__main__":
    main()
