"""Models of vectors."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._keywords import KINDS, path_text, takes
from ._listener import Listener, warn
from ._model import Model, document_table, read_only, warn_of_empty
from ._records import csv_line, is_one_key, key_list, key_text
from ._types import Data, Floats, Key, Keys, Path, Table

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._options import InferOptions, PredictOptions, RecommendOptions, SearchOptions


def _list_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `recommend`, with the user and the basket as their flags take them."""
    keywords = dict(options)
    for name in {"user", "basket"} & {key for key in keywords if keywords[key] is not None}:
        keys = key_list(keywords[name]) if name == "basket" else [key_text(keywords[name])]
        keywords[name] = "\n".join(keys)
        if not keywords[name] and (name == "user" or options.get("user") is None):
            raise ValueError(f"{name} is empty")
    return keywords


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
        """The number of dimensions."""
        return self._native.dim

    @property
    def vectors(self) -> Floats:
        """A row for each key: a read-only view, which keeps the model alive."""
        return self._native.table("vectors").reshape(len(self), -1)

    @property
    def trained(self) -> NDArray[np.bool_]:
        """False for each key that no example touched, whose vector is still random."""
        return self._native.trained().view(np.bool_)

    @functools.cached_property
    def key_names(self) -> NDArray[np.object_] | None:
        """Each key's name from `name_column`, which may be empty; or None if no key has one."""
        names = self._native.names()
        return read_only(np.array(names, dtype=object)) if names else None

    @property
    def has_subwords(self) -> bool:
        """Whether any word has a vector, and not only the keys."""
        return self._native.has_subwords

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A key's vector, as a view; or a new matrix with a row for each key of a list.

        With subwords, any word has one: zeros, if it has no n-gram that the model knows.
        """
        if is_one_key(keys):
            key = key_text(keys)
            return self._native.row(key) if key in self else self._native.vector(key)
        rows = [self._native.vector(key) for key in key_list(keys)]
        return np.array(rows, np.float32).reshape(-1, self.dim)

    def similarity(self, first: Key, second: Key) -> float:
        """The cosine of two keys' vectors."""
        a, b = self[[first, second]].astype(float)
        return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))

    @takes("infer")
    def infer(self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]) -> Floats:
        """The vector of a string, or a row for each of several texts or lists of tokens.

        From a model of words, it is a weighted mean of the words' vectors.
        A file is given as a `pathlib.Path`. A text with no known word gets zeros, and a warning.

        A graph takes edges, and gives a row for each new node; `infer_table` has their ids too.
        """
        if isinstance(texts, str) and not options:
            rows = self._native.infer_text(texts, Listener()).reshape(1, -1)
        else:
            rows = self._infer(texts, self.dim, quiet, options)[2]
        empty = len(rows) - int(rows.any(axis=1).sum())
        if KINDS[self.kind] != "edges":
            warn_of_empty(empty, len(rows), "zeros")
        return rows[0] if isinstance(texts, str) else rows

    @takes("infer")
    def infer_table(
        self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> Table:
        """Like `infer`, but returns a table with the columns id, empty, dim_0, dim_1 and so on."""
        return document_table(*self._infer(texts, self.dim, quiet, options), "dim")

    def align(
        self,
        to: VectorModel,
        *,
        output: Path | None = None,
        top: int = 20,
        max_vocab: int = 5000,
        quiet: bool = False,
    ) -> tuple[Self, dict[str, Any]]:
        """A copy, rotated to lie as near as it can to another model; and how the two compare.

        That is the number of `shared` keys, their `mean_cosine`, and as `changed` the `top` keys
        that differ most among the `max_vocab` most frequent.
        """
        if not isinstance(to, VectorModel):
            raise TypeError(f"to must be a model of vectors, not {type(to).__name__}")
        path = "" if output is None else path_text(output, "output")
        with Job({}, quiet=quiet) as job:
            rotated, result = self._native.align(to._native, path, top, max_vocab, job.listener)
        return type(self)(rotated), result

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
        plus = [] if is_vector else key_list(keys)
        less = [] if minus is None else key_list(minus)
        for key in plus + less:
            if key in self and not self.trained[self.index(key)] and not self.has_subwords:
                warn(f"{key!r} is untrained: its vector is random")
        if is_vector and not any(vector):
            raise ValueError("the query's vector is zero, and has no direction")
        with Job(options, "search") as job:
            job.lend_options()
            return self._native.similar(plus, less, vector, job.flags, job.listener)

    @takes("search")
    def neighbours(self, *, quiet: bool = False, **options: Unpack[SearchOptions]) -> Table:
        """The nearest keys of every trained key, as the columns key, rank, neighbour and score.

        For more than some 50,000 keys, `approximate=True` is many times faster.
        """
        with Job(options, "search", quiet=quiet) as job:
            job.lend_options()
            keys, ranks, neighbours, scores = self._native.neighbours(job.flags, job.listener)
        table = {
            "key": self.keys[keys].tolist(),
            "rank": ranks,
            "neighbour": self.keys[neighbours].tolist(),
            "score": scores,
        }
        return table | self._names_of(name=keys, neighbour_name=neighbours)

    neighbors = neighbours

    def _names_of(self, **columns: NDArray[np.uint32]) -> Table:
        if self.key_names is None:
            return {}
        return {column: self.key_names[rows].tolist() for column, rows in columns.items()}

    @takes("recommend")
    def recommend(
        self,
        events: Data | None = None,
        *,
        quiet: bool = False,
        **options: Unpack[RecommendOptions],
    ) -> Table:
        """What each user is likeliest to want next, as the columns user, rank, item and score.

        The users are those of `events`, known or new; or else all that the model knows. `user`,
        `basket` (a list of items) or both ask for one list instead. `among` may be a list of keys.

        For a graph, users and items are nodes, `events` lists some, and scores are log-odds.
        """
        with Job(_list_keywords(options), "recommend", quiet=quiet) as job:
            paths = self._events(job, events)
            users, lengths, items, scores = self._native.recommend(paths, job.flags, job.listener)
        starts = np.repeat(np.cumsum(lengths, dtype=np.int64) - lengths, lengths)
        table = {
            "user": np.repeat(np.array(users, dtype=object), lengths).tolist(),
            "rank": np.arange(1, len(items) + 1) - starts,
            "item": self.keys[items].tolist(),
            "score": scores,
        }
        return table | self._names_of(name=items)

    @takes("recommend")
    def recommend_to(
        self,
        events: Data | None,
        output: Path,
        *,
        quiet: bool = False,
        **options: Unpack[RecommendOptions],
    ) -> dict[str, Any]:
        """Writes the table of `recommend` as it is made, and returns the account."""
        with Job(_list_keywords(options), "recommend", quiet=quiet) as job:
            paths = self._events(job, events)
            return self._native.recommend_to(
                paths, path_text(output, "output"), job.flags, job.listener
            )

    def _events(self, job: Job, events: Data | None) -> list[str]:
        lists_nodes = events is not None and KINDS[self.kind] == "edges"
        return job.key_list(events) if lists_nodes else self._optional_inputs(job, events)

    def _optional_inputs(self, job: Job, source: Data | None) -> list[str]:
        if source is not None:
            return job.inputs(self.kind, source)
        job.lend_options()
        return []

    @takes("predict")
    def predict(
        self, pairs: Data | None = None, *, quiet: bool = False, **options: Unpack[PredictOptions]
    ) -> Table:
        """For a graph, the columns source, target and probability, for pairs given as edges are.

        With `labels` in place of pairs, given as to `score_labels`, any model labels its other
        keys, as the columns id, rank, label and probability.
        """
        labels = self._label_rows(options.get("labels"))
        with Job({**options, "labels": labels}, "predict", quiet=quiet) as job:
            paths = self._optional_inputs(job, pairs)
            keys, guesses, chances, ranks = self._native.predict(paths, job.flags, job.listener)
        if pairs is None:
            return {"id": keys, "rank": ranks, "label": guesses, "probability": chances}
        return {"source": keys, "target": guesses, "probability": chances}

    @takes("predict")
    def predict_to(
        self,
        pairs: Data | None,
        output: Path,
        *,
        quiet: bool = False,
        **options: Unpack[PredictOptions],
    ) -> dict[str, Any]:
        """Writes the table of `predict` as it is made, and returns the account."""
        labels = self._label_rows(options.get("labels"))
        with Job({**options, "labels": labels}, "predict", quiet=quiet) as job:
            paths = self._optional_inputs(job, pairs)
            return self._native.predict_to(
                paths, path_text(output, "output"), job.flags, job.listener
            )

    @takes("recommend")
    def score_events(
        self, events: Data, *, quiet: bool = False, **options: Unpack[RecommendOptions]
    ) -> dict[str, float]:
        """How well the recommendations predict later events, beside two baselines' scores."""
        with Job(options, "recommend", quiet=quiet) as job:
            paths = job.inputs(self.kind, events)
            return self._native.score_events(paths, job.flags, job.listener)

    @takes("search")
    def export(
        self,
        path: Path,
        format: str,
        *,
        table: str = "vectors",
        keys: Keys | None = None,
        quiet: bool = False,
        **options: Unpack[SearchOptions],
    ) -> None:
        """Writes one of the formats of `firth export`, such as "word2vec", "npy" or "fasttext".

        `table` may also be "output" or, for documents, "words". `keys`, a file or a list, are the
        only ones to write; with subwords they may be any words. The keywords are for "neighbours".
        """
        with Job(options, "search", quiet=quiet) as job:
            job.lend_options()
            if isinstance(keys, str | os.PathLike):
                job.flags["keys"] = path_text(keys, "keys")
            elif keys is not None:
                job.flags["keys"] = job.lend_lines("keys", (csv_line([key]) for key in keys))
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
        self,
        questions: Data,
        *,
        max_vocab: int = 30_000,
        threads: int | None = None,
        quiet: bool = False,
    ) -> dict[str, Any]:
        """The accuracy on a file or on rows of four words, among the `max_vocab` first keys."""
        if max_vocab < 1:
            raise ValueError("max_vocab must be at least 1")
        return self._score("analogies", questions, max_vocab, threads, quiet)

    def score_pairs(self, pairs: Data) -> dict[str, Any]:
        """How cosines correlate with the ratings in a file or in rows of (key, key, rating)."""
        return self._score("pairs", pairs)

    def score_labels(
        self, labels: Data, *, threads: int | None = None, quiet: bool = False
    ) -> dict[str, Any]:
        """How well vectors predict labels: from a file, a table, or a dict or Series by key.

        Documents without ids take a Series in its order. Keys whose label is missing are left out.
        """
        return self._score("labels", self._label_rows(labels), threads=threads, quiet=quiet)

    def _score(
        self,
        test: str,
        source: Data,
        max_vocab: int = 0,
        threads: int | None = None,
        quiet: bool = True,
    ) -> dict[str, Any]:
        with Job({}, quiet=quiet) as job:
            path = job.test_file(test, source)
            return self._native.score(test, path, max_vocab, threads, job.listener)
