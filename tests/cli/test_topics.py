import csv
import gzip
import json
import random
from pathlib import Path

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel


def table(path):
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array(rows, dtype=float)


def test_a_topic_has_one_number_in_every_output(firth, text):
    account = firth.json("train topics text.txt -o m --topics 4 --sweeps 50")
    assert account["log_likelihood"][-1] > account["log_likelihood"][0]
    for name in ("doc-topics", "topic-words", "assignments", "pyldavis"):
        firth(f"export m --format {name} -o {name}")
    firth("export m --format mallet-state -o state.gz")
    firth("infer m text.txt -o inferred")

    header, words = table("topic-words")
    vocabulary, phi, theta = header[1:], words[:, 1:], table("doc-topics")[1][:, 2:]
    assert np.allclose(phi.sum(axis=1), 1) and np.allclose(theta.sum(axis=1), 1)
    assert [t["frequent"][0]["key"] for t in firth.json("topics m")] == [
        vocabulary[i] for i in phi.argmax(axis=1)
    ]
    assert np.abs(table("inferred")[1][:, 2:] - theta).mean() < 0.01

    vis = json.loads(Path("pyldavis").read_text())
    assert (vis["vocab"], vis["topic_term_dists"], vis["doc_topic_dists"]) == (
        vocabulary,
        phi.tolist(),
        theta.tolist(),
    )

    _, alpha, beta, *tokens = (
        line.split()
        for line in gzip.decompress(Path("state.gz").read_bytes()).decode().splitlines()
    )
    assert [token[4] for token in tokens] == text.split()
    assert [token[5] for token in tokens] == Path("assignments").read_text().split()
    in_words, in_documents = (
        np.full(phi.shape, float(beta[2])),
        np.zeros(theta.shape) + np.array(alpha[2:], dtype=float),
    )
    for document, _, _, _, word, topic in tokens:
        in_words[int(topic), vocabulary.index(word)] += 1
        in_documents[int(document), int(topic)] += 1
    for counts, expected in ((in_words, phi), (in_documents, theta)):
        assert np.allclose(counts / counts.sum(axis=1, keepdims=True), expected, atol=0)


def test_coherence_agrees_with_gensim(firth):
    # No word repeats within a document: gensim's window forgets a word when one copy slides out.
    draw = random.Random(1)
    texts = [
        draw.sample([f"w{i}" for i in range(n % 3 * 20, n % 3 * 20 + 30)], draw.randrange(1, 25))
        for n in range(200)
    ]
    Path("texts").write_text("".join(" ".join(words) + "\n" for words in texts))
    firth("train topics texts -o m --topics 5 --sweeps 30 --max-doc-share 1 --min-count 1")
    topics = [[word["key"] for word in topic["frequent"]] for topic in firth.json("topics m")]
    ours = firth.json("eval m --texts texts")
    assert ours["topics"] == firth.json("eval m")["topics"]
    assert ours["estimator"] == "document completion"
    for our_name, their_name in (("npmi", "c_npmi"), ("umass", "u_mass")):
        theirs = CoherenceModel(
            topics=topics,
            texts=texts,
            dictionary=Dictionary(texts),
            coherence=their_name,
            processes=1,
        )
        assert [topic[our_name] for topic in ours["topics"]] == pytest.approx(
            theirs.get_coherence_per_topic()
        )


def test_words_stay_text_in_a_spreadsheet(firth):
    firth(
        "train topics - -o m --topics 2 --sweeps 2 --tokenizer whitespace --min-count 1",
        input='=1+1 a,"b @x oak',
    )
    firth("export m --format topic-words -o words.csv")
    assert table("words.csv")[0] == ["topic number", "'=1+1", 'a,"b', "'@x", "oak"]


def test_a_command_for_the_other_kind_of_model_says_so(firth, text):
    firth("train topics text.txt -o topics --topics 2 --sweeps 1")
    firth("train words text.txt -o words --dim 2 --epochs 1")
    assert "has no vectors" in firth("similar topics g0w0", status=1).stderr
    Path("edges.txt").write_text("a b\nb c\nc a\n")
    firth("train graph edges.txt -o graph --dim 2")
    assert "is a model of graph" in firth("tokenize graph text.txt -o out", status=1).stderr
    assert "has no topics" in firth("train topics text.txt -o m --init words", status=1).stderr
    assert "doc-topics" in firth("export topics --format word2vec -o out", status=2).stderr
    assert firth.json("info topics")["topics"] == 2


def test_several_numbers_of_topics_from_one_reading(firth, text):
    flags = "--sweeps 60 --threads 1 --checkpoint c"
    rows = firth.json(f"train topics - -o m.firth --topics 1,4,2 {flags}", input=text)
    assert [row["model"] for row in rows] == ["m.k1.firth", "m.k4.firth", "m.k2.firth"]
    # Each line draws on 15 of 60 words.
    assert [row["perplexity"] for row in rows[:2]] == pytest.approx([60, 15], rel=0.05)
    assert [row["exclusivity"] for row in rows[:2]] == pytest.approx([1, 1], abs=0.01)
    assert rows[1]["npmi"] == firth.json("eval m.k4.firth")["npmi"] > rows[0]["npmi"]

    # Each is the model that a run of its own gives, and keeps every document.
    alone = firth.json("train topics text.txt -o one --topics 4 --hold-out --sweeps 60 --threads 1")
    assert alone["held_out"] == rows[1]["account"]["held_out"]
    assignments = firth("export one --format assignments -o -").stdout.splitlines()
    lengths = [len(line.split()) for line in assignments]
    assert set(lengths) == {6, 12}
    assert lengths.count(6) == alone["held_out"]["documents"] == pytest.approx(150, abs=15)
    assert firth.json("resume c.k4")["held_out"] == alone["held_out"]


@pytest.mark.parametrize("topics", ["4,4", "4,", "4,70000", "4;8"])
def test_a_bad_list_of_topics_is_refused(firth, text, topics):
    assert "--topics" in firth(f"train topics text.txt -o m --topics {topics}", status=2).stderr


def test_exclusivity_is_a_words_share_of_its_probabilities(firth, text):
    firth("train topics text.txt -o m --topics 9 --sweeps 3")
    table = firth("export m --format topic-words -o -").stdout.splitlines()[1:]
    words = np.array([line.split(",")[1:] for line in table], float)
    top = np.argsort(-words, kind="stable")[:, :10]
    expected = np.take_along_axis(words / words.sum(0), top, 1).mean(1)
    found = [topic["exclusivity"] for topic in firth.json("eval m")["topics"]]
    assert found == pytest.approx(expected, abs=1e-5)
