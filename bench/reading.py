"""The time to read and encode a text in each of its forms, and to read a large graph."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import firth_json, print_table

EDGES, NODES = 10_000_000, 1_000_000


def write_forms(text: Path, folder: Path) -> dict[str, Path]:
    forms = {"Plain text": text, "CSV": folder / "text.csv", "JSON Lines": folder / "text.jsonl"}
    with (
        text.open() as lines,
        forms["CSV"].open("w", newline="") as table,
        forms["JSON Lines"].open("w") as objects,
    ):
        rows = csv.writer(table)
        rows.writerow(["id", "text"])
        for number, line in enumerate(map(str.rstrip, lines)):
            rows.writerow([number, line])
            print(json.dumps({"id": number, "text": line}), file=objects)
    for program in ("zstd", "gzip"):
        forms[program] = folder / f"text.{program}"
        forms[program].write_bytes(subprocess.check_output([program, "-3", "-c", text]))
    return forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands: dict[str, list[str | Path]] = {
            form: ["vocab", path, "-o", "/dev/null"]
            for form, path in write_forms(args.text, folder).items()
        }
        edges, script = folder / "edges.txt", Path(__file__).with_name("random_edges.py")
        with edges.open("w") as file:
            subprocess.run(
                [sys.executable, script, str(EDGES), str(NODES)], stdout=file, check=True
            )
        least_training = ["--dim", "1", "--walks", "1", "--walk-length", "2", "--epochs", "1"]
        train: list[str | Path] = ["train", "graph", edges, "-o", folder / "model"]
        commands[f"{EDGES:,} edges among {NODES:,} nodes"] = [*train, *least_training]
        rounds = [
            [firth_json(*command, "--quiet") for command in commands.values()]
            for _ in range(args.runs)
        ]

    rows = [["Input", "Seconds", "MB a second"]]
    for form, accounts in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds = median(account["seconds"]["read"] for account in accounts)
        rows.append([form, f"{seconds:.2f}", f"{accounts[0]['bytes'] / 1e6 / seconds:.0f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
