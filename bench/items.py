"""Scores and times recommendations.

    python bench/items.py compare EVENTS FUTURE [--als FLAGS]... [--firth FLAGS]...
    python bench/items.py daily EVENTS FUTURE --time-column NAME
    python bench/items.py cold EVENTS FUTURE ATTRIBUTES
    python bench/items.py lists

FUTURE has the columns user and item: what each user later took for the first time. `compare`
alternates Firth with implicit's ALS, and gives medians. `daily` updates a model with each of the
last 27 days in turn. `cold` withholds a tenth of the items from the events. `lists` times ten
recommendations for each of 100,000 users among 100,000 items.
"""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from timing import FIRTH, Command, firth_json, print_table, timed

ALS = Path(__file__).with_name("als_peer.py")
DAYS = 27


def read(path: Path) -> Any:
    return pandas.read_csv(path, dtype=str)


def score(lists: Path, future: Any) -> tuple[float, float]:
    """Precision and hit rate at 10, over all the users of `future`."""
    hits = read(lists).merge(future, on=["user", "item"])
    users = future.user.nunique()
    return len(hits) / users / 10, hits.user.nunique() / users


def train(events: Path, model: Path, *flags: str | Path) -> Any:
    return firth_json("train", "items", events, "-o", model, "--quiet", *flags)


def recommend(model: Path, *flags: str | Path) -> Path:
    lists = model.with_suffix(".csv")
    timed([FIRTH, "recommend", model, "-o", lists, "--quiet", *flags])
    return lists


def print_scores(scores: dict[str, tuple[float, float]]) -> None:
    rows = [[name, *(f"{value:.4f}" for value in both)] for name, both in scores.items()]
    print_table([["", "Precision", "Hit rate"], *rows])


def compare(args: argparse.Namespace, folder: Path) -> None:
    future, model, lists = read(args.future), folder / "model", folder / "als.csv"
    runs = defaultdict(list)
    for seed in map(str, range(1, args.runs + 1)):
        for flags in args.firth or [""]:
            account = train(args.events, model, "--seed", seed, *shlex.split(flags))
            seconds = account["seconds"]["total"]
            runs[f"Firth {flags}".strip()].append((*score(recommend(model), future), seconds))
        columns = [f"--{role}-column={account['columns'][role]}" for role in ("user", "item")]
        for flags in args.als:
            peer: Command = [sys.executable, ALS, args.events, lists, "--seed", seed, *columns]
            seconds = json.loads(timed([*peer, *shlex.split(flags)]).output)["seconds"]["train"]
            runs[f"ALS {flags}".strip()].append((*score(lists, future), seconds))
    rows = []
    for name, own in runs.items():
        precision, hit_rate, seconds = map(statistics.median, zip(*own, strict=True))
        rows.append([name, f"{precision:.4f}", f"{hit_rate:.4f}", f"{seconds:.2f}"])
    counts = firth_json("eval", model, "--events", args.future)["events"]
    for name, key in {"Item-to-item counts": "item_to_item", "Popularity": "popular"}.items():
        scores = (f"{counts[f'{key}_{of}']:.4f}" for of in ("precision", "hit_rate"))
        rows.append([name, *scores, ""])
    print_table([["", "Precision", "Hit rate", "Seconds"], *rows])


def daily(args: argparse.Namespace, folder: Path) -> None:
    events, future, model = read(args.events), read(args.future), folder / "model"
    days = pandas.to_datetime(events[args.time_column]).dt.date
    last_days = sorted(set(days))[-DAYS:]
    part = folder / "part.csv"
    events[days < last_days[0]].to_csv(part, index=False)
    train(part, model)
    scores = {"Never updated": score(recommend(model), future)}
    seconds = []
    for day in last_days:
        events[days == day].to_csv(part, index=False)
        account = train(part, model, "--init", model)
        seconds.append(account["seconds"]["total"])
    scores["Updated daily"] = score(recommend(model), future)
    afresh = train(args.events, model)
    print_scores(scores | {"Trained afresh": score(recommend(model), future)})
    print(f"{account['vocabulary']} items after the updates, and {afresh['vocabulary']} afresh")
    print(
        f"an update: {statistics.median(seconds):.2f} s; afresh: {afresh['seconds']['total']:.2f}"
    )


def cold(args: argparse.Namespace, folder: Path) -> None:
    events, future, model = read(args.events), read(args.future), folder / "model"
    items = events.item.drop_duplicates()
    withheld = items.sample(frac=0.1, random_state=1)
    withheld.to_csv(folder / "new.txt", index=False, header=False)
    events[~events.item.isin(withheld)].to_csv(folder / "warm.csv", index=False)
    train(folder / "warm.csv", model, "--attributes", args.attributes)
    future = future[future.item.isin(withheld)]
    print_scores(
        {
            "Among the withheld": score(recommend(model, "--among", folder / "new.txt"), future),
            "By chance": (1 / len(withheld), 10 / len(withheld)),
            "Among all": score(recommend(model), future),
            "By chance, among all": (1 / len(items), 10 / len(items)),
        }
    )


def time_lists(_: argparse.Namespace, folder: Path) -> None:
    size, model = 100_000, folder / "model"
    draw = np.random.default_rng(1)
    items = np.concatenate([np.arange(size), (size * draw.random(9 * size) ** 3).astype(int)])
    events = {"user": np.arange(10 * size) % size, "item": items, "time": np.arange(10 * size)}
    pandas.DataFrame(events).to_csv(folder / "events.csv", index=False)
    account = train(folder / "events.csv", model, "--min-count", "1", "--epochs", "1")
    bulk = timed([FIRTH, "recommend", model, "-o", folder / "lists.csv", "--quiet"])
    one = timed([FIRTH, "recommend", model, "--user", "7"])
    print(f"{account['events']['users']} users among {account['vocabulary']} items: ", end="")
    print(f"{bulk.seconds:.1f} s and {bulk.peak_mb:.0f} MB; one user: {one.seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for name, run, paths in [
        ("compare", compare, ["events", "future"]),
        ("daily", daily, ["events", "future"]),
        ("cold", cold, ["events", "future", "attributes"]),
        ("lists", time_lists, []),
    ]:
        parsers[name] = commands.add_parser(name)
        parsers[name].set_defaults(run=run)
        for path in paths:
            parsers[name].add_argument(path, type=Path)
    for contestant in ("--firth", "--als"):
        parsers["compare"].add_argument(contestant, action="append", default=[], metavar="FLAGS")
    parsers["compare"].add_argument("--runs", type=int, default=3)
    parsers["daily"].add_argument("--time-column", required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.run(args, Path(folder))


if __name__ == "__main__":
    main()
