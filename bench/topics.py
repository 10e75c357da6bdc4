"""LDA beside tomotopy: the sampling time to the likelihood of its 100 sweeps, with fixed priors.

For each seed, tomotopy runs and then Firth does. Firth's time includes its start, and is that of a
whole run of the fewest sweeps, in steps of five, that ends at or above tomotopy's likelihood.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from math import lgamma
from pathlib import Path
from statistics import mean, median

from timing import FIRTH, PEERS, Command, add_peer_runs_flag, print_table, timed

BETA = 0.01
SWEEPS = 100
STEP = 5
MOST_SWEEPS = 300


@dataclass
class Run:
    sweeps: int
    seconds: float
    likelihood: float
    peak_mb: float


def alpha_for(topics: int) -> float:
    return 0.05 if topics >= 1000 else 0.1


def log_likelihood(text: Path, assignments: Path, topics: int, alpha: float) -> float:
    """Joint, per token, from the assignments alone, so that both tools get the same scorer."""
    in_words: Counter[tuple[str, str]] = Counter()
    totals: Counter[str] = Counter()
    total = 0.0
    with text.open() as documents, assignments.open() as states:
        for document, state in zip(documents, states, strict=True):
            chosen = state.split()
            in_words.update(zip(document.split(), chosen, strict=True))
            totals.update(chosen)
            total += sum(lgamma(n + alpha) - lgamma(alpha) for n in Counter(chosen).values())
            total -= lgamma(len(chosen) + topics * alpha) - lgamma(topics * alpha)
    beta_sum = BETA * len({word for word, _ in in_words})
    total += sum(lgamma(n + BETA) - lgamma(BETA) for n in in_words.values())
    total -= sum(lgamma(n + beta_sum) - lgamma(beta_sum) for n in totals.values())
    return total / totals.total()


def score(text: Path, assignments: Path, topics: int) -> float:
    # In a process of its own, since later children would inherit this one's peak memory.
    with ProcessPoolExecutor(1) as scorer:
        return scorer.submit(log_likelihood, text, assignments, topics, alpha_for(topics)).result()


def workload(topics: int, sweeps: int = SWEEPS) -> list[str]:
    flags = f"--topics {topics} --alpha {alpha_for(topics)} --beta {BETA} --fixed-priors"
    return f"{flags} --sweeps {sweeps} --tokenizer whitespace --min-count 1".split()


def run_tomotopy(text: Path, topics: int, threads: int, seed: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        assignments = Path(folder, "assignments")
        settings = [topics, alpha_for(topics), BETA, threads, seed]
        timing = timed([*PEERS, "tomotopy_topics", text, assignments, *settings])
        return Run(SWEEPS, float(timing.output), score(text, assignments, topics), timing.peak_mb)


def run_firth(text: Path, topics: int, flags: list[str], target: float) -> tuple[Run, Run]:
    """A run of as many sweeps as the peer's, and the shortest that reaches the target."""
    with tempfile.TemporaryDirectory() as folder:
        model, assignments = Path(folder, "model"), Path(folder, "assignments")

        def train(sweeps: int) -> tuple[Run, dict[int, float]]:
            command: Command = [FIRTH, "train", "topics", text, "-o", model, "--quiet", "--json"]
            timing = timed([*command, *workload(topics, sweeps), *flags])
            account = json.loads(timing.output)
            trace = dict(zip(account["traced_sweeps"], account["log_likelihood"], strict=True))
            return Run(sweeps, account["seconds"]["train"], trace[sweeps], timing.peak_mb), trace

        whole, trace = train(SWEEPS)
        too_few = max((sweep for sweep in trace if trace[sweep] < target), default=0)
        for sweeps in range(too_few // STEP * STEP + STEP, MOST_SWEEPS + 1, STEP):
            shortest, _ = train(sweeps)
            if shortest.likelihood >= target:
                break
        else:
            sys.exit(f"{topics} topics did not reach {target:.3f} in {MOST_SWEEPS} sweeps")
        timed([FIRTH, "export", model, "--format", "assignments", "-o", assignments])
        if abs(score(text, assignments, topics) - shortest.likelihood) > 1e-4:
            sys.exit("the likelihood that Firth reports is not that of its assignments")
        return whole, shortest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path, help="one document a line, every word to be kept")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 1000])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--deterministic", action="store_true", help="pass that flag to Firth")
    parser.add_argument("--target", type=float, help="a likelihood to reach, without tomotopy")
    add_peer_runs_flag(parser)
    args = parser.parse_args()

    rows = [["Topics", "Tool", "Sweeps", "Seconds", "Likelihood", "Peak MB", "Times sooner"]]
    for topics in args.topics:
        results: dict[str, list[Run]] = {}
        target = args.target
        for number, seed in enumerate(args.seeds):
            runs: dict[str, Run] = {}
            # The target moves between seeds, so the peer sits out only where it is slow.
            if args.target is None and (number < args.peer_runs or topics < 1000):
                runs["tomotopy"] = run_tomotopy(args.text, topics, args.threads, seed)
                target = runs["tomotopy"].likelihood
            flags = f"--threads {args.threads} --seed {seed}".split()
            flags += ["--deterministic"] if args.deterministic else []
            runs["Firth"], runs["Firth, to that likelihood"] = run_firth(
                args.text, topics, flags, target
            )
            for tool, run in runs.items():
                results.setdefault(tool, []).append(run)
                print(topics, seed, tool, run, file=sys.stderr)
        seconds = {tool: median(run.seconds for run in each) for tool, each in results.items()}
        rows += [
            [
                str(topics),
                tool,
                f"{median(run.sweeps for run in each):g}",
                f"{seconds[tool]:.2f}",
                f"{mean(run.likelihood for run in each):.3f}",
                f"{max(run.peak_mb for run in each):.0f}",
                f"{seconds['tomotopy'] / seconds[tool]:.1f}" if "tomotopy" in seconds else "",
            ]
            for tool, each in results.items()
        ]
    print_table(rows)


if __name__ == "__main__":
    main()
