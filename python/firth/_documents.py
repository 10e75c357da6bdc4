"""Models of documents' vectors."""

from . import _core
from ._vectors import VectorModel


class DocModel(VectorModel):
    """Vectors for documents, whose ids are its keys."""

    _native: _core.DocModel

    def __init__(self, native: _core.Model) -> None:
        super().__init__(native)
        self._native = _core.DocModel(native)
