"""Queries as whole processes: every key's neighbours beside NumPy, and one key of a 2 GB model.

With --million, it times only the approximate neighbours of a million keys.
"""

import argparse
import csv
import itertools
import os
import random
import re
import resource
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from timing import FIRTH, PEERS, Command, Timing, firth_json, print_table, timed

TOP, CHECKED_KEYS = 10, 2000
LARGE_KEYS, LARGE_DIM = 4_000_000, 128


def neighbours(model: Path, folder: Path) -> dict[str, Command]:
    table = folder / "vectors.npy"
    timed([FIRTH, "export", model, "--format", "npy", "-o", table, "--json"])
    export: Command = [FIRTH, "export", model, "--format", "neighbours", "--top", TOP, "--quiet"]
    commands: dict[str, Command] = {
        "Neighbours, Firth": [*export, "-o", folder / "exact.csv"],
        "Neighbours, Firth --approximate": [*export, "-o", folder / "near.csv", "--approximate"],
    }
    for rows in (256, 1024, 4096):
        commands[f"Neighbours, NumPy, {rows} rows"] = [*PEERS, "numpy_neighbours", table, rows]
    return commands


def recall_of(folder: Path) -> float:
    """The share of NumPy's exact neighbours that near.csv has, for a random sample of the keys."""
    keys = (folder / "vectors.keys.txt").read_text().split("\n")[:-1]
    row_of = {key: row for row, key in enumerate(keys)}
    found: dict[str, list[int]] = {key: [] for key in random.Random(1).sample(keys, CHECKED_KEYS)}
    with (folder / "near.csv").open(newline="") as file:
        for key, _, neighbour, _ in itertools.islice(csv.reader(file), 1, None):
            if key in found:
                found[key].append(row_of[neighbour])
    vectors = np.load(folder / "vectors.npy")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    asked = [(row_of[key], rows) for key, rows in found.items() if rows]  # Or it is untrained.
    hits = 0
    for first in range(0, len(asked), 100):
        own, answers = zip(*asked[first : first + 100], strict=True)
        for key, rows, scores in zip(own, answers, vectors[list(own)] @ vectors.T, strict=True):
            scores[key] = -2
            tenth_best = np.sort(scores[scores >= scores[rows].min()])[-TOP]
            hits += int(np.count_nonzero(scores[rows] >= tenth_best))
    return hits / (TOP * len(asked))


def train_million(text: Path, model: Path, folder: Path) -> None:
    """Trains the million commonest words and pairs of words, each pair between its two words."""
    with text.open() as lines, (folder / "pairs.txt").open("w") as pairs:
        for line in lines:
            words = re.findall(r"\w+", line.lower())
            print(
                " ".join(f"{a} {a}_{b}" for a, b in itertools.pairwise(words)),
                *words[-1:],
                file=pairs,
            )
    flags = ["--tokenizer", "whitespace", "--min-count", "1", "--max-vocab", "1000000"]
    firth_json("train", "words", folder / "pairs.txt", *flags, "-o", model)


def time_million(model: Path, folder: Path) -> None:
    command = neighbours(model, folder)["Neighbours, Firth --approximate"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timing = timed(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    figures = [f"{number:.0f}" for number in (timing.seconds, processor, timing.peak_mb)]
    keys = firth_json("info", model)["account"]["vocabulary"]
    print_table(
        [
            ["Keys", "Seconds", "Processor seconds", "Peak MB", "Recall"],
            [f"{keys:,}", *figures, f"{recall_of(folder):.3f}"],
        ]
    )


def write_large_model(folder: Path) -> Path:
    vectors, model = folder / "large.bin", folder / "large.firth"
    numbers = bytes(byte & 0x3F for byte in random.randbytes(4 * LARGE_DIM))
    with vectors.open("wb") as file:
        file.write(f"{LARGE_KEYS} {LARGE_DIM}\n".encode())
        file.writelines(b"key%d %b\n" % (key, numbers) for key in range(LARGE_KEYS))
    timed([FIRTH, "import", vectors, "-o", model, "--json"])
    vectors.unlink()
    return model


def look_up(model: Path, cached: bool) -> Timing:
    if not cached:
        with model.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    timing = timed([*PEERS, "firth_look_up", model, f"key{LARGE_KEYS // 3}"])
    timing.seconds = float(timing.output)
    return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model of word vectors")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--million",
        type=Path,
        metavar="TEXT",
        help="a text to train the model on, unless it exists",
    )
    args = parser.parse_args()

    if args.million:
        with tempfile.TemporaryDirectory() as folder:
            if not args.model.exists():
                train_million(args.million, args.model, Path(folder))
            time_million(args.model, Path(folder))
        return

    results: dict[str, list[Timing]] = {}
    with tempfile.TemporaryDirectory() as folder:
        commands = neighbours(args.model, Path(folder))
        large = write_large_model(Path(folder))
        for _ in range(args.runs):
            for name, command in commands.items():
                results.setdefault(name, []).append(timed(command))
            for name, cached in (("One key, from the disk", False), ("One key, cached", True)):
                results.setdefault(name, []).append(look_up(large, cached))
        recall = recall_of(Path(folder))

    rows = [["Run", "Seconds", "Peak MB"]]
    for name, runs in results.items():
        seconds, peak = median(run.seconds for run in runs), max(run.peak_mb for run in runs)
        rows.append([name, f"{seconds:.4f}", f"{peak:.0f}"])
    print_table(rows)
    print(f"\nThe recall of --approximate is {recall:.3f}.")


if __name__ == "__main__":
    main()
