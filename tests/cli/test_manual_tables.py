"""Holds the manual's tables of combinations and of the account's keys against the command."""

import fnmatch
import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from test_mpirun import launch

DOCS = Path(__file__).resolve().parents[2] / "docs"
WRONG_USAGE = 2
SMALL_RUNS = {
    "words": "texts.csv --dim 32 --epochs 1",
    "docs": "texts.csv --dim 32 --epochs 1",
    "graph": "edges.txt --dim 32",
    "items": "events.csv --dim 32 --epochs 1",
    "topics": "texts.csv --topics 4 --sweeps 2",
    "classifier": "texts.csv --epochs 1",
}
PLACEHOLDERS = {
    "--attributes FILE": "--attributes attributes.csv",
    "--covariates A,B": "--covariates label",
    "--init": "--init earlier",
    "--checkpoint": "--checkpoint checkpoint",
}


def tables_of(page):
    """Each table as rows of cells, with the header first."""
    blocks = re.findall(r"(?:^\|.*\n)+", (DOCS / page).read_text(), re.MULTILINE)
    rows = ([line for line in block.splitlines() if "|---" not in line] for block in blocks)
    return [[[cell.strip() for cell in line.split("|")[1:-1]] for line in lines] for lines in rows]


def code_in(cell):
    return re.findall(r"`(.*?)`", cell)


(COLUMNS, *MODELS), (_, *EXCLUSIONS) = tables_of("combinations.md")


@pytest.fixture
def inputs(text):
    draw = random.Random(1)
    texts = (f"l{n % 4},{line}" for n, line in enumerate(text.splitlines()[:100]))
    events = (f"u{n % 30},{draw.randrange(60)},{n // 60},b{n}" for n in range(600))
    files = {
        "texts.csv": ["label,text", *texts, ",g0w1"],
        "events.csv": ["user,item,time,basket", *events, ",1,9,guest", ",2,9,guest"],
        "stranger.csv": ["user,item,time,basket", "new,unheard-of,9,b"],
        "edges.txt": [f"{n % 15} {draw.randrange(15)}" for n in range(60)],
        "new-edges.txt": ["900 1"],
        "attributes.csv": ["id,town", *(f"{n},t{n % 3}" for n in range(15))],
    }
    for name, lines in files.items():
        Path(name).write_text("\n".join(lines) + "\n")


def train(firth, model, *additions):
    """Trains a small model. An addition is a flag, or `mpirun`."""
    kind, _, own = model.partition(" ")
    flags = (PLACEHOLDERS.get(each, each) for each in (own, *additions) if each != "mpirun")
    few_walks = "--walks 2" if kind == "graph" and "line" not in own else ""
    line = f"train {kind} {SMALL_RUNS[kind]} {few_walks} {' '.join(flags)} -o model --threads 1"
    argv = firth.argv(line + " --json")
    argv = launch(2, argv) if "mpirun" in additions else argv
    return subprocess.run(argv, capture_output=True, text=True, timeout=120, check=False)


def lacks_gpu(done):
    return "--device cuda cannot be used" in done.stderr


@pytest.mark.parametrize("row", MODELS, ids=lambda row: row[0].strip("`"))
def test_a_model_takes_what_the_table_says_and_refuses_the_rest(firth, inputs, row):
    model = row[0].strip("`")
    assert train(firth, model).returncode == 0
    Path("model").rename("earlier")
    for column, cell in zip(COLUMNS[1:], row[1:], strict=True):
        done = train(firth, model, column.strip("`"))
        if cell == "no" or not lacks_gpu(done):
            assert done.returncode == {"yes": 0, "no": WRONG_USAGE}[cell], (column, done.stderr)


def test_flags_that_exclude_each_other_are_refused(firth, inputs):
    for this, others in EXCLUSIONS:
        for other in code_in(others):
            done = train(firth, "words", this.strip("`"), other)
            assert done.returncode == WRONG_USAGE, (this, other, done.stderr)


def keys_of(account):
    """Nested keys are joined by a dot, as in the table."""
    for key, value in account.items():
        yield from (f"{key}.{inner}" for inner in value) if isinstance(value, dict) else [key]


def test_the_table_of_the_account_has_every_key_and_no_other(firth, inputs):
    def account_of(model, *additions):
        done = train(firth, model, *additions)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    accounts = [
        account_of("words", "mpirun"),
        account_of("docs"),
        account_of("classifier", "--hold-out"),
        account_of("topics", "--hold-out", "--covariates A,B"),
        account_of("items --method skipgram", "--hold-out"),
        account_of("items", "--hold-out", "--attributes FILE"),
        account_of("items", "--init model"),
        firth.json("recommend model stranger.csv -o lists.csv"),
        account_of("graph", "--hold-out", "--bipartite"),
        account_of("graph", "--attributes FILE"),
        firth.json("infer model new-edges.txt -o nodes.csv"),
        firth.json("recommend model -o lists.csv"),
        firth.json("predict model new-edges.txt -o links.csv"),
        firth.json("train graph new-edges.txt --init model -o later"),
    ]
    found = {key for account in accounts for key in keys_of(account)}
    ((_, *rows),) = tables_of("account.md")
    listed = [key for row in rows for key in code_in(row[0])]
    matches = {pattern: fnmatch.filter(found, pattern) for pattern in listed}
    assert [pattern for pattern in listed if not matches[pattern]] == []
    assert found.difference(*matches.values()) == set()
