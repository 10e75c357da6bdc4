"""Scores on the emulated GPU, at the width that Firth chooses and at an H100's, beside the CPU's.

Build the target bench_emulated first. The inputs are small, since a step takes about 0.1 ms there.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from timing import FIRTH, firth_json, print_table

H100_WARPS = 1584
WORDS = "words english.txt --max-tokens 2000000 --dim 32 --epochs 1 --postprocess no"
RUNS = {
    "hierarchical": f"{WORDS} --hierarchical",
    "skipgram": WORDS,
    "cbow": f"{WORDS} --method cbow",
    "graph": "graph blogcatalog.edges --dim 32 --walks 2 --walk-length 40 --window 5",
    "docs": "docs reviews.tsv --id-column id --text-column text --dim 32 --epochs 3",
    "topics": "topics articles.txt --max-tokens 100000 --topics 20 --sweeps 30 --alpha 0.1 "
    "--fixed-priors",
}
LABELS = {"graph": "blogcatalog.labels", "docs": "reviews.labels"}


def score(kind: str, model: Path, account: Any, data: Path) -> float:
    if kind == "topics":
        return float(account["log_likelihood"][-1])
    if kind in LABELS:
        return float(
            firth_json("eval", model, "--labels", data / LABELS[kind])["labels"][0]["micro_f1"]
        )
    pairs = [f"--pairs={data / name}.tsv" for name in ("wordsim353", "men", "simlex999")]
    return float(mean(each["spearman"] for each in firth_json("eval", model, *pairs)["pairs"]))


def measure(program: Path, flags: str, data: Path, warps: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        output = subprocess.check_output(
            [program, "train", *flags.split(), "-o", model, "--threads", "1", "--quiet", "--json"],
            cwd=data,
            env={**os.environ, "FIRTH_GPU_WARPS": warps},
        )
        account = json.loads(output)
        result = score(flags.split()[0], model, account, data)
    print(flags, warps, f"{result:.3f}", "loss", account["loss"][-1:], file=sys.stderr, flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the files of docs/performance.md")
    parser.add_argument("--only", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--emulator", type=Path, default=FIRTH.with_name("bench_emulated"))
    args = parser.parse_args()

    rows = [["Run", "CPU, three seeds", "Emulated", f"Emulated, forced to {H100_WARPS:,} warps"]]
    for name in args.only:
        cpu = [measure(FIRTH, f"{RUNS[name]} --seed {seed}", args.data) for seed in (1, 2, 3)]
        emulated = [
            measure(args.emulator.resolve(), f"{RUNS[name]} --device cuda", args.data, warps)
            for warps in ("", str(H100_WARPS))
        ]
        rows.append([name, f"{min(cpu):.3f} to {max(cpu):.3f}", *(f"{x:.3f}" for x in emulated)])
    print_table(rows)


if __name__ == "__main__":
    main()
