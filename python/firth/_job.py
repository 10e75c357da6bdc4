"""One call into the library: its options, its inputs and its listener.

A data frame is lent to the library as typed columns. Other iterables are written to a file with
no name, so that each is used once, on the caller's thread, and meets the same checks as a file.
"""

import contextlib
import functools
import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._frames import Arrays, typed_table
from ._keywords import KINDS, covariates_in, path_text, to_flags
from ._listener import Listener
from ._records import (
    Texts,
    count_lines,
    csv_line,
    encoded,
    json_lines,
    key_text,
    labelled_cells,
    name_lines,
    seed_lines,
)
from ._tables import (
    Rows,
    column_names,
    edges_of,
    has_text_column,
    is_networkx,
    networkx_parts,
    values_of,
)
from ._types import Flags

LINES_AT_ONCE = 1000
FILE_FLAGS = {"encoding", "input-format", "separator", "header", "quoting"}
COLUMN_FLAGS = ("text-column", "id-column", "by", "time-column")


def paths_in(source: Any, strings_too: bool) -> list[str] | None:
    """The paths that the source names, or None if it is data.

    A single string is a path. A list of strings is a list of documents, unless `strings_too` is set
    and they name existing files.
    """
    if isinstance(source, str | os.PathLike):
        return [path_text(source)]
    if not isinstance(source, list | tuple):
        return None
    for item in source[:10]:
        like_name = strings_too and isinstance(item, str) and ("." in item or "/" in item)
        if isinstance(item, os.PathLike) or (like_name and os.path.isfile(item)):
            return [path_text(each, "each of the inputs") for each in source]
    return None


def _cells(row: Any) -> Iterable[Any]:
    if isinstance(row, str):
        raise TypeError(f"{row!r} must be a row of cells, not a string")
    return row  # type: ignore[no-any-return]


