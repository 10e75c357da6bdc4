"""Estimators for scikit-learn's `Pipeline` and `GridSearchCV`, which this module alone needs.

Each takes the keywords of its `firth.train_` function, and keeps the trained model as `model_`.
X is a list, an array or a column of texts.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted

from ._classifier import Classifier
from ._keywords import takes
from ._load import load
from ._model import Model
from ._tables import values_of
from ._train import train_classifier, train_topics, train_words
from ._types import Floats

__all__ = ["TextClassifier", "TextVectorizer", "TopicVectorizer"]


def _texts(X: Any) -> list[Any]:
    """A string is always a text here, and never a path."""
    shape = getattr(X, "shape", ())
    if isinstance(X, str) or shape[1:] not in ((), (1,)):
        raise ValueError("X must be one column of texts")
    return list(values_of(np.asarray(X)[:, 0] if len(shape) == 2 else X))


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """scikit-learn finds the parameters in the signature of `__init__`, which `takes` writes."""

    def _keep(self, options: Mapping[str, Any]) -> None:
        arguments = inspect.signature(type(self).__init__).bind(self, **options)
        arguments.apply_defaults()
        for name, value in arguments.kwargs.items():
            setattr(self, name, value)

    def _train(self, train: Callable[..., Any], data: Any, **changes: Any) -> None:
        defaults = inspect.signature(type(self).__init__).parameters
        given = self.get_params(deep=False).items()
        options = {name: value for name, value in given if value != defaults[name].default}
        self.model_ = train(data, quiet=True, **(changes | options))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class TextClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Firth's classifier. y has a label for each text, or is a matrix of 0 and 1 for several."""

    @takes("classifier", "run")
    def __init__(self, **options: Any) -> None:
        self._keep(options)

    def fit(self, X: Any, y: Any) -> TextClassifier:
        """Trains on the texts and their labels."""
        check_classification_targets(y)
        init = self.init if self.init is None or isinstance(self.init, Model) else load(self.init)
        if isinstance(init, Classifier):  # Each fit numbers its classes anew.
            raise ValueError(
                "init must be word vectors; go on from a classifier by train_classifier"
            )
        self.multilabel_ = type_of_target(y) == "multilabel-indicator"
        labels: list[Any]
        if self.multilabel_:
            matrix = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            self.classes_ = np.arange(matrix.shape[1])
            # A text without a label is an example too, so it gets one that is never shown.
            labels = [np.flatnonzero(row).tolist() or matrix.shape[1] for row in matrix]
        else:
            self.classes_, numbers = np.unique(np.ravel(y), return_inverse=True)
            labels = numbers.tolist()
        texts = _texts(X)
        if len(texts) != len(labels):
            raise ValueError(f"there are {len(texts)} texts, and labels for {len(labels)}")
        loss = "one-vs-all" if self.multilabel_ else None
        self._train(train_classifier, {"text": texts, "label": labels}, loss=loss)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities, with a row for each text and a column for each of `classes_`."""
        check_is_fitted(self)
        labels, found = self.model_.predict(_texts(X), threshold=0, threads=self.threads)
        probabilities = np.zeros((len(found), len(self.classes_) + 1), np.float32)
        np.put_along_axis(probabilities, labels.astype(np.intp), found, axis=1)
        return probabilities[:, :-1]

    def predict(self, X: Any) -> NDArray[Any]:
        """Each text's likeliest class; or, if y was a matrix, a row of 0 and 1."""
        check_is_fitted(self)
        if self.multilabel_:
            return (self.predict_proba(X) >= 0.5).astype(np.int64)
        labels, _ = self.model_.predict(_texts(X), threads=self.threads)
        return np.asarray(self.classes_[labels[:, 0].astype(np.intp)])


class _Vectorizer(TransformerMixin, _Estimator):  # type: ignore[misc]
    def transform(self, X: Any) -> Floats:
        """A row for each text."""
        check_is_fitted(self)
        rows: Floats = self.model_.infer(_texts(X), quiet=True, threads=self.threads)
        return rows


class TextVectorizer(_Vectorizer):
    """Learns word vectors, and turns each text into their weighted mean."""

    @takes("words", "run")
    def __init__(self, **options: Any) -> None:
        self._keep(options)

    def fit(self, X: Any, y: Any = None) -> TextVectorizer:
        """Trains word vectors on the texts; y is ignored."""
        self._train(train_words, {"text": _texts(X)})
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns that `transform` gives."""
        return np.array([f"dim_{i}" for i in range(self.model_.dim)], dtype=object)


class TopicVectorizer(_Vectorizer):
    """Learns LDA topics, and turns each text into their proportions. It needs `topics`."""

    @takes("topics", "run")
    def __init__(self, **options: Any) -> None:
        self._keep(options)

    def fit(self, X: Any, y: Any = None) -> TopicVectorizer:
        """Trains topics on the texts; y is ignored."""
        self._train(train_topics, {"text": _texts(X)})
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns that `transform` gives."""
        return np.array([f"topic_{i}" for i in range(self.model_.topics)], dtype=object)
