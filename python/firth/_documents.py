"""Models of documents' vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._keywords import takes
from ._listener import Listener
from ._model import document_table, warn_of_empty
from ._types import Data, Floats, Table
from ._vectors import VectorModel

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import InferOptions


class DocModel(VectorModel):
    """Vectors for documents, whose ids are its keys."""

    _native: _core.DocModel

    def __init__(self, native: _core.Model) -> None:
        super().__init__(native)
        self._native = _core.DocModel(native)

    @takes("infer")
    def infer(self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]) -> Floats:
        """The vector of a string, or a row for each of several texts or lists of tokens.

        A file is given as a `pathlib.Path`. A text with no known word gets zeros, and a warning.
        """
        if isinstance(texts, str) and not options:
            rows = self._native.infer_text(texts, Listener()).reshape(1, -1)
        else:
            rows = self._infer(texts, self.dim, quiet, options)[2]
        warn_of_empty(len(rows) - int(rows.any(axis=1).sum()), len(rows), "zeros")
        return rows[0] if isinstance(texts, str) else rows

    @takes("infer")
    def infer_table(
        self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> Table:
        """Like `infer`, but returns a table with the columns id, empty, dim_0, dim_1 and so on."""
        return document_table(*self._infer(texts, self.dim, quiet, options), "dim")
