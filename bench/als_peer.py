"""implicit's ALS, from a CSV of events to a CSV of ten new items for each user."""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas
import scipy.sparse
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("lists", type=Path)
    parser.add_argument("--user-column", default="user")
    parser.add_argument("--item-column", default="item")
    parser.add_argument("--alpha", type=float, default=10)
    parser.add_argument("--regularization", type=float, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    columns = [args.user_column, args.item_column]
    events = pandas.read_csv(args.events, usecols=columns, dtype=str).dropna().drop_duplicates()
    (rows, users), (cells, items) = (pandas.factorize(events[name]) for name in columns)
    matrix = scipy.sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, cells)))
    with threadpool_limits(1, "blas"):  # As implicit advises: it has threads of its own.
        model = AlternatingLeastSquares(
            64, args.regularization, args.alpha, random_state=args.seed, num_threads=2
        )
        start = time.perf_counter()
        model.fit(matrix, show_progress=False)
        print(json.dumps({"seconds": {"train": time.perf_counter() - start}}))
        best, _ = model.recommend(np.arange(len(users)), matrix, N=10)
    lists = {
        "user": np.repeat(users, 10),
        "rank": np.tile(np.arange(1, 11), len(users)),
        "item": items[best.ravel()],
    }
    pandas.DataFrame(lists).to_csv(args.lists, index=False)


if __name__ == "__main__":
    main()
