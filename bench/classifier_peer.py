"""The other side of bench/classifier.py. It runs in a peer's own environment, or in Firth's."""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

PREFIX = "__label__"


def read_labelled(path: str) -> tuple[list[str], list[list[str]]]:
    lines = [line.split() for line in Path(path).read_text().split("\n") if line]
    texts = [" ".join(word for word in line if not word.startswith(PREFIX)) for line in lines]
    return texts, [[word for word in line if word.startswith(PREFIX)] for line in lines]


def train(module: str, texts: str, model: str, settings: str) -> Any:
    """Its time leaves out saving, which for fastText's large files would be much of it."""
    chosen = json.loads(settings)
    quantize = chosen.pop("quantize", None)
    start = time.perf_counter()
    trained = importlib.import_module(module).train_supervised(texts, verbose=0, **chosen)
    seconds = time.perf_counter() - start
    if quantize is not None:
        trained.quantize(**quantize)
    trained.save_model(model)
    return seconds


def svm(training: str, test: str) -> Any:
    """Precision at 1 of a linear SVM on sublinear TF-IDF."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import MultiLabelBinarizer
    from sklearn.svm import LinearSVC

    texts, labels = read_labelled(training)
    bags, columns = TfidfVectorizer(sublinear_tf=True), MultiLabelBinarizer()
    model = OneVsRestClassifier(LinearSVC())
    model.fit(bags.fit_transform(texts), columns.fit_transform(labels))
    texts, labels = read_labelled(test)
    best = columns.classes_[model.decision_function(bags.transform(texts)).argmax(axis=1)]
    return sum(label in own for label, own in zip(best, labels, strict=True)) / len(texts)


def predict(module: str, model: str, path: str) -> Any:
    """One call on all the texts, from a model that has been opened and has labelled one word."""
    texts, _ = read_labelled(path)
    library = importlib.import_module(module)
    opened = library.load(model) if module == "firth" else library.load_model(model)
    opened.predict(["word"])
    start = time.process_time()
    labels, probabilities = opened.predict(texts)
    seconds = time.process_time() - start
    return {
        "mb_per_second": sum(len(text.encode()) for text in texts) / 1e6 / seconds,
        "labels": [row[0].removeprefix(PREFIX) if len(row) else None for row in labels],
        "probabilities": [float(row[0]) if len(row) else 0 for row in probabilities],
    }


if __name__ == "__main__":
    jobs: dict[str, Any] = {"train": train, "svm": svm, "predict": predict}
    print(json.dumps(jobs[sys.argv[1]](*sys.argv[2:])))
