"""Times the reading of data frames and of Parquet.

    python bench/tables.py TEXT

`firth` must be importable and on the PATH. Each figure is the best of three runs.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import polars
import zstandard

import firth

RUNS = 3


def events(rows: int) -> Any:
    draw = np.random.default_rng(1)
    seconds = draw.integers(1_700_000_000, 1_730_000_000, rows)
    return pandas.DataFrame(
        {
            "user": draw.integers(rows // 20, size=rows),
            "item": [f"sku{number}" for number in draw.zipf(1.2, rows) % 50_000],
            "time": pandas.to_datetime(seconds, unit="s"),
        }
    )


def seconds_to_read(source: Any) -> float:
    """All of a run but its training, so that the hand-over from Python counts too."""
    start = time.perf_counter()
    account = firth.train_items(source, dim=1, epochs=1, window=1, negative=1).account
    return float(time.perf_counter() - start - account["seconds"]["train"])


def seconds_to_count(path: Path) -> float:
    line = ["firth", "vocab", str(path), "-o", "/dev/null", "--json", "--quiet"]
    return float(json.loads(subprocess.check_output(line))["seconds"]["read"])


def show(name: str, measure: Callable[[Any], float], source: Any) -> None:
    print(f"{name:44}{min(measure(source) for _ in range(RUNS)):8.3f} s", flush=True)


def main(text: Path, folder: Path) -> None:
    for rows in (1_000_000, 10_000_000):
        frame = events(rows)
        frame.to_parquet(folder / "events.parquet")
        sources = {"pandas": frame, "Polars": polars.from_pandas(frame)}
        for name, source in (sources | {"Parquet": folder / "events.parquet"}).items():
            show(f"{rows:,} events, {name}", seconds_to_read, source)

    lines = text.read_text().splitlines()
    for copies in (1, 10):
        (folder / "text.zst").write_bytes(zstandard.compress(text.read_bytes()) * copies)
        show(f"text x {copies}, zstd", seconds_to_count, folder / "text.zst")
        for codec in ("snappy", "zstd"):
            frame = pandas.DataFrame({"text": lines * copies})
            frame.to_parquet(folder / "text.parquet", compression=codec)
            show(f"text x {copies}, Parquet, {codec}", seconds_to_count, folder / "text.parquet")


if __name__ == "__main__":
    warnings.simplefilter("ignore", firth.FirthWarning)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
