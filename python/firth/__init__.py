"""Firth learns vectors for words, documents, items and nodes, LDA topics and labels, fast.

model = firth.train_words("corpus.txt.gz", dim=128)
model.similar("river", top=5)

topics = firth.train_topics(frame["text"], topics=50)
topics.top_words(3)
"""

from . import _core
from ._classifier import Classifier
from ._documents import DocModel
from ._join import join
from ._listener import FirthWarning
from ._load import import_vectors, load
from ._model import Model
from ._report import Report
from ._topics import TopicModel
from ._train import (
    Epoch,
    compare_topics,
    dry_run,
    resume,
    train_classifier,
    train_docs,
    train_graph,
    train_items,
    train_topics,
    train_words,
    write_vocabulary,
)
from ._vectors import VectorModel

__version__: str = _core.version
STOP_WORDS: frozenset[str] = frozenset(_core.stop_words())  # What "english" stands for.
__all__ = [
    "STOP_WORDS",
    "Classifier",
    "DocModel",
    "Epoch",
    "FirthWarning",
    "Model",
    "Report",
    "TopicModel",
    "VectorModel",
    "compare_topics",
    "dry_run",
    "import_vectors",
    "join",
    "load",
    "resume",
    "train_classifier",
    "train_docs",
    "train_graph",
    "train_items",
    "train_topics",
    "train_words",
    "write_vocabulary",
]

# Pickles and tracebacks then use these names, which last, and not those of the modules within.
for _name in set(__all__) - {"STOP_WORDS"}:
    globals()[_name].__module__ = __name__
