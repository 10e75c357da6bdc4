"""Measures every time in docs/performance.md, and rewrites its tables and the README's figures.

Each table lies between the comments `<!-- bench: NAME -->` and `<!-- end -->`, and is the output of
one of the other scripts here. Run nothing else meanwhile.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import chart
from timing import FIRTH

BENCH = Path(__file__).resolve().parent
SCORING = "--analogies questions-words.txt --pairs wordsim353.tsv men.tsv simlex999.tsv"
WORDS = f"words.py english.txt {SCORING}"
ROUNDS = "--seeds 1 2 3 --peer-runs {peer_runs}"
TABLES = {
    "steps": f"{WORDS} --baseline {{release}} "
    "--only firth-quick baseline-quick firth-defaults baseline-defaults",
    "topics": f"topics.py articles.txt {ROUNDS}",
    "serial": "serial.py .",
    "deterministic": "deterministic.py . --only words topics docs graph beauty newsgroups",
    "reading": "reading.py english.txt",
    "million": "queries.py {models}/million.firth --million english.txt",
    "words": f"{WORDS} --peer-runs {{peer_runs}} "
    "--only firth-skipgram gensim-skipgram firth-cbow gensim-cbow",
    "docs": f"kinds.py docs reviews.tsv reviews.labels {ROUNDS}",
    "graph": f"kinds.py graph blogcatalog.edges blogcatalog.labels {ROUNDS} "
    "--only firth-deepwalk gensim-walks firth-node2vec pecanpy",
    "classifier": "classifier.py training newsgroups.train.txt newsgroups.test.txt "
    "--peer-runs {peer_runs} --flags='--epochs 1'",
    "prediction": "classifier.py prediction newsgroups.train.txt lid.176.ftz "
    "--fasttext {fasttext_new} --module fasttext_new",
    "beauty": "items.py compare beauty.csv beauty.future.csv --als='--alpha 30'",
    "retail": "items.py compare retail.csv retail.future.csv --als=",
    "covariates": "topic_study.py covariates newsgroups.train.txt --topics 20 --seeds 1",
    "subwords": f"subwords.py english.txt {SCORING} --rare rare-words.tsv "
    "--peer-runs {peer_runs}",
}


def measure(name: str, args: argparse.Namespace) -> str:
    script, *arguments = (word.format(**vars(args)) for word in shlex.split(TABLES[name]))
    print(f"== {name}: {script} {shlex.join(arguments)}", file=sys.stderr)
    environment = os.environ | {"PYTHONPATH": str(FIRTH.parent / "python")}
    command = [sys.executable, str(BENCH / script), *arguments]
    return subprocess.check_output(command, cwd=args.data, env=environment, text=True)


def rewrite(name: str, table: str) -> None:
    page, found = re.subn(
        rf"(<!-- bench: {name} -->\n).*?(<!-- end -->)",
        lambda block: f"{block[1]}\n{table}\n{block[2]}",
        chart.PERFORMANCE.read_text(),
        flags=re.DOTALL,
    )
    if found != 1:
        sys.exit(f"{chart.PERFORMANCE} has no place for {name}:\n{table}")
    chart.PERFORMANCE.write_text(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the files that the page lists")
    parser.add_argument("--release", required=True, type=os.path.abspath, help="an earlier firth")
    parser.add_argument(
        "--fasttext-new", required=True, type=os.path.abspath, help="a Python that has it"
    )
    parser.add_argument("--peer-runs", type=int, default=3, help="some take minutes each")
    parser.add_argument("--models", type=os.path.abspath, help="keeps the million keys' model")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.models = args.models or folder
        for name in args.only:
            rewrite(name, measure(name, args))
    chart.main()


if __name__ == "__main__":
    main()