class Job(contextlib.ExitStack):
    def __init__(self, keywords: Mapping[str, Any], *lists: str, quiet: bool = True) -> None:
        super().__init__()
        self.flags: Flags
        self.flags, self._data = to_flags(keywords, *lists)
        self.table_flags: Flags = {}  # Defaults, if the input turns out to be a table.
        self.usual_columns: Flags = {}  # Likewise, but only if the table has a column of that name.
        self._trains = "run" in lists
        self._infers = "infer" in lists
        self.listener = Listener(quiet)
        self.callback(self.listener.clear)
        self._columns: int | None = None  # Of the matrix, if the input is one.

    def lend(self, content: str, pieces: Iterable[bytes]) -> str:
        """The path of a file with these bytes, which lasts as long as the job."""
        output = self.flags.get("output")
        folder = self.flags.get("scratch") or (output and (os.path.dirname(output) or "."))
        file = self.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
        file.writelines(pieces)
        file.flush()
        return self.enter_context(contextlib.closing(_core.LentFile(file.fileno(), content))).path

    def lend_lines(self, content: str, lines: Iterable[str]) -> str:
        def pieces(rest: Iterator[str]) -> Iterator[bytes]:
            records = 0
            while batch := list(itertools.islice(rest, LINES_AT_ONCE)):
                # The space keeps a text from passing for the signature of some binary format.
                yield encoded(" " * (records == 0) + "\n".join(batch) + "\n")
                records += len(batch)
                self.listener.show(f"reading  {records:,} records")

        return self.lend(content, pieces(iter(lines)))

    def _lend_table(self, content: str, table: Any) -> _core.LentRecords:
        return self.enter_context(contextlib.closing(_core.LentRecords(table, content)))

    def inputs(self, kind: str, source: Any, training: bool = True) -> list[str]:
        """The paths to read for a model of that kind. It sets the flags that say how."""
        if training and KINDS[kind] == "labelled texts":
            return self.labelled_inputs(source, None)
        self._take_usual_columns(source)
        return self._paths(source, training, self._lender(kind))

    def labelled_inputs(self, texts: Any, labels: Iterable[Any] | None) -> list[str]:
        """The same for a classifier. Without `labels`, the texts must come with their own."""
        if labels is not None:
            if isinstance(labels, str) or paths_in(texts, False) or hasattr(texts, "columns"):
                raise TypeError("labels go with a list of texts; a table has a label_column")
            if getattr(labels, "shape", ())[1:] > (1,):
                raise TypeError(
                    "give each text a list of its labels; only firth.sklearn takes a matrix"
                )
            texts, labels = list(values_of(texts)), list(values_of(labels))
            if len(texts) != len(labels):
                raise ValueError(f"there are {len(texts)} texts, and labels for {len(labels)}")
            texts = {"text": texts, "label": labels}
        self._take_usual_columns(texts)
        return self._paths(texts, True, self._labelled)

    def _take_usual_columns(self, source: Any) -> None:
        names = column_names(source) if self.usual_columns else []
        usual = {flag: name for flag, name in self.usual_columns.items() if name in names}
        self.flags = usual | self.flags

    def _lender(self, kind: str) -> Callable[[Any], str]:
        events = self.attribute_table if self._infers else self._events
        lenders = {"events": events, "edges": self._edges}
        return lenders.get(KINDS[kind]) or functools.partial(self._documents, kind=kind)

    def _paths(self, source: Any, training: bool, lend: Callable[[Any], str]) -> list[str]:
        # An iterator may give paths, as that of `Path.glob` does.
        if isinstance(source, Iterator) and not hasattr(source, "__arrow_c_stream__"):
            first = list(itertools.islice(source, 1))
            source = itertools.chain(first, source)
            source = list(source) if paths_in(first, training) else source
        paths = paths_in(source, training)
        if paths is None:
            if given := self.flags.keys() & FILE_FLAGS:
                raise TypeError(
                    f"{min(given).replace('-', '_')} is for files, not for data in memory"
                )
            paths = [lend(source)]
        self.lend_options()
        return paths

    def lend_options(self) -> None:
        for flag, data in self._data.items():
            if flag == "init":
                if not hasattr(data, "_native"):
                    raise TypeError(f"init must be a path or a model, not {type(data).__name__}")
                self.flags[flag] = self.lend("model", [data._native.to_bytes()])
            elif flag == "attributes":
                self.flags[flag] = self.attribute_table(data)
            elif flag == "labels":
                self.flags[flag] = self.test_file(flag, data)
            elif flag == "seed-words":
                self.flags[flag] = self.lend_lines("seed_words", seed_lines(data))
            elif flag == "names":
                self.flags[flag] = self.lend_lines(flag, name_lines(data))
            elif flag == "vocab":
                self.flags[flag] = self.lend_lines(flag, self._vocabulary(data))
            elif flag == "stop-words":
                words = ("_".join(key_text(word).split()) for word in data)
                self.flags[flag] = self.lend_lines("stop_words", words)
            else:
                self.flags[flag] = self.lend_lines(flag, (csv_line([key]) for key in data))

    def test_file(self, test: str, source: Any) -> str:
        """The path of analogies, pairs or labels, which may be given as rows or as a table."""
        if isinstance(source, str | os.PathLike):
            return path_text(source)
        rows = Rows(source)
        records = rows.records if rows.names is None else rows.select(rows.names)
        if rows.names and test == "labels":  # The header tells which column has them.
            records = itertools.chain([rows.names], records)
        return self.lend_lines(test, (csv_line(_cells(row)) for row in records))

    def key_list(self, keys: Any) -> list[str]:
        """The paths of files with a key on each line."""

        def lend(listed: Any) -> str:
            return self.lend_lines("keys", (csv_line([key]) for key in values_of(listed)))

        return self._paths(keys, False, lend)

    def attribute_table(self, source: Any) -> str:
        """The path of a data frame, a dict of columns or a list of dicts, with all its columns."""
        table = typed_table(source, "table", self.flags)
        if table is not None:
            return self._lend_table("attributes", table).path
        rows = Rows(source)
        if rows.names is None:
            raise TypeError("attributes need a table with names, such as a data frame")
        return self._lend_rows("attributes", rows)

    def _vocabulary(self, words: Any) -> list[str]:
        if self._columns is None:
            # A dict from words to their numbers, as scikit-learn has, would pass for counts.
            if not isinstance(words, Mapping) or 0 in words.values():
                raise TypeError("for texts, vocab must be a dict of words and their counts")
            return [f"{word} {count}" for word, count in words.items()]
        if isinstance(words, Mapping) or len(words) != self._columns:
            raise ValueError(f"vocab must list the words of the {self._columns} columns, in order")
        return [csv_line([" ".join(key_text(word).splitlines())]) for word in words]

    def _documents(self, source: Any, kind: str) -> str:
        if hasattr(source, "tocsr"):
            self._columns = source.shape[1]
            self.flags["input-format"] = "lda-c"
            return self.lend_lines("counts", count_lines(source))
        is_matrix = isinstance(source, np.ndarray) and source.ndim == 2
        if KINDS[kind] == "texts or counts" and is_matrix and source.dtype.kind in "biuf":
            raise TypeError("give counts as scipy.sparse.csr_array(...), or word ids as lists")

        texts = Texts()
        self.callback(self._warn_of_spaces, texts)
        by_id = isinstance(source, Mapping) and not (
            self._named_columns() or has_text_column(source)
        )
        table_flags = self.table_flags | self.flags
        table = None if by_id else typed_table(source, "texts", table_flags)
        if table is not None:
            self.flags = table_flags
            path, form = self._text_table(table, texts), "csv"
        else:
            records, names = self._records(source, by_id)
            lines: Iterable[str] = map(texts.line, records)
            if names:
                lines = json_lines(
                    ((texts.line(row[0]), *row[1:]) for row in records), names, 1, ""
                )
            path, form = self.lend_lines("texts", lines), "jsonl" if names else "lines"
        # A model keeps its format for reading its input again, and this one would not fit a file.
        if not self._trains:
            self.flags["input-format"] = form
        if texts.tokenized and not self._inherits_tokenizer():
            self.flags.setdefault("tokenizer", "whitespace")
        return path

    def _labelled(self, source: Any) -> str:
        texts = Texts()
        self.callback(self._warn_of_spaces, texts)
        table = typed_table(source, "labelled texts", self.flags)
        if table is not None:
            path = self._text_table(table, texts, "labelled texts")
        else:
            rows = Rows(source)
            pairs = (
                rows.records if rows.names is None else rows.choose("labelled texts", self.flags)
            )
            self.flags |= {"text-column": "text", "label-column": "label"}
            cells = (labelled_cells(pair, texts) for pair in pairs)
            path = self.lend_lines("texts", json_lines(cells, ("text", "label"), 2, ""))
        if texts.tokenized and self._trains and not self._inherits_tokenizer():
            self.flags.setdefault("tokenizer", "whitespace")
        return path

    def _warn_of_spaces(self, texts: Texts) -> None:
        if texts.spaced_tokens:
            self.listener.warn(
                f"{texts.spaced_tokens} tokens hold white space, such as {texts.first_spaced!r}; "
                "it is dropped at their ends, and becomes _ within"
            )

    def _text_table(self, table: Any, texts: Texts, content: str = "texts") -> str:
        lent = self._lend_table("texts", table)
        columns = _core.find_columns(content, lent.names, self.flags)
        column = columns[0] or 0
        if isinstance(table, Arrays):
            table.read_as_texts(column, texts)
            table.label_column = columns[-1] if content == "labelled texts" else None
        else:
            texts.tokenized = any(lent.lists[column : column + 1])
        return lent.path

    def _records(self, source: Any, by_id: bool) -> tuple[Iterable[Any], list[str]]:
        """Returns the records and their column names. Without names, each record is just a text."""
        if by_id:
            self.flags["id-column"] = "id"
            return zip(source.values(), source.keys(), strict=True), ["text", "id"]
        rows = Rows(source)
        if rows.names is None:
            if self._named_columns():
                raise TypeError(
                    "text_column, id_column, by and covariates need a table, such as a data frame"
                )
            return rows.records, []
        self.flags = self.table_flags | self.flags
        records = rows.choose("texts", self.flags)
        if "covariates" in self.flags:  # Naming the text's column makes the lent lines a table.
            self.flags.setdefault("text-column", str(rows.find("texts", self.flags)[0]))
        if not (named := self._named_columns()):
            return (row[0] for row in records), []
        names = list(({"text-column": "text"} | named).values())
        firsts = [names.index(name) for name in dict.fromkeys(names)]  # One column may serve twice.
        return ([row[at] for at in firsts] for row in records), [names[at] for at in firsts]

    def _named_columns(self) -> Flags:
        named = {flag: self.flags[flag] for flag in COLUMN_FLAGS if flag in self.flags}
        return named | {f"covariate {name}": name for name in covariates_in(self.flags)}

    def _inherits_tokenizer(self) -> bool:
        init = getattr(self._data.get("init"), "_native", None)
        init = _core.Model(self.flags["init"]) if "init" in self.flags else init
        return init is not None and "tokenizer" in init.options()

    def _events(self, source: Any) -> str:
        # A model that is used or updated looks for the columns that it was trained with.
        is_fresh = self._trains and "init" not in self.flags.keys() | self._data.keys()
        if (
            table := typed_table(source, "events" if is_fresh else "table", self.flags)
        ) is not None:
            return self._lend_table("events", table).path
        rows = Rows(source)
        if rows.names is not None:
            return self._lend_rows("events", rows)
        if named := [flag for flag in self.flags if flag.endswith("-column")]:
            raise TypeError(f"{named[0].replace('-', '_')} needs a table with names")
        hint = (
            "an event is (user, item) or (user, item, time); to train on sequences use "
            "train_words, and to recommend for one user give user="
        )
        lines = json_lines(rows.records, ("user", "item", "time"), 2, hint)
        return self.lend_lines("events", lines)

    def _lend_rows(self, content: str, rows: Rows) -> str:
        names = rows.names or []
        lines = itertools.chain([names], rows.select(names, optional=True))
        return self.lend(content, (encoded(csv_line(row) + "\n") for row in lines))

    def _edges(self, source: Any) -> str:
        lone: Iterable[Any] = ()
        if is_networkx(source):
            lone, edges = networkx_parts(source, self.flags.get("weight-column", "weight"))
            self.flags.setdefault("directed", "true" if source.is_directed() else "false")
        else:
            table = typed_table(source, "edges", self.flags)
            # A dict may also hold each node's neighbours, so its columns must have their names.
            if table is not None and (
                not isinstance(source, Mapping)
                or _core.find_columns("edges", table.names, self.flags)
            ):
                return self._lend_table("edges", table).path
            edges = edges_of(source, self.flags)
        if "weight-column" in self.flags:
            self.flags["weighted"] = "true"
        for role in ("source", "target", "weight"):
            self.flags.pop(f"{role}-column", None)
        hint = "an edge is (source, target) or (source, target, weight)"
        lines = json_lines(edges, ("source", "target", "weight"), 2, hint)
        return self.lend_lines("edges", itertools.chain(lines, json_lines(lone, ["node"], 1, "")))
