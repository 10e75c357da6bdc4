"""Documents that other tools have counted."""

from pathlib import Path

import numpy as np
import pytest
import scipy
from gensim import corpora

COUNTS = np.array([[2, 0, 1], [0, 0, 0], [1, 0, 5], [0, 3, 0]])
WORDS = ["Oak", "red fox", "the"]
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def counts_read(firth, flags):
    firth(f"train topics {flags} -o m --topics 1 --sweeps 1")
    state = firth("export m --format mallet-state -o -").stdout.splitlines()[3:]
    counts = np.zeros((firth.json("info m")["documents"], 3), int)
    for document, _, _, _, word, _ in map(str.split, state):
        counts[int(document), WORDS.index(word.replace("_", " "))] += 1
    return counts.tolist()


def test_matrix_market_as_scipy_writes_it(firth):
    Path("words").write_text("\r\n".join(WORDS), encoding="utf-8-sig")
    square = np.array([[2, 1, 0], [1, 0, 4], [0, 4, 3]])
    for counts in (COUNTS, COUNTS.astype(float), square):
        for matrix in (counts, scipy.sparse.csc_array(counts)):
            scipy.io.mmwrite("in.mtx", matrix)
            assert ("symmetric" in Path("in.mtx").read_text()) == (counts is square)
            assert counts_read(firth, "in.mtx --vocab words") == counts.tolist()
    scipy.io.mmwrite("in.mtx", scipy.sparse.coo_array(COUNTS.T))
    assert counts_read(firth, "in.mtx --vocab words") == COUNTS.tolist()
    assert firth.json("infer m in.mtx --vocab words -o out")["dropped"] == {}


def test_corpora_as_gensim_writes_them(firth):
    texts = [list(np.repeat(WORDS, row)) for row in COUNTS]
    dictionary = corpora.Dictionary(texts)
    dictionary.save_as_text("dictionary")
    bags = [dictionary.doc2bow(text) for text in texts]
    for writer, name in [(corpora.UciCorpus, "uci"), (corpora.BleiCorpus, "lda-c")]:
        writer.serialize(name, bags, id2word=dictionary)
        flags = f"{name} --input-format {name} --vocab {name}.vocab"
        assert counts_read(firth, flags) == COUNTS.tolist()
    corpora.MmCorpus.serialize("in.mm", bags)
    assert counts_read(firth, "in.mm --vocab dictionary") == COUNTS.tolist()


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("matrix-market", BANNER + "1 2 1\n1 1 0.5\n", "line 3: a count must be a whole number"),
        ("matrix-market", BANNER + "1 2 1\n1 0 1\n", "line 3: a column must be a whole number"),
        ("matrix-market", BANNER + "1 2 2\n1 1 1\n", "promises 2 entries, and ends after 1"),
        ("matrix-market", "1 2 1\n1 1 1\n", "line 1: expected a line like"),
        ("uci", "1\n2\n1\n1 1 1\n1 2 1\n", "line 5: the header promises only 1"),
        ("uci", "1\n3\n1\n1 1 1\n", "is for 3 words, and --vocab lists 2"),
        ("lda-c", "1 0:1\n2 1:1\n", "line 2 promises 2 words, and has 1"),
        ("lda-c", "1 0:-1\n", "line 1: a count"),
        ("ids", "0 1\n2\n", "line 2: a word's id must be a whole number from 0 to 1"),
    ],
)
def test_a_file_that_disagrees_with_itself_is_refused(firth, kind, content, message):
    Path("in").write_text(content)
    Path("words").write_text("oak\nelm\n\n")
    line = f"train topics in -o m --topics 2 --input-format {kind} --vocab words"
    assert message in firth(line, status=1).stderr


def test_counts_are_only_for_topics(firth):
    assert "only for topics" in firth("train words docword.kos.txt -o m", status=2).stderr
    assert "--phrases" in firth("train topics a.mm -o m --topics 2 --phrases", status=2).stderr
