"""Using a trained graph, from Python and from the command alike."""

import io
import json
import random
import re
from pathlib import Path

import networkx
import numpy as np
import pandas
import pytest

import firth

SMALL = {"dim": 16, "walks": 10, "walk_length": 10, "threads": 1}


@pytest.fixture(scope="module")
def edges():
    """Nodes 0 to 59, each joined only to some of its own twenty."""
    draw = random.Random(1)
    pairs = [(n % 60, n % 60 // 20 * 20 + draw.randrange(20)) for n in range(300)]
    return pandas.DataFrame(pairs, columns=["payer", "payee"])


@pytest.fixture(scope="module")
def graph(edges):
    tags = pandas.DataFrame({"id": range(60), "tag": [f"t{n // 20}" for n in range(60)]})
    columns = {"source_column": "payer", "target_column": "payee"}
    return firth.train_graph(edges, attributes=tags, hold_out=True, **columns, **SMALL)


def as_frame(text):
    return pandas.read_csv(io.StringIO(text), dtype={"probability": np.float32})


def test_pairs_in_any_form(command, graph):
    pairs = pandas.DataFrame({"day": [1, 2], "payee": [1, 30], "payer": [0, 0]})
    table = graph.predict(pairs)
    assert (table["source"], table["target"]) == (["0", "0"], ["1", "30"])
    assert table["probability"][0] > 0.5 > table["probability"][1]
    for same in ([(0, 1), (0, 30)], np.array([[0, 1], [0, 30]])):
        assert np.array_equal(graph.predict(same)["probability"], table["probability"])
    graph.save("m")
    pairs.to_csv("pairs.csv", index=False)
    assert np.array_equal(
        as_frame(command("predict m pairs.csv")).probability, table["probability"]
    )


def test_lists_for_some_nodes(command, graph):
    table = graph.recommend([3, 45], top=2)
    assert sorted(table["user"]) == ["3", "3", "45", "45"]
    assert [int(node) // 20 for node in table["item"]] == [int(n) // 20 for n in table["user"]]
    graph.save("m")
    one = as_frame(command("recommend m --user 3 --top 2"))
    assert list(map(str, one.item)) == graph.recommend(user=3, top=2)["item"]


def test_labels_for_nodes_and_for_words(command, graph, words):
    labels = {0: "a", 1: "a", 20: "b", 21: "b", 40: "c", 41: "c", 42: None}
    table = graph.predict(labels=labels)
    assert len(table["id"]) == 54
    assert table["label"] == ["abc"[int(node) // 20] for node in table["id"]]
    words.save("m")
    Path("labels").write_text("".join(f"g{n % 4}w{n // 4} g{n % 4}\n" for n in range(12)))
    found = as_frame(command("predict m --labels labels"))
    assert (len(found), list(found.label)) == (48, [key[:2] for key in found.id])


def test_the_map_is_coloured_by_label(graph):
    page = graph.report(labels={n: "ab"[n // 20] for n in range(5, 40)}).html
    view = json.loads(re.search(r'type="application/json">(.*)</script>', page)[1])["view"]
    names = [group["name"] for group in view["groups"]]
    assert names == ["b", "a", "(none)"]
    for point in view["points"]:
        node = int(point["key"])
        assert names[point["group"]] == ("ab"[node // 20] if 5 <= node < 40 else "(none)")


def test_new_nodes_by_inference_and_by_an_update(graph):
    new = networkx.Graph([("x", 25), ("x", 26)])
    tags = pandas.DataFrame({"id": ["y"], "tag": ["t2"]})
    assert graph.infer_table(new, attributes=tags)["id"] == ["x", "y"]
    rows = graph.infer(new, attributes=tags)
    assert [int(graph.similar(row)[0][0]) // 20 for row in rows] == [1, 2]
    updated = firth.train_graph(new, init=graph, threads=1)
    assert int(updated.similar("x")[0][0]) // 20 == 1


def test_flags_of_graphs_are_refused_elsewhere(words):
    with pytest.raises(ValueError, match="for graphs"):
        words.infer(["g0w0"], source_column="a")
    with pytest.raises(ValueError, match="labels"):
        words.predict(["g0w0"])
    with pytest.raises(ValueError, match="weighted"):
        firth.train_graph([(0, 1)], method="node2vec+")
