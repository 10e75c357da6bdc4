"""The reference page of the Python package, made of its signatures and docstrings."""

import ast
import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from command_reference import link

import firth
import firth.sklearn
from firth._keywords import options_in

INTRODUCTION = """# Python API

<!-- `make generate` writes this page. -->

Every public name of the package, with what `help()` shows for it. [The guide](../python.md)
explains how to give it data, and the [commands' reference](commands.md) describes each keyword: a
keyword is its flag with underscores, and `None` leaves it at its default.

| In a signature | Stands for |
|---|---|
| `Path` | A string or a `pathlib.Path` |
| `Data` | A path, a list of paths, a data frame, a sparse matrix, or any iterable of records |
| `Key` | A word or an id: a string, or a number that stands for its text |
| `Keys` | Several keys, or the path of a file with one on each line |
| `Floats` | A NumPy array of `float32` |
| `Table` | A dict of columns, which `pandas.DataFrame` and `polars.DataFrame` take as it is |
| `OnEpoch` | A function that takes an [`Epoch`](#epoch), and may return `False` to stop training |

## Constants

| Name | Value |
|---|---|
| `firth.STOP_WORDS` | The built-in English stop words, as a `frozenset` |
| `firth.__version__` | The version, as a string |
"""
SPECIAL_METHODS = ("__contains__", "__getitem__", "__iter__", "__len__")


def signature(name: str, function: Callable[..., Any]) -> str:
    """As it is written in the source, where types have their short names."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    arguments = definition.args
    arguments.args = [each for each in arguments.args if each.arg != "self"]
    if arguments.kwarg:
        arguments.kwarg.annotation = None
    listed = ast.unparse(arguments).replace("=", " = ").replace("'", '"')
    result = ast.unparse(definition.returns) if definition.returns else "None"
    end = ")" if result == "None" else f") -> {result}"
    if len(name + listed + end) > 80:
        parts = re.split(r", (?![^\[]*\])", listed)
        listed = "".join(f"\n    {part}," for part in parts) + "\n"
    return f"```py\n{name}({listed}{end}\n```"


def docstring(name: str, described: Any) -> str:
    text = inspect.cleandoc(described.__doc__ or "").partition("\n\nKeywords:")[0]
    if not text:
        raise SystemExit(f"{name} is public, and needs a docstring")
    return text


def keywords(function: Callable[..., Any], commands: Mapping[str, str]) -> list[str]:
    """A paragraph on what `**options` stands for, if the function has it."""
    lists = getattr(function, "option_lists", None)
    if not lists:
        return []
    names = ", ".join(f"`{keyword}`" for keyword in options_in(*lists))
    command = f"firth {commands[lists[0]]}"
    return [f"Keywords, as for [`{command}`](commands.md{link(command)}): {names}."]


def describe_function(name: str, function: Any, commands: Mapping[str, str]) -> list[str]:
    return [signature(name, function), docstring(name, function), *keywords(function, commands)]


def describe_class(name: str, described: type, commands: Mapping[str, str]) -> list[str]:
    parts = [docstring(name, described)]
    if name.startswith("firth.sklearn."):  # Only these are made by calling them.
        constructor = vars(described)["__init__"]
        parts = [signature(name, constructor), *parts, *keywords(constructor, commands)]
    members: dict[str, Any] = {}
    for base in reversed(described.__mro__):
        if base is described or (base.__module__, base.__name__[0]) == ("firth.sklearn", "_"):
            members |= vars(base)
        elif base.__module__ == "firth":
            parts.append(f"It has all that [`{base.__name__}`]({link(base.__name__)}) has.")
    for key, member in members.items():
        if key.startswith("_") and key not in SPECIAL_METHODS:
            continue
        title = f"{described.__name__}.{key}"
        if isinstance(member, property | functools.cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            kind = getter.__annotations__["return"]
            parts += [f"#### `{title}`", f"```py\n{key}: {kind}\n```", docstring(title, member)]
        elif inspect.isfunction(member) and member.__module__.startswith("firth"):
            parts += [f"#### `{title}`", *describe_function(key, member, commands)]
    return parts


def python_reference(commands: Mapping[str, str]) -> str:
    """`commands` gives, for each list of options, the command whose reference describes them."""
    public = {name: getattr(firth, name) for name in firth.__all__}
    parts = ["## Functions"]
    for name in sorted(public, key=lambda name: not name.startswith("train_")):
        if inspect.isfunction(public[name]):
            parts += [f"### `{name}`", *describe_function(f"firth.{name}", public[name], commands)]
    parts.append("## Classes")
    for name in sorted(public, key=lambda name: name != "Model"):
        if inspect.isclass(public[name]):
            parts += [f"### `{name}`", *describe_class(f"firth.{name}", public[name], commands)]
    parts += ["## scikit-learn", docstring("firth.sklearn", firth.sklearn)]
    for name in firth.sklearn.__all__:
        estimator = getattr(firth.sklearn, name)
        parts += [f"### `{name}`", *describe_class(f"firth.sklearn.{name}", estimator, commands)]
    return INTRODUCTION + "\n" + "\n\n".join(parts) + "\n"
