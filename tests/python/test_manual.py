"""Runs the manual's commands and snippets, page by page, on small files of the same names."""

import gzip
import itertools
import json
import random
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text()
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    if page.parent.name != "reference"
}
# tests/manual runs the tutorials' fenced blocks, on their own data.
SNIPPETS = [name for name in PAGES if "```python" in PAGES[name] and "tutorials/" not in name]
GROUPS = [
    ["king", "queen", "man", "woman", "crown"],
    ["river", "lighthouse", "slow", "boat", "shore"],
    ["violin", "film", "text", "song", "stage"],
    ["wheat", "oak", "elm", "another", "field"],
]


def write(name, lines):
    Path(name).parent.mkdir(exist_ok=True)
    content = "".join(f"{line}\n" for line in lines).encode()
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


@pytest.fixture
def files():
    draw = random.Random(1)
    texts = [" ".join(draw.choices(GROUPS[n % 4], k=9)) for n in range(200)]
    texts = [f"{text} new york" if n % 5 == 0 else text for n, text in enumerate(texts)]
    for name in (
        "corpus.txt",
        "corpus.txt.gz",
        "gcide.txt.gz",
        "more.txt",
        "news.txt",
        "today.txt",
        "held-out.txt",
    ):
        write(name, texts)
    write("books/one.txt", texts)
    rows = [("id", "label", "year", "text")]
    rows += [(f"r{n}", "ab"[n % 2], str(2000 + n % 9), text) for n, text in enumerate(texts)]
    for name in ("reviews.tsv", "new.tsv", "news.csv", "export.csv"):
        write(name, map(("\t" if name.endswith("tsv") else ",").join, rows))
    write("articles.jsonl.gz", (json.dumps({"url": row[0], "body": row[3]}) for row in rows[1:]))
    events = (f"u{n % 30},B00{draw.randrange(30, 60)},{1_700_000_000 + n}" for n in range(900))
    write("events.csv", ["user,item,time", *events])
    write("ratings.csv", Path("events.csv").read_text().splitlines())
    write(
        "purchases/1.csv", ["household_id,item,time", *Path("events.csv").read_text().split()[1:]]
    )
    write("seeds.txt", ["royalty: king queen", "water: river boat"])
    write("names.txt", ["2 music"])
    write(
        "new-events.csv", ["user,item,time", *(f"u{n},B00{30 + n},1800000000" for n in range(30))]
    )
    products = [f"B00{n},{'Acme' if n % 2 else 'Brio'},Teapot {n}" for n in range(30, 65)]
    for name in ("products.csv", "new-products.csv"):
        write(name, ["item,brand,title", *products])
    tickets = (f"t{n},{['billing', 'cards'][n % 2]},{text}" for n, text in enumerate(texts))
    tickets = ["id,team,text", *tickets]
    for name in ("tickets.csv", "new-tickets.csv", "checked-tickets.csv"):
        write(name, tickets)
    write("cooking.txt", (f"__label__{n % 4} {text}" for n, text in enumerate(texts)))
    write("in-stock.txt", ["B0031", "B0042"])
    write("edges.txt", (f"{4800 + n % 50} {4800 + draw.randrange(50)}" for n in range(400)))
    write("pairs.csv", ["source,target", "4801,4839"])
    write("new-edges.txt", ["4900 4801", "4900 4839"])
    write("people.csv", ["node,town", *(f"{4800 + n},t{n % 5}" for n in range(50))])
    write("groups.txt", (f"{4800 + n} {n % 2}" for n in range(50)))
    write("questions-words.txt", ["man woman king queen"])
    pairs = itertools.combinations(["king", "queen", "river", "oak"], 2)
    write("simlex999.tsv", (f"{a}\t{b}\t{n}" for n, (a, b) in enumerate(pairs)))
    write("docword.nips.txt.gz", [2, 2, 2, "1 1 9", "2 2 9"])
    write("vocab.nips.txt", ["oak", "elm"])


@pytest.mark.filterwarnings("ignore::firth.FirthWarning")
@pytest.mark.parametrize("page", sorted(SNIPPETS))
def test_python_snippets(files, page):
    names = {}
    for snippet in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(snippet, names)
    assert any(isinstance(value, names["firth"].Model) for value in names.values())


def commands_of(page):
    """Those for a cluster or a GPU have their own tests."""
    lines = re.findall(r"^    (firth .*)", PAGES[page], re.MULTILINE)
    return [line for line in lines if "--device cuda" not in line]


@pytest.mark.parametrize("page", sorted(filter(commands_of, PAGES)))
def test_commands(files, page):
    for line in commands_of(page):
        done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{line}\n{done.stderr}"


def test_every_help_ends_with_an_example(command):
    def check(name):
        shown = command(f"{name} --help")
        assert re.search(f"Example:(\\n +firth {name}.*)+\\s*$", shown), name
        listed = re.findall(
            r"^  (\w+) ", shown.partition("Subcommands:")[2].split("Example")[0], re.M
        )
        return {name}.union(*(check(f"{name} {each}".strip()) for each in listed))

    assert check("") >= {"similar", "train", "train words"}
