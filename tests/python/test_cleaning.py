"""Which tokens of raw text reach a model."""

import base64
import binascii
import random
from pathlib import Path

import pytest

import firth

pytestmark = pytest.mark.filterwarnings("ignore::firth.FirthWarning")

PROSE = "oak elm yew cod eel ash fir bay " * 20


def model_of(texts, **options):
    return firth.train_topics(texts, **{"topics": 2, "sweeps": 1, "min_count": 1} | options)


def test_raw_text_loses_its_junk_and_the_account_says_so():
    noise = random.Random(1).randbytes(45)
    junk = "Reply-To: ann@oak.example Subject: https://oak.example/elm news.oak.edu "
    junk += f"{base64.b64encode(noise).decode()} {binascii.b2a_uu(noise, backtick=True).decode()}"
    words = "subject mp3 amazon.com covid-19 AT&T 3.14 1,000 x"
    model = model_of([f"{junk} {words} {PROSE}"])
    assert set(model) == {*PROSE.split(), "subject", "mp3", "amazon.com", "covid"}
    assert model.counts[model.index("oak")] == model.counts[model.index("elm")] == 20
    dropped = model.account["dropped"]
    assert (dropped["numbers"], dropped["single_letters"]) == (3, 1)
    assert sum(dropped.values()) + model.counts.sum() == model.account["tokens"]
    assert model.infer_table(["https://oak.example/elm", "elm"])["empty"].tolist() == [True, False]
    assert {"3.14", "x", "https"} < set(model_of([f"{junk} {words} {PROSE}"], clean=False))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("17 4 230 17 9", {"17", "4", "230", "9"}),
        ("sku17 b 42", {"sku17", "b", "42"}),
        ("ann@oak.example bob@elm.example", {"ann", "oak.example", "bob", "elm.example"}),
        ("山 水 火 물 2024", {"山", "水", "火", "물"}),
    ],
)
def test_ids_and_chinese_words_are_no_junk(text, kept):
    assert set(model_of([text])) == kept


def test_filters_by_length_pattern_and_documents():
    texts = ["oak oak birch über mp3", "birch über mp3 maple"]
    for options, reason, kept in [
        ({"min_length": 5}, "min_length", {"birch", "maple"}),
        ({"token_pattern": r"\p{L}+"}, "token_pattern", {"oak", "birch", "über", "maple"}),
        ({"min_docs": 2}, "min_docs", {"birch", "über", "mp3"}),
    ]:
        for model in (model_of(texts, **options), firth.train_words(texts, min_count=1, **options)):
            assert set(model) == kept
            assert model.account["dropped"] == {reason: 9 - model.counts.sum()}
    with pytest.raises(ValueError, match=r"token_pattern` '\[a' is no regular expression"):
        model_of(texts, token_pattern="[a")


def test_stop_lists_combine_and_are_suggested(command):
    Path("own.txt").write_text("Chêne\n")
    Path("text.txt").write_text("le chêne et la forêt, der Wald und die Eiche\n" * 5)
    lists = "--stop-words french --stop-words german --stop-words own.txt"
    command(f"train topics text.txt -o m --topics 2 --sweeps 1 {lists}")
    assert set(firth.load("m")) == {"forêt", "wald", "eiche"}
    with pytest.warns(firth.FirthWarning, match="give `stop_words` french"):
        model_of(["le chêne et la forêt " * 300])


def test_a_stem_is_shown_as_its_commonest_word():
    texts = ["running runs running connected", "run connection connection using us"]
    try:
        model = model_of(texts, stemmer="english", seed_words={"sport": ["Runs"]})
    except ValueError as error:
        if "built without" not in str(error):
            raise
        pytest.skip("Snowball's library is not installed")
    assert dict(zip(model, model.counts, strict=True)) == {
        "running": 4,
        "connection": 3,
        "using": 1,
    }
    model.save("m")
    model = firth.load("m")
    assert model.tokenize("Connects us, runs") == ["connection", "us", "running"]
    assert model.index("connects") == model.index("connection")
    assert (model.infer("connecting") == model.infer("connection")).all()
    assert "runs" not in model_of(["runs runs"], init=model).keys
    with pytest.raises(ValueError, match=r"stemmer` must be one of .*french"):
        model_of(texts, stemmer="klingon")
