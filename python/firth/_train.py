"""Making models.

Under mpirun or srun the ranks train one model together. Rank 0 gets it, and the others get None.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from . import _core
from ._classifier import Classifier
from ._documents import DocModel
from ._job import Job
from ._keywords import KINDS, path_text, takes
from ._load import model_of
from ._topics import TopicModel
from ._types import Data, Path, Table
from ._vectors import VectorModel

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass
class Epoch:
    """What `on_epoch` is given after each epoch, or each sweep of topics.

    It is epoch `number`, counting from 1, of `epochs`. Vectors and classifiers have its `loss`, and
    topics their `log_likelihood` as last computed; the other is None.
    """

    number: int
    epochs: int
    loss: float | None
    log_likelihood: float | None
    _make_model: Callable[[], _core.Model] = field(repr=False)

    @functools.cached_property
    def model(self) -> Any:
        """A copy of the model so far. Ask for it within the callback; it may then be kept."""
        return model_of(self._make_model())


OnEpoch: TypeAlias = Callable[[Epoch], bool | None]


def _listen(job: Job, on_epoch: OnEpoch | None) -> None:
    if on_epoch is None:
        return
    if not callable(on_epoch):
        raise TypeError("on_epoch must be a function that takes an Epoch")

    def end_epoch(*figures: Any) -> bool:
        job.listener.clear()
        answer = on_epoch(Epoch(*figures))
        return answer is None or bool(answer)

    job.listener.on_epoch = end_epoch


def _wrap(native: _core.Model | None) -> Any:
    return None if native is None else model_of(native)


def _train(
    kind: str, source: Data, on_epoch: OnEpoch | None, quiet: bool, options: Mapping[str, Any]
) -> Any:
    with Job(options, kind, "run", quiet=quiet) as job:
        _listen(job, on_epoch)
        return _wrap(_core.train(kind, job.inputs(kind, source), job.flags, job.listener))


@takes("words", "run")
def train_words(
    texts: Data,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.WordOptions],
) -> VectorModel:
    """Learns word vectors from paths, or from any iterable of texts or of lists of tokens.

    Tokens are kept as they are. `on_epoch` is called with an `Epoch` after each; if it returns
    False, training ends there and the model so far is returned. `quiet` hides the progress.
    """
    return cast("VectorModel", _train("words", texts, on_epoch, quiet, options))


@takes("docs", "run")
def train_docs(
    documents: Data,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.DocOptions],
) -> DocModel:
    """Learns a vector for each document, given as to `train_words`.

    Ids count from 1, unless the documents come as a dict, or as a data frame with an `id_column`.
    """
    return cast("DocModel", _train("docs", documents, on_epoch, quiet, options))


@takes("items", "run")
def train_items(
    events: Data,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.ItemOptions],
) -> VectorModel:
    """Learns item vectors from paths, a data frame of events, or rows of (user, item, time).

    `on_epoch` and `quiet` are as in `train_words`.
    """
    return cast("VectorModel", _train("items", events, on_epoch, quiet, options))


@takes("graph", "run")
def train_graph(
    edges: Data,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.GraphOptions],
) -> VectorModel:
    """Learns node vectors from paths, a networkx graph, or rows of (source, target, weight).

    The rows may be an array or a data frame. Weights count only if `weighted`. `attributes` may be
    a data frame too. `on_epoch` and `quiet` are as in `train_words`.
    """
    return cast("VectorModel", _train("graph", edges, on_epoch, quiet, options))


@takes("classifier", "run")
def train_classifier(
    texts: Data,
    labels: Iterable[Any] | None = None,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.ClassifierOptions],
) -> Classifier:
    """Learns to label texts, from paths, a data frame, (text, label) pairs or texts and labels.

    A text with several labels has a list of them. `on_epoch` and `quiet` are as in `train_words`.
    """
    with Job(options, "classifier", "run", quiet=quiet) as job:
        _listen(job, on_epoch)
        paths = job.labelled_inputs(texts, labels)
        return cast("Classifier", _wrap(_core.train("classifier", paths, job.flags, job.listener)))


@takes("topics", "run")
def train_topics(
    documents: Data,
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.TopicOptions],
) -> TopicModel:
    """Finds LDA topics in documents, given as to `train_docs`, or in a sparse matrix of counts.

    A matrix has a row for each document, and `vocab` lists the words of its columns.
    `seed_words` may be a dict of names and their words, `names` a list or a dict by number, and
    `covariates` a list of columns.
    """
    if isinstance(options.get("topics"), list | tuple | range):
        raise TypeError("for several numbers of topics, call firth.compare_topics")
    return cast("TopicModel", _train("topics", documents, on_epoch, quiet, options))


@takes("topics", "run")
def compare_topics(
    documents: Data,
    topics: Iterable[int],
    *,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Any,
) -> tuple[Table, dict[int, TopicModel]]:
    """Trains a model for each number of topics, with the keywords of `train_topics`.

    Returns the columns topics, perplexity, npmi, umass and exclusivity; and the models by their
    numbers of topics. As with `hold_out`, they have not seen about one token in twenty.
    """
    counts = [operator.index(count) for count in topics]
    with Job(options, "topics", "run", quiet=quiet) as job:
        _listen(job, on_epoch)
        paths = job.inputs("topics", documents)
        models = list(map(TopicModel, _core.compare_topics(paths, counts, job.flags, job.listener)))
    if not models:  # On a later rank.
        return {}, {}
    scores = [model.score() for model in models]
    table = {
        "topics": counts,
        "perplexity": [model.account.get("held_out", {}).get("perplexity") for model in models],
        **{name: [score[name] for score in scores] for name in ("npmi", "umass", "exclusivity")},
    }
    return table, dict(zip(counts, models, strict=True))


@takes("run")
def resume(
    path: Path,
    *,
    sweeps: int | None = None,
    on_epoch: OnEpoch | None = None,
    quiet: bool = False,
    **options: Unpack[_options.RunOptions],
) -> Any:
    """Continues from a checkpoint. Keywords left out stay as they were, except `max_time`.

    With `sweeps`, a topic model or its checkpoint is taken on to that many in all. The result
    replaces a model's file, unless `output` names another.
    """
    with Job(options, "run", quiet=quiet) as job:
        _listen(job, on_epoch)
        return _wrap(_core.resume(path_text(path), sweeps, job.flags, job.listener))


def dry_run(kind: str, source: Data, *, quiet: bool = False, **options: Any) -> dict[str, Any]:
    """Reads the input of `train_<kind>`, trains for a moment, and writes nothing.

    Returns the account, with the first records' tokens as `sample`, and the process's peak memory
    and the run's time as `forecast`.
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.60}")
    with Job(options, kind, "run", quiet=quiet) as job:
        return _core.dry_run(kind, job.inputs(kind, source), job.flags, job.listener)


@takes("text")
def write_vocabulary(
    texts: Data,
    output: Path,
    *,
    threads: int | None = None,
    quiet: bool = False,
    **options: Unpack[_options.TextOptions],
) -> dict[str, Any]:
    """Writes the words that training would keep as "word count" lines, and returns the account."""
    with Job(options, "text", quiet=quiet) as job:
        path = path_text(output, "output")
        paths = job.inputs("words", texts)
        return _core.write_vocabulary(paths, path, job.flags, threads, job.listener)
