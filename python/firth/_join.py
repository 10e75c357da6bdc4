"""Results beside the rows that they came from."""

import sys
import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from ._records import is_missing, key_text
from ._tables import values_of
from ._types import Table
from ._vectors import VectorModel

AnyFrame = TypeVar("AnyFrame")


def _ids_of(frame: Any, on: Any) -> list[str | None]:
    if on is None:
        return [str(number) for number in range(1, len(frame) + 1)]
    if hasattr(frame, "iloc") and on not in frame.columns:
        column = frame.index.get_level_values(0 if on == "index" else on)
    else:
        column = frame[on]
    return [
        None if is_missing(value) else unicodedata.normalize("NFC", key_text(value))
        for value in values_of(column)
    ]


def _rows_for(wanted: list[str | None], ids: list[str]) -> Any:
    """Each wanted id's row, or -1. Repeated ids, as topics allow, are matched by their order."""
    rows = np.full(len(wanted), -1)
    known = [at for at, key in enumerate(wanted) if key is not None]
    if [wanted[at] for at in known] == ids:
        rows[known] = np.arange(len(ids))
    else:
        row_of = {key: row for row, key in enumerate(ids)}
        rows[:] = [-1 if key is None else row_of.get(key, -1) for key in wanted]
    return rows


def join(frame: AnyFrame, results: Table | VectorModel, on: Any = None) -> AnyFrame:
    """The frame with the results' columns added. It keeps its order, index and types.

    `results` is a model of vectors, or a table from `doc_table` or `infer_table`. `on` names the
    column, or pandas' index, that holds their ids. Without it, the results are those of the
    frame's rows, in order. A row without a result gets NaN, and is flagged as `empty`.
    """
    table: Any = results
    if not isinstance(results, Mapping):
        vectors = {f"dim_{number}": column for number, column in enumerate(results.vectors.T)}
        table = {"id": results.keys, "empty": ~results.trained, **vectors}
    rows = _rows_for(_ids_of(frame, on), list(table["id"]))
    found = rows >= 0
    if on is None and not (found.all() and len(rows) == len(table["id"])):
        raise ValueError(
            "these results are not numbered as the frame's rows; "
            'give the column of the frame that has their ids, such as on="id"'
        )
    added = {
        name: np.where(found, np.asarray(column)[rows], True if name == "empty" else np.nan)
        for name, column in table.items()
        if name != "id"
    }
    own: Any = frame
    if clash := added.keys() & set(getattr(own, "column_names", None) or own.columns):
        raise ValueError(f"the frame has a column {min(clash)!r} already; rename it")
    if hasattr(own, "iloc"):
        own = sys.modules["pandas"].concat([own, type(own)(added, index=own.index)], axis=1)
    elif hasattr(own, "hstack"):
        own = own.hstack(type(own)(added))
    else:
        for name, column in added.items():
            own = own.append_column(name, [column])
    joined: AnyFrame = own
    return joined
