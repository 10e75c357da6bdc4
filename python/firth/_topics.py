"""Topic models."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import Job
from ._keywords import path_text, takes
from ._listener import Listener
from ._model import Model, document_table, read_only, warn_of_empty
from ._types import Data, Floats, Names, Path, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import InferOptions, InputOptions


class TopicModel(Model):
    """LDA topics. They are numbered from 0, the same in every result. The keys are the words."""

    _native: _core.TopicModel

    def __init__(self, native: _core.Model) -> None:
        super().__init__(native)
        self._native = _core.TopicModel(native)
        self._summarize = functools.lru_cache(1)(self._native.summarize)

    def __repr__(self) -> str:
        return f"<firth model of {self.topics} topics: {len(self):,} words>"

    @property
    def topics(self) -> int:
        """The number of topics."""
        return len(self.alpha)

    @property
    def names(self) -> list[str]:
        """Each topic's name, which is empty if it has none."""
        return self._native.names()

    def named(self, names: Names) -> TopicModel:
        """A copy whose topics have these names, in every result and once it is saved.

        They are a list, a dict by number, or a file as `--names` takes it. The rest keep theirs.
        """
        with Job({"names": names}, "topics") as job:
            job.lend_options()
            return TopicModel(self._native.named(job.flags["names"], job.listener))

    @property
    def alpha(self) -> NDArray[np.float64]:
        """The prior weight of each topic in a document."""
        return self._native.alpha()

    @property
    def beta(self) -> float:
        """The prior weight of each word in a topic."""
        return self._native.beta

    @functools.cached_property
    def doc_topics(self) -> Floats:
        """The topics' proportions in each training document, in the input's order."""
        return read_only(self._native.doc_topics(Listener()).reshape(-1, self.topics))

    @functools.cached_property
    def topic_words(self) -> Floats:
        """The probability of each of `keys`, in a row for each topic."""
        return read_only(self._native.topic_words(Listener()).reshape(self.topics, -1))

    def top_words(
        self, topic: int, top: int = 10, *, distinctive: bool = False
    ) -> list[tuple[str, float]]:
        """A topic's most frequent words, or those that set it apart, with their probabilities."""
        if not 0 <= topic < self.topics:
            raise IndexError(f"there is no topic {topic}: they are 0 to {self.topics - 1}")
        _, frequent, rare = self._summaries(top)[topic]
        return list(rare if distinctive else frequent)

    def topic_table(self, top: int = 10) -> Table:
        """The columns topic, share, frequent and distinctive, with each topic's words as text.

        If any topic has a name, the column name follows topic.
        """
        shares, frequent, rare = zip(*self._summaries(top), strict=True)
        return {
            "topic": np.arange(self.topics),
            **({"name": self.names} if any(self.names) else {}),
            "share": np.array(shares),
            "frequent": [" ".join(word for word, _ in words) for words in frequent],
            "distinctive": [" ".join(word for word, _ in words) for words in rare],
        }

    def _summaries(self, top: int) -> list[Any]:
        if top < 1:
            raise ValueError(f"top must be at least 1, not {top}")
        return self._summarize(min(top, len(self)))

    def doc_table(self) -> Table:
        """`doc_topics` as the columns id, empty, topic_0, topic_1_space and so on."""
        return document_table(*self._native.documents(), self.doc_topics, self._native.headings())

    @takes("reading")
    def main_topics(
        self, texts: Data | None = None, *, by: str | None = None, **options: Unpack[InputOptions]
    ) -> Table:
        """Each document's largest topic: the columns id, empty, topic, name and share.

        With the `texts` that the model was trained on, `by` adds their column as group.
        """
        return self._table("main-topics", texts, by=by, **options)

    @takes("reading")
    def top_docs(
        self,
        texts: Data | None = None,
        *,
        top: int = 10,
        by: str | None = None,
        **options: Unpack[InputOptions],
    ) -> Table:
        """Each topic's typical documents: the columns topic, name, rank, id and share.

        The `texts` that the model was trained on add the column text, and `by` adds group.
        """
        return self._table("top-docs", texts, top=top, by=by, **options)

    @takes("reading")
    def topic_groups(self, texts: Data, *, by: str, **options: Unpack[InputOptions]) -> Table:
        """Each topic's mean share of each group: the columns topic, name, group, documents, share.

        `texts` are what the model was trained on, and `by` is their column, or "folder".
        """
        return self._table("topic-groups", texts, by=by, **options)

    def effects(self) -> Table:
        """How each covariate changes each topic's share, with a 95% interval from low to high.

        The interval takes the topics and the assignments as known. The other columns are topic,
        name, covariate, level, documents, effect, and the prior's coefficient.
        """
        return self._table("effects", None)

    def _table(self, format: str, texts: Data | None, **options: Any) -> Table:
        with Job(options, "report", "search") as job:
            inputs = [] if texts is None else self._report_inputs(job, texts)
            return self._native.table(format, inputs, job.flags, job.listener)

    @takes("reading")
    def export(
        self,
        path: Path,
        format: str,
        *,
        texts: Data | None = None,
        top: int = 10,
        by: str | None = None,
        quiet: bool = False,
        **options: Unpack[InputOptions],
    ) -> None:
        """Writes the model as `firth export` does. The other arguments are as in `top_docs`."""
        with Job({"top": top, "by": by, **options}, "report", "search", quiet=quiet) as job:
            inputs = [] if texts is None else self._report_inputs(job, texts)
            self._native.export_table(path_text(path), format, inputs, job.flags, job.listener)

    def match(self, other: TopicModel) -> Table:
        """Each topic's best match in another model, which tells how stable it is.

        The columns are topic, name, match, overlap (from 0 to 1), and mutual: whether the match's
        own best match is this topic.
        """
        if not isinstance(other, TopicModel):
            raise TypeError(f"other must be a TopicModel, not {type(other).__name__}")
        columns = zip(*self._native.match(other._native, Listener()), strict=True)
        found = dict(zip(("match", "overlap", "mutual"), map(np.array, columns), strict=True))
        return {"topic": np.arange(self.topics), "name": self.names, **found}

    @takes("infer")
    def infer(self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]) -> Floats:
        """The topic proportions of one string, or a row for each document of a collection.

        A file is given as a `pathlib.Path`. A text with no known word gets the prior's proportions,
        and a warning.
        """
        if isinstance(texts, str) and not options:
            row, is_empty = self._native.infer_text(texts, Listener())
            warn_of_empty(int(is_empty), 1, "the prior")
            return row
        _, empty, rows = self._infer(texts, self.topics, quiet, options)
        warn_of_empty(int(empty.sum()), len(rows), "the prior")
        return rows[0] if isinstance(texts, str) else rows

    @takes("infer")
    def infer_table(
        self, texts: Data, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> Table:
        """Like `infer`, but returns a table with the columns of `doc_table`."""
        rows = self._infer(texts, self.topics, quiet, options)
        return document_table(*rows, self._native.headings())

    @takes("infer")
    def score(
        self, texts: Data | None = None, *, quiet: bool = False, **options: Unpack[InferOptions]
    ) -> dict[str, Any]:
        """Coherence and perplexity on held-out texts, or else coherence on the training texts."""
        with Job(options, "infer", quiet=quiet) as job:
            paths = [] if texts is None else self._new_texts(job, texts)
            return self._native.score(paths, job.flags, job.listener)

    def to_gensim(self) -> Any:
        """A copy as gensim's `LdaModel`, with the same topics, priors and word numbers."""
        from gensim.corpora import Dictionary
        from gensim.models import LdaModel

        words = Dictionary()
        words.token2id = {key: row for row, key in enumerate(self.keys)}
        copy = LdaModel(
            num_topics=self.topics, id2word=words, alpha=self.alpha.copy(), eta=self.beta
        )
        sizes = self._native.totals() + len(self) * self.beta
        copy.state.sstats[:] = np.rint(self.topic_words * sizes[:, np.newaxis] - self.beta)
        copy.state.numdocs = self.account["records"]
        copy.sync_state()
        return copy
