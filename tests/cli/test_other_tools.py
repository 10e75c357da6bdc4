import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from safetensors.numpy import load_file


@pytest.fixture
def tensors(firth, text):
    Path("more.txt").write_text("café 山 g0w0\n" * 5)
    firth("train words text.txt more.txt -o m --dim 13 --epochs 1 --threads 1")
    return load_file("m")


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_what_firth_writes_and_the_reverse(firth, tensors, binary):
    names, ends = tensors["keys.bytes"].tobytes(), tensors["keys.offsets"]
    keys = [names[a:b].decode() for a, b in pairwise(ends)]
    for table in ("output", "vectors"):
        firth(f"export m --format word2vec{'-binary' * binary} --table {table} -o ours")
        theirs = KeyedVectors.load_word2vec_format("ours", binary=binary)
        assert theirs.index_to_key == keys
        assert np.array_equal(theirs.vectors, tensors[table])
    theirs.save_word2vec_format("theirs.gz", binary=binary)
    firth("import theirs.gz -o back")
    assert firth.vectors("back") == firth.vectors("m")


def test_glove_npy_and_projector_hold_the_same_vectors(firth, tensors):
    firth("export m --format glove -o g.txt")
    theirs = KeyedVectors.load_word2vec_format("g.txt", no_header=True)
    assert np.array_equal(theirs.vectors, tensors["vectors"])
    firth("import g.txt -o back")
    assert firth.vectors("back") == firth.vectors("m")

    assert firth.json("export m --format npy -o v.npy")["key_file"] == "v.keys.txt"
    assert np.array_equal(np.load("v.npy"), tensors["vectors"])
    firth("export m --format projector -o v.tsv")
    assert np.array_equal(np.loadtxt("v.tsv", np.float32, delimiter="\t"), tensors["vectors"])
    for name in ("v.keys.txt", "v.metadata.tsv"):
        assert Path(name).read_text().splitlines() == theirs.index_to_key
    assert "two files" in firth("export m --format npy -o -", status=2).stderr
    assert "only .gz" in firth("export m --format glove -o g.zst", status=2).stderr

    theirs.save("pickled")
    assert "pickle" in firth("import pickled -o back", status=1).stderr


def test_queries_and_scores_agree_with_gensim(firth, tensors):
    firth("export m --format word2vec -o ours")
    theirs = KeyedVectors.load_word2vec_format("ours")
    ours = firth.json("similar m g0w1 g1w1 --minus g0w2")[0]["neighbours"]
    expected = theirs.most_similar(["g0w1", "g1w1"], ["g0w2"])
    assert [(n["key"], pytest.approx(n["score"], abs=1e-5)) for n in ours] == expected

    draw = random.Random(1)
    keys = [*theirs.index_to_key, "absent"]
    Path("pairs").write_text(
        "".join("{}\t{}\t{}\n".format(*draw.sample(keys, 2), draw.randrange(5)) for _ in range(200))
    )
    Path("questions").write_text(
        ": all\n" + "".join(" ".join(draw.sample(keys, 4)) + "\n" for _ in range(2000))
    )
    scores = firth.json("eval m --pairs pairs --analogies questions")
    pearson, spearman, unknown_percent = theirs.evaluate_word_pairs("pairs")
    assert scores["pairs"][0]["pearson"] == pytest.approx(pearson[0], abs=1e-5)
    assert scores["pairs"][0]["spearman"] == pytest.approx(spearman[0], abs=1e-3)
    assert scores["pairs"][0]["coverage"] == pytest.approx(1 - unknown_percent / 100)
    assert 0 < scores["analogies"][0]["accuracy"] == theirs.evaluate_word_analogies("questions")[0]
