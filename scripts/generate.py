"""Writes the files that follow from the library's option lists. `make generate` runs it."""

from pathlib import Path

from firth._keywords import KINDS, Option, options_in

ROOT = Path(__file__).resolve().parents[1]

# Each list's name, its type in Python, and who takes it.
LISTS = [
    ("words", "WordOptions", "`firth train words`"),
    ("docs", "DocOptions", "`firth train docs`"),
    ("items", "ItemOptions", "`firth train items`"),
    ("graph", "GraphOptions", "`firth train graph`"),
    ("topics", "TopicOptions", "`firth train topics`"),
    ("classifier", "ClassifierOptions", "`firth train classifier`"),
    ("run", "RunOptions", "Every `firth train`, and `firth resume`"),
    ("text", "TextOptions", "`firth vocab`"),
    ("infer", "InferOptions", "`firth infer`"),
    ("predict", "PredictOptions", "`firth predict`"),
    ("score", "ScoreOptions", "`firth eval --texts`, for a classifier"),
    ("recommend", "RecommendOptions", "`firth recommend`, and `firth eval --events`"),
    ("report", "ReportOptions", "`firth report`"),
    ("reading", "InputOptions", "`firth export`, for the input of a topic model"),
    ("search", "SearchOptions", "`firth similar`, and the export of neighbours"),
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


def reference() -> str:
    text = """# Options

A Python keyword, and a field in C++, is its flag with underscores. `--help` shows the same, with
the few flags that only one command has. `make generate` writes this page.
"""
    for name, _, taker in LISTS:
        text += f"\n## {taker}\n\n| Flag | Default | Meaning |\n|---|---|---|\n"
        for option in options_in(name).values():
            meaning, _, default = option.help.removesuffix(")").partition(" (default: ")
            flag = f"--{option.flag} {option.placeholder}".strip().replace("|", "\\|")
            text += f"| `{flag}` | {default or option.default} | {meaning} |\n"
    return text


def files() -> dict[Path, str]:
    return {
        ROOT / "python/firth/_options.pyi": keyword_types(),
        ROOT / "docs/options.md": reference(),
    }


if __name__ == "__main__":
    for path, content in files().items():
        path.write_text(content)
