"""Classifiers in Python, and scikit-learn's estimators."""

import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import firth
from firth.sklearn import TextClassifier, TextVectorizer, TopicVectorizer


@pytest.fixture(scope="module")
def labels(texts):
    return [text[:2] for text in texts]


@pytest.fixture(scope="module")
def classifier(texts, labels):
    frame = pandas.DataFrame({"body": texts, "team": labels})
    return firth.train_classifier(frame, text_column="body", label_column="team", epochs=3)


def test_every_source_gives_the_same_model(texts):
    texts = texts[:80]
    labels = [[text[:2], "all"] for text in texts]
    columns = {"text": texts, "labels": labels}
    lines = [f"__label__{text[:2]} __label__all {text}" for text in texts]
    sources = [
        (texts, labels),
        (columns,),
        (pandas.DataFrame(columns),),
        (polars.DataFrame(columns).lazy(),),
        (zip(texts, labels, strict=True),),
        (pa.table(columns).to_pylist(),),
        (lines,),
    ]
    models = [firth.train_classifier(*source, deterministic=True) for source in sources]
    found = {str(model.predict("g2w1 g2w2", top=3)) for model in models}
    assert len(found) == 1
    assert set(models[0].predict("g2w1 g2w2 g2w3", threshold=0.5)[0]) == {"all", "g2"}


def test_predictions_are_arrays_whatever_holds_the_texts(classifier):
    new = ["g1w1 g1w2", "g3w1\ng3w2 \udcff", ""]
    labels, probabilities = classifier.predict(new, top=2)
    assert labels.shape == probabilities.shape == (3, 2)
    assert labels[:2, 0].tolist() == ["g1", "g3"]
    assert probabilities[2] == pytest.approx(0.25)
    Path("new.txt").write_text("g1w1 g1w2\ng3w1 g3w2\n\n")
    frame = pandas.DataFrame({"n": range(3), "body": [new[0], "g3w1 g3w2", None]})
    for source in (
        np.array(new),
        iter([*new[:1], "g3w1 g3w2", ""]),
        frame,
        frame["body"],
        Path("new.txt"),
    ):
        assert (classifier.predict(source, top=2)[1] == probabilities).all()
    assert classifier.predict(new, threshold=0.6)[0].tolist() == [["g1"], ["g3"], [None]]
    assert classifier.predict([])[0].shape == (0, 1)
    assert pickle.loads(pickle.dumps(classifier)).predict(new[0])[0].tolist() == ["g1"]
    assert classifier.infer(new[0]).argmax() == list(classifier.labels).index("g1")


def test_the_inferred_table_is_that_of_the_command(classifier, command):
    classifier.save("m")
    Path("new.csv").write_text("name,body\nfirst,g1w1 g1w2\nsecond,\n")
    command("infer m new.csv --id-column name -o rows.csv")
    table = pandas.DataFrame(classifier.infer_table(pandas.read_csv("new.csv"), id_column="name"))
    assert table.shape == (2, 2 + classifier.dim)
    pandas.testing.assert_frame_equal(
        table, pandas.read_csv("rows.csv", dtype={"empty": bool}), check_dtype=False
    )


@pytest.mark.parametrize("keyword", ["labels", "source_column", "target_column"])
def test_predict_refuses_the_keywords_of_vectors(classifier, keyword):
    with pytest.raises(TypeError, match=f"{keyword} is for a model of vectors"):
        classifier.predict(["g1w1"], **{keyword: "x"})


def test_threads_may_share_a_classifier(classifier, texts, labels):
    found = []
    threads = [
        threading.Thread(
            target=lambda: found.append(classifier.predict(texts * 9)[0][:, 0].tolist())
        )
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [labels * 9] * 4


def test_scores_and_filters(classifier, texts, labels):
    assert classifier.score(texts[:4], ["g0", "g1", "g2", "g0"])["precision_at_1"] == 0.75
    table = pa.table({"body": texts, "team": labels})
    assert classifier.score(table)["f1"] == 1
    pq.write_table(table, "in.parquet")
    classifier.predict_to("in.parquet", "out.parquet", keep=["g1", "g2"])
    assert pq.read_table("out.parquet")["team"].to_pylist() == ["g1", "g2"] * 200
    with pytest.raises(ValueError, match="800 texts, and labels for 2"):
        classifier.score(texts, labels[:2])


def test_labels_that_would_be_misread_are_refused(classifier, texts, labels):
    with pytest.raises(TypeError, match="list of its labels"):
        firth.train_classifier(texts[:3], np.eye(3, dtype=int))
    with pytest.raises(ValueError, match="word vectors"):
        TextClassifier(init=classifier).fit(texts, labels)


def test_a_classifier_is_searched_over_and_keeps_the_type_of_its_classes(texts):
    y = np.arange(200) % 4 * 10
    search = GridSearchCV(
        TextClassifier(epochs=3), {"word_ngrams": [1, 2]}, cv=2, scoring="neg_log_loss"
    )
    best = search.fit(texts[:200], y).best_estimator_
    assert best.model_.options["word_ngrams"] == search.best_params_["word_ngrams"]
    assert best.predict(texts[200:204]).tolist() == [0, 10, 20, 30]
    assert best.predict_proba(texts[:4]).sum(axis=1) == pytest.approx(1)
    assert repr(clone(TextClassifier(epochs=3))) == "TextClassifier(epochs=3)"
    matrix = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]] * 50)
    assert (TextClassifier().fit(texts[:200], matrix).predict(texts[200:400]) == matrix).all()
    with pytest.raises(TypeError, match="epoch"):
        TextClassifier(epoch=3)


@pytest.mark.parametrize(
    "vectorizer",
    [
        TextVectorizer(dim=8, epochs=20, deterministic=True),
        TopicVectorizer(topics=6, sweeps=50, deterministic=True),
    ],
)
def test_vectorizers_work_in_a_pipeline(texts, labels, vectorizer):
    pipeline = make_pipeline(vectorizer, LogisticRegression())
    search = GridSearchCV(pipeline, {f"{pipeline.steps[0][0]}__min_count": [1, 3]}, cv=2)
    assert search.fit(pandas.DataFrame({"text": texts}), labels).best_score_ > 0.9
    assert len(search.best_estimator_[0].get_feature_names_out()) in (6, 8)


def test_firth_itself_needs_no_scikit_learn():
    code = "import firth, sys; assert 'sklearn' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
