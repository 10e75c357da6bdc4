"""Training a classifier from each kind of input, and predicting."""

import csv
import gzip
import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = [("oak elm", "big tree"), ("cod, eel", "fish"), ("elm ash", "big tree"), ("eel", "fish")] * 9
TRAIN = "train classifier -o m --deterministic --buckets 1000"


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def table_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def model(firth):
    Path("in.csv").write_text(as_csv([("text", "label"), *ROWS]))
    firth(f"{TRAIN} in.csv")


def test_every_form_of_the_same_texts_gives_the_same_model(firth):
    rows = [(text, label.replace(" ", "-")) for text, label in sorted(ROWS, key=lambda row: row[1])]
    Path("a.txt").write_text("".join(f"__label__{label} {text}\n" for text, label in rows))
    Path("b.csv").write_text("".join(f"__label__{label}\t{text}\r\n\r\n" for text, label in rows))
    Path("c.csv").write_text("Tickets\n\n" + as_csv([("Text", "CATEGORY"), *rows], ";"))
    records = [{"text": text, "labels": [label]} for text, label in rows]
    Path("d.jsonl").write_text("\n".join(map(json.dumps, records)))
    pq.write_table(pa.Table.from_pylist(records), "e.parquet")
    for number, (text, label) in enumerate(rows):
        Path(f"f/{label}").mkdir(parents=True, exist_ok=True)
        Path(f"f/{label}/{number:02}.txt").write_text(text.replace(" ", "\n"))
    results = set()
    for name in ("a.txt", "b.csv", "c.csv", "d.jsonl", "e.parquet", "f", "f/big-tree f/fish"):
        firth(f"{TRAIN} {name}")
        results.add(firth("predict m - --top 2", input="an oak\n").stdout)
    assert len(results) == 1
    assert [row["label"] for row in table_of(results.pop())] == ["big-tree", "fish"]


@pytest.mark.parametrize(
    ("cell", "flags"),
    [("a b|c", ""), ("['a b', 'c']", ""), ("a b, c", "--label-separator ,"), ("a b\nc", "")],
)
def test_a_cell_may_hold_several_labels(firth, cell, flags):
    Path("in.csv").write_text(as_csv([("text", "tags"), ("oak", cell), ("cod", "d"), ("eel", "")]))
    done = firth(f"{TRAIN} in.csv --json {flags}")
    assert json.loads(done.stdout)["dropped_rows"] == {"missing_label": 1}
    assert "line" in done.stderr
    scores = firth.json("eval m --texts in.csv --threshold 0.5")
    assert {each["label"]: each["f1"] for each in scores["labels"]} == {"a b": 1, "c": 1, "d": 1}


def test_lists_and_numbers_are_read_as_their_writers_meant(firth):
    cells = [json.dumps(["café", '12" disc']), "[-1, 2.5]", "7.0", "7"]
    Path("in.csv").write_text(as_csv([("text", "label"), *(("oak", cell) for cell in cells)]))
    Path("in.jsonl").write_text('{"text": "elm", "label": ["a|b", "7"]}')
    firth(f"{TRAIN} in.csv in.jsonl")
    found = table_of(firth("predict m - --threshold 0", input="oak\n").stdout)
    assert {row["label"] for row in found} == {"café", '12" disc', "-1", "2.5", "7", "a|b"}


