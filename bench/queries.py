"""Queries as whole processes: every key's neighbours beside NumPy, and one key of a 2 GB model."""

import argparse
import os
import random
import tempfile
from pathlib import Path
from statistics import median

from timing import FIRTH, PEERS, Command, Timing, print_table, timed

LARGE_KEYS, LARGE_DIM = 4_000_000, 128


def neighbours(model: Path, folder: Path) -> dict[str, Command]:
    table = folder / "vectors.npy"
    timed([FIRTH, "export", model, "--format", "npy", "-o", table, "--json"])
    flags: Command = ["--format", "neighbours", "--top", "10", "-o", folder / "neighbours.csv"]
    commands: dict[str, Command] = {"Neighbours, Firth": [FIRTH, "export", model, *flags]}
    for rows in (256, 1024, 4096):
        commands[f"Neighbours, NumPy, {rows} rows"] = [*PEERS, "numpy_neighbours", table, rows]
    return commands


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
    args = parser.parse_args()

    results: dict[str, list[Timing]] = {}
    with tempfile.TemporaryDirectory() as folder:
        commands = neighbours(args.model, Path(folder))
        large = write_large_model(Path(folder))
        for _ in range(args.runs):
            for name, command in commands.items():
                results.setdefault(name, []).append(timed(command))
            for name, cached in (("One key, from the disk", False), ("One key, cached", True)):
                results.setdefault(name, []).append(look_up(large, cached))

    rows = [["Run", "Seconds", "Peak MB"]]
    for name, runs in results.items():
        seconds, peak = median(run.seconds for run in runs), max(run.peak_mb for run in runs)
        rows.append([name, f"{seconds:.4f}", f"{peak:.0f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
