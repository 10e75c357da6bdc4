"""Data frames as typed columns: an Arrow stream where they offer one, and otherwise NumPy arrays.

No library of frames is imported here. Each is recognised by what it has.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._keywords import covariates_in
from ._records import Texts, encoded, is_missing, key_text, label_lines
from ._types import Flags

ROWS_AT_ONCE = 32_768
# The columns of an array that has a row for each event or edge.
ARRAY_COLUMNS = {"events": ("user", "item", "time"), "edges": ("source", "target", "weight")}


class Batch(NamedTuple):
    type: str  # "integer", "real", "time" (in seconds) or "object".
    values: Any
    to_bytes: Callable[[Any], bytes]  # For any object but a string of valid Unicode.


def _cell_bytes(value: Any) -> bytes:
    return b"" if is_missing(value) else encoded(key_text(value))


class Arrays:
    """Columns that can be sliced, such as pandas', which the library reads a batch at a time."""

    def __init__(self, names: Sequence[Any], column: Callable[[int], Any]) -> None:
        self.names = list(map(str, names))
        self._column = column
        self.label_column: int | None = None  # Its cells may be lists of labels.
        self._texts: dict[int, Texts] = {}

    def read_as_texts(self, column: int, texts: Texts) -> None:
        """Lets the column hold lists of tokens. Its first value tells `texts` whether it does."""
        values = self._column(column)
        first = next((value for value in values if not is_missing(value)), "")
        texts.tokenized = Texts.is_tokens(first)
        if getattr(getattr(values, "dtype", None), "name", "") not in ("str", "string"):
            self._texts[column] = texts

    def batch(self, column: int, first: int) -> Batch:
        whole = self._column(column)
        values = getattr(whole, "iloc", whole)[first : first + ROWS_AT_ONCE]
        dtype = getattr(values, "dtype", None)
        kind = getattr(dtype, "kind", "O")
        if kind == "M":
            to_numpy = values.astype if isinstance(values, np.ndarray) else values.to_numpy
            ticks = to_numpy("datetime64[us]") - np.datetime64(0, "us")
            return Batch("time", ticks / np.timedelta64(1, "s"), _cell_bytes)
        if isinstance(dtype, np.dtype) and kind in "iu" and np.can_cast(dtype, np.int64):
            return Batch("integer", np.ascontiguousarray(values, np.int64), _cell_bytes)
        if isinstance(dtype, np.dtype) and kind == "f":
            return Batch("real", np.ascontiguousarray(values, np.float64), _cell_bytes)
        objects = values.tolist() if hasattr(values, "tolist") else list(values)
        if column in self._texts:
            objects = list(map(self._texts[column].line, objects))
        elif column == self.label_column:
            objects = list(map(label_lines, objects))
        return Batch("object", objects, _cell_bytes)


def _named(flags: Flags) -> list[str]:
    names = [name for flag, name in flags.items() if flag.endswith("-column") or flag == "by"]
    return names + covariates_in(flags)


def _pandas_arrays(frame: Any, flags: Flags) -> Arrays:
    """An index is a column too if a flag names it, as "index" if it has no name."""
    levels = {
        "index" if name is None else str(name): at for at, name in enumerate(frame.index.names)
    }
    names = list(map(str, frame.columns))
    extra = [name for name in levels if name in _named(flags) and name not in names]

    def column(at: int) -> Any:
        if at < len(names):
            return frame.iloc[:, at]
        return frame.index.get_level_values(levels[extra[at - len(names)]])

    return Arrays(names + extra, column)


def _needed(names: list[str], content: str, flags: Flags) -> list[str]:
    """The columns that the library will read, so that a lazy frame computes no others.

    Of a mere "table" it may read any.
    """
    if content == "table":
        return names
    found = _core.find_columns(content, names, flags)
    if not found or any(name.isdigit() for name in _named(flags)):
        return names
    return [name for at, name in enumerate(names) if at in found]


def _is_column(values: Any) -> bool:
    return isinstance(values, list | tuple | range | np.ndarray) or hasattr(values, "iloc")


def typed_table(source: Any, content: str, flags: Flags) -> Any:
    """The source as `Arrays`, or as something with `__arrow_c_stream__`. None if it is no table."""
    if hasattr(source, "iloc"):
        return _pandas_arrays(source, flags) if hasattr(source, "columns") else None
    if isinstance(source, Mapping):
        columns = list(source.values())
        is_table = all(map(_is_column, columns))
        return Arrays(list(source), columns.__getitem__) if is_table else None
    if isinstance(source, np.ndarray):
        if content not in ARRAY_COLUMNS or source.shape[1:] not in ((2,), (3,)) or _named(flags):
            return None
        return Arrays(ARRAY_COLUMNS[content][: source.shape[1]], np.asarray(source).T.__getitem__)
    if hasattr(source, "collect_schema") and hasattr(source, "lazy"):  # Polars.
        names = source.collect_schema().names()
        needed = _needed(names, content, flags)
        return source.lazy().drop(set(names) - set(needed)).collect()
    if hasattr(source, "with_format") and hasattr(source, "data"):  # Hugging Face's datasets.
        import pyarrow

        chosen = source.select_columns(_needed(source.column_names, content, flags))
        tables = chosen.with_format("arrow").iter(ROWS_AT_ONCE)
        batches = (batch for table in tables for batch in table.to_batches())
        return pyarrow.RecordBatchReader.from_batches(chosen.data.schema, batches)
    if hasattr(source, "scanner"):  # A data set of pyarrow.
        return source.scanner(columns=_needed(source.schema.names, content, flags)).to_reader()
    is_series = hasattr(source, "to_list") or hasattr(source, "chunks")
    return source if hasattr(source, "__arrow_c_stream__") and not is_series else None
