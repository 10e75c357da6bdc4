"""The types that signatures share."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray


class Frame(Protocol):
    """A data frame of pandas or Polars, lazy or not; a table of pyarrow; a relation of DuckDB."""

    @property
    def columns(self) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> Any: ...


class Sparse(Protocol):
    """A sparse matrix of SciPy."""

    def tocsr(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Path | Iterable[Any] | Frame | ArrowStream | Sparse
Key: TypeAlias = str | int | np.integer[Any] | tuple[Any, ...]
Keys: TypeAlias = Path | Iterable[Key] | Mapping[str, int]
Names: TypeAlias = Path | Iterable[str] | Mapping[int, str]
SeedWords: TypeAlias = Path | Mapping[str, Iterable[str]]

Floats: TypeAlias = NDArray[np.float32]
# Columns by their names, as `pandas.DataFrame` and `polars.DataFrame` take them.
Table: TypeAlias = dict[str, Any]
# Options by their flags' names, as text.
Flags: TypeAlias = dict[str, str]
