"""Runs one packaged peer on a benchmark's workload, in a process of its own."""

import csv
import sys
import time
from typing import Any


def gensim_words(method: str, text: str, vectors: str, threads: str) -> None:
    from gensim.models import Word2Vec

    skipgram = method == "skipgram"
    model = Word2Vec(
        corpus_file=text,
        sg=skipgram,
        vector_size=128,
        window=5,
        negative=5,
        sample=1e-4,
        min_count=5,
        epochs=5,
        alpha=0.025 if skipgram else 0.05,
        workers=int(threads),
    )
    model.wv.save_word2vec_format(vectors, binary=True)


def fasttext_words(text: str, vectors: str, threads: str) -> None:
    import fasttext

    model = fasttext.train_unsupervised(
        text,
        dim=128,
        ws=5,
        neg=5,
        t=1e-4,
        minCount=5,
        epoch=5,
        lr=0.025,
        maxn=0,
        thread=int(threads),
        verbose=0,
    )
    with open(vectors, "wb") as file:
        file.write(f"{len(model.words)} 128\n".encode())
        for word in model.words:
            file.write(word.encode() + b" " + model.get_word_vector(word).tobytes() + b"\n")


def gensim_walks(walks: str, vectors: str, seed: str) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(
        corpus_file=walks,
        sg=True,
        vector_size=128,
        window=10,
        min_count=0,
        epochs=1,
        workers=2,
        seed=int(seed),
    )
    model.wv.save_word2vec_format(vectors, binary=True)


def pecanpy_node2vec(edges: str, vectors: str, seed: str) -> None:
    from pecanpy.cli import main

    flags = "--mode SparseOTF --p 0.25 --q 0.25 --num-walks 10 --walk-length 80 --window-size 10"
    sys.argv[1:] = ["--input", edges, "--output", vectors, "--random_state", seed]
    sys.argv += f"{flags} --dimensions 128 --epochs 1 --workers 2".split()
    main()


def gensim_docs(method: str, table: str, vectors: str, seed: str) -> None:
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    with open(table) as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        documents = [TaggedDocument(row["text"].split(), [row["id"]]) for row in rows]
    model = Doc2Vec(
        documents,
        dm=method == "dm",
        vector_size=100,
        window=5,
        negative=5,
        sample=1e-4,
        min_count=5,
        epochs=20,
        workers=2,
        seed=int(seed),
    )
    model.dv.save_word2vec_format(vectors, binary=True)


def time_sweeps(model: Any, threads: int, assignments: str) -> None:
    """Prints the seconds of 100 sweeps of a tomotopy model, and writes each token's topic."""
    model.train(0, workers=threads)
    start = time.perf_counter()
    model.train(100, workers=threads)
    print(time.perf_counter() - start)
    with open(assignments, "w") as file:
        for each in model.docs:
            print(*each.topics.tolist(), file=file)


def tomotopy_topics(
    text: str, assignments: str, topics: str, alpha: str, beta: str, threads: str, seed: str
) -> None:
    import tomotopy

    model = tomotopy.LDAModel(k=int(topics), alpha=float(alpha), eta=float(beta), seed=int(seed))
    model.optim_interval = 0
    with open(text) as documents:
        for document in documents:
            model.add_doc(document.split())
    time_sweeps(model, int(threads), assignments)


def tomotopy_dmr(table: str, assignments: str, topics: str, threads: str, seed: str) -> None:
    import tomotopy

    csv.field_size_limit(sys.maxsize)
    model = tomotopy.DMRModel(k=int(topics), alpha=0.1, eta=0.01, sigma=1, seed=int(seed))
    with open(table, newline="") as rows:
        for row in csv.DictReader(rows):
            model.add_doc(row["text"].split(), metadata=row["group"])
    time_sweeps(model, int(threads), assignments)


def numpy_neighbours(table: str, rows: str) -> None:
    """The best eleven of each row, since one is the row itself. Nothing is written."""
    import numpy as np

    vectors = np.load(table)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for first in range(0, len(vectors), int(rows)):
        np.argpartition(vectors[first : first + int(rows)] @ vectors.T, -11)[:, -11:]


def firth_look_up(model: str, key: str) -> None:
    import firth

    start = time.perf_counter()
    firth.load(model)[key].sum()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
