"""Text classifiers."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._keywords import path_text, takes
from ._model import Model, document_table, read_only, warn_of_empty
from ._records import key_text
from ._types import Data, Floats, Key, Path, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import InferOptions, PredictOptions, ScoreOptions

CHOICE_FLAGS = {"top", "threshold", "threads"}


def _strings(texts: Data) -> tuple[str, ...] | None:
    """The texts, if they are in a list, an array or a column, and all are strings."""
    is_column = getattr(texts, "ndim", None) == 1 and hasattr(texts, "tolist")
    values = texts.tolist() if is_column else texts  # type: ignore[union-attr]
    is_strings = isinstance(values, list | tuple) and set(map(type, values)) <= {str}
    return tuple(values) if is_strings else None  # type: ignore[arg-type]


class Classifier(Model):
    """A text classifier. Its keys are its words."""

    _native: _core.Classifier

    def __init__(self, native: _core.Model) -> None:
        super().__init__(native)
        self._native = _core.Classifier(native)

    def __repr__(self) -> str:
        return f"<firth.Classifier: {len(self.labels):,} labels, {len(self):,} words>"

    @functools.cached_property
    def _labels_or_none(self) -> NDArray[np.object_]:
        return read_only(np.array([*self._native.labels(), None], dtype=object))

    @property
    def labels(self) -> NDArray[np.object_]:
        """The labels, commonest first and without the prefix `__label__`."""
        return self._labels_or_none[:-1]

    @property
    def dim(self) -> int:
        """The numbers in a text's vector, as `infer` gives it."""
        return self._native.dim

    @takes("predict")
    def predict(
        self, texts: Data, *, quiet: bool = False, **options: Unpack[PredictOptions]
    ) -> tuple[NDArray[np.object_], Floats]:
        """Labels and their probabilities, with a row for each text and the likeliest first.

        A single string gives one flat row. Where `threshold` leaves a row short, it ends with None
        and 0. A file is given as a `pathlib.Path`.
        """
        numbers, probabilities = self._predict(
            [texts] if isinstance(texts, str) else texts, options, quiet
        )
        labels = self._labels_or_none[numbers]
        return (labels[0], probabilities[0]) if isinstance(texts, str) else (labels, probabilities)

    def _predict(
        self, texts: Data, options: Mapping[str, Any], quiet: bool = True
    ) -> tuple[NDArray[np.uint32], Floats]:
        if options.get("keep") is not None:
            raise TypeError("keep copies records from file to file; call predict_to")
        for keyword in ("labels", "source_column", "target_column"):
            if options.get(keyword) is not None:
                raise TypeError(f"{keyword} is for a model of vectors, and this is a classifier")
        with Job(options, "predict", quiet=quiet) as job:
            strings = _strings(texts) if job.flags.keys() <= CHOICE_FLAGS else None
            if strings is None:
                paths = self._new_texts(job, texts)
                found = self._native.predict_inputs(paths, job.flags, job.listener)
            else:
                found = self._native.predict_texts(strings, job.flags, job.listener)
        numbers, probabilities, width = found
        return numbers.reshape(-1, width), probabilities.reshape(-1, width)

    @takes("predict")
    def predict_to(
        self,
        texts: Data,
        output: Path,
        *,
        keep: Key | Iterable[Key] | None = None,
        quiet: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """Streams as `firth predict` does, and returns the account. A string is a path here.

        It writes a table of id, rank, label and probability or, with the label or labels in `keep`,
        the records that get one of those.
        """
        if keep is not None:
            several = isinstance(keep, Iterable) and not isinstance(keep, str)
            options["keep"] = "\n".join(map(key_text, keep if several else [keep]))  # type: ignore[arg-type]
        with Job(options, "predict", quiet=quiet) as job:
            paths = self._texts_or_file(job, texts)
            return self._native.predict_to(
                paths, path_text(output, "output"), job.flags, job.listener
            )

    @takes("score")
    def score(
        self,
        texts: Data,
        labels: Iterable[Any] | None = None,
        *,
        quiet: bool = False,
        **options: Unpack[ScoreOptions],
    ) -> dict[str, Any]:
        """Precision, recall and F1, overall and by label, on texts given as for training."""
        with Job(options, "score", quiet=quiet) as job:
            self._inherit_columns(job)
            paths = job.labelled_inputs(texts, labels)
            return self._native.score(paths, job.flags, job.listener)

    @takes("infer")
    def infer(self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]) -> Floats:
        """The vector of one string, or a row for each text.

        A linear model's vector has a score for each label.
        """
        _, empty, rows = self._infer(texts, self.dim, quiet, options)
        warn_of_empty(int(empty.sum()), len(rows), "zeros")
        return rows[0] if isinstance(texts, str) else rows

    @takes("infer")
    def infer_table(
        self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> Table:
        """Like `infer`, but returns a table with the columns id, empty, dim_0, dim_1 and so on."""
        return document_table(*self._infer(texts, self.dim, quiet, options), "dim")

    def _inherit_columns(self, job: Job) -> None:
        for name in ("text_column", "label_column"):
            if name in self.options:
                job.usual_columns[name.replace("_", "-")] = self.options[name]

    def _new_texts(self, job: Job, texts: Data) -> list[str]:
        self._inherit_columns(job)
        job.usual_columns.pop("label-column", None)
        return super()._new_texts(job, texts)

    def _report_inputs(self, job: Job, texts: Data) -> list[str]:
        self._inherit_columns(job)
        return job.labelled_inputs(texts, None)
