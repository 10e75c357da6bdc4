import os
import random
import subprocess
from pathlib import Path

import pytest

import firth

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FIRTH_BUILD", ROOT / "build" / "release")).resolve()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")


@pytest.fixture(scope="session")
def texts():
    """Each draws on one of four groups of words."""
    draw = random.Random(1)
    return [" ".join(f"g{n % 4}w{draw.randrange(15)}" for _ in range(12)) for n in range(800)]


@pytest.fixture(scope="session")
def words(texts):
    return firth.train_words(texts, dim=16, threads=1)


@pytest.fixture(scope="session")
def topics(texts):
    return firth.train_topics(texts, topics=4, sweeps=60, threads=1)


@pytest.fixture
def command():
    def run(line):
        done = subprocess.run(["firth", *line.split()], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
