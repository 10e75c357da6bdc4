import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import firth

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"windwo": 3}, TypeError, "did you mean 'window'"),
        ({"vector_size": 3}, TypeError, "did you mean 'dim'"),
        ({"batch_normalise": 3}, TypeError, "'batch_normalise'; there are"),
        ({"weight_column": 3}, TypeError, "'weight_column'; there are"),
        ({"stopwords": 3}, TypeError, "did you mean 'stop_words'"),
        ({"dim": True}, TypeError, "dim must be a number"),
        ({"phrases": "no"}, TypeError, "True or False"),
        ({"min_count": 0.5}, ValueError, "`min_count` must be a whole number"),
        ({"method": "glove"}, ValueError, "skipgram, cbow"),
    ],
)
def test_a_bad_keyword_is_refused_before_any_text_is_used(keywords, error, message):
    texts = iter(["oak elm", "cod eel"])
    with pytest.raises(error, match=message):
        firth.train_words(texts, **keywords)
    assert len(list(texts)) == 2


def test_only_options_are_spelled_as_keywords():
    with pytest.raises(ValueError, match=r"`method` must be one of .*, not '--dim'") as caught:
        firth.train_words([], method="--dim")
    assert caught.value.options == ["method"]
    with pytest.raises(FileNotFoundError, match="a --min-count b"):
        firth.train_words("a --min-count b")


def test_keywords_reach_the_model(texts):
    given = {"dim": np.int64(8), "rate": np.float32(0.5**4), "hierarchical": True, "method": "cbow"}
    assert firth.train_words(texts, window=None, **given).options.items() >= given.items()


def test_help_shows_every_flag(command):
    for kind in ("words", "docs", "items", "graph", "topics"):
        train = getattr(firth, f"train_{kind}")
        shown = command(f"train {kind} --help").replace(",", " ").split()
        flags = {word[2:].replace("-", "_") for word in shown if word.startswith("--")}
        keywords = inspect.signature(train).parameters
        assert {flag for flag in flags if flag.isidentifier()} - keywords.keys() == {
            *("help", "json", "dry_run")
        }
        assert keywords["seed"].default == 1
        assert "seed: Seed of every random choice." in train.__doc__


def test_generated_files_are_current():
    check = [sys.executable, ROOT / "scripts" / "generate.py", "--check"]
    assert subprocess.run(check, check=False).returncode == 0


def test_the_reference_has_every_public_name_and_flag(command):
    page = (ROOT / "docs/reference/python.md").read_text()
    assert [name for name in firth.__all__ if f"{name}`" not in page] == []
    for member in dir(firth.TopicModel):
        assert member.startswith("_") or f"Model.{member}`" in page

    page = (ROOT / "docs/reference/commands.md").read_text()
    section = page.partition("## firth train topics\n")[2].partition("\n## ")[0]
    flags = set(re.findall(r"--[a-z-]+", command("train topics --help"))) - {"--help"}
    assert flags == set(re.findall(r"--[a-z][a-z-]*", section))
    assert "(required unless `--init` is given)" in section
    assert page.count("| `--threads N` |") == 1


def test_numpy_is_the_only_import():
    others = "{'pandas', 'polars', 'scipy', 'gensim', 'networkx', 'pyarrow', 'typing_extensions'}"
    code = f"import sys, firth; print({others} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_data_in_memory_has_no_encoding(texts):
    with pytest.raises(TypeError, match="for files"):
        firth.train_words(texts, encoding="latin1")
