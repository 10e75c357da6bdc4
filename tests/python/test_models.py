import gc
import json
import os
import pickle
from pathlib import Path

import numpy as np
import pandas
import polars
import pytest

import firth


def test_views_are_read_only_and_outlive_the_model_and_its_file(words):
    words.save("m")
    model = firth.load(Path("m"))
    views = [model.vectors, model["G0W0"], model.counts, model.trained, model.keys]
    assert np.shares_memory(views[0], views[1])
    del model
    os.remove("m")
    gc.collect()
    assert np.array_equal(views[0], words.vectors)
    assert np.array_equal(views[1], words.vectors[words.index("g0w0")])
    assert not any(view.flags.writeable for view in views)
    with pytest.raises(ValueError, match="WRITEABLE"):
        views[0].flags.writeable = True


def test_queries_agree_with_gensim(words):
    theirs = words.to_gensim()
    for ours, expected in [
        (words.similar("g0w0"), theirs.most_similar("g0w0")),
        (
            words.similar(["g0w0", "g1w0"], minus="g0w1"),
            theirs.most_similar(["g0w0", "g1w0"], "g0w1"),
        ),
        (words.similar(words["g2w0"], top=3), theirs.similar_by_vector(theirs["g2w0"], 3)),
    ]:
        assert dict(ours) == pytest.approx(dict(expected), abs=1e-5)
    assert words.similarity("g0w0", "g1w0") == pytest.approx(
        theirs.similarity("g0w0", "g1w0"), 1e-4
    )
    assert theirs.get_vecattr("g0w0", "count") == words.counts[words.index("g0w0")]
    assert np.array_equal(words[["g1w0", "g0w0"]], theirs[["g1w0", "g0w0"]])
    assert [key for key, _ in words.similar("g0w0", among=["g1w0", "g0w3"])] == ["g0w3", "g1w0"]


def test_results_are_the_commands(command, texts, words, topics):
    words.save("words")
    topics.save("topics")
    Path("new").write_text("\n".join([*texts[:9], "unknown"]))
    docs = firth.train_docs(texts, dim=8, epochs=3, output="docs")
    for table, line in [
        (words.neighbours(top=3), "export words --format neighbours --top 3"),
        (topics.doc_table(), "export topics --format doc-topics"),
        (topics.infer_table(Path("new")), "infer topics new"),
        (docs.infer_table([*texts[:9], "unknown"]), "infer docs new"),
    ]:
        command(line + " -o out.csv")
        expected = pandas.read_csv("out.csv", dtype={"id": str, "empty": bool})
        pandas.testing.assert_frame_equal(pandas.DataFrame(table), expected, False, atol=1e-6)
        assert polars.DataFrame(table).shape == expected.shape
    assert topics.score(Path("new")) == json.loads(command("eval topics --texts new --json"))
    assert words.account == json.loads(command("info words --json"))["account"]
    assert np.array_equal(docs.infer(texts[0]), docs.infer(texts[:2])[0])


def test_topics_are_numbered_alike_everywhere(topics):
    theirs = topics.to_gensim()
    assert np.allclose(theirs.get_topics(), topics.topic_words, atol=1e-6)
    for topic, row in enumerate(topics.topic_words):
        word, probability = topics.top_words(topic, 1)[0]
        assert (word, probability) == (topics.keys[row.argmax()], pytest.approx(row.max()))
        assert topics.topic_table(1)["frequent"][topic] == word
        assert topics.infer(f"{word} " * 9).argmax() == topic
        assert theirs[theirs.id2word.doc2bow([word] * 99)][0][0] == topic
    assert np.allclose(topics.doc_topics.sum(1), 1)
    with pytest.raises(IndexError, match="0 to 3"):
        topics.top_words(4)


def test_a_string_to_infer_is_never_read_as_a_file(topics):
    Path("secret.txt").write_text("g0w0 g0w1")
    for query in ("secret.txt", ["secret.txt"]):
        with pytest.warns(firth.FirthWarning, match="1 of 1 text has no word"):
            assert np.allclose(topics.infer(query), topics.alpha / topics.alpha.sum())
    assert topics.infer([]).shape == (0, 4)


def test_scores_take_rows(words):
    assert words.score_labels({key: key[:2] for key in words})["micro_f1"] == 1
    pairs = [("g0w0", "g0w1", 9), ("g0w0", "g1w1", 1), ("g0w0", "fig", 3)]
    assert words.score_pairs(pairs).items() >= {"spearman": 1, "covered": 2}.items()
    assert words.score_analogies([("g0w0", "g0w1", "g1w0", "g1w1")])["covered"] == 1


def test_models_pickle_whole(words, topics):
    copy = pickle.loads(pickle.dumps(words))
    assert copy.similar("g0w0") == words.similar("g0w0")
    assert np.array_equal(pickle.loads(pickle.dumps(topics)).doc_topics, topics.doc_topics)
    assert b"firth._" not in pickle.dumps(topics)


def test_export_and_import(words, texts):
    words.export("v.bin", "word2vec-binary")
    assert np.array_equal(firth.import_vectors("v.bin").vectors, words.vectors)
    words.export("n.csv", "neighbours", top=2)
    assert len(pandas.read_csv("n.csv")) == 2 * len(words)
    assert firth.write_vocabulary(texts, "vocab", max_vocab=1)["tokens"] == 9600
    assert Path("vocab").read_text() == f"{words.keys[0]} {words.counts[0]}\n"


def test_errors_are_pythons_own(words):
    Path("junk").write_text("junk")
    for error, message, action in [
        (FileNotFoundError, "absent.txt", lambda: firth.train_words("absent.txt")),
        (FileNotFoundError, "absent", lambda: words.save("absent/m")),
        (ValueError, "junk", lambda: firth.load("junk")),
        (KeyError, "fig", lambda: words["fig"]),
        (KeyError, "fig", lambda: words.similar("fig")),
        (ValueError, "16 finite", lambda: words.similar(np.ones(3))),
        (ValueError, "NUL", lambda: words.save("m\0x")),
    ]:
        with pytest.raises(error, match=message):
            action()


def test_labels_stay_with_their_documents(texts):
    frame = pandas.DataFrame({"id": range(800), "text": texts, "label": list("abcd") * 200})
    numbered, named = firth.train_docs(frame), firth.train_docs(frame, id_column="id")
    for score in (
        numbered.score_labels(frame.label),
        numbered.score_labels(frame.label.where(frame.id % 3 > 0)),
        named.score_labels(frame),
        named.score_labels(frame.label[::-1]),
    ):
        assert score["labels"] == 4 and score["micro_f1"] > 0.95
