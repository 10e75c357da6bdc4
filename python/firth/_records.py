"""Python's values as the lines of the formats that the library reads."""

import numbers
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from json.encoder import encode_basestring
from typing import Any

import numpy as np

_SPACES = re.compile(r"[ \t\n\v\f\r]+")
_BREAKS = re.compile(r"[\n\r\0]")


def encoded(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # Half of a pair, which the library will count as undecodable.
        return text.encode(errors="surrogatepass")


def is_missing(value: Any) -> bool:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(value, float | np.floating | np.datetime64) and bool(value != value)


def key_text(value: Any) -> str:
    """A key or a cell as text. pandas turns whole numbers into floats, so 7.0 is 7."""
    if type(value) is str:
        return value
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def is_one_key(keys: Any) -> bool:
    return isinstance(keys, str | bytes | tuple) or not isinstance(keys, Iterable)


def key_list(keys: Any) -> list[str]:
    return [key_text(keys)] if is_one_key(keys) else list(map(key_text, keys))


def json_lines(rows: Iterable[Any], fields: Sequence[str], least: int, hint: str) -> Iterator[str]:
    """An object for each row, whose cells are the first `least` or more of the fields."""
    starts = [encode_basestring(field) + ":" for field in fields]
    for number, row in enumerate(rows, 1):
        is_row = type(row) is tuple or isinstance(row, list | tuple | np.ndarray)
        if not is_row or not least <= len(row) <= len(fields):
            raise TypeError(f"record {number} is {row!r:.60}; {hint}")
        yield "{" + ",".join(map(_json_field, starts, row)) + "}"


def _json_field(start: str, value: Any) -> str:
    if type(value) is int:
        return f"{start}{value}"
    if type(value) is not str:
        value = "" if is_missing(value) else key_text(value)
    return start + encode_basestring(value)


def count_lines(matrix: Any) -> Iterator[str]:
    """The rows of a sparse matrix in LDA-C, which numbers its words from 0 as SciPy does."""
    rows = matrix.tocsr()
    counts = rows.data.astype(np.uint8) if rows.dtype == bool else rows.data
    for first, last in zip(rows.indptr[:-1], rows.indptr[1:], strict=True):
        words = rows.indices[first:last].tolist()
        yield " ".join([str(len(words)), *map("{}:{}".format, words, counts[first:last].tolist())])


def csv_line(cells: Iterable[Any]) -> str:
    texts = ("" if is_missing(cell) else key_text(cell) for cell in cells)
    return ",".join('"' + text.replace('"', '""') + '"' for text in texts)


class Texts:
    """Makes a line of each text or list of tokens, and notes which of the two they were."""

    def __init__(self) -> None:
        self.tokenized: bool | None = None
        self.spaced_tokens = 0
        self.first_spaced = ""
        self._records = 0

    @staticmethod
    def is_tokens(record: Any) -> bool:
        return not isinstance(record, str | bytes | numbers.Real)

    def line(self, record: Any) -> str:
        self._records += 1
        if type(record) is list and self.tokenized:
            try:
                line = " ".join(record)
                if line.count(" ") < len(record) and line.isprintable():
                    return line
            except TypeError:
                pass
        if is_missing(record):
            return ""
        tokenized = self.is_tokens(record)
        if tokenized and (isinstance(record, Mapping) or not isinstance(record, Iterable)):
            raise TypeError(
                f"record {self._records} is a {type(record).__name__}, "
                "and must be a text or a list of tokens"
            )
        if self.tokenized not in (None, tokenized):
            raise TypeError(
                f"record {self._records} mixes texts with lists of tokens; give one kind"
            )
        self.tokenized = tokenized
        if tokenized:
            return " ".join(map(self._token, record))
        text = key_text(record)
        return text if text.isprintable() else _BREAKS.sub(" ", text)

    def _token(self, token: Any) -> str:
        if not isinstance(token, str | bytes | numbers.Real) or is_missing(token):
            raise TypeError(
                f"record {self._records} has the token {token!r:.60}; tokens are strings or "
                "numbers, ids come as a dict of documents, and counts as a sparse matrix"
            )
        text = key_text(token)
        if _SPACES.search(text) or "\0" in text:
            self.spaced_tokens += 1
            self.first_spaced = self.first_spaced or text
            return "_".join(filter(None, _SPACES.split(text.replace("\0", " "))))
        return text


def label_lines(labels: Any) -> str:
    """One label, or a line for each of several."""
    several = isinstance(labels, list | tuple | set | frozenset | np.ndarray)
    each = labels if several else [labels]
    return "\n".join(key_text(label) for label in each if not is_missing(label))


def labelled_cells(record: Any, texts: Texts) -> tuple[str, str]:
    """A pair of a text and its labels, or a line with `__label__` tokens."""
    if isinstance(record, str):
        labels = (token for token in record.split() if token.startswith("__label__"))
        return texts.line(record), " ".join(labels)
    if not isinstance(record, list | tuple | np.ndarray) or len(record) != 2:
        raise TypeError(f"a labelled text is a pair of the text and its labels, not {record!r:.60}")
    return texts.line(record[0]), label_lines(record[1])


def seed_lines(lists: Any) -> Iterator[str]:
    """A dict of topics' names and their words, as the file of `seed_words`."""
    if not isinstance(lists, Mapping):
        raise TypeError("seed_words must be a path, or a dict of names and their words")
    for name, words in lists.items():
        yield csv_line([name, *([words] if isinstance(words, str) else words)])


def name_lines(names: Any) -> Iterator[str]:
    """Topics' names, in order or by number, as the file of `names`."""
    for topic, name in names.items() if isinstance(names, Mapping) else enumerate(names):
        yield f"{operator.index(topic)},{csv_line([name or ''])}"
