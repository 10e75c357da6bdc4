import json
import os
import random
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FIRTH_BUILD", ROOT / "build" / "release")).resolve()


class Firth:
    """Runs the built command in the test's own folder."""

    build = BUILD

    def argv(self, line):
        return [str(BUILD / "firth"), *line.split()]

    def __call__(self, line, status=0, **options):
        done = subprocess.run(
            self.argv(line), capture_output=True, text=True, check=False, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, line, **options):
        return json.loads(self(line + " --json", **options).stdout)

    def vectors(self, model):
        return self(f"export {model} --format word2vec -o -").stdout


@pytest.fixture
def firth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Firth()


@pytest.fixture
def text(firth):
    """Writes text.txt, whose lines each draw on one of four groups of words."""
    draw = random.Random(1)
    lines = (" ".join(f"g{n % 4}w{draw.randrange(15)}" for _ in range(12)) for n in range(1500))
    content = "\n".join(lines) + "\n"
    Path("text.txt").write_text(content)
    return content


@pytest.fixture
def wait_for():
    def wait(path):
        deadline = time.monotonic() + 60
        while not Path(path).exists():
            assert time.monotonic() < deadline, f"{path} never appeared"
            time.sleep(0.005)

    return wait
