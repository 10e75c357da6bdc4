"""What all kinds of model have."""

from __future__ import annotations

import functools
import pathlib
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._keywords import path_text, takes
from ._listener import Listener, warn
from ._records import is_missing, key_list, key_text
from ._report import Report
from ._types import Data, Floats, Key, Path, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import InferOptions, InputOptions, ReportOptions


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def document_table(
    ids: list[str], empty: NDArray[np.uint8], rows: Floats, headings: str | list[str]
) -> Table:
    """`headings` are those of the values, or the prefix of their numbers."""
    if isinstance(headings, str):
        headings = [f"{headings}_{number}" for number in range(rows.shape[1])]
    columns = dict(zip(headings, rows.T, strict=True))
    return {"id": ids, "empty": empty.view(np.bool_), **columns}


def warn_of_empty(empty: int, texts: int, result: str) -> None:
    if empty:
        noun = "text" if texts == 1 else "texts"
        has, gets = ("has", "gets") if empty == 1 else ("have", "get")
        warn(f"{empty} of {texts} {noun} {has} no word that the model can use, and {gets} {result}")


class Model:
    """A trained model: a read-only file, mapped into memory. Threads may share it.

    Make one with a `train_` function or `load`. Keys are strings; `model[7]` means `model["7"]`.
    """

    def __init__(self, native: _core.Model) -> None:
        if not isinstance(native, _core.Model):
            raise TypeError("open a model with firth.load(path)")
        self._native = native

    @property
    def kind(self) -> str:
        """One of "words", "docs", "graph", "items", "topics" and "classifier"."""
        return self._native.kind

    @property
    def account(self) -> dict[str, Any]:
        """What training read, dropped and took, with its loss or likelihood."""
        return self._native.account()

    @property
    def options(self) -> dict[str, Any]:
        """The settings as training used them."""
        return self._native.options()

    @property
    def format_version(self) -> int:
        """The version of the file format that the model needs."""
        return int(self._native.info()["format_version"])

    @property
    def is_checkpoint(self) -> bool:
        """Whether the file is a checkpoint, from which `resume` can go on."""
        return bool(self._native.info()["checkpoint"])

    def verify(self) -> None:
        """Checks the whole file for damage now. Otherwise each part is checked when first used."""
        self._native.verify(Listener())

    @functools.cached_property
    def keys(self) -> NDArray[np.object_]:
        """The words, items or nodes, most frequent first; or the documents' ids, in order."""
        return read_only(np.array(self._native.keys("vectors"), dtype=object))

    @property
    def counts(self) -> NDArray[np.uint64]:
        """How often each key occurred."""
        return self._native.counts("vectors")

    def index(self, key: Key) -> int:
        """The key's row. A word that is not there as typed is looked up case-folded."""
        row = self._native.find(key_text(key))
        if row is None:
            raise KeyError(f"{key!r} is not among the model's {len(self)} keys")
        return row

    def __len__(self) -> int:
        """The number of keys."""
        return self._native.size

    def __iter__(self) -> Iterator[str]:
        """The keys, in the order of their rows."""
        return iter(self.keys)

    def __contains__(self, key: Key) -> bool:
        """Whether the model has this key, as typed or case-folded."""
        return self._native.find(key_text(key)) is not None

    def tokenize(self, text: str) -> list[str]:
        """The text's tokens as the model spells them, known or not, with its phrases joined."""
        return self._native.tokenize(text)

    @takes("reading")
    def tokenize_to(
        self,
        texts: Data,
        output: Path,
        *,
        threads: int | None = None,
        quiet: bool = False,
        **options: Unpack[InputOptions],
    ) -> dict[str, Any]:
        """Writes a line of tokens for each text, and returns the account. A string is a path."""
        with Job({"threads": threads, **options}, "infer", quiet=quiet) as job:
            paths = self._texts_or_file(job, texts)
            return self._native.tokenize_to(
                paths, path_text(output, "output"), job.flags, job.listener
            )

    @takes("infer")
    def infer_to(
        self, texts: Data, output: Path, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> dict[str, Any]:
        """Writes the table of `infer_table`, and returns the account. A string is a path here."""
        with Job(options, "infer", quiet=quiet) as job:
            paths = self._texts_or_file(job, texts)
            return self._native.infer_to(
                paths, path_text(output, "output"), job.flags, job.listener
            )

    def save(self, path: Path) -> None:
        """Writes the model file, whole or not at all."""
        self._native.save(path_text(path), Listener())

    def export(self, path: Path, format: str, *, quiet: bool = False) -> None:
        """Writes the model in another tool's format, as `firth export` does."""
        with Job({}, quiet=quiet) as job:
            self._native.export(path_text(path), format, "vectors", {}, job.listener)

    @takes("report")
    def report(
        self,
        path: Path | None = None,
        *,
        texts: Data | None = None,
        quiet: bool = False,
        **options: Unpack[ReportOptions],
    ) -> Report:
        """A page that shows the model, for a notebook; it is also written to `path`, if given.

        For topics and documents, `texts` are what the model was trained on. For a classifier they
        are labelled texts to score it on.
        """
        labels = self._label_rows(options.get("labels"))
        with Job({**options, "labels": labels}, "report", quiet=quiet) as job:
            if texts is None:
                job.lend_options()
            inputs = [] if texts is None else self._report_inputs(job, texts)
            output = "" if path is None else path_text(path)
            return Report(self._native.report(output, inputs, job.flags, job.listener))

    def _label_rows(self, labels: Any) -> Any:
        """A dict or a Series as rows. Anything else stays as it is."""
        pairs: Iterable[tuple[Any, Any]] | None = None
        by_number = self._native.keys_are_documents and "id_column" not in self.options
        if hasattr(labels, "to_list") and by_number:
            if len(column := labels.to_list()) != len(self):
                raise ValueError(f"there are {len(column)} labels for {len(self)} documents")
            pairs = zip(self.keys, column, strict=True)
        elif hasattr(labels, "items") and not hasattr(labels, "columns"):
            pairs = labels.items()
        if pairs is not None:
            rows = ([key, *key_list(own)] for key, own in pairs if not is_missing(own))
            labels = [["key", "label"], *rows]
        return labels

    def _report_inputs(self, job: Job, texts: Data) -> list[str]:
        by_id = self._native.keys_are_documents
        for name in ("text_column", "id_column") if by_id else ["text_column"]:
            if name in self.options:
                job.table_flags[name.replace("_", "-")] = self.options[name]
        return job.inputs(self.kind, texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_bytes, (self._native.to_bytes(),)

    @classmethod
    def _from_bytes(cls, content: bytes) -> Model:
        """Existing pickles refer to this method, so its name must not change."""
        with Job({}) as job:
            return cls(_core.Model(job.lend("pickle", [content])))

    def _infer(
        self, texts: Data, width: int, quiet: bool, options: Mapping[str, Any]
    ) -> tuple[list[str], NDArray[np.uint8], Floats]:
        with Job(options, "infer", quiet=quiet) as job:
            paths = self._new_texts(job, texts)
            ids, empty, values = self._native.infer(paths, job.flags, job.listener)
        return ids, empty, values.reshape(-1, width)

    def _new_texts(self, job: Job, texts: Data) -> list[str]:
        """A string is never a path here: it may come from anyone who can send a query."""
        return job.inputs(self.kind, [texts] if isinstance(texts, str) else texts, training=False)

    def _texts_or_file(self, job: Job, texts: Data) -> list[str]:
        return self._new_texts(
            job, pathlib.Path(path_text(texts)) if isinstance(texts, str) else texts
        )
