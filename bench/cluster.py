"""Firth on several ranks beside one process: time, score and traffic from the same runs."""

import argparse
import json
import shlex
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import topics
import words
from timing import FIRTH, Command, print_table, timed

LOOPBACK = (
    "mpirun --oversubscribe --bind-to none --allow-run-as-root"
    " --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"
)
COLUMNS = {"Score": ".3f", "Bytes a token": ".1f", "Local": ".2%", "Peak MB": ".0f"}


def run(args: argparse.Namespace, setting: str, seed: int, model: Path) -> list[float]:
    """Seconds, and then the figures of `COLUMNS`."""
    ranks, *flags = setting.split()
    if "--threads" not in flags:
        flags += ["--threads", "2" if ranks == "1" else "1"]
    launcher: Command = [] if ranks == "1" else [*shlex.split(args.launcher), "-n", ranks]
    workload = words.WORKLOAD.split() if args.kind == "words" else topics.workload(100)
    command = [*launcher, FIRTH, "train", args.kind, args.text, "-o", model, *workload, *flags]
    timing = timed([*command, "--seed", seed, "--quiet", "--json"])
    account = json.loads(timing.output)
    if args.kind == "words":
        passes, score = len(account["loss"]), words.score(args, model) if args.analogies else 0
    else:
        passes, score = account["traced_sweeps"][-1], account["log_likelihood"][-1]
    cluster = account.get("cluster", {"bytes_sent": 0, "local_share": 1})
    traffic = cluster["bytes_sent"] / account["tokens"] / passes
    return [timing.seconds, score, traffic, cluster["local_share"], timing.peak_mb]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["words", "topics"])
    parser.add_argument("text")
    parser.add_argument("settings", nargs="+", help="ranks and flags: 1 '4 --placement adaptive'")
    parser.add_argument("--flags", default="", help="for every setting: --flags='--rate 0.025'")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--launcher", default=LOOPBACK)
    words.add_scoring_flags(parser, required=False)
    args = parser.parse_args()

    results: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seed in args.seeds:
            for setting in args.settings:
                result = run(args, f"{setting} {args.flags}", seed, Path(folder, "model"))
                results.setdefault(setting, []).append(result)
                print(setting, *(f"{figure:.4f}" for figure in result), file=sys.stderr)

    rows = [["Ranks and flags", "Seconds", *COLUMNS]]
    for setting, runs in results.items():
        seconds, *others = zip(*runs, strict=True)
        means = map(format, map(mean, others), COLUMNS.values())
        rows.append([setting, f"{median(seconds):.1f}", *means])
    print_table(rows)


if __name__ == "__main__":
    main()
