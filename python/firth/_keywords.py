"""Keywords, which are the library's options with underscores: their checks, help and spelling."""

import csv
import difflib
import functools
import inspect
import numbers
import os
import re
import textwrap
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _core
from ._records import csv_line
from ._types import Flags

Function = TypeVar("Function", bound=Callable[..., Any])

KINDS = _core.input_types()  # What each kind of model reads, by its name.
# These name a file, whose content Python may give instead.
LENDABLE = ("among", "attributes", "init", "labels", "names", "seed_words", "stop_words", "vocab")
# What other tools call a setting, where no likeness of spelling would find it.
OTHER_NAMES = {
    "alpha": "rate",
    "dimensions": "dim",
    "dm": "method",
    "eta": "beta",
    "hs": "hierarchical",
    "iter": "epochs",
    "iterations": "sweeps",
    "k": "topics",
    "max_final_vocab": "max_vocab",
    "min_cf": "min_count",
    "n_jobs": "threads",
    "ns_exponent": "negative_power",
    "passes": "sweeps",
    "random_state": "seed",
    "sg": "method",
    "size": "dim",
    "topn": "top",
    "vector_size": "dim",
    "workers": "threads",
}


class Option(NamedTuple):
    flag: str
    placeholder: str  # Empty for a switch.
    default: str  # Empty if it depends on other settings.
    help: str


@functools.cache
def options_in(*lists: str) -> dict[str, Option]:
    """The options of those of the library's lists, by keyword."""
    options = (Option(*option) for name in lists for option in _core.options(name, {}))
    return {option.flag.replace("-", "_"): option for option in options}


def path_text(path: Any, name: str = "path") -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(path).__name__}")
    text = os.fsdecode(path)
    if "\0" in text:
        raise ValueError(f"{name} has a NUL character")
    return text


def _text(keyword: str, option: Option, value: Any) -> str:
    is_truth = isinstance(value, bool | np.bool_)
    if not option.placeholder:
        if is_truth or (isinstance(value, numbers.Integral) and value in (0, 1)):
            return "true" if value else "false"
        raise TypeError(f"{keyword} must be True or False, not {value!r}")
    if is_truth and option.placeholder.startswith("yes|no"):
        return "yes" if value else "no"
    if option.placeholder.startswith(("FILE", "MODEL", "DIR")):
        return path_text(value, keyword)
    if keyword == "covariates" and isinstance(value, list | tuple):
        return csv_line(value) if value else ""
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if is_truth or not isinstance(value, str | numbers.Real):
        raise TypeError(f"{keyword} must be a number or a string, not {value!r}")
    return str(value)


def to_flags(keywords: Mapping[str, Any], *lists: str) -> tuple[Flags, dict[str, Any]]:
    """Checks the keywords. Returns their flags, and the data of those given in place of a file."""
    options = options_in(*lists)
    flags: Flags = {}
    data = {}
    for keyword, value in keywords.items():
        if keyword not in options:
            raise TypeError(f"there is no keyword {keyword!r}{_suggestion(keyword, options)}")
        if value is None:
            continue
        if keyword in LENDABLE and not isinstance(value, str | os.PathLike):
            data[options[keyword].flag] = value
        else:
            flags[options[keyword].flag] = _text(keyword, options[keyword], value)
    for name in lists if flags else ():
        _core.options(name, flags)
    return flags, data


def covariates_in(flags: Flags) -> list[str]:
    """The columns that the flag lists, without their types."""
    items = next(csv.reader([flags.get("covariates", "")], skipinitialspace=True), [])
    return [re.sub(":(category|number|date)$", "", item) for item in items]


def _is_misspelling(keyword: str, name: str) -> bool:
    """A shared word is not enough: `top_words` does not mean `stop_words`."""
    words, others = keyword.split("_"), name.split("_")
    typed = "".join(word for word in words if word not in others)
    meant = "".join(word for word in others if word not in words)
    return not (typed and meant) or difflib.SequenceMatcher(None, typed, meant).ratio() >= 0.7


def _suggestion(keyword: str, options: Mapping[str, Option]) -> str:
    if keyword == "dry_run":
        return "; call firth.dry_run"
    other = OTHER_NAMES.get(keyword, "")
    close = [other] if other in options else difflib.get_close_matches(keyword, options)
    close = [name for name in close if name == other or _is_misspelling(keyword, name)]
    return f"; did you mean {close[0]!r}?" if close else f"; there are {', '.join(options)}"


def takes(*lists: str) -> Callable[[Function], Function]:
    """Shows those lists' options in a function's signature and help, in place of its `**`."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        parameters = [
            each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD
        ]
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords:"]
        for keyword, option in options_in(*lists).items():
            if keyword in signature.parameters:
                continue
            default: Any = option.default or (None if option.placeholder else False)
            if option.default and option.placeholder[0] in "NX":
                default = float(default) if option.placeholder == "X" else int(default)
            parameters.append(
                inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default)
            )
            choices = f" ({option.placeholder})" if "|" in option.placeholder else ""
            text = f"{keyword}{choices}: {option.help}."
            lines += textwrap.wrap(text, 92, initial_indent=" " * 4, subsequent_indent=" " * 8)
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        function.__doc__ = "\n".join(lines)
        vars(function)["option_lists"] = lists  # For the reference page.
        return function

    return describe
