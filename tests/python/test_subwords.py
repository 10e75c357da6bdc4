"""Subwords beside gensim, which reads and writes fastText's files with code of its own."""

import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model

import firth

WORDS = ["g0w1", "naïve", "日本語", "g0w1x", "naïveté", "日本", "a", "😀ok"]


@pytest.fixture(scope="module")
def tokens(texts):
    return [[*text.split(), "naïve", "日本語"] for text in texts]


@pytest.mark.parametrize("settings", [{}, {"min_n": 1, "max_n": 2, "hierarchical": True}])
def test_gensim_gives_the_same_vectors_from_the_export(tokens, settings):
    model = firth.train_words(tokens, subwords=True, buckets=3000, dim=12, **settings)
    model.export("model.bin", "fasttext")
    theirs = load_facebook_vectors("model.bin")
    np.testing.assert_allclose(model[WORDS], [theirs[word] for word in WORDS], atol=1e-5)


def test_an_imported_model_gives_its_trainer_s_vectors(tokens):
    theirs = FastText(tokens, vector_size=12, bucket=3000, epochs=1, workers=1)
    save_facebook_model(theirs, "theirs.bin")
    model = firth.import_vectors("theirs.bin")
    assert model.has_subwords and "g0w1x" not in model
    np.testing.assert_allclose(model[WORDS], theirs.wv[WORDS], atol=1e-5)


def test_a_model_without_subwords_exports_as_fasttext_too(words):
    words.export("model.bin", "fasttext")
    np.testing.assert_array_equal(load_facebook_vectors("model.bin").vectors, words.vectors)


def test_the_floret_table_is_hashed_as_spacy_expects(tokens):
    model = firth.train_words(tokens, floret=True, buckets=50, min_n=4, max_n=4, dim=4)
    model.export("model.floret", "floret")
    header, *lines = Path("model.floret").read_text().splitlines()
    assert header == "50 4 4 4 2 2166136261 < >"
    table = np.loadtxt(lines)[:, 1:]
    # The rows that spaCy 3.8 takes for these words.
    for word, rows in {
        "g0w1": [9, 40, 49, 20, 35, 14, 41, 23],
        "naïve": [29, 48, 41, 28, 29, 11, 37, 29, 0, 5],
        "日本語日本語": [32, 39, 42, 21, 13, 40, 13, 8, 33, 37, 33, 4],
    }.items():
        np.testing.assert_allclose(model[word], table[rows].mean(axis=0), atol=1e-5)


def test_any_word_and_any_text_has_a_vector_in_every_front_end(texts, command):
    model = firth.train_words(texts, subwords=True, dim=8, deterministic=True, output="m.firth")
    found = json.loads(command("similar m.firth G2W11x --top 3 --json"))[0]["neighbours"]
    assert [each["key"] for each in found] == [key for key, _ in model.similar("g2w11x", top=3)]
    assert model.similar(model.infer("g3w1 g3w2x"), top=1)[0][0].startswith("g3")
    assert "g3" in command("similar m.firth --text g3w1,g3w2x --top 1").splitlines()[1]

    model.export("some.npy", "npy", keys=["g1w3y", "g0w0"])
    np.testing.assert_array_equal(np.load("some.npy"), model[["g1w3y", "g0w0"]])
    pairs = [("g0w1x", "g0w2", 9), ("g0w1x", "g1w2", 1), ("g2w10y", "g2w3", 8)]
    assert model.score_pairs(pairs)["covered"] == 3

    Path("new.txt").write_text("G1w2, g1w3z!\n\ng0w0\n")
    assert command("tokenize m.firth new.txt") == "g1w2 g1w3z\n\ng0w0\n"
    command("infer m.firth new.txt -o new.csv")
    rows = np.loadtxt("new.csv", delimiter=",", skiprows=1)
    assert rows[:, 1].tolist() == [0, 1, 0]
    np.testing.assert_allclose(rows[0, 2:], model.infer("g1w2 g1w3z"), atol=1e-6)


def test_align_agrees_with_scipy_in_both_front_ends(texts, words, command):
    from scipy.linalg import orthogonal_procrustes

    other = firth.train_words(texts, dim=16, seed=2, threads=1, output="other.firth")
    rotated, result = other.align(words, top=3)
    ours, theirs = (m[list(words)].astype(float) for m in (other, words))
    units = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (ours, theirs)]
    best = np.mean(np.sum(units[0] @ orthogonal_procrustes(*units)[0] * units[1], axis=1))
    assert result["mean_cosine"] == pytest.approx(best, abs=1e-5)
    assert rotated.similarity("g0w1", "g1w1") == pytest.approx(
        other.similarity("g0w1", "g1w1"), abs=1e-5
    )
    words.save("words.firth")
    assert json.loads(command("align other.firth --to words.firth --top 3 --json")) == result
    assert result["changed"][0]["key"] in command("align other.firth --to words.firth -o out.firth")


def test_infer_keeps_the_model_s_id_column_if_the_table_has_it(texts, command):
    rows = "".join(f"d{n},{text}\n" for n, text in enumerate(texts[:50]))
    Path("docs.csv").write_text("name,text\n" + rows)
    Path("bare.csv").write_text("text\ng0w1\n")
    command("train docs docs.csv -o docs.firth --id-column name --dim 4")
    assert command("infer docs.firth docs.csv -o -").splitlines()[1].startswith("d0,")
    assert command("infer docs.firth bare.csv -o -").splitlines()[1].startswith("1,")
