"""The Python package beside the command and gensim: skip-gram from a path and from token lists."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from gensim.models import Word2Vec
from timing import FIRTH, print_table, timed
from words import VARIANTS, add_scoring_flags, score

import firth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    add_scoring_flags(parser)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--gensim-runs", type=int, default=1, help="each takes minutes")
    args = parser.parse_args()
    with open(args.text) as lines:
        sentences = [line.split() for line in lines]

    def command(model: Path) -> None:
        flags = f"{VARIANTS['skipgram']} --threads 2 --quiet"
        timed([FIRTH, "train", "words", args.text, "-o", model, *flags.split()])

    def package(source: str | list[list[str]], model: Path) -> None:
        firth.train_words(source, output=model, subsample=1e-4, rate=0.025, threads=2, quiet=True)

    def gensim(model: Path) -> None:
        trained = Word2Vec(sentences, sg=1, vector_size=128, sample=1e-4, workers=2)
        trained.wv.save_word2vec_format(f"{model}.bin", binary=True)
        firth.import_vectors(f"{model}.bin", output=model)

    contestants: dict[str, Callable[[Path], None]] = {
        "command": command,
        "package, path": lambda model: package(args.text, model),
        "package, lists": lambda model: package(sentences, model),
        "gensim, lists": gensim,
    }
    results: dict[str, list[tuple[float, float]]] = {}
    for run in range(args.runs):
        for name, train in contestants.items():
            if train is gensim and run >= args.gensim_runs:
                continue
            with tempfile.TemporaryDirectory() as folder:
                start = time.perf_counter()
                train(Path(folder, "model"))
                result = (time.perf_counter() - start, score(args, Path(folder, "model")))
            results.setdefault(name, []).append(result)
            print(name, *(f"{figure:.3f}" for figure in result), file=sys.stderr)

    rows = [["Run", "Seconds", "Range", "Score"]]
    for name, runs in results.items():
        seconds, scores = zip(*runs, strict=True)
        spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
        rows.append([name, f"{median(seconds):.1f}", spread, f"{mean(scores):.3f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
