"""Seed words, covariates and short texts: what they find, and what they cost."""

import argparse
import csv
import io
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import digamma, gammaln
from timing import FIRTH, PEERS, firth_json, print_table, timed

BETA = 0.01
SEEDS = """sci.space: space nasa orbit
rec.sport.hockey: hockey nhl playoffs
rec.sport.baseball: baseball pitcher inning
sci.crypt: encryption clipper key
sci.med: doctor disease patients
rec.autos: car engine dealer
rec.motorcycles: bike motorcycle ride
talk.politics.guns: gun firearms weapons
talk.politics.mideast: israel arab armenian
soc.religion.christian: church jesus christ
"""


def train(source: Path, flags: str) -> tuple[Path, float]:
    """The model, and the seconds of training."""
    model = source.with_suffix(".firth")
    account = firth_json("train", "topics", source, "-o", model, "--quiet", *flags.split())
    return model, account["seconds"]["train"]


def export(model: Path, *arguments: str | Path) -> str:
    return timed([FIRTH, "export", model, "-o", "-", "--format", *arguments]).output


def rows_of(text: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(io.StringIO(text))


def write_table(path: Path, columns: dict[str, list[str]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def read_posts(path: Path) -> dict[str, list[str]]:
    posts = [
        line.removeprefix("__label__").partition(" ") for line in path.read_text().splitlines()
    ]
    return {"group": [post[0] for post in posts], "text": [post[2] for post in posts]}


def seeds(args: argparse.Namespace, folder: Path) -> None:
    table = write_table(folder / "posts.csv", read_posts(args.posts))
    (folder / "seeds").write_text(SEEDS)
    rows = [["Seed", "Plain: seconds", "Seeded: seconds", "Commonest in their own group"]]
    for seed in args.seeds:
        flags = f"--topics 20 --sweeps {args.sweeps} --seed {seed}"
        _, plain = train(table, flags)
        model, seeded = train(table, f"{flags} --seed-words {folder / 'seeds'}")
        shares = rows_of(export(model, "topic-groups", table, "--by", "group"))
        best = {
            row["name"]: row["group"] for row in sorted(shares, key=lambda r: float(r["share"]))
        }
        at_home = sum(name == group for name, group in best.items())
        rows.append([str(seed), f"{plain:.2f}", f"{seeded:.2f}", f"{at_home} of 10"])
    print_table(rows)


def best_log_prior(counts: NDArray[np.float64]) -> float:
    """log p(z) of one group's documents, at the alpha that suits them best."""
    lengths = counts.sum(1)
    cells, times = np.unique(
        np.column_stack([np.nonzero(counts)[1], counts[counts > 0]]), axis=0, return_counts=True
    )
    topic, count = cells[:, 0].astype(int), cells[:, 1]

    def loss(logs: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        alpha = np.exp(logs)
        value = times @ (gammaln(alpha[topic] + count) - gammaln(alpha[topic]))
        value -= (gammaln(alpha.sum() + lengths) - gammaln(alpha.sum())).sum()
        gains = times * (digamma(alpha[topic] + count) - digamma(alpha[topic]))
        slope = np.bincount(topic, gains, len(alpha)).astype(np.float64)
        slope -= (digamma(alpha.sum() + lengths) - digamma(alpha.sum())).sum()
        return -value, -slope * alpha

    start = np.full(counts.shape[1], -2.0)
    return -float(minimize(loss, start, jac=True, bounds=[(-14, 5)] * len(start)).fun)


def dmr_likelihood(posts: dict[str, list[str]], assignments: str, topics: int) -> float:
    """Joint, per token, from the assignments alone, so that both tools get the same scorer."""
    states = [list(map(int, line.split())) for line in assignments.splitlines()]
    words = " ".join(posts["text"]).split()
    cells = Counter(zip(words, (k for state in states for k in state), strict=True))
    counts = np.array([np.bincount(state, minlength=topics) for state in states], float)
    beta_sum = BETA * len(set(words))
    total = (gammaln(np.array(list(cells.values())) + BETA) - gammaln(BETA)).sum()
    total -= (gammaln(counts.sum(0) + beta_sum) - gammaln(beta_sum)).sum()
    groups = np.array(posts["group"])
    return float(total + sum(best_log_prior(counts[groups == g]) for g in set(groups))) / len(words)


def covariates(args: argparse.Namespace, folder: Path) -> None:
    """Both tools get the words that Firth keeps by default, with alpha 0.1 and beta fixed."""
    posts = read_posts(args.posts)
    model, _ = train(write_table(folder / "posts.csv", posts), "--topics 1 --sweeps 1")
    kept: dict[int, list[str]] = {}
    for line in export(model, "mallet-state").splitlines()[3:]:
        document, _, _, _, word, _ = line.split()
        kept.setdefault(int(document), []).append(word)
    posts = {"group": [posts["group"][d] for d in kept], "text": list(map(" ".join, kept.values()))}
    table, result = write_table(folder / "kept.csv", posts), folder / "assignments"
    fixed = f"--alpha 0.1 --beta {BETA} --fixed-priors --tokenizer whitespace --min-count 1"
    rows = [["Topics", "Tool", "Seconds", "Likelihood"]]
    for topics in args.topics:
        runs: dict[str, list[tuple[float, float]]] = {"firth": [], "tomotopy": []}
        for seed in args.seeds:
            flags = f"--topics {topics} --sweeps {args.sweeps} --threads 2 --seed {seed}"
            model, seconds = train(table, f"{flags} {fixed} --covariates group")
            runs["firth"].append(
                (seconds, dmr_likelihood(posts, export(model, "assignments"), topics))
            )
            seconds = float(timed([*PEERS, "tomotopy_dmr", table, result, topics, 2, seed]).output)
            runs["tomotopy"].append((seconds, dmr_likelihood(posts, result.read_text(), topics)))
            print(topics, seed, {tool: each[-1] for tool, each in runs.items()}, file=sys.stderr)
        for tool, each in runs.items():
            times, scores = zip(*each, strict=True)
            rows.append([str(topics), tool, f"{median(times):.2f}", f"{mean(scores):.3f}"])
    print_table(rows)


def planted_priors(arm: NDArray[np.float64], dose: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of five topics. The treatment raises the first, and the dose the second."""
    return 0.3 * np.exp(np.outer(arm, [0.5, 0, 0, 0, 0]) + np.outer(dose, [0, 0.3, 0, 0, 0]))


def coverage(args: argparse.Namespace, folder: Path) -> None:
    """The truth is the slope of each topic's expected share in the whole population."""
    draw = np.random.default_rng(1)
    arm, dose = draw.integers(2, size=10**6).astype(float), draw.normal(size=10**6)
    priors = planted_priors(arm, dose)
    design = np.column_stack([np.ones(len(arm)), arm, dose])
    slopes = np.linalg.lstsq(design, priors / priors.sum(1, keepdims=True), rcond=None)[0]
    truth = {"treated": slopes[1], "per unit": slopes[2]}
    rows = [["Words", "Planted effects found", "Intervals that cover", "Effect over the truth"]]
    for length in args.lengths:
        found, covered, ratios = [], [], []
        for run in range(args.runs):
            words = draw.dirichlet(np.full(500, 0.1), 5)
            arm, dose = draw.integers(2, size=1000).astype(float), draw.normal(size=1000)
            mixes = np.array([draw.dirichlet(each) for each in planted_priors(arm, dose)]) @ words
            columns = {
                "arm": ["treated" if each else "control" for each in arm],
                "dose": list(map(str, dose)),
                "text": [" ".join(map(str, draw.choice(500, length, p=mix))) for mix in mixes],
            }
            flags = f"--topics 5 --sweeps {args.sweeps} --seed {run} --min-count 1 --threads 1"
            table = write_table(folder / "study.csv", columns)
            model, _ = train(table, f"{flags} --tokenizer whitespace --covariates arm,dose")
            planted = [
                int(words[:, [int(each["key"]) for each in topic["frequent"]]].sum(1).argmax())
                for topic in firth_json("topics", model)
            ]
            for row in rows_of(export(model, "effects")):
                if row["level"] not in truth:
                    continue
                topic = planted[int(row["topic"])]
                true = float(truth[row["level"]][topic])
                covered.append(float(row["low"]) <= true <= float(row["high"]))
                if (row["level"], topic) in (("treated", 0), ("per unit", 1)):
                    found.append(float(row["low"]) > 0)
                    ratios.append(float(row["effect"]) / true)
        share = f"{mean(covered):.1%} of {len(covered)}"
        rows.append([str(length), f"{sum(found)} of {2 * args.runs}", share, f"{mean(ratios):.2f}"])
    print_table(rows)


def short(args: argparse.Namespace, folder: Path) -> None:
    """A million texts of three words, drawn by Zipf's law from 100,000."""
    draw = np.random.default_rng(1)
    ends = np.cumsum(1 / np.arange(1, 100_001))
    with (folder / "short.txt").open("w") as file:
        for _ in range(100):  # In parts, since a child inherits this process's peak memory.
            np.savetxt(file, np.searchsorted(ends, ends[-1] * draw.random((10_000, 3))), "w%d")
    rows = [["Topics", "Peak MB", "Seconds"]]
    for topics in args.topics:
        flags = f"--topics {topics} --sweeps {args.sweeps} --quiet".split()
        run = timed([FIRTH, "train", "topics", folder / "short.txt", "-o", folder / "m", *flags])
        rows.append([str(topics), f"{run.peak_mb:.0f}", f"{run.seconds:.1f}"])
    print_table(rows)


def main() -> None:
    jobs = {job.__name__: job for job in (seeds, covariates, coverage, short)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("posts", type=Path, nargs="?", help="20 Newsgroups, as __label__ lines")
    parser.add_argument("--sweeps", type=int, default=100, help="Firth's; tomotopy makes 100")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--lengths", type=int, nargs="+", default=[10, 30, 100])
    parser.add_argument("--runs", type=int, default=40)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, Path(folder))


if __name__ == "__main__":
    main()
