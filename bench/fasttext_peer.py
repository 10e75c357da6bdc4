"""The other side of bench/subwords.py. It runs in a peer's own environment, and needs no Firth."""

import importlib
import sys

import numpy as np


def train(module: str, text: str, model: str, threads: str) -> None:
    settings = {"dim": 128, "ws": 5, "neg": 5, "t": 1e-4, "minCount": 5, "epoch": 5, "lr": 0.05}
    ngrams = {"minn": 3, "maxn": 6, "bucket": 2_000_000}
    fasttext = importlib.import_module(module)
    trained = fasttext.train_unsupervised(
        text, model="skipgram", thread=int(threads), verbose=0, **settings, **ngrams
    )
    trained.save_model(model)


def vectors(module: str, model: str, output: str, *words: str) -> None:
    """The words' vectors, as fastText, gensim or spaCy reads them from the model."""
    if module == "gensim":
        from gensim.models.fasttext import load_facebook_vectors

        look_up = load_facebook_vectors(model).get_vector
    elif module == "spacy":
        import spacy

        look_up = spacy.load(model).vocab.get_vector
    else:
        look_up = importlib.import_module(module).load_model(model).get_word_vector
    np.save(output, [look_up(word) for word in words])


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        vectors(*sys.argv[2:])
