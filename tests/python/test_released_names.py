"""The package's released names, parameters and keywords are all still there. More may be added."""

import inspect
import re
from inspect import Parameter
from pathlib import Path

import pytest

import firth

RECORD = Path(__file__).resolve().parents[1] / "data" / "released" / "python.txt"
# Each entry is a name, perhaps with a colon and its bases, or with its parameters in brackets.
ENTRIES = re.findall(r"^(\w[\w.]*)(?:: (.+)|\(([^)]*)\))?$", RECORD.read_text(), re.MULTILINE)
PARAMETERS = {name: listed.replace(",", " ").split() for name, _, listed in ENTRIES if listed}


def find(name):
    found = firth
    for part in name.split("."):
        found = getattr(found, part)
    return found


def test_released_names_remain():
    epochs = []
    model = firth.train_words(["oak elm"] * 9, dim=4, subsample=0, on_epoch=epochs.append)
    instances = {"Epoch": epochs[0], "Report": model.report()}
    for name, bases, parameters in ENTRIES:
        owner, _, member = name.rpartition(".")
        if owner in instances:
            assert member in dir(instances[owner]), name
            continue
        found = find(name)
        if not owner and not name.startswith("_"):
            assert name in firth.__all__
        if owner and not parameters:
            assert not callable(found), f"{name} was a property"
        assert set(bases.split()) <= {base.__name__ for base in getattr(found, "__mro__", ())}, name


@pytest.mark.parametrize("name", PARAMETERS)
def test_released_calls_still_fit(name):
    signature = inspect.signature(find(name))
    released = PARAMETERS[name]
    star = released.index("*") if "*" in released else len(released)
    positional = [word.rstrip("=") for word in released[:star]]
    keywords = [word.rstrip("=") for word in released[star + 1 :]]

    assert list(signature.parameters)[: len(positional)] == positional
    for word in positional:
        assert signature.parameters[word].kind == Parameter.POSITIONAL_OR_KEYWORD
    signature.bind(*positional, **dict.fromkeys(keywords))
    signature.bind(**{word: None for word in released if word != "*" and not word.endswith("=")})


@pytest.mark.parametrize("kind", ["words", "docs", "graph", "items", "topics"])
def test_released_keywords_are_taken_and_not_only_listed(kind):
    unset = {word.rstrip("="): None for word in PARAMETERS[f"train_{kind}"] if word.endswith("=")}
    unset |= {"topics": 2} if kind == "topics" else {}
    with pytest.raises(FileNotFoundError):
        find(f"train_{kind}")("absent", **unset)
    del unset["on_epoch"]
    with pytest.raises(FileNotFoundError):
        firth.dry_run(kind, "absent", **unset)
