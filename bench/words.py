"""Word vectors beside their peers: whole processes, run in turn, with medians and scores."""

import argparse
import shlex
import sys
import tempfile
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

WORKLOAD = "--dim 128 --window 5 --subsample 1e-4 --min-count 5 --epochs 5"
PLAIN = f"{WORKLOAD} --postprocess no"
VARIANTS = {
    "skipgram": f"{PLAIN} --rate 0.025",
    "skipgram-default": WORKLOAD,
    "cbow": f"{PLAIN} --method cbow",
    "hierarchical": f"{WORKLOAD} --hierarchical --rate 0.025",
    "adagrad": f"{WORKLOAD} --optimizer adagrad",
    "defaults": "",
    # The quickest settings found that reach a score of 0.54.
    "quick": "--method cbow --epochs 3 --window 8 --subsample 2e-5 --rate 0.2 --negative 4",
}
# The same two for --baseline, a build of the first release.
BASELINE_VARIANTS = {
    "defaults": "",
    "quick": "--epochs 3 --window 8 --subsample 3e-5 --rate 0.07",
}


def contestants(
    args: argparse.Namespace, model: Path, vectors: Path, seed: int
) -> dict[str, Command]:
    def runs_of(prefix: str, program: Path, variants: dict[str, str]) -> dict[str, Command]:
        train: Command = [program, "train", "words", args.text, "-o", model, "--quiet"]
        return {
            f"{prefix}-{name}": [*train, "--threads", args.threads, "--seed", seed, *flags.split()]
            for name, flags in variants.items()
        }

    known = runs_of("firth", FIRTH, VARIANTS)
    if args.baseline:
        known |= runs_of("baseline", args.baseline, BASELINE_VARIANTS)
    for method in ("skipgram", "cbow"):
        known[f"gensim-{method}"] = [
            *PEERS,
            "gensim_words",
            method,
            args.text,
            vectors,
            args.threads,
        ]
    known["fasttext-skipgram"] = [*PEERS, "fasttext_words", args.text, vectors, args.threads]
    chosen = {name: known[name] for name in args.only or known}
    for name, line in args.other:
        chosen[name] = [word.format(text=args.text, vectors=vectors) for word in shlex.split(line)]
    return chosen


def add_scoring_flags(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--analogies", required=required)
    parser.add_argument("--pairs", required=required, nargs="+", default=[])


def score(args: argparse.Namespace, model: Path) -> float:
    """The mean of the analogy accuracy and the pairs' rank correlations."""
    pairs = [word for path in args.pairs for word in ("--pairs", path)]
    scores = firth_json("eval", model, "--analogies", args.analogies, *pairs)
    return float(
        mean([scores["analogies"][0]["accuracy"], *(p["spearman"] for p in scores["pairs"])])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    add_scoring_flags(parser)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", help="such as firth-cbow gensim-cbow")
    parser.add_argument(
        "--baseline",
        type=Path,
        help="an earlier firth, run as baseline-defaults and baseline-quick",
    )
    add_other_flag(parser, "text")
    add_peer_runs_flag(parser)
    args = parser.parse_args()

    results: dict[str, list[tuple[float, float, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        model, vectors = Path(folder, "model"), Path(folder, "vectors")
        for seed in range(1, args.runs + 1):
            for name, command in contestants(args, model, vectors, seed).items():
                if seed > args.peer_runs and not name.startswith(("firth", "baseline")):
                    continue
                timing = timed(command)
                if vectors.exists():
                    firth_json("import", vectors, "-o", model)
                    vectors.unlink()
                result = (timing.seconds, score(args, model), timing.peak_mb)
                model.unlink()
                results.setdefault(name, []).append(result)
                print(name, *(f"{figure:.4f}" for figure in result), file=sys.stderr)

    rows = [["Run", "Seconds", "Range", "Score", "Peak MB"]]
    for name, runs in results.items():
        seconds, scores, peaks = zip(*runs, strict=True)
        spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
        rows.append(
            [name, f"{median(seconds):.1f}", spread, f"{mean(scores):.3f}", f"{max(peaks):.0f}"]
        )
    print_table(rows)


if __name__ == "__main__":
    main()
