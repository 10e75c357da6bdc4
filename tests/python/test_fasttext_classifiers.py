"""fastText's classifiers, against a plain implementation of its rules that shares no code."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest

import firth

WORDS = ["</s>", "oak", "ëlm", "山川", "Достопримечательность"]
COUNTS = [9, 5, 4, 4, 1]
LOSSES = {"hs": 1, "ns": 2, "softmax": 3, "ova": 4}
BUCKETS = 97


def signed_hash(text):
    value = 2166136261
    for byte in struct.unpack(f"{len(text.encode())}b", text.encode()):
        value = (value ^ byte) * 16777619 % 2**32
    return value - 2**32 * (value >= 2**31)


def rows_of(text, kept):
    tokens = [token for token in text.split() if not token.startswith("__label__")]
    buckets = []
    for word in (f"<{token}>" for token in tokens):
        grams = (word[at : at + n] for n in (2, 3) for at in range(len(word) - n + 1))
        buckets += [signed_hash(gram) % 2**32 % BUCKETS for gram in grams]
    tokens.append("</s>")
    for start in range(len(tokens)):
        value = signed_hash(tokens[start])
        for token in tokens[start + 1 : start + 3]:
            value = (value * 116049371 + signed_hash(token)) % 2**64
            buckets.append(value % BUCKETS)
    own = [WORDS.index(token) for token in tokens if token in WORDS]
    return own + [len(WORDS) + kept[bucket] for bucket in buckets if bucket in kept]


def probabilities_of(scores, loss):
    if loss == "softmax":
        return np.exp(scores) / np.exp(scores).sum()
    if loss != "hs":
        table = 1 / (1 + np.exp(8 - np.floor((scores + 8) * 32) / 32))
        return np.where(abs(scores) > 8, scores > 0, table)
    # The Huffman tree of COUNTS. Its inner nodes are a = (4, 3), b = (2, a), c = (1, b) and (0, c).
    a, b, c, root = 1 / (1 + np.exp(-scores[:4]))
    shares = [1 - root, root * (1 - c), root * c * (1 - b)]
    return [*shares, root * c * b * a, root * c * b * (1 - a)]


def quantised(draw, rows, dim):
    """Parts of three columns, with norms. Returns the bytes, and the rows that they stand for."""
    widths = [min(3, dim - first) for first in range(0, dim, 3)]
    centroids = [draw.normal(size=(256, width)).astype("f4") for width in widths]
    codes = draw.integers(256, size=(rows, len(widths)), dtype="u1")
    norms, norm_codes = draw.random(256, "f4") + 0.5, draw.integers(256, size=rows, dtype="u1")
    content = struct.pack("<??qqi", True, True, rows, dim, codes.size) + codes.tobytes()
    content += struct.pack("<4i", dim, len(widths), 3, widths[-1]) + b"".join(map(bytes, centroids))
    content += norm_codes.tobytes() + struct.pack("<4i", 1, 1, 1, 1) + norms.tobytes()
    parts = [each[codes[:, part]] for part, each in enumerate(centroids)]
    return content, np.hstack(parts) * norms[norm_codes, None]


def dense(draw, rows, dim):
    values = draw.normal(size=(rows, dim)).astype("f4")
    return struct.pack("<?qq", False, rows, dim) + values.tobytes(), values


def write_model(name, loss, dim):
    """Returns a function from a text to its labels' probabilities."""
    draw, pruned = np.random.default_rng(1), name.endswith(".ftz")
    buckets = draw.permutation(BUCKETS)[:40].tolist() if pruned else range(BUCKETS)
    kept = {bucket: row for row, bucket in enumerate(buckets)}
    settings = (dim, 5, 5, 1, 5, 3, LOSSES[loss], 3, BUCKETS, 2, 3, 100, 1e-4)
    content = struct.pack("<14id3iqq", 793712314, 12, *settings, 10, 5, 5, 99, 40 if pruned else -1)
    for is_label, names in enumerate([WORDS, [f"__label__{n}" for n in range(5)]]):
        for entry, count in zip(names, COUNTS, strict=True):
            content += entry.encode() + struct.pack("<xqb", count, is_label)
    content += b"".join(struct.pack("<2i", *pair) for pair in kept.items() if pruned)
    matrix = quantised if pruned else dense
    (first, inputs), (second, outputs) = matrix(draw, 5 + len(kept), dim), matrix(draw, 5, dim)
    Path(name).write_bytes(content + first + second)
    return lambda text: probabilities_of(outputs @ inputs[rows_of(text, kept)].mean(0, "f8"), loss)


def by_label(model, texts):
    labels, probabilities = model.predict(texts, threshold=0)
    assert (np.diff(probabilities) <= 0).all()
    return np.take_along_axis(probabilities, labels.argsort(), axis=1)


@pytest.mark.parametrize("dim", [4, 35])  # With more dimensions than labels, scores are stored.
@pytest.mark.parametrize("name", ["m.bin", "m.ftz"])
@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_gives_fasttexts_probabilities(command, loss, name, dim):
    expected = write_model(name, loss, dim)
    draw = random.Random(1)
    tokens = [*WORDS[1:], "Oak,", "__label__1", "x" * 16, "x" * 17, "a", "\t", "naïve"]
    texts = [" ".join(draw.choices(tokens, k=length)) for length in (0, 1, 2, 5, 9, 1500)]
    command(f"import {name} -o imported")
    for path in (name, "imported"):
        found = by_label(firth.load(path), texts)
        np.testing.assert_allclose(found, list(map(expected, texts)), atol=2e-5)


def test_the_cache_of_tokens_may_fill_up():
    expected = write_model("m.bin", "softmax", 4)
    model = firth.load("m.bin")
    model.predict(
        [" ".join(map(str, range(n, n + 1000))) for n in range(0, 140_000, 1000)], threads=1
    )
    np.testing.assert_allclose(
        by_label(model, ["7 oak 139999"])[0], expected("7 oak 139999"), atol=2e-5
    )


def test_a_cut_file_is_refused_and_a_pruned_one_cannot_become_a_bin():
    write_model("m.ftz", "hs", 4)
    with pytest.raises(ValueError, match="pruned"):
        firth.load("m.ftz").export("m.bin", "fasttext")
    whole = Path("m.ftz").read_bytes()
    for size in range(100, len(whole), 331):
        Path("cut.ftz").write_bytes(whole[:size])
        with pytest.raises(ValueError, match=r"cut\.ftz is a damaged fastText model"):
            firth.load("cut.ftz")


@pytest.mark.parametrize("options", [{}, {"dim": 9, "loss": "one-vs-all"}, {"hierarchical": True}])
def test_an_export_gives_the_same_answers(texts, options):
    labels = [text[:2] for text in texts[:799]]
    model = firth.train_classifier(texts[:799], labels, fasttext=True, buckets=5000, **options)
    model.export("m.bin", "fasttext")
    new = ["g1w2 g2w3", "g0w1 unseen", "g3w1 g3w2 g1w1", ""]
    tolerance = 0.01 if "loss" in options else 1e-4  # fastText's table of sigmoids is coarse.
    np.testing.assert_allclose(
        by_label(firth.load("m.bin"), new), by_label(model, new), atol=tolerance
    )
    firth.load("m.bin").export("again.bin", "fasttext")
    assert (by_label(firth.load("again.bin"), new) == by_label(firth.load("m.bin"), new)).all()
