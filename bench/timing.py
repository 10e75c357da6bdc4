"""Timing whole processes, for benchmarks that alternate their contestants."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIRTH = Path(__file__).resolve().parents[1] / "build" / "release" / "firth"

Command = Sequence[str | Path | float]

PEERS: Command = [sys.executable, Path(__file__).with_name("peers.py")]


@dataclass
class Timing:
    seconds: float
    peak_mb: float
    output: str


def timed(command: Command) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def add_other_flag(parser: argparse.ArgumentParser, source: str) -> None:
    parser.add_argument(
        "--other",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "COMMAND"),
        help=f"a program that reads {{{source}}} and writes word2vec vectors to {{vectors}}",
    )


def add_peer_runs_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer-runs", type=int, default=sys.maxsize, help="peers join only this many rounds"
    )


def firth_json(*arguments: str | Path) -> Any:
    return json.loads(timed([FIRTH, *arguments, "--json"]).output)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(row) + " |")
