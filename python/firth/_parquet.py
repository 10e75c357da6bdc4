"""Parquet for the library, through pyarrow. python/bindings/parquet.cc calls these classes."""

import io
from typing import Any

ROWS_AT_ONCE = 8192
GROUP_BYTES = 1 << 26


def _pyarrow(name: str) -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise ImportError(f"{name} is Parquet, which needs pyarrow: pip install pyarrow") from error
    return pyarrow


class Reader:
    def __init__(self, path: str) -> None:
        self._arrow = _pyarrow(path)
        try:
            self.file = self._arrow.parquet.ParquetFile(
                self._arrow.OSFile(path),
                buffer_size=1 << 16,
                pre_buffer=False,
                page_checksum_verification=True,
            )
        except (self._arrow.ArrowException, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise ValueError(f"{path} cannot be read as Parquet: {error}") from None
        self.names: list[str] = self.file.schema_arrow.names
        groups = map(self.file.metadata.row_group, range(self.file.num_row_groups))
        self.rows_per_group: list[int] = [group.num_rows for group in groups]

    def read(self, first: int, last: int, columns: list[int]) -> Any:
        schema = self._arrow.schema(map(self.file.schema_arrow.field, columns))
        groups = list(range(first, last))
        batches = self.file.iter_batches(ROWS_AT_ONCE, groups, schema.names, use_threads=False)
        return self._arrow.RecordBatchReader.from_batches(schema, batches if groups else [])


class _Pending(io.RawIOBase):
    """A file that holds its bytes only until they are taken."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


class Writer:
    """Each method returns the file's next bytes."""

    def __init__(self, name: str, fields: list[tuple[str, int]]) -> None:
        arrow = self._arrow = _pyarrow(name)
        types = [arrow.string(), arrow.int64(), arrow.float32(), arrow.bool_()]
        self._schema = arrow.schema((column, types[number]) for column, number in fields)
        self._pending = _Pending()
        self._writer = arrow.parquet.ParquetWriter(
            self._pending, self._schema, use_dictionary=False
        )

    def write_row_group(self, buffers: list[tuple[bytes, bytes]], rows: int) -> bytes:
        arrow = self._arrow
        arrays = []
        for kind, (offsets, data) in zip(self._schema.types, buffers, strict=True):
            used = (offsets, data) if kind == arrow.string() else (data,)
            arrays.append(arrow.Array.from_buffers(kind, rows, [None, *map(arrow.py_buffer, used)]))
        self._writer.write_table(arrow.table(arrays, schema=self._schema), rows)
        return self._pending.take()

    def finish(self) -> bytes:
        self._writer.close()
        return self._pending.take()


class Filter:
    """Copies some rows of each file, a row group at a time."""

    def __init__(self, name: str) -> None:
        self._arrow = _pyarrow(name)
        self._pending = _Pending()
        self._writer: Any = None
        self.take = self._pending.take

    def begin(self, path: str, keep: bytes) -> None:
        arrow = self._arrow
        file = Reader(path).file
        if self._writer is None:
            self._writer = arrow.parquet.ParquetWriter(self._pending, file.schema_arrow)
        if not file.schema_arrow.equals(self._writer.schema):
            raise ValueError(f"{path} has other columns than the files before it")
        self._batches = file.iter_batches(ROWS_AT_ONCE, use_threads=False)
        bits = [None, arrow.py_buffer(keep)]
        self._keep = arrow.Array.from_buffers(arrow.bool_(), 8 * len(keep), bits)

    def copy_some(self) -> bool:
        """False at the end of the file."""
        kept, size = [], 0
        for batch in self._batches:
            kept.append(batch.filter(self._keep[: len(batch)]))
            self._keep = self._keep[len(batch) :]
            size += kept[-1].nbytes
            if size >= GROUP_BYTES:
                break
        if any(map(len, kept)):
            self._writer.write_table(self._arrow.Table.from_batches(kept))
        return size >= GROUP_BYTES

    def finish(self) -> bytes:
        self._writer.close()
        return self.take()
