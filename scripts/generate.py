"""Writes the files that follow from the code: the keywords' types, and the reference pages.

`make generate` runs it, on the command and the package in build/release or $FIRTH_BUILD.
With --check it writes nothing, and fails if a file is out of date.
"""

import os
import sys
from pathlib import Path

from command_reference import command_reference
from python_reference import python_reference

from firth._keywords import KINDS, Option, options_in

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("FIRTH_BUILD", ROOT / "build" / "release"))

# Each list's name, its type in Python, and a command that takes it.
LISTS = [
    ("words", "WordOptions", "train words"),
    ("docs", "DocOptions", "train docs"),
    ("items", "ItemOptions", "train items"),
    ("graph", "GraphOptions", "train graph"),
    ("topics", "TopicOptions", "train topics"),
    ("classifier", "ClassifierOptions", "train classifier"),
    ("run", "RunOptions", "resume"),
    ("text", "TextOptions", "vocab"),
    ("infer", "InferOptions", "infer"),
    ("predict", "PredictOptions", "predict"),
    ("score", "ScoreOptions", "eval"),
    ("recommend", "RecommendOptions", "recommend"),
    ("report", "ReportOptions", "report"),
    ("reading", "InputOptions", "export"),
    ("search", "SearchOptions", "similar"),
]


def python_type(keyword: str, option: Option) -> str:
    by_keyword = {"init": "Path | Model", "order": "int | str"}
    by_keyword |= {
        "attributes": "Data",
        "labels": "Data",
        "user": "Key",
        "basket": "Key | Iterable[Key]",
    }
    by_keyword |= dict.fromkeys(["among", "stop_words", "vocab"], "Keys")
    by_keyword |= {"names": "Names", "seed_words": "SeedWords", "covariates": "str | list[str]"}
    by_keyword |= {"clean": "bool | str"}
    by_placeholder = {"": "bool", "N": "int", "X": "float", "N|all": "int | str"}
    by_placeholder |= {"NAME": "int | str", "TIME": "str | timedelta", "yes|no": "bool | str"}
    by_placeholder |= dict.fromkeys(["FILE", "MODEL", "DIR"], "Path")
    return by_keyword.get(keyword) or by_placeholder.get(option.placeholder, "str")


def keyword_types() -> str:
    text = '''"""The keywords, for type checkers. scripts/generate.py writes this file."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypedDict

from ._model import Model
from ._types import Data, Key, Keys, Names, Path, SeedWords
'''
    for name, type_name, _ in sorted(LISTS, key=lambda each: each[0] != "run"):
        base = "RunOptions" if name in KINDS else "TypedDict"
        text += f"\nclass {type_name}({base}, total=False):\n"
        for keyword, option in options_in(name).items():
            text += f"    {keyword}: {python_type(keyword, option)} | None\n"
    return text


def files() -> dict[str, str]:
    return {
        "python/firth/_options.pyi": keyword_types(),
        "docs/reference/commands.md": command_reference(BUILD / "firth"),
        "docs/reference/python.md": python_reference({name: taker for name, _, taker in LISTS}),
    }


if __name__ == "__main__":
    for name, content in files().items():
        if "--check" not in sys.argv:
            (ROOT / name).write_text(content)
        elif (ROOT / name).read_text() != content:
            sys.exit(f"{name} is out of date: run `make generate`")
