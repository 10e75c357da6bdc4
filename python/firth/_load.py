"""Opening models."""

from typing import Any

from . import _core
from ._classifier import Classifier
from ._documents import DocModel
from ._job import Job
from ._keywords import path_text
from ._topics import TopicModel
from ._types import Path
from ._vectors import VectorModel


def model_of(native: _core.Model) -> Any:
    if native.has_topics:
        return TopicModel(native)
    if native.has_labels:
        return Classifier(native)
    return DocModel(native) if native.keys_are_documents else VectorModel(native)


def load(path: Path, *, copy: bool = False) -> Any:
    """Opens a model or a checkpoint as a `VectorModel`, `DocModel`, `TopicModel` or `Classifier`.

    The file is mapped, so this is instant, and processes that load one file share its memory.
    With `copy`, a private copy is mapped, so that the file may then be overwritten in place.

    It also opens fastText's classifiers, by converting them; `save` then keeps the converted model.
    """
    return model_of((_core.load_copy if copy else _core.Model)(path_text(path)))


def import_vectors(path: Path, *, output: Path | None = None, quiet: bool = False) -> VectorModel:
    """Reads word2vec's or GloVe's vectors, or fastText's .vec or .bin; and saves at `output`."""
    saved = "" if output is None else path_text(output, "output")
    with Job({}, quiet=quiet) as job:
        return VectorModel(_core.import_vectors(path_text(path), saved, job.listener))