def test_a_label_s_folder_may_have_folders(firth):
    for name in ("a/1", "b/2", "b/sub/3"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("oak")
    firth(f"{TRAIN} a b")
    assert firth.json("info m")["labels"] == 2


def test_the_trained_column_is_read_from_any_table_that_has_it(firth):
    table = as_csv([("text", "msg", "team"), *(("same", *row) for row in ROWS)])
    Path("in.csv").write_text(table)
    firth(f"{TRAIN} in.csv --text-column msg --label-column team")
    Path("other.csv").write_text(table.replace("team", "label"))
    assert firth.json("eval m --texts other.csv")["precision_at_1"] == 1
    found = table_of(firth("predict m - --input-format csv", input=table).stdout)
    assert [row["label"] for row in found] == [label for _, label in ROWS]


def test_a_json_array_and_an_empty_shard_are_filtered_to_lines(firth, model):
    Path("a.json").write_text(json.dumps([{"text": "cod", "n": 1}, {"text": "oak"}], indent=2))
    Path("b.jsonl").write_text("")
    kept = firth("predict m a.json b.jsonl --keep fish").stdout.splitlines()
    assert list(map(json.loads, kept)) == [{"text": "cod", "n": 1}]


def test_labels_that_look_alike_are_warned_of(firth):
    Path("in.txt").write_text("__label__Spam. win\n__label__spam\u00a0cash\n__label__ham lunch\n")
    assert "'Spam.' and 'spam'" in firth(f"{TRAIN} in.txt").stderr


def test_predictions_keep_the_order_of_many_chunks(firth, model):
    lines = [("oak " if n % 7 else "eel ") * 100 if n % 1000 else "" for n in range(9000)]
    Path("new.txt").write_text("\n".join(lines))
    account = firth.json("predict m new.txt -o out.csv --threads 4")
    rows = table_of(Path("out.csv").read_text())
    assert [row["id"] for row in rows] == [str(n) for n in range(1, 9001)]
    pairs = zip(lines, rows, strict=True)
    assert {(line[:3], row["label"]) for line, row in pairs if line} == {
        ("oak", "big tree"),
        ("eel", "fish"),
    }
    assert account["empty_records"] == 9
    firth("predict m new.txt -o out.parquet")
    assert pq.read_table("out.parquet")["label"].to_pylist() == [row["label"] for row in rows]


@pytest.mark.parametrize(
    ("name", "kept", "other"),
    [
        ("txt", "__label__x  Cod!\r\n", "oak\n"),
        ("jsonl", '{"n": 1.50,  "text": "c\\u006fd", "more": {"a": [NaN]}}\n', '{"text": "oak"}\n'),
        ("csv", 'n;text\r\n01;"cod\n""eel"""\r\n', "2;oak\r\n"),
    ],
)
def test_keep_writes_records_unchanged(firth, model, name, kept, other):
    Path(f"new.{name}.gz").write_bytes(gzip.compress((kept + other).encode()))
    account = firth.json(f"predict m new.{name}.gz --keep fish --threshold 0.6 -o out.{name}.gz")
    assert gzip.decompress(Path(f"out.{name}.gz").read_bytes()).decode() == kept
    assert account["dropped_rows"] == {"not_kept": 1}


def test_keep_filters_parquet_with_all_its_columns(firth, model):
    table = pa.table(
        {"text": ["cod", "oak", None, "eel"] * 5, "n": [{"a": [n]} for n in range(20)]}
    )
    Path("parts").mkdir()
    for part in range(2):
        pq.write_table(table.slice(10 * part, 10), f"parts/{part}.parquet", row_group_size=3)
    firth("predict m parts --keep fish --threshold 0.6 -o out.parquet")
    expected = [row for row in table.to_pylist() if row["text"] in ("cod", "eel")]
    assert pq.read_table("out.parquet").to_pylist() == expected
    assert "as Parquet" in firth("predict m parts --keep fish -o out.csv", status=2).stderr


def test_formulas_stay_text(firth):
    rows = [("id", "body", "team"), ("@id", "oak", "=1+1"), ("2", "cod", "+x\x1b[2J")]
    Path("in.csv").write_text(as_csv(rows))
    firth(f"{TRAIN} in.csv --text-column body --label-column team")
    found = table_of(firth("predict m in.csv --id-column id").stdout)
    assert [(row["id"], row["label"][:3]) for row in found] == [("'@id", "'=1"), ("2", "'+x")]
    assert "\x1b" not in firth("eval m --texts in.csv").stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"{TRAIN} plain.txt", 1, "no text has a label"),
        (f"{TRAIN} one.txt", 1, "needs two or more"),
        (f"{TRAIN} in.csv --label-column team", 1, "team"),
        (f"{TRAIN} in.csv --hierarchical --loss one-vs-all", 2, "--hierarchical"),
        (f"{TRAIN} in.csv --fasttext --tokenizer words", 2, "--tokenizer whitespace"),
        ("predict m in.csv --keep bird", 2, "'big tree', 'fish'"),
        ("predict m in.csv -o in.csv", 2, "would replace"),
        ("predict m in.csv plain.txt --keep fish", 2, "one format"),
        ("export m --format fasttext -o m.bin", 2, "without --fasttext"),
        ("predict m in.csv --keep fish -o out.jsonl", 2, "named as in.csv"),
        ("eval m", 2, "--texts"),
        ("similar m oak", 1, "no vectors"),
    ],
)
def test_mistakes_are_named(firth, model, line, status, message):
    Path("plain.txt").write_text("oak\ncod\n")
    Path("one.txt").write_text("__label__a oak\n__label__a cod\n")
    before = Path("m").read_bytes()
    assert message in firth(line, status=status).stderr
    assert Path("m").read_bytes() == before


def test_a_dry_run_writes_nothing_and_a_model_describes_itself(firth, model):
    assert firth.json("train classifier in.csv --dry-run")["forecast"]["model_bytes"] > 0
    info = firth.json("info m")
    assert (info["labels"], info["format_version"], info["options"]["loss"]) == (2, 2, "softmax")
    vectors = table_of(firth("infer m - -o -", input="cod\nzzz\n").stdout)
    assert float(vectors[0]["dim_1"]) > 0 > float(vectors[0]["dim_0"])
    assert [row["empty"] for row in vectors] == ["0", "1"]
