"""Models of vectors."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._keywords import path_text, takes
from ._listener import warn
from ._model import Model
from ._records import csv_line, is_missing, key_text
from ._tables import Rows
from ._types import Data, Floats, Key, Path, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import SearchOptions


def _is_one_key(keys: Any) -> bool:
    return isinstance(keys, str | bytes | tuple) or not isinstance(keys, Iterable)


def _key_list(keys: Any) -> list[str]:
    return [key_text(keys)] if _is_one_key(keys) else list(map(key_text, keys))


class VectorModel(Model):
    """Vectors for words, documents, items or nodes."""

    _native: _core.VectorModel

    def __init__(self, native: _core.Model) -> None:
        super().__init__(native)
        self._native = _core.VectorModel(native)

    def __repr__(self) -> str:
        return f"<firth model of {self.kind}: {len(self):,} keys, {self.dim} dimensions>"

    @property
    def dim(self) -> int:
        """The numbers in a vector."""
        return self._native.dim

    @property
    def vectors(self) -> Floats:
        """A row for each key: a read-only view, which keeps the model alive."""
        return self._native.table("vectors").reshape(len(self), -1)

    @property
    def trained(self) -> NDArray[np.bool_]:
        """False for each key that no example touched, whose vector is still random."""
        return self._native.trained().view(np.bool_)

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A key's vector, as a view; or a new matrix with a row for each key of a list."""
        if _is_one_key(keys):
            return self._native.row(key_text(keys))
        rows = [self._native.row(key) for key in _key_list(keys)]
        return np.array(rows, np.float32).reshape(-1, self.dim)

    def similarity(self, first: Key, second: Key) -> float:
        """The cosine of two keys' vectors."""
        a, b = self[[first, second]].astype(float)
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))

    @takes("search")
    def similar(
        self,
        keys: Key | Iterable[Key] | Floats,
        *,
        minus: Key | Iterable[Key] | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[tuple[str, float]]:
        """The nearest keys and their cosines, best first.

        The query is a key, a list of keys whose unit vectors are summed, or a vector; less the keys
        of `minus`. `among` may be a list of keys. For many queries, `neighbours` is far faster.
        """
        is_vector = isinstance(keys, np.ndarray) and keys.dtype.kind == "f"
        vector = np.ravel(keys).tolist() if is_vector else []  # type: ignore[arg-type]
        plus = [] if is_vector else _key_list(keys)
        less = [] if minus is None else _key_list(minus)
        for key in plus + less:
            if not self.trained[self.index(key)]:
                warn(f"{key!r} is untrained: its vector is random")
        if is_vector and not any(vector):
            raise ValueError("the query's vector is zero, and has no direction")
        with Job(options, "search") as job:
            job.lend_options()
            return self._native.similar(plus, less, vector, job.flags, job.listener)

    @takes("search")
    def neighbours(self, **options: Unpack[SearchOptions]) -> Table:
        """The nearest keys of every trained key, as the columns key, rank, neighbour and score."""
        with Job(options, "search") as job:
            job.lend_options()
            keys, ranks, neighbours, scores = self._native.neighbours(job.flags, job.listener)
        return {
            "key": self.keys[keys].tolist(),
            "rank": ranks,
            "neighbour": self.keys[neighbours].tolist(),
            "score": scores,
        }

    @takes("search")
    def export(
        self, path: Path, format: str, *, table: str = "vectors", **options: Unpack[SearchOptions]
    ) -> None:
        """Writes "word2vec", "word2vec-binary", "glove", "npy", "projector" or "neighbours".

        `table` may also be "output" or, for documents, "words". The keywords are for neighbours.
        """
        with Job(options, "search") as job:
            job.lend_options()
            self._native.export(path_text(path), format, table, job.flags, job.listener)

    def to_gensim(self, table: str = "vectors") -> Any:
        """A copy as gensim's `KeyedVectors`. `table` is as in `export`."""
        from gensim.models import KeyedVectors

        if table not in ("vectors", "output", "words"):
            raise ValueError(f"table must be vectors, output or words, not {table!r}")
        keys = self._native.keys(table)
        rows = self._native.table(table).reshape(len(keys), -1)
        copy = KeyedVectors(rows.shape[1])
        copy.index_to_key = keys
        copy.key_to_index = {key: row for row, key in enumerate(keys)}
        copy.next_index = len(keys)
        copy.vectors = rows.copy()
        copy.expandos["count"] = self._native.counts(table).astype(np.int64)
        of_keys = table == "vectors" or not self._native.keys_are_documents
        if of_keys and (untrained := len(self) - np.count_nonzero(self.trained)):
            warn(f"{untrained} of the vectors are untrained, and the copy cannot flag them")
        return copy

    def score_analogies(
        self, questions: Data, *, max_vocab: int = 30_000, threads: int | None = None
    ) -> dict[str, Any]:
        """The accuracy on a file or on rows of four words, among the `max_vocab` first keys."""
        if max_vocab < 1:
            raise ValueError("max_vocab must be at least 1")
        return self._score("analogies", questions, max_vocab, threads)

    def score_pairs(self, pairs: Data) -> dict[str, Any]:
        """How cosines correlate with the ratings in a file or in rows of (key, key, rating)."""
        return self._score("pairs", pairs)

    def score_labels(self, labels: Data, *, threads: int | None = None) -> dict[str, Any]:
        """How well vectors predict labels: from a file, a table, or a dict or Series by key.

        Documents without ids take a Series in its order. Keys whose label is missing are left out.
        """
        pairs: Iterable[tuple[Any, Any]] | None = None
        by_number = self._native.keys_are_documents and "id_column" not in self.options
        if hasattr(labels, "to_list") and by_number:
            if len(column := labels.to_list()) != len(self):
                raise ValueError(f"there are {len(column)} labels for {len(self)} documents")
            pairs = zip(self.keys, column, strict=True)
        elif hasattr(labels, "items") and not hasattr(labels, "columns"):
            pairs = labels.items()
        if pairs is not None:
            rows = ([key, *_key_list(own)] for key, own in pairs if not is_missing(own))
            labels = [["key", "label"], *rows]
        return self._score("labels", labels, threads=threads)

    def _score(
        self, test: str, source: Data, max_vocab: int = 0, threads: int | None = None
    ) -> dict[str, Any]:
        with Job({}) as job:
            if isinstance(source, str | os.PathLike):
                path = path_text(source)
            else:
                rows = Rows(source)
                records = rows.records if rows.names is None else rows.select(rows.names)
                if rows.names and test == "labels":  # The header tells which column has them.
                    records = itertools.chain([rows.names], records)
                path = job.lend_lines(test, (csv_line(_cells(row)) for row in records))
            return self._native.score(test, path, max_vocab, threads, job.listener)


def _cells(row: Any) -> Iterable[Any]:
    if isinstance(row, str):
        raise TypeError(f"{row!r} must be a row of cells, not a string")
    return row  # type: ignore[no-any-return]
