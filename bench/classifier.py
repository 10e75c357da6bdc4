"""The classifier beside fastText and a linear SVM: precision, speed, and equal answers."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from timing import FIRTH, Command, add_peer_runs_flag, firth_json, print_table, timed

PEER = Path(__file__).with_name("classifier_peer.py")
TUNED = {"lr": 1.0, "epoch": 25, "wordNgrams": 2}
SMALL: dict[str, Any] = {
    "dim": 21,
    "lr": 0.5,
    "wordNgrams": 3,
    "minn": 2,
    "maxn": 4,
    "bucket": 50_000,
    "thread": 1,
}
SMALL_MODELS: dict[str, Any] = {loss: {"loss": loss} for loss in ("softmax", "ova", "hs", "ns")} | {
    "softmax, pruned .ftz": {"quantize": {"cutoff": 2000}},
    "hs, .ftz with norms": {"loss": "hs", "quantize": {"cutoff": 3000, "qnorm": True, "dsub": 4}},
}
EXPORTS = ["--loss softmax", "--loss one-vs-all --dim 50", "--hierarchical --dim 50"]


def peer(python: str, *arguments: str | Path) -> Any:
    return json.loads(timed([python, PEER, *arguments]).output)


def precision(model: Path, test: str) -> Any:
    return firth_json("eval", model, "--texts", test)


def quality(args: argparse.Namespace, folder: Path) -> None:
    rows = [["Texts", "Commonest label", "Linear SVM", "Firth", "Calibration error"]]
    for training, test in zip(args.files[::2], args.files[1::2], strict=True):
        firth_json("train", "classifier", training, "-o", folder / "model", "--quiet")
        ours = precision(folder / "model", test)
        svm = peer(sys.executable, "svm", training, test)
        scores = [ours["commonest_precision_at_1"], svm, ours["precision_at_1"]]
        rows.append([training, *(f"{score:.3f}" for score in [*scores, ours["calibration_error"]])])
    print_table(rows)


def training(args: argparse.Namespace, folder: Path) -> None:
    """Firth's time is that of the whole process, and fastText's that of its training alone."""
    texts, test = args.files
    settings = json.dumps(TUNED | {"thread": args.threads} | json.loads(args.settings))
    ours = ["train", "classifier", texts, "-o", folder / "model", "--threads", args.threads]
    runs: dict[str, list[tuple[float, float]]] = {}
    theirs = ["train", args.module, texts, folder / "model", settings]
    for number in range(args.repeats):
        for flags in ("fastText", "", *args.flags):
            if flags != "fastText":
                seconds = timed([FIRTH, *ours, "--quiet", *flags.split()]).seconds
            elif number < args.peer_runs:
                seconds = peer(args.fasttext, *theirs)
            else:
                continue
            score = precision(folder / "model", test)["precision_at_1"]
            runs.setdefault(flags or "No flags", []).append((seconds, score))
    medians = {name: np.median(figures, axis=0) for name, figures in runs.items()}
    rows = [[name, f"{seconds:.2f}", f"{score:.3f}"] for name, (seconds, score) in medians.items()]
    print_table([["Run", "Seconds", "Precision at 1"], *rows])


def compare(args: argparse.Namespace, name: str, theirs: Path, ours: Path, texts: str) -> list[str]:
    expected = peer(args.fasttext, "predict", args.module, theirs, texts)
    found = peer(sys.executable, "predict", "firth", ours, texts)
    same = np.equal(expected["labels"], found["labels"], dtype=object).astype(bool)
    gaps = np.abs(np.subtract(expected["probabilities"], found["probabilities"]))
    counts = (len(same), (~same).sum(), (gaps > 1e-3).sum())
    return [name, *(f"{count:,}" for count in counts), f"{gaps.max():.1e}"]


def agreement(args: argparse.Namespace, folder: Path) -> None:
    """The files are a training and a test file, and then any pairs of a model and its texts."""
    texts, test, *others = args.files
    binary, model = folder / "model.bin", folder / "model"
    rows = [["Model", "Texts", "Other first label", "Off by over 0.001", "Largest gap"]]
    for given, own_texts in zip(others[::2], others[1::2], strict=True):
        rows.append(compare(args, Path(given).name, given, given, own_texts))
    for name, settings in SMALL_MODELS.items():
        peer(args.fasttext, "train", args.module, texts, binary, json.dumps(SMALL | settings))
        rows.append(compare(args, f"fastText's {name}", binary, binary, test))
    for flags in EXPORTS:
        firth_json(
            "train", "classifier", texts, "-o", model, "--quiet", "--fasttext", *flags.split()
        )
        firth_json("export", model, "--format", "fasttext", "-o", binary)
        rows.append(compare(args, f"Firth's {flags}", binary, model, test))
    print_table(rows)


def prediction(args: argparse.Namespace, folder: Path) -> None:
    """The files are texts, and then fastText's models."""
    texts, *models = args.files
    rows = [["Model", f"{args.module}, MB/s", "Firth, MB/s", "Ratio", "`firth predict`, peak MB"]]
    for model in models:
        firth_json("import", model, "-o", folder / "model")
        sides = [(args.fasttext, args.module, model), (sys.executable, "firth", folder / "model")]
        speeds = [
            [peer(python, "predict", *side, texts)["mb_per_second"] for python, *side in sides]
            for _ in range(args.repeats)
        ]
        theirs, ours = map(statistics.median, zip(*speeds, strict=True))
        command: Command = [
            FIRTH,
            "predict",
            folder / "model",
            texts,
            "-o",
            folder / "out.csv",
            "--quiet",
        ]
        # A child's peak includes its parent's, so a small process starts it.
        peak = timed(["sh", "-c", '/usr/bin/time -f %M "$@" 2>&1', "sh", *command]).output
        figures = (theirs, ours, ours / theirs, int(peak.split()[-1]) * 1024 / 1e6)
        rows.append([Path(model).name, *(f"{figure:.1f}" for figure in figures)])
    print_table(rows)


def main() -> None:
    jobs = {job.__name__: job for job in (quality, training, agreement, prediction)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("files", nargs="+", help="mostly pairs of a training and a test file")
    parser.add_argument("--fasttext", default=sys.executable, help="a Python that has fastText")
    parser.add_argument("--module", default="fasttext", help="its name there")
    parser.add_argument("--settings", default="{}", help="more of fastText's, as JSON")
    parser.add_argument(
        "--flags", action="append", default=[], help="those of another run of Firth"
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    add_peer_runs_flag(parser)
    args = parser.parse_args()
    os.environ["PYTHONPATH"] = str(FIRTH.parent / "python")
    with tempfile.TemporaryDirectory() as folder:
        jobs[args.job](args, Path(folder))


if __name__ == "__main__":
    main()
