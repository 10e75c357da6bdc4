"""Data frames go in as typed columns, and results join back to them."""

import random
import sys
import uuid
from datetime import datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas
import polars
import pyarrow
import pyarrow.dataset
import pytest

import firth

QUICK = {"dim": 4, "epochs": 1, "threads": 1}


def assert_same(first, second):
    assert list(first.keys) == list(second.keys)
    assert np.array_equal(first.vectors, second.vectors)


@pytest.fixture
def frame(texts):
    draw = random.Random(1)
    start = datetime(2024, 1, 1)
    return pandas.DataFrame(
        {
            "id": range(1000, 1000 + len(texts)),
            "user": [draw.randrange(20) for _ in texts],
            "item": [f"é{draw.randrange(30)}" * draw.choice([1, 5]) for _ in texts],
            "time": [start + timedelta(minutes=draw.randrange(9000)) for _ in texts],
            "text": texts,
        }
    )


def as_parquet(frame):
    frame.to_parquet("in.parquet", row_group_size=300)
    return "in.parquet"


FORMS = {
    "pandas": lambda frame: frame.set_axis(frame.index[::-1]),
    "other types": lambda frame: frame.astype({"user": "Int8", "item": "category"}).assign(
        time=frame.time.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"), note=object()
    ),
    "backed by arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "polars": polars.from_pandas,
    "lazy": lambda frame: (
        polars.from_pandas(frame).lazy().with_columns(never=polars.col("text").cast(int))
    ),
    "pyarrow": lambda frame: pyarrow.Table.from_batches(pyarrow.table(frame).to_batches(99)),
    "reader": lambda frame: pyarrow.table(pandas.concat([frame[:7], frame])).slice(7).to_reader(),
    "data set": lambda frame: pyarrow.dataset.dataset(as_parquet(frame)),
    "duckdb": lambda frame: duckdb.read_parquet(as_parquet(frame)),
    "parquet": as_parquet,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_library_gives_the_model_of_the_csv(frame, form, monkeypatch):
    monkeypatch.setattr(firth._frames, "ROWS_AT_ONCE", 300)
    monkeypatch.delattr(firth._job, "json_lines")
    frame.to_csv("in.csv", index=False)
    for train, options in (
        (firth.train_items, {"gap": "3h"}),
        (firth.train_docs, {"id_column": "id"}),
        (firth.train_graph, {"source_column": "user", "target_column": "item", "walks": 2}),
    ):
        model = train(FORMS[form](frame), **options, **QUICK)
        assert_same(model, train("in.csv", **options, **QUICK))


@pytest.mark.parametrize(
    ("values", "kind", "keys"),
    [
        ([255, 7], pyarrow.uint8(), None),
        ([-3, 7], pyarrow.int16(), None),
        ([2**64 - 1, 7], pyarrow.uint64(), None),
        ([7.0, 0.5], pyarrow.float32(), ["7", "0.5"]),
        ([Decimal(10**30 + 1), Decimal(-7)], pyarrow.decimal128(38), None),
        ([Decimal("1.25"), Decimal(7)], pyarrow.decimal128(5, 2), None),
        ([True, False], pyarrow.bool_(), ["true", "false"]),
        (["longer than twelve bytes", "a"], pyarrow.string_view(), None),
        ([uuid.UUID(int=1), uuid.UUID(int=2**127)], pyarrow.uuid(), None),
        ([datetime(2024, 1, 31).date(), datetime(1969, 1, 1).date()], pyarrow.date32(), None),
        ([datetime(2024, 1, 31, 10), datetime(2024, 1, 31, 9)], pyarrow.timestamp("ns"), None),
        ([["red fox", "a"], ["b", None]], pyarrow.list_(pyarrow.string(), 2), ["red_fox a", "b"]),
    ],
)
def test_arrows_types_as_ids(values, kind, keys):
    stored = [each.bytes for each in values] if kind == pyarrow.uuid() else values
    table = pyarrow.table(
        {"user": [1] * 4, "item": pyarrow.array([stored[1], None, *stored], kind)}
    )
    with pytest.warns(firth.FirthWarning) as warnings:
        model = firth.train_items(table.slice(1), min_count=1, **QUICK)
    assert list(model.keys) == sorted(keys or map(str, values))
    assert "<events>, row 1: the item is missing" in str(warnings[-1].message)


def test_results_join_back(frame, topics):
    indexed = frame.set_index("id").sample(frac=1, random_state=1)
    model = firth.train_docs(indexed, id_column="id", **QUICK)
    joined = firth.join(indexed[::-1], model, on="id")
    assert joined.index.equals(indexed.index[::-1])
    assert np.array_equal(joined.filter(like="dim_").loc[1003], model[1003])

    by_order = firth.join(indexed, topics.infer_table(indexed))
    assert np.array_equal(by_order.filter(like="topic_"), topics.infer(indexed.text))
    others = {"n": [1003, None, 5]}
    for table in (polars.DataFrame(others), pyarrow.table(others)):
        joined = firth.join(table, model, on="n").to_pandas()
        assert list(joined["empty"]) == [False, True, True]
        assert joined.dim_0[0] == model[1003][0]
    with pytest.raises(ValueError, match='such as on="id"'):
        firth.join(indexed, model)


def test_parquet_is_written_as_the_command_writes_it(topics, command):
    topics.save("m")
    topics.export("own.parquet", "doc-topics")
    command("export m --format doc-topics -o other.parquet")
    assert pandas.read_parquet("own.parquet").equals(pandas.read_parquet("other.parquet"))


def test_without_pyarrow_parquet_names_the_remedy(frame, monkeypatch):
    path = as_parquet(frame)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ImportError, match="pip install pyarrow"):
        firth.train_words(path)
