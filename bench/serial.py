"""The share of a training run's processor time that more cores would not shorten, by stage.

It needs `perf`, and a machine with two or more cores and nothing else to do. `perf` samples each
thread's call stack and records each context switch. A sample is serial if

- its thread is the only one that can run, or
- it is inside a section that threads enter one at a time, even while others have work. Such
  sections are known by the names in --locked; a short one under any other mutex is not counted.

The first includes start-up and exit, and the end of a parallel loop, when one thread still works.
On a busy machine it comes out too high, since a thread that has been woken but has no core yet
looks asleep; the samples of the first thread and those under a lock are still right.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kinds import DOCS, WALKS
from timing import FIRTH, print_table
from words import WORKLOAD

TOPICS = "--alpha 0.1 --beta 0.01 --fixed-priors --sweeps 100 --tokenizer whitespace --min-count 1"
RUNS = {
    "words": f"words english.txt {WORKLOAD}",
    "subwords": f"words english.txt {WORKLOAD} --subwords",
    "topics": f"topics articles.txt {TOPICS} --topics 20",
    "docs": f"docs reviews.tsv {DOCS}",
    "graph": f"graph blogcatalog.edges {WALKS}",
    "beauty": "items beauty.csv",
    "retail": "items retail.csv",
    "newsgroups": "classifier newsgroups.train.txt",
    "cooking": "classifier cooking.train.txt",
}

# Firth's two ordered sections, a barrier's completion, and the kernel's lock on a file's pages.
LOCKED = r"OrderedLoop::(take|hand_on)|Barrier::wait|generic_perform_write|file_buffered_write"
# Functions that every stage has above it, and so name none.
PLUMBING = re.compile(
    r"cli::|^(train|train_model|run_workers|for_each_\w+|Training::read|Driver::(run|save)|\w+Kind::\w+)$"
    r"|OrderedLoop|operator\(\)|Group::together|run_on_ranks|StreamingGather::run"
)
HEADING = re.compile(r"\s*(\d+)/(\d+)\s+[\d.]+:\s*(.*)")


@dataclass
class Sample:
    on_first_thread: bool
    alone: bool
    stack: list[str] = field(default_factory=list)  # From the innermost call outwards.


def samples_in(trace: str) -> Iterator[Sample]:
    runnable: set[int] = set()
    sample = None
    for line in trace.splitlines():
        heading = HEADING.match(line)
        if not heading:
            if sample and line.strip():
                sample.stack.append(line.strip().partition(" ")[2])
            continue
        if sample:
            yield sample
        sample = None
        process, thread, event = int(heading[1]), int(heading[2]), heading[3]
        if started := re.match(r"PERF_RECORD_FORK\(\d+:(\d+)", event):
            runnable.add(int(started[1]))
        elif event.startswith("PERF_RECORD_SWITCH IN") or "preempt" in event:
            runnable.add(thread)
        elif event.startswith(("PERF_RECORD_SWITCH OUT", "PERF_RECORD_EXIT")):
            runnable.discard(thread)
        elif not event.startswith("PERF_RECORD"):
            sample = Sample(thread == process, runnable <= {thread})
    if sample:
        yield sample


def stage_of(stack: list[str], depth: int) -> str:
    names: list[str] = []
    for symbol in reversed(stack):
        name = symbol.replace("(anonymous namespace)::", "")
        own = re.match(r"firth::([\w:~]+(\(\))?)", name)
        if own and not PLUMBING.search(own[1]) and own[1] not in names:
            names.append(own[1])
    return " > ".join(names[:depth]) or "starting and ending the process or a thread"


def record(command: list[str], folder: Path, args: argparse.Namespace) -> str:
    data = str(folder / "perf.data")
    perf = ["perf", "record", "--quiet", "--no-buildid", "-o", data, "--switch-events", "-m", "64M"]
    perf += ["-e", "cpu-clock", "-F", str(args.frequency), "--call-graph", "dwarf,16384"]
    subprocess.run([*perf, *command], check=True, cwd=args.data, stdout=subprocess.DEVNULL)
    script = ["perf", "script", "-i", data, "--no-inline", "-F", "pid,tid,time,ip,sym"]
    script += ["--show-switch-events", "--show-task-events"]
    return subprocess.run(script, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(name: str, args: argparse.Namespace) -> list[str]:
    stages: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    total = 0
    with tempfile.TemporaryDirectory() as folder:
        command = [str(args.firth.resolve()), "train", *shlex.split(RUNS.get(name, name))]
        command += ["-o", f"{folder}/model", "--quiet", "--threads", str(args.threads)]
        for _ in range(args.runs):
            for sample in samples_in(record(command, Path(folder), args)):
                total += 1
                if sample.alone and sample.on_first_thread:
                    cause = "first thread"
                elif any(re.search(args.locked, symbol) for symbol in sample.stack):
                    cause = "lock"
                elif sample.alone:
                    cause = "one worker"
                else:
                    continue
                causes[cause] += 1
                stages[f"{stage_of(sample.stack, args.depth)} ({cause})"] += 1
    milliseconds = 1000 / args.frequency / args.runs
    print(f"{name}:", file=sys.stderr)
    for stage, count in stages.most_common(args.stages):
        print(f"  {count / total:6.2%} {count * milliseconds:6.1f} ms  {stage}", file=sys.stderr)
    counts = [causes["first thread"], causes["lock"], causes["one worker"], causes.total()]
    return [name, f"{total * milliseconds / 1000:.2f}", *(f"{n / total:.1%}" for n in counts)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with the benchmarks' files")
    parser.add_argument(
        "--only",
        nargs="+",
        default=list(RUNS),
        help=f"any of {', '.join(RUNS)}, or the arguments of `firth train` as one string",
    )
    parser.add_argument("--firth", type=Path, default=FIRTH)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--frequency", type=int, default=1000, help="samples a second")
    parser.add_argument("--stages", type=int, default=8, help="how many to name for each run")
    parser.add_argument("--depth", type=int, default=2, help="how many functions name a stage")
    parser.add_argument("--locked", default=LOCKED, help="matches functions that hold a lock")
    args = parser.parse_args()
    header = ["Run", "Processor seconds", "First thread", "Under a lock", "One worker", "Serial"]
    print_table([header, *(measure(name, args) for name in args.only)])


if __name__ == "__main__":
    main()
