"""Parquet in gives the model that CSV does, and Parquet out has the values that CSV has."""

import os
import random
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

import pandas
import pyarrow
import pyarrow.parquet
import pytest

QUICK = "-o m --dim 4 --epochs 1 --threads 1"


@pytest.fixture
def frame(text):
    draw = random.Random(1)
    lines = text.splitlines()
    return pandas.DataFrame(
        {
            "other": [{"a": n, "b": [n]} for n in range(len(lines))],
            "id": range(len(lines)),
            "user": [draw.choice([None, *range(30)]) for _ in lines],
            "item": pandas.Categorical([f"i{draw.randrange(40)}" for _ in lines]),
            "time": [datetime(2024, 1, 1) + timedelta(hours=draw.randrange(999)) for _ in lines],
            "text": lines,
        }
    ).astype({"user": "Int32"})


@pytest.mark.parametrize(
    "kind",
    [
        "words",
        "docs --id-column id",
        "items --gap 1d",
        "graph --source-column item --target-column user --weight-column id",
    ],
)
def test_a_file_or_a_folder_gives_the_model_of_its_csv(firth, frame, kind):
    frame.to_csv("in.csv", index=False)
    frame.to_parquet("in.parquet", row_group_size=400)
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    for number, part in enumerate((frame[:700], frame[:0], frame[700:])):
        part.to_parquet(
            f"parts/00000{number}_0",
            compression="zstd",
            schema=pyarrow.parquet.read_schema("in.parquet"),
        )
    expected = firth.json(f"train {kind} in.csv {QUICK}")
    vectors = firth.vectors("m")
    for name in ("in.parquet", "parts"):
        account = firth.json(f"train {kind} {name} {QUICK}")
        assert firth.vectors("m") == vectors
        for field in ("records", "columns", "dropped_rows"):
            assert account.get(field) == expected.get(field)


def test_tables_are_written_in_the_format_of_their_name(firth, frame):
    frame.assign(text=frame.text.where(frame.id % 9 > 0)).to_parquet("in.parquet")
    firth("train topics in.parquet -o t --topics 3 --sweeps 5 --id-column id")
    firth(f"train words in.parquet {QUICK}")
    for line in (
        "export t --format doc-topics",
        "export t --format topic-words",
        "export m --format neighbours",
    ):
        for name in ("out.csv", "out.tsv", "out.parquet"):
            firth(f"{line} -o {name}")
        table = pandas.read_parquet("out.parquet")
        assert Path("out.tsv").read_text() == Path("out.csv").read_text().replace(",", "\t")
        expected = pandas.read_csv("out.csv").astype(table.dtypes)
        pandas.testing.assert_frame_equal(table, expected, atol=1e-6)
    firth("vocab in.parquet -o words.parquet")
    assert pandas.read_parquet("words.parquet")["count"].sum() == 12 * (1500 - 167)
    for line in ("word2vec -o v.parquet", "neighbours -o v.xlsx", "neighbours -o v.json"):
        assert "cannot write v." in firth(f"export m --format {line}", status=2).stderr
    assert not list(Path().glob("v.*"))


def test_faults_are_named(firth, frame):
    frame.to_parquet("in", write_page_checksum=True)
    whole = Path("in").read_bytes()
    assert "holds structs" in firth("vocab in -o v --text-column other", status=1).stderr
    assert "no column 'body'" in firth("vocab in -o v --text-column body", status=1).stderr
    with open("in") as piped:
        assert "not from a pipe" in firth("vocab - -o v", status=1, stdin=piped).stderr
    Path("in").write_bytes(whole[:-100])
    assert "in cannot be read as Parquet" in firth("vocab in -o v", status=1).stderr

    # Only the columns that are needed are read, so damage elsewhere is not even seen.
    Path("in").write_bytes(whole)
    chunks = pyarrow.parquet.read_metadata("in").row_group(0)
    at = chunks.column(chunks.num_columns - 1).data_page_offset - 50
    Path("in").write_bytes(whole[:at] + b"?" * 8 + whole[at + 8 :])
    assert "firth: in: " in firth("vocab in -o v", status=1).stderr
    assert firth.json("vocab in -o v --text-column item")["tokens"] == 1500


def test_a_changed_file_is_not_resumed(firth, frame):
    frame.to_parquet("in")
    firth(f"train words in {QUICK} --checkpoint c")
    Path("in").touch()
    firth("resume c")
    frame[1:].to_parquet("in")
    assert "has changed" in firth("resume c", status=1).stderr


def test_damage_anywhere_is_read_past_or_refused(firth, frame):
    frame[:40].to_parquet("in", compression=None)
    whole = Path("in").read_bytes()
    draw = random.Random(1)
    statuses = set()
    for _ in range(int(os.environ.get("FIRTH_PARQUET_TRIALS", "30"))):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[draw.randrange(len(whole))] = draw.randrange(256)
        Path("in").write_bytes(damaged)
        line = firth.argv("vocab in -o v --id-column time --text-column item --min-count 1")
        statuses.add(subprocess.run(line, capture_output=True, check=False).returncode)
    assert statuses == {0, 1}
