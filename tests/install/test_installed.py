"""Trains and uses every kind of model with an installed Firth, from Python and from the command.

The scripts beside this file run it in a clean environment. FIRTH_FEATURES names what the build
should have: "mpi", "cuda", or the wheel's "bundled" libraries.
"""

import csv
import importlib.metadata
import io
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest

import firth

FEATURES = os.environ["FIRTH_FEATURES"].split()
FIRTH = str(Path(sys.executable).with_name("firth"))
TREES = ["oak", "elm", "birch", "willow", "maple", "rowan"]
FISH = ["cod", "eel", "salmon", "herring", "trout", "perch"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Every record is about trees or about fish, and so is its id."""
    monkeypatch.chdir(tmp_path)
    draw = random.Random(1)
    texts, edges, events = ["id,label,text"], [], ["user,item,time"]
    for n in range(600):
        label, group = [("tree", TREES), ("fish", FISH)][n % 2]
        texts.append(f"{label}{n},{label},{' '.join(draw.choices(group, k=12))}")
        edges.append(" ".join(draw.sample(group, 2)))
        events += [f"{label}{n},{item},{time}" for time, item in enumerate(draw.sample(group, 4))]
    for name, lines in {"texts.csv": texts, "edges.txt": edges, "events.csv": events}.items():
        Path(name).write_text("\n".join(lines) + "\n")
    Path("new.txt").write_text("cod eel trout perch salmon\n")


def run(line, status=0, launcher=""):
    argv = [*launcher.split(), FIRTH, *line.split()]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def train(kind, data, **options):
    """Trains with the command, into m.firth, and with Python. Returns both models."""
    options["threads"] = 1
    flags = " ".join(
        f"--{name.replace('_', '-')} {'' if value is True else value}"
        for name, value in options.items()
    )
    run(f"train {kind} {data} -o m.firth {flags}")
    return firth.load("m.firth"), getattr(firth, f"train_{kind}")(data, **options)


def first_row(line):
    return next(csv.DictReader(io.StringIO(run(line))))


def words_in(text):
    return set(re.findall("[a-z]+", text))


@pytest.mark.parametrize(
    ("kind", "data", "options", "query"),
    [
        ("words", "texts.csv", {"subsample": 0, "stemmer": "english"}, "cod"),
        ("words", "texts.csv", {"subsample": 0, "subwords": True}, "herrings"),
        ("graph", "edges.txt", {}, "cod"),
    ],
)
def test_vectors(kind, data, options, query):
    for model in train(kind, data, dim=16, **options):
        assert model.similar(query)[0][0] in FISH
    shown = words_in(run(f"similar m.firth {query} --top 3"))
    assert shown & set(FISH) and not shown & set(TREES)


def test_documents():
    for model in train("docs", "texts.csv", id_column="id", dim=16, subsample=0):
        assert model.similar("fish1")[0][0].startswith("fish")
        assert model.infer(["cod eel"]).shape == (1, 16)
    assert "tree" not in run("similar m.firth fish1 --top 3")


def test_items():
    for model in train("items", "events.csv"):
        assert model.recommend(user="fish1", top=1)["item"][0] in FISH
    run("recommend m.firth -o lists.csv --top 1")
    assert pyarrow.csv.read_csv("lists.csv").num_rows == 600


def test_topics():
    for model in train("topics", "texts.csv", topics=2, sweeps=100):
        found = [{word for word, _ in model.top_words(topic, top=6)} for topic in range(2)]
        assert set(FISH) in found and set(TREES) in found
    assert words_in(run("topics m.firth")) >= {*FISH, *TREES}
    run("report m.firth texts.csv -o report.html")
    assert "salmon" in Path("report.html").read_text()


def test_classifier():
    for model in train("classifier", "texts.csv"):
        assert model.predict(["cod eel"])[0].ravel().tolist() == ["fish"]
    assert first_row("predict m.firth new.txt -o -")["label"] == "fish"


def test_the_command_reads_and_writes_parquet():
    pyarrow.parquet.write_table(pyarrow.csv.read_csv("texts.csv"), "texts.parquet")
    run("train classifier texts.parquet -o m.firth")
    run("predict m.firth texts.parquet -o labels.parquet")
    assert pyarrow.parquet.read_table("labels.parquet")["label"][1].as_py() == "fish"

    Path("cut.parquet").write_bytes(Path("texts.parquet").read_bytes()[:100])
    refusal = run("train words cut.parquet -o m.firth", status=1)
    assert refusal.startswith("firth: cut.parquet cannot be read as Parquet")


def test_ctrl_c_ends_the_command():
    argv = [FIRTH, "train", "words", "-", "-o", "m.firth"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with subprocess.Popen(argv, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"oak elm\n" * 100_000)  # More than a pipe holds, so it is reading.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_exceptions_cross_the_module_both_ways():
    with pytest.raises(FileNotFoundError):
        firth.load("absent.firth")
    with pytest.raises(ZeroDivisionError):
        firth.train_words("texts.csv", on_epoch=lambda epoch: 1 / 0)


def test_mpi():
    line = "train words texts.csv -o m.firth"
    if "mpi" in FEATURES:
        as_anyone = "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"
        run(line, launcher=f"{as_anyone} mpirun -n 2 --oversubscribe --bind-to none")
        assert firth.load("m.firth").account["cluster"]["ranks"] == 2
    else:
        assert "built without MPI" in run(line, status=1, launcher="env PMI_RANK=0 PMI_SIZE=2")


def test_cuda():
    line = "train words texts.csv -o m.firth --device cuda"
    refusal = run(line, status=1, launcher="env CUDA_VISIBLE_DEVICES=")
    assert ("built without CUDA" not in refusal) == ("cuda" in FEATURES)


def test_the_package_is_typed():
    assert Path(firth.__file__).with_name("py.typed").is_file()


@pytest.mark.skipif("bundled" not in FEATURES, reason="only the portable wheel bundles libraries")
def test_every_bundled_library_has_its_licence():
    licences = {
        "bz2": "bzip2",
        "hwy": "highway",
        "icu": "icu",
        "lzma": "liblzma",
        "stemmer": "snowball",
    }
    paths = [file.parts for file in importlib.metadata.files("firth")]
    included = {parts[2] for parts in paths if parts[1:2] == ("licenses",)}
    libraries = [parts[1] for parts in paths if parts[0] == "firth.libs"]
    assert libraries
    for library in libraries:
        name = re.match(r"lib(icu|[a-z0-9]+)", library)[1]
        assert licences.get(name, name) in included
