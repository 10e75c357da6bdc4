"""The tokeniser's version, and the small files beside a model, such as stop lists."""

import json
import pickle
import struct
from pathlib import Path

import pytest

RELEASED = Path(__file__).resolve().parents[1] / "data" / "v1"
TINY = "--dim 2 --epochs 1 --min-count 1 --threads 1"


def format_version(path):
    content = Path(path).read_bytes()
    header = json.loads(content[8 : 8 + struct.unpack("<Q", content[:8])[0]])
    return header["__metadata__"]["version"]


def counted(firth, line):
    return dict(row.split() for row in firth(f"vocab {line} -o - --quiet").stdout.splitlines())


def test_a_model_reads_new_text_as_it_read_its_own(firth):
    Path("in").write_text("Straße λόγος Acme™ oak\n" * 3)
    go_on = "--epochs 1 --min-count 1 --threads 1 --train-words --init"
    firth(f"train docs in -o old {go_on} {RELEASED / 'docs.firth'}")
    firth(f"train docs in -o further {go_on} old")
    firth(f"train docs in -o new {TINY}")
    for model, version in (("old", "1"), ("further", "1"), ("new", "2")):
        assert firth.json(f"infer {model} in -o out")["dropped"] == {}
        assert format_version(model) == version
        assert "tokenizer_version" not in firth.json(f"info {model}")["options"]
    firth(f"train words in -o m {TINY}")
    assert "λόγος" in firth("similar m STRAẞE").stdout
    Path("in").write_text("café Müller oak\n")
    firth(f"train words in -o m {TINY}")
    assert format_version("m") == "1"


def test_stop_lists(firth):
    Path("in").write_text("the e-mail aber but oak\n")
    Path("snowball").write_text(" | A German list.\naber   |  but\ne-mail\n")
    Path("more").write_text("oak\n")
    line = "in --min-count 1 --stop-words snowball"
    assert counted(firth, line).keys() == {"the", "e", "mail", "but", "oak"}
    assert "line 3, 'e-mail': the tokeniser splits" in firth(f"vocab {line} -o v").stderr
    both = counted(firth, f"{line} --stop-words english --stop-words more")
    assert both.keys() == {"e", "mail"}


def test_no_flag_is_overridden_in_silence(firth, text):
    done = firth("vocab text.txt -o v --max-vocab 3 --max-vocab 5 --threads 1 --threads 1")
    assert done.stderr == "firth: warning: --max-vocab was given twice, so '5' replaces '3'\n"
    assert len(Path("v").read_text().splitlines()) == 5


@pytest.mark.parametrize(
    "vocab",
    [
        "elm\t1\nash\t2\noak\t0",
        "word,id\nash,2\nelm,1\noak,0",
        "2 elm\n1 oak\n3 ash",
        "oak 9\nelm 7\nash 8",
        "oak 3\nelm 2\nash 1",
    ],
)
def test_a_vocabulary_with_numbers(firth, vocab):
    Path("in.ldac").write_text("3 0:5 1:3 2:1\n")
    Path("words").write_text(vocab)
    assert counted(firth, "in.ldac --vocab words") == {"oak": "5", "elm": "3", "ash": "1"}


@pytest.mark.parametrize(
    ("vocab", "message"),
    [
        (b"word\noak\nelm\nash", "if that line is a header remove it"),
        (b"elm 2\nash 3\noak 1", "could be counts"),
        (pickle.dumps({}), "save_as_text()"),
    ],
)
def test_a_vocabulary_that_would_mislabel_words_is_refused(firth, vocab, message):
    Path("in.ldac").write_text("3 0:5 1:3 2:1\n")
    Path("words").write_bytes(vocab)
    assert message in firth("vocab in.ldac --vocab words -o v", status=1).stderr


def test_counts_written_as_decimals_get_the_hint(firth):
    Path("in").write_text("2 0:1.0 1:2.0\n")
    assert "--input-format lda-c" in firth("vocab in -o v --min-count 1").stderr


@pytest.fixture
def cased(firth):
    rows = ["Oak 1 0", "Elm 3 1", "ASH 1 1", "oak -1 0", "Yew 0 1", "ash 1 1.01", "\u00a0 -1 -1"]
    Path("v.txt").write_text("\n".join(rows) + "\n")
    firth("import v.txt -o m")


def test_scores_ignore_letter_case_as_gensims_do(firth, cased):
    from gensim.models import KeyedVectors

    Path("pairs").write_text("oak\telm\t9\noak\tash\t4\nelm\tyew\t5\nOAK\tyew\t1\n")
    Path("questions").write_text(": trees\noak elm ash yew\nyew ash elm oak\noak yew elm ash\n")
    theirs = KeyedVectors.load_word2vec_format("v.txt", no_header=True)
    ours = firth.json("eval m --pairs pairs --analogies questions")
    assert ours["pairs"][0]["covered"] == 4
    assert ours["pairs"][0]["pearson"] == pytest.approx(theirs.evaluate_word_pairs("pairs")[0][0])
    accuracy = ours["analogies"][0].get("total", ours["analogies"][0])["accuracy"]
    assert accuracy == theirs.evaluate_word_analogies("questions")[0] > 0


def test_pairs_with_more_columns(firth, cased):
    rows = ["oak\telm\t{}9{}", "oak\tash\t{}4{}", "elm\tyew\t{}5{}"]
    Path("plain").write_text("Word pairs from 2024\n" + "\n".join(rows).format(*[""] * 6))
    Path("wide").write_text(
        "a\tb\tPOS\tSim\tconc\n" + "\n".join(rows).format(*["N\t", "\t4.1"] * 3)
    )
    plain, wide = firth.json("eval m --pairs plain --pairs wide")["pairs"]
    assert (wide["pairs"], wide["pearson"]) == (3, plain["pearson"])
    assert "from column 4" in firth("eval m --pairs wide").stderr
    Path("bad").write_text("oak\telm\t9\noak\tash\n")
    assert r"not 'oak\tash'" in firth("eval m --pairs bad", status=1).stderr


def test_labels_among_other_columns(firth, cased):
    rows = "Oak,a,1\nElm,b,1\nASH,c,2\nYew,d,2\n"
    Path("in").write_text("id,name,target\n" + rows)
    assert "'name', 'target' could hold" in firth("eval m --labels in", status=1).stderr
    for header, labels in (("id,name,label\n", 2), ("id,tag1,tag2\n", 6)):
        Path("in").write_text(header + rows)
        assert firth.json("eval m --labels in")["labels"][0]["labels"] == labels


def test_a_blank_key_keeps_its_line_in_the_projector(firth, cased):
    firth("export m --format projector -o v.tsv")
    assert sum(1 for line in Path("v.metadata.tsv").read_text().splitlines() if line.strip()) == 7


def test_stop_words_in_new_text_are_not_unknown(firth, text):
    firth("train topics text.txt -o m --topics 2 --sweeps 2")
    Path("new").write_text("the g0w0 of the fig\n")
    assert firth.json("infer m new -o out")["dropped"] == {"stop_words": 3, "unknown": 1}
