"""The keywords, for type checkers. scripts/generate.py writes this file."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypedDict

from ._model import Model
from ._types import Data, Key, Keys, Names, Path, SeedWords

class RunOptions(TypedDict, total=False):
    output: Path | None
    threads: int | None
    device: str | None
    checkpoint: Path | None
    checkpoint_every: str | timedelta | None
    keep_epochs: bool | None
    max_time: str | timedelta | None
    scratch: Path | None
    placement: str | None
    look_ahead: int | None

class WordOptions(RunOptions, total=False):
    method: str | None
    subwords: bool | None
    min_n: int | None
    max_n: int | None
    buckets: int | None
    floret: bool | None
    dim: int | None
    window: int | None
    negative: int | None
    negative_power: float | None
    hierarchical: bool | None
    subsample: float | None
    epochs: int | None
    rate: float | None
    optimizer: str | None
    sampling: str | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    tokenizer: str | None
    phrases: bool | None
    phrase_threshold: float | None
    min_count: int | None
    max_vocab: int | None
    max_tokens: int | None
    stop_words: Keys | None
    min_docs: int | None
    min_length: int | None
    token_pattern: str | None
    clean: bool | str | None
    stemmer: str | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None
    init_rate: float | None
    postprocess: bool | str | None

class DocOptions(RunOptions, total=False):
    method: str | None
    train_words: bool | None
    dim: int | None
    window: int | None
    negative: int | None
    negative_power: float | None
    hierarchical: bool | None
    subsample: float | None
    epochs: int | None
    rate: float | None
    optimizer: str | None
    sampling: str | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    tokenizer: str | None
    phrases: bool | None
    phrase_threshold: float | None
    min_count: int | None
    max_vocab: int | None
    max_tokens: int | None
    stop_words: Keys | None
    min_docs: int | None
    min_length: int | None
    token_pattern: str | None
    clean: bool | str | None
    stemmer: str | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None

class ItemOptions(RunOptions, total=False):
    method: str | None
    encoding: int | str | None
    user_column: int | str | None
    item_column: int | str | None
    time_column: int | str | None
    basket_column: int | str | None
    weight_column: int | str | None
    time_format: str | None
    date_order: str | None
    name_column: int | str | None
    attributes: Data | None
    gap: str | timedelta | None
    min_count: int | None
    max_vocab: int | None
    hold_out: bool | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    dim: int | None
    window: int | str | None
    negative: int | None
    negative_power: float | None
    hierarchical: bool | None
    subsample: float | None
    epochs: int | None
    rate: float | None
    optimizer: str | None
    sampling: str | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None

class GraphOptions(RunOptions, total=False):
    method: str | None
    input_format: str | None
    encoding: int | str | None
    directed: bool | None
    bipartite: bool | None
    weighted: bool | None
    source_column: int | str | None
    target_column: int | str | None
    weight_column: int | str | None
    attributes: Data | None
    node_column: int | str | None
    walks: int | None
    walk_length: int | None
    p: float | None
    q: float | None
    order: int | str | None
    edge_samples: int | None
    hold_out: bool | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    dim: int | None
    window: int | None
    negative: int | None
    negative_power: float | None
    hierarchical: bool | None
    subsample: float | None
    epochs: int | None
    rate: float | None
    optimizer: str | None
    sampling: str | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None
    keep_edges: bool | str | None

class TopicOptions(RunOptions, total=False):
    topics: int | None
    sweeps: int | None
    alpha: float | None
    beta: float | None
    fixed_priors: bool | None
    max_doc_share: float | None
    staleness: int | None
    hold_out: bool | None
    until_level: bool | None
    seed_words: SeedWords | None
    seed_weight: float | None
    covariates: str | list[str] | None
    names: Names | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    tokenizer: str | None
    phrases: bool | None
    phrase_threshold: float | None
    min_count: int | None
    max_vocab: int | None
    max_tokens: int | None
    stop_words: Keys | None
    min_docs: int | None
    min_length: int | None
    token_pattern: str | None
    clean: bool | str | None
    stemmer: str | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None

class ClassifierOptions(RunOptions, total=False):
    loss: str | None
    hierarchical: bool | None
    word_ngrams: int | None
    subwords: bool | None
    min_n: int | None
    max_n: int | None
    buckets: int | None
    dim: int | None
    epochs: int | None
    rate: float | None
    fasttext: bool | None
    hold_out: bool | None
    label_column: int | str | None
    label_separator: str | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    tokenizer: str | None
    min_count: int | None
    max_vocab: int | None
    seed: int | None
    deterministic: bool | None
    init: Path | Model | None

class TextOptions(TypedDict, total=False):
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    tokenizer: str | None
    phrases: bool | None
    phrase_threshold: float | None
    min_count: int | None
    max_vocab: int | None
    max_tokens: int | None
    stop_words: Keys | None
    min_docs: int | None
    min_length: int | None
    token_pattern: str | None
    clean: bool | str | None
    stemmer: str | None

class InferOptions(TypedDict, total=False):
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    seed: int | None
    threads: int | None
    device: str | None
    source_column: int | str | None
    target_column: int | str | None
    weight_column: int | str | None
    attributes: Data | None

class PredictOptions(TypedDict, total=False):
    top: int | None
    threshold: float | None
    keep: str | None
    labels: Data | None
    threads: int | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    source_column: int | str | None
    target_column: int | str | None

class ScoreOptions(TypedDict, total=False):
    top: int | None
    threshold: float | None
    threads: int | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    label_column: int | str | None
    label_separator: str | None

class RecommendOptions(TypedDict, total=False):
    top: int | None
    among: Keys | None
    repeats: bool | None
    approximate: bool | None
    recall: float | None
    user: Key | None
    basket: Key | Iterable[Key] | None
    threads: int | None
    encoding: int | str | None
    user_column: int | str | None
    item_column: int | str | None
    time_column: int | str | None
    basket_column: int | str | None
    weight_column: int | str | None
    time_format: str | None
    date_order: str | None
    separator: str | None
    header: bool | str | None
    quoting: str | None

class ReportOptions(TypedDict, total=False):
    by: int | str | None
    time_column: int | str | None
    analogies: Path | None
    pairs: Path | None
    labels: Data | None
    threads: int | None
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None
    label_column: int | str | None
    label_separator: str | None

class InputOptions(TypedDict, total=False):
    input_format: str | None
    encoding: int | str | None
    text_column: int | str | None
    id_column: int | str | None
    vocab: Keys | None
    separator: str | None
    header: bool | str | None
    quoting: str | None

class SearchOptions(TypedDict, total=False):
    top: int | None
    among: Keys | None
    approximate: bool | None
    recall: float | None
    threads: int | None
