"""Iterables, dictionaries and graphs as plain rows."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._records import key_text
from ._types import Flags

ROWS_AT_ONCE = 10_000


def values_of(source: Any) -> Iterator[Any]:
    """Iterates. Columns and arrays are converted in batches, which is many times faster."""
    convert: Callable[[Any], Any]
    if isinstance(source, np.ndarray) and source.dtype.kind == "M":
        convert = np.datetime_as_string
    elif isinstance(source, np.ndarray):
        convert = np.ndarray.tolist
    elif hasattr(source, "to_list"):
        convert = type(source).to_list
    elif hasattr(source, "to_pylist"):
        convert = type(source).to_pylist
    elif isinstance(source, Iterable):
        return iter(source)
    else:
        raise TypeError(f"the input must be a path or an iterable, not {type(source).__name__}")
    rows = getattr(source, "iloc", source)
    batches = (rows[at : at + ROWS_AT_ONCE] for at in range(0, len(source), ROWS_AT_ONCE))
    return itertools.chain.from_iterable(map(convert, batches))


class Rows:
    """The rows of a source. A data frame, a dict of columns or a list of dicts also has `names`."""

    def __init__(self, source: Any) -> None:
        self.names: list[Any] | None = None
        self._columns = None
        if hasattr(source, "columns") or isinstance(source, Mapping):
            self.names = list(getattr(source, "columns", source))
            self._columns = source
            return
        records = values_of(source)
        first = list(itertools.islice(records, 1))
        self.records = itertools.chain(first, records)
        if first and isinstance(first[0], Mapping):
            self.names = list(first[0])

    def select(self, names: list[Any], optional: bool = False) -> Iterator[tuple[Any, ...]]:
        if self._columns is None and optional:
            return (tuple(map(record.get, names)) for record in self.records)
        if self._columns is None:
            return (tuple(map(record.__getitem__, names)) for record in self.records)
        return zip(*(values_of(self._columns[name]) for name in names), strict=True)

    def find(self, content: str, flags: Flags) -> list[Any]:
        """The columns that the flags name, or that the library would find in a file."""
        names = self.names or []
        found = _core.find_columns(content, list(map(str, names)), flags)
        chosen = [names[at] for at in found if at is not None and at < len(names)]
        weighs = flags.get("weighted") == "true" or "weight-column" in flags
        is_other = content == "edges" and not weighs and "weight" not in chosen
        return chosen[:2] if is_other else chosen

    def choose(self, content: str, flags: Flags) -> Iterator[tuple[Any, ...]]:
        return self.select(self.find(content, flags))


def column_names(source: Any) -> list[str]:
    """Those of a data frame or a dict of columns; none for anything else."""
    if hasattr(source, "collect_schema"):  # Polars.
        return list(source.collect_schema().names())
    names = getattr(source, "column_names", None) or getattr(source, "columns", source)
    return list(map(str, names)) if names is not source or isinstance(source, Mapping) else []


def has_text_column(source: Mapping[Any, Any]) -> bool:
    """Whether a dict holds columns, and not a document under each id."""
    return "text" in source and not isinstance(source["text"], str | bytes)


def edges_of(source: Any, flags: Flags) -> Iterator[Any]:
    rows = Rows(source)
    if rows.names is None:
        return rows.records
    if names := rows.find("edges", flags):
        return rows.select(names)
    if len(rows.names) != 2 or isinstance(source, Mapping):
        raise ValueError(
            f"edges need the columns source and target, not {rows.names!r:.80}; "
            "give each node's neighbours as a networkx graph"
        )
    return rows.select(rows.names)


def is_networkx(source: Any) -> bool:
    return hasattr(source, "is_directed") and hasattr(source, "edges")


def networkx_parts(
    graph: Any, weight: str
) -> tuple[Iterator[tuple[Any]], Iterator[tuple[Any, ...]]]:
    """The nodes without an edge, and the edges."""
    if len(set(map(key_text, graph))) < len(graph):
        raise ValueError("two nodes of the graph have the same name as text, such as 1 and '1'")
    lone = ((node,) for node, degree in graph.degree if degree == 0)
    edges = (edge[:2] if edge[2] is None else edge for edge in graph.edges(data=weight))
    return lone, edges
