"""Input past a limit, and models past the memory, under a cap of 1 GB."""

import gzip
import json
import lzma
import os
import resource
import struct
import subprocess
import sys
import zlib
from collections import Counter
from pathlib import Path

import pytest

MARKET = b"%%MatrixMarket matrix coordinate integer general\n"
TOPICS = "train topics in --topics 2 --input-format "
TABLE = "vocab in --text-column text"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


def endless(start, piece):
    """Four gigabytes, in four megabytes."""
    return gzip.compress(start) + gzip.compress(piece * (2**20 // len(piece))) * 4000


def model_with_header(header):
    return struct.pack("<Q", len(header)) + header


PAST_A_LIMIT = {
    "token": ("vocab in", endless(b"", b"x"), "without a space"),
    "row": (TABLE, endless(b"id,text\n1,", b"x "), "limit of 67108864 bytes"),
    "cells": (TABLE, endless(b"id,text\n1", b","), "limit of 8388608 cells"),
    "open quote": (TABLE, endless(b'id,text\n1,"', b"x\n"), "line 2: a quoted cell"),
    "record": (TABLE, endless(b'{"text": "', b"x "), "limit of 67108864 bytes"),
    "fields": (TABLE, endless(b'{"text": ""', b',"abcdefg":0'), "limit of 1048576 fields"),
    "nesting": (TABLE, endless(b'{"text": ', b"["), "limit of 1000"),
    "id": ("train graph in", b"x" * 1025 + b" y\n", "limit of 1024 bytes"),
    "list": ("vocab /dev/null --vocab in", endless(b"", b"x "), "limit of 4194304 bytes"),
    "rows": ("import in", b"9999999999 300\n" + b"x 1\n" * 20_000, "too short"),
    "dimension": ("import in", b"1 9999999999\nx 1\n", "65536"),
    "entries": (TOPICS + "uci", b"9\n9\n9999999999\n" + b"1 1 1\n" * 20_000, "too short"),
    "documents": (TOPICS + "matrix-market", MARKET + b"2000000000 1 1\n1 1 1\n", "documents for"),
    "words": (TOPICS + "matrix-market", MARKET + b"1 9999999999 1\n1 1 1\n", "2147483647"),
    "count": (TOPICS + "lda-c", b"1 0:2000000000\n", "1000000"),
    "pairs": (TOPICS + "lda-c", b"2000000000 0:1\n", "promises"),
    "header": ("resume in", struct.pack("<Q", 99_000_000) + b"{}", "cut short"),
    "deep header": ("resume in", model_with_header(b'{"a":' + b"[" * 10**6), "not a Firth model"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(firth, name):
    line, content, message = PAST_A_LIMIT[name]
    Path("in").write_bytes(content)
    done = firth(
        f"{line} -o out --threads 2" if "import" not in line else f"{line} -o out",
        1,
        preexec_fn=cap_memory,
    )
    assert message in done.stderr
    assert os.listdir() == ["in"]


@pytest.mark.parametrize(
    ("model", "words", "setting"),
    [("words --dim 65536", 3000, "--dim"), ("topics --topics 224", 1_300_000, "--topics")],
)
def test_a_model_that_cannot_fit_is_refused_before_training(firth, model, words, setting):
    Path("in").write_text("".join(f"w{n}{' ' if n % 100 else chr(10)}" for n in range(words)))
    for flags in ("-o m", "--dry-run"):
        line = f"train {model} in {flags} --min-count 1 --threads 2"
        done = firth(line, status=1, preexec_fn=cap_memory)
        assert f"lower {setting}" in done.stderr
    assert os.listdir() == ["in"]


def test_a_dry_run_shows_the_tokens_and_writes_nothing(firth, text):
    Path("first.txt").write_text("G0W1, Rare!\n\n")
    shown = firth("train words first.txt text.txt -o m --checkpoint c --dry-run").stdout
    assert "  g0w1 [rare]\n  (empty)\n" in shown
    assert "60 keys" in shown
    assert sorted(os.listdir()) == ["first.txt", "text.txt"]


@pytest.mark.parametrize(
    "model",
    [
        "words --dim 300 --epochs 1 --min-count 1",
        "topics --topics 140 --sweeps 2 --min-count 1",
        "graph --input-format adjacency --hold-out --walks 1 --walk-length 2 --dim 200",
    ],
)
def test_a_dry_run_foretells_the_peak_memory(firth, model):
    Path("in").write_text(
        "".join(" ".join(map(str, range(n, n + 9))) + "\n" for n in range(30_000))
    )
    line = f"train {model} in -o m --threads 2"
    forecast = firth.json(line + " --dry-run")["forecast"]
    # A child's peak starts at its parent's, so a small process must be the parent.
    spawn = "os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:])"
    measure = f"import os, sys; print(os.wait4({spawn}, 0)[2].ru_maxrss)"
    kilobytes = json.loads(
        subprocess.check_output([sys.executable, "-c", measure, *firth.argv(line + " --quiet")])
    )
    assert forecast["peak_bytes"] == pytest.approx(1024 * kilobytes, rel=0.15)
    assert forecast["model_bytes"] == pytest.approx(Path("m").stat().st_size, rel=0.02)


def test_what_exhausts_the_memory_is_named(firth):
    # An xz file whose block asks for a dictionary of 1.5 GB.
    block = bytes([2, 0, 0x21, 1, 37, 0, 0, 0])
    xz = lzma.compress(b"oak")
    Path("in").write_bytes(xz[:12] + block + struct.pack("<I", zlib.crc32(block)) + xz[24:])
    done = firth("vocab in -o out --threads 1", 1, preexec_fn=cap_memory)
    assert "in was compressed with a window" in done.stderr

    Path("in").write_bytes(gzip.compress(b"oak elm\n" * 9) + gzip.compress(b"\n" * 10**6) * 20)
    for model in ("docs", "topics --topics 100"):
        done = firth(f"train {model} in -o out --threads 1", 1, preexec_fn=cap_memory)
        assert "firth: in: " in done.stderr
        assert "20000009 records" in done.stderr


def test_counts_stay_exact_when_the_words_outgrow_their_table(firth):
    late = " ".join(f"late{n % 7} the " * (n % 3) for n in range(20))
    rare = [" ".join(f"w{n}" for n in range(at, at + 100_000)) for at in range(0, 10**6, 100_000)]
    Path("in").write_text("early " * 3 + "\n".join(rare) + f" {late}\nw999999 w5 {late}\n")
    Path("stop").write_text("the")
    line = "train words in --min-count 1 --stop-words stop --dim 2 --epochs 1 --deterministic"
    bounded = firth.json(f"{line} --max-vocab 12 -o bounded")
    kept = [row.split()[0] for row in firth.vectors("bounded").splitlines()[1:]]
    counts = Counter(word for word in Path("in").read_text().split() if word != "the")
    assert kept == [word for word, _ in counts.most_common(12)]
    assert bounded["dropped"] == {
        "stop_words": 38,
        "max_vocab": counts.total() - sum(counts[word] for word in kept),
    }
    Path("words").write_text("".join(f"{word} {counts[word]}\n" for word in kept))
    firth(f"{line} --vocab words -o listed")
    assert firth.vectors("bounded") == firth.vectors("listed")
