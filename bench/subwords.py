"""Subword vectors beside fastText: speed, scores, and reading each other's files."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import numpy as np
from timing import FIRTH, Command, add_peer_runs_flag, firth_json, print_table, timed
from words import add_scoring_flags, score

PEER = Path(__file__).with_name("fasttext_peer.py")
WORDS = ["the", "river", "rivver", "unbelievablest", "naïve", "Ελλάδα", "日本語", "a"]


def largest_difference(model: Path, reader: Command, theirs: Path) -> float:
    """Between Firth's vectors of the words and those that another tool reads from `theirs`."""
    folder = model.parent
    words = firth_tokens(model)
    (folder / "keys").write_text("\n".join(words))
    ours = folder / "ours.npy"
    firth_json("export", model, "--format", "npy", "--keys", folder / "keys", "-o", ours)
    known = ours.with_suffix(".keys.txt").read_text().split()
    timed([reader[0], PEER, "vectors", reader[1], theirs, folder / "theirs.npy", *known])
    return float(np.abs(np.load(ours) - np.load(folder / "theirs.npy")).max())


def firth_tokens(model: Path) -> list[str]:
    """The words as the model spells them, since the other tools do not fold case."""
    text = model.with_name("words.txt")
    text.write_text(" ".join(WORDS))
    return timed([FIRTH, "tokenize", model, text]).output.split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    add_scoring_flags(parser)
    parser.add_argument("--rare", required=True, help="rated pairs of rare words")
    parser.add_argument("--fasttext", default=sys.executable, help="a Python that has fastText")
    parser.add_argument("--module", default="fasttext", help="its name there")
    parser.add_argument("--spacy", help="a Python that has spaCy")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--agreement", action="store_true", help="also exchange model files")
    add_peer_runs_flag(parser)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, imported, binary = folder / "model", folder / "imported", folder / "model.bin"
        train: Command = [FIRTH, "train", "words", args.text, "--quiet", "--threads", args.threads]
        peer = [args.fasttext, PEER, "train", args.module, args.text, binary, args.threads]
        runs: dict[str, list[tuple[float, float, float, float]]] = {}

        def run(tool: str, command: Command, result: Path) -> None:
            timing = timed(command)
            if result == imported:
                firth_json("import", binary, "-o", imported)
            rare = firth_json("eval", result, "--pairs", args.rare)["pairs"][0]["spearman"]
            figures = (timing.seconds, score(args, result), rare, timing.peak_mb)
            runs.setdefault(tool, []).append(figures)

        for seed in (1, 2, 3):
            run("Firth", [*train, "-o", model, "--subwords", "--seed", seed], model)
            if seed <= args.peer_runs:
                run("fastText", peer, imported)
        rows = [["Run", "Seconds", "Score", "Rare", "Peak MB"]]
        for tool, each in runs.items():
            seconds, scores, rare, peaks = zip(*each, strict=True)
            means = (f"{mean(scores):.3f}", f"{mean(rare):.3f}")
            rows.append([tool, f"{median(seconds):.1f}", *means, f"{max(peaks):.0f}"])
        print_table(rows)
        if not args.agreement:
            return

        fasttext = [args.fasttext, args.module]
        print("Firth reads fastText's model to", largest_difference(imported, fasttext, binary))
        firth_json("export", model, "--format", "fasttext", "-o", binary)
        for reader in (fasttext, [sys.executable, "gensim"]):
            print(reader[1], "reads Firth's to", largest_difference(model, reader, binary))
        if args.spacy:
            table, pipeline = folder / "model.floret", folder / "pipeline"
            timed([*train, "-o", model, "--floret"])
            firth_json("export", model, "--format", "floret", "-o", table)
            timed(
                [
                    args.spacy,
                    "-m",
                    "spacy",
                    "init",
                    "vectors",
                    "en",
                    table,
                    pipeline,
                    "--mode",
                    "floret",
                ]
            )
            print(
                "spaCy reads Firth's to", largest_difference(model, [args.spacy, "spacy"], pipeline)
            )


if __name__ == "__main__":
    main()
