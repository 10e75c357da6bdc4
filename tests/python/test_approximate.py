"""Approximate search from the command and from Python, at sizes for which it makes an index."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

import firth

KEYS, DIM = 10_000, 12


def imported(rows):
    lines = (b"k%d %b\n" % (number, row.tobytes()) for number, row in enumerate(rows))
    Path("rows.bin").write_bytes(b"%d %d\n" % rows.shape + b"".join(lines))
    return firth.import_vectors("rows.bin", output="m.firth")


@pytest.fixture
def model():
    return imported(np.random.default_rng(1).normal(size=(KEYS, DIM)).astype(np.float32))


def recall_of(found, exact, columns=("key", "neighbour")):
    pairs = [set(zip(*(table[name] for name in columns), strict=True)) for table in (found, exact)]
    assert len(pairs[0]) == len(pairs[1])
    return len(pairs[0] & pairs[1]) / len(pairs[1])


def test_the_export_reaches_its_recall_and_tells_it(model, command):
    exact = model.neighbours()
    found = model.neighbors(approximate=True)
    assert 0.95 <= recall_of(found, exact) < 1
    assert 0.8 <= recall_of(model.neighbours(recall=0.8), exact) < 0.95

    told = json.loads(command("export m.firth --format neighbors --approximate -o n.csv --json"))
    assert told["recall"] == pytest.approx(recall_of(found, exact), abs=0.015)
    rows = Path("n.csv").read_text().splitlines()[1:]
    assert [row.split(",")[2] for row in rows] == found["neighbour"]


def test_similar_is_approximate_only_for_many_keys(model):
    def similar(keys, *flags):
        line = ["firth", "similar", "m.firth", "-", *flags]
        return subprocess.run(
            line, input="\n".join(keys), capture_output=True, text=True, check=True
        )

    few = similar(model.keys[:50], "--approximate")
    assert few.stdout == similar(model.keys[:50]).stdout
    assert "found 100.0% of the exact answers" in few.stderr
    assert "found about 9" in similar(model.keys[:3000], "--approximate").stderr
    assert similar(model.keys[:50], "--approximate", "--quiet").stderr == ""


@pytest.mark.parametrize("method", ["history", "skipgram"])
def test_lists_reach_the_recall_without_what_users_have_had(method):
    draw = np.random.default_rng(1)
    users = np.repeat(np.arange(2400), 16)
    items = (5 * users + draw.integers(40, size=len(users))) % 12_000
    events = {"user": users, "item": items, "time": np.arange(len(users))}
    model = firth.train_items(events, method=method, dim=8, epochs=2, min_count=1, threads=1)
    among = model.keys[500:].tolist()
    exact, found = (model.recommend(events, among=among, recall=each) for each in (None, 0.9))
    assert 0.9 <= recall_of(found, exact, ("user", "item")) < 1
    assert set(found["item"]) <= set(among)
    had = set(zip(map(str, users), map(str, items), strict=True))
    assert had.isdisjoint(zip(found["user"], found["item"], strict=True))


def test_it_is_refused_where_nothing_is_searched(words):
    with pytest.raises(ValueError, match=r"approximate.* apply only to"):
        words.export("w.txt", "word2vec", approximate=True)
    with pytest.raises(ValueError, match="recall"):
        words.neighbours(recall=95)
    graph = firth.train_graph([(n, (n + 1) % 30) for n in range(30)], dim=4, walks=2)
    with pytest.raises(ValueError, match="counting paths"):
        graph.recommend(approximate=True)


def test_ctrl_c_stops_a_search_and_leaves_no_file():
    model = imported(np.random.default_rng(1).normal(size=(200_000, 32)).astype(np.float32))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        model.export("n.csv", "neighbours", threads=1)
    assert sorted(os.listdir()) == ["m.firth", "rows.bin"]
