"""LDA beside tomotopy: sampling time of 100 sweeps with fixed priors, run in turn."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import lgamma
from pathlib import Path
from statistics import mean, median

from timing import FIRTH, PEERS, print_table, timed

BETA = 0.01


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


def workload(topics: int) -> list[str]:
    flags = f"--topics {topics} --alpha {alpha_for(topics)} --beta {BETA} --fixed-priors"
    return f"{flags} --sweeps 100 --tokenizer whitespace --min-count 1".split()


def run(tool: str, text: Path, topics: int, threads: int, seed: int) -> tuple[float, float, float]:
    """Seconds of sampling, the likelihood and the peak memory."""
    alpha = alpha_for(topics)
    with tempfile.TemporaryDirectory() as folder:
        model, assignments = Path(folder, "model"), Path(folder, "assignments")
        if tool == "firth":
            flags = f"--threads {threads} --seed {seed} --quiet --json".split()
            timing = timed([FIRTH, "train", "topics", text, "-o", model, *workload(topics), *flags])
            seconds = json.loads(timing.output)["seconds"]["train"]
            timed([FIRTH, "export", model, "--format", "assignments", "-o", assignments])
        else:
            timing = timed(
                [*PEERS, "tomotopy_topics", text, assignments, topics, alpha, BETA, threads, seed]
            )
            seconds = float(timing.output)
        # In a process of its own, since later children would inherit this one's peak memory.
        with ProcessPoolExecutor(1) as scorer:
            score = scorer.submit(log_likelihood, text, assignments, topics, alpha).result()
        return seconds, score, timing.peak_mb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="one document a line, every word to be kept")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 1000])
    parser.add_argument("--threads", type=int, nargs="+", default=[2])
    parser.add_argument(
        "--tools", nargs="+", choices=["firth", "tomotopy"], default=["firth", "tomotopy"]
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    args = parser.parse_args()

    results: dict[tuple[int, str, int], list[tuple[float, float, float]]] = {}
    for topics in args.topics:
        for seed in args.seeds:
            for tool in args.tools:
                for threads in args.threads:
                    result = run(tool, args.text, topics, threads, seed)
                    results.setdefault((topics, tool, threads), []).append(result)
                    print(topics, tool, threads, *(f"{x:.4f}" for x in result), file=sys.stderr)

    rows = [["Topics", "Tool", "Threads", "Seconds", "Likelihood", "Peak MB"]]
    for key, runs in results.items():
        seconds, scores, peaks = zip(*runs, strict=True)
        rows.append(
            [*map(str, key), f"{median(seconds):.2f}", f"{mean(scores):.3f}", f"{max(peaks):.0f}"]
        )
    print_table(rows)


if __name__ == "__main__":
    main()
