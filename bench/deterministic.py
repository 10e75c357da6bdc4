"""What --deterministic costs: each kind's benchmark with it and without, run in turn."""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

from serial import RUNS
from timing import FIRTH, Command, print_table, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the benchmarks' files")
    parser.add_argument("--only", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    os.chdir(args.data)

    rows = [["Run", "Times as long", "Range"]]
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only:
            train: Command = [
                FIRTH,
                "train",
                *RUNS[name].split(),
                "-o",
                Path(folder, "model"),
                "--quiet",
            ]
            pairs = [
                [
                    timed([*train, "--threads", args.threads, *flags]).seconds
                    for flags in ([], ["--deterministic"])
                ]
                for _ in range(args.runs)
            ]
            ratios = [repeatable / free for free, repeatable in pairs]
            rows.append([name, f"{median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
