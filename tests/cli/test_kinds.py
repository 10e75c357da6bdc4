"""Documents, graphs and items, from the command line."""

import csv
import io
import random
import subprocess
import sys
from pathlib import Path

import pytest


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_new_text_finds_documents_like_it(firth, text):
    firth("train docs text.txt -o m --dim 16")
    found = firth.json("similar m --text g2w1,g2w5,g2w7,g2w9,g2w3,g2w4")[0]["neighbours"]
    assert {(int(each["key"]) - 1) % 4 for each in found} == {2}
    assert "no word" in firth("similar m --text nothing", status=1).stderr
    table = rows(firth("infer m - -o - --quiet", input="g1w1 g1w2\n\n").stdout)
    assert [(row["id"], row["empty"], len(row)) for row in table] == [
        ("1", "0", 18),
        ("2", "1", 18),
    ]


def test_the_words_of_a_model_of_documents_are_counted_as_exported(firth, text):
    firth("train docs text.txt -o m --dim 16 --method dm")
    written = firth.json("export m --format npy --table words -o words.npy")["keys"]
    assert written == len(Path("words.keys.txt").read_text().splitlines())


@pytest.mark.parametrize(
    "listed", ["oak tree\n-5\nred fox\n", 'item;stock\r\n-5;3\r\n\r\n"red fox";1\r\n']
)
def test_neighbours_of_the_whole_catalogue_among_allowed_keys(firth, listed):
    events = (f"{user},{item}" for user in "uv" for item in ("-5", "red fox", "=1+1", "oak"))
    Path("events").write_text("user,item\n" + "\n".join(events) + "\nw,alone")
    Path("allowed").write_text(listed)
    firth("train items events -o m --min-count 1 --window ALL")
    table = rows(firth("export m --format neighbours --top 5 --among allowed -o -").stdout)
    found = {(row["key"], row["neighbour"]) for row in table}
    keys = ("-5", "red fox", "'=1+1", "oak")
    assert found == {(key, other) for key in keys for other in keys[:2] if key != other}
    best = firth.json("similar m oak --among allowed")[0]["neighbours"][0]
    assert (best["key"], "1") in {(r["neighbour"], r["rank"]) for r in table if r["key"] == "oak"}


@pytest.mark.parametrize("form", ["{} {}", "{}\t{}", "{1},{0}", '"{}";"{}";x'])
def test_labels_are_predicted_as_far_as_the_vectors_allow(firth, form):
    draw = random.Random(1)
    points = [(draw.gauss(n % 2, 0.5) - 0.5, draw.gauss(0, 1)) for n in range(2000)]
    Path("v").write_text("2000 2\n" + "".join(f"k{n} {x} {y}\n" for n, (x, y) in enumerate(points)))
    firth("import v -o m")
    lines = [("id", "label"), *((f"k{n}", "abAB"[n % 4]) for n in range(2500))]
    Path("labels").write_text("\n".join(form.format(*line) for line in lines))
    score = firth.json("eval m --labels labels")["labels"][0]
    best = sum((x > 0) == n % 2 for n, (x, _) in enumerate(points)) / 2000
    assert score["micro_f1"] == pytest.approx(best, abs=0.01)
    assert score["macro_f1"] == pytest.approx(best, abs=0.01)
    assert (score["coverage"], score["labels"]) == (0.8, 2)


def test_the_commonest_labels_are_the_baseline(firth):
    Path("v").write_text("4 1\nw 1\nx 2\ny 3\nz -1\n")
    assert "1 dimension," in firth("import v -o m").stdout
    Path("labels").write_text("w c a\nx a\ny b a\nz b\n")  # They would get a b, a, a b and a.
    assert firth.json("eval m --labels labels")["labels"][0]["commonest_micro_f1"] == 4 / 6
    assert "alone get Micro-F1 0.6667" in firth("eval m --labels labels").stdout


def test_a_header_or_an_unknown_id_does_not_pass_for_a_key(firth):
    Path("v").write_text("4 1\nword 1\nred 1\noak 1\ncod -1\n")
    firth("import v -o m")
    Path("labels").write_text("word,count,label\noak,7,tree\nred fox,8,beast\ncod,9,fish\n")
    score = firth.json("eval m --labels labels")["labels"][0]
    assert (score["coverage"], score["labels"]) == (pytest.approx(2 / 3), 2)


def test_node2vec_on_a_star_takes_little_memory(firth):
    Path("star").write_text("".join(f"hub {leaf}\n" for leaf in range(50_000)))
    line = "train graph star -o m --method node2vec --p 0.5 --q 2 --walks 1 --quiet"
    # A process's peak starts at its parent's, so the parent is a fresh Python.
    watch = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    assert int(subprocess.check_output([sys.executable, "-c", watch, *firth.argv(line)])) < 200_000
