"""Data in memory gives the model that the same data gives in a file."""

import os
import random
from datetime import datetime, timedelta
from pathlib import Path

import networkx
import numpy as np
import pandas
import polars
import pytest
import scipy.sparse

import firth

QUICK = {"dim": 8, "epochs": 1, "threads": 1}


def assert_same(first, second):
    assert list(first.keys) == list(second.keys)
    assert np.array_equal(first.vectors, second.vectors)


def reusing_one_list(texts):
    tokens = []
    for text in texts:
        tokens[:] = text.split()
        yield tokens


FORMS = {
    "path": lambda texts: "text.txt",
    "paths": lambda texts: Path().glob("*.txt"),
    "names": lambda texts: ["text.txt"],
    "more names": lambda texts: iter(["text.txt"]),
    "columns": lambda texts: {"n": range(len(texts)), "text": texts},
    "texts": list,
    "generator": lambda texts: (text.upper().replace(" ", "\r\n", 1) for text in texts),
    "bytes": lambda texts: [text.encode() for text in texts],
    "tokens": lambda texts: [text.split() for text in texts],
    "one list": reusing_one_list,
    "array": np.array,
    "token array": lambda texts: np.array([text.split() for text in texts]),
    "pandas": lambda texts: pandas.Series(texts, index=range(len(texts), 0, -1)),
    "pandas tokens": lambda texts: pandas.Series(texts).str.split(),
    "frame": lambda texts: pandas.DataFrame({"stars": 1, "Body": texts}),
    "polars": polars.Series,
    "polars tokens": lambda texts: polars.DataFrame({"text": [text.split() for text in texts]}),
    "dicts": lambda texts: ({"n": 1, "text": text} for text in texts),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_text_gives_the_commands_model(command, texts, form):
    Path("text.txt").write_text("\n".join(texts))
    command("train words text.txt -o m --dim 8 --epochs 1 --threads 1")
    assert_same(firth.train_words(FORMS[form](texts), **QUICK), firth.load("m"))
    assert sorted(os.listdir()) == ["m", "text.txt"]


@pytest.mark.filterwarnings("ignore:text that is not UTF-8")
def test_strings_are_texts_and_tokens_stay_as_they_are():
    def keys(records):
        return set(firth.train_words(records, min_count=1, **QUICK).keys)

    assert keys(["oak elm", "Cod, eel"]) == {"oak", "elm", "cod", "eel"}
    assert keys(["%PDF-1 BZh91AY&SY\0x", '{"a": "b"}']) >= {"pdf", "x", "a", "b"}
    assert keys([["Oak", "U.S.", 7], ["a\udcff", "10\xa0kg"]]) == {
        *("Oak", "U.S.", "7", "a\udcff", "10\xa0kg")
    }
    with pytest.warns(firth.FirthWarning, match="3 tokens hold white space, such as 'red fox'"):
        assert keys([["a", "b"], ["red fox", "\n", "x\ty"]]) == {"a", "b", "red_fox", "x_y"}
    with pytest.warns(firth.FirthWarning, match="<texts>, line 2"):
        assert keys(["oak elm", "cod \ud83d eel"]) == {"oak", "elm", "cod", "eel"}


@pytest.mark.parametrize(
    ("train", "data", "message"),
    [
        (firth.train_words, ["oak elm", ["cod"]], "record 2 mixes"),
        (firth.train_words, [[(0, 1), (1, 2)]], "counts as a sparse matrix"),
        (firth.train_words, [object()], "must be a text"),
        (firth.train_words, 7, "a path or an iterable"),
        (firth.train_items, [["a", "b"], ["a", "b", "c", "d"]], "record 2 .* use train_words"),
        (firth.train_graph, ["ab", "cd"], "an edge is"),
        (firth.train_graph, np.ones((2, 50)), "an edge is"),
        (firth.train_topics, np.ones((9, 9), int), "csr_array"),
    ],
)
def test_data_of_the_wrong_shape_is_named(train, data, message):
    with pytest.raises(TypeError, match=message):
        train(data)


def test_a_failing_generator_trains_and_writes_nothing(texts):
    def failing():
        yield from texts * 3
        raise ConnectionError

    with pytest.raises(ConnectionError):
        firth.train_words(failing(), output="m")
    assert os.listdir() == []


def test_documents_keep_their_ids_and_rows():
    ids = [7, "007", 'a "b"\n', 9_000_000_000]
    texts = ["oak elm", None, "cod\neel", pandas.NA]
    frame = pandas.DataFrame({"Key": ids, "review": texts})
    named = {"id_column": "key", "text_column": "review"}
    with pytest.warns(firth.FirthWarning):
        models = [
            firth.train_docs(dict(zip(ids, texts, strict=True)), min_count=1, **QUICK),
            firth.train_docs(frame, min_count=1, **named, **QUICK),
        ]
        table = firth.train_topics(frame, min_count=1, topics=2, sweeps=2, **named).doc_table()
    assert_same(*models)
    assert list(models[0].keys) == table["id"] == list(map(str, ids))
    assert list(~models[0].trained) == list(table["empty"]) == [False, True, False, True]
    with pytest.raises(ValueError, match="no column 'text' in 'Key, review'; give `text_column`"):
        firth.train_docs(frame)


@pytest.mark.parametrize("form", [scipy.sparse.csr_array, scipy.sparse.coo_matrix])
def test_a_sparse_matrix_gives_topics(form):
    counts = form(np.array([[3, 1, 0, 0], [0, 0, 2, 5.0]] * 20))
    vocab = np.array(["oak", "elm", "cod", "sea eel"], object)
    model = firth.train_topics(counts, vocab=vocab, topics=2, sweeps=30)
    assert dict(zip(model.keys, model.counts, strict=True)) == {
        "oak": 60,
        "elm": 20,
        "cod": 40,
        "sea_eel": 100,
    }
    assert np.array_equal(model.infer(counts, vocab=vocab).argmax(1), model.doc_topics.argmax(1))
    assert list(firth.train_topics(counts, topics=2, sweeps=1).keys) == ["3", "0", "2", "1"]
    for use in (model.infer, model.score, lambda data: firth.train_topics(data, init=model)):
        with pytest.raises(ValueError, match="name those with `vocab`"):
            use(counts)
    with pytest.raises(ValueError, match="the 4 columns"):
        firth.train_topics(counts, vocab=vocab[:3], topics=2)
    with pytest.raises(ValueError, match="<counts>, line 1"):
        firth.train_topics(counts / 2, topics=2)


def test_events_as_frames_and_rows(command):
    draw = random.Random(1)
    start = datetime(2024, 1, 1)
    rows = [
        (draw.randrange(20), draw.randrange(30), start + timedelta(minutes=draw.randrange(9000)))
        for _ in range(2000)
    ]
    frame = pandas.DataFrame(rows, columns=["userId", "movieId", "timestamp"])
    frame.to_csv("events.csv", index=False)
    command("train items events.csv -o m --gap 9h --dim 8 --epochs 1 --threads 1")
    columns = frame.to_dict("list")
    for events in (
        rows,
        frame.astype({"movieId": float}).assign(note=object()),
        {name: frame[name].to_numpy() for name in frame},
        polars.DataFrame({**columns, "timestamp": [row[2] for row in rows]}),
    ):
        assert_same(firth.train_items(events, gap=timedelta(hours=9), **QUICK), firth.load("m"))
    frame.loc[5, "movieId"] = None
    with pytest.warns(firth.FirthWarning, match="<events>, row 6: the item is missing"):
        assert firth.train_items(frame).account["dropped_rows"] == {"missing_item": 1}


def test_edges_as_arrays_frames_and_graphs(command):
    graph = networkx.karate_club_graph()
    networkx.write_weighted_edgelist(graph, "edges")
    command("train graph edges -o m --weighted --dim 8 --threads 1")
    array = np.array(list(graph.edges(data="weight")), float)
    for edges in (graph, array, networkx.to_pandas_edgelist(graph)):
        assert_same(firth.train_graph(edges, weighted=True, **QUICK), firth.load("m"))
    with pytest.warns(firth.FirthWarning, match="weights are ignored; see `weighted`"):
        firth.train_graph(graph, **QUICK)


@pytest.mark.parametrize("names", [("target_id", "source_id"), ("End", "Start", "strength")])
def test_a_frame_of_edges_is_read_as_its_file_is(names):
    edges = networkx.karate_club_graph().edges(data="weight")
    frame = pandas.DataFrame([edge[: len(names)] for edge in edges], columns=names)
    frame.to_csv("edges.csv", index=False)
    options = {"directed": True, "weighted": len(names) == 3, **QUICK}
    assert_same(firth.train_graph(frame, **options), firth.train_graph("edges.csv", **options))


def test_a_networkx_graph_keeps_its_direction_and_lone_nodes():
    graph = networkx.DiGraph([("# a", (0, 1)), ((0, 1), "b, c")])
    graph.add_node("alone")
    with pytest.warns(firth.FirthWarning):
        model = firth.train_graph(graph, **QUICK)
    assert model.account["graph"].items() >= {"nodes": 4, "dead_ends": 1, "isolated": 1}.items()
    assert model.trained[model.index((0, 1))] and not model.trained[model.index("alone")]
    with pytest.raises(ValueError, match="as a networkx graph"):
        firth.train_graph({"a": ["b", "c"], "b": ["c", "d"]})
    with pytest.raises(ValueError, match="same name"):
        firth.train_graph(networkx.Graph([(1, "1")]))


def test_lists_and_models_stand_for_files(texts, words):
    assert "g0w0" not in firth.train_words(texts, stop_words={"g0w0"}, **QUICK)
    for vocab in (["g0w0"], {"g0w0": 0, "g0w1": 1}):
        with pytest.raises(TypeError, match="their counts"):
            firth.train_words(texts, vocab=vocab)
    listed = firth.train_words(texts, vocab={"g0w0": 5_000_000_000, "g0w1": 3}, subsample=0)
    assert list(listed.counts) == [5_000_000_000, 3]
    assert len(firth.train_words([["g0w0", "fig"]] * 5, init=words)) == len(words) + 1

    first = firth.train_topics(texts, topics=2, sweeps=1, stop_words=["g0w0"])
    with pytest.raises(ValueError, match="give `stop_words`"):
        firth.train_topics(texts, init=first)
