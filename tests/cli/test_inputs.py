"""Text as users have it gives the model that clean text does."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import unicodedata
from pathlib import Path

import pytest
import zstandard

DOCS = "train docs -o m --dim 4 --epochs 1 --min-count 1 --threads 1"
ROWS = [("é1", 'Café, "oak"; elm'), ("007", ""), ("7", "cod\neel über"), ("NA", "oak cod")]
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}


def table(header=("id", "text"), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *ROWS])
    return out.getvalue()


def from_r(separator, header):
    cells = [(key, '"' + text.replace('"', '""') + '"' if text else "NA") for key, text in ROWS]
    rows = [(f'"{n}"', f'"{key}"', text) for n, (key, text) in enumerate(cells, 1)]
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


RECORDS = [{"id": key, "n": [{"text": 1}], "Text": text or None} for key, text in ROWS]
SAVED = {
    "bom.csv": table().encode("utf-8-sig"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + table()).encode("utf-16-be"),
    "excel.csv": ("sep=;\r\nReviews;\r\n;\r\n" + table(("ID", "TEXT"), delimiter=";")).encode(),
    "empty-rows.csv": table(lineterminator="\n,\n\n").encode(),
    "decomposed.csv": unicodedata.normalize("NFD", table()).encode(),
    "write.csv": from_r(",", ('""', '"id"', '"text"')).encode(),
    "write.table": from_r(" ", ('"id"', '"text"')).encode(),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "array.json": json.dumps(RECORDS, indent=1).encode(),
    "UPPER.CSV.XZ": lzma.compress(table().encode("utf-16")),
}


def test_a_table_however_it_was_saved(firth):
    Path("clean.csv").write_text(table(lineterminator="\n"))
    firth(f"{DOCS} clean.csv --id-column id")
    clean = firth.vectors("m")
    assert [line.split()[0] for line in clean.splitlines()[1:]] == [key for key, _ in ROWS]
    for name, content in SAVED.items():
        Path(name).write_bytes(content)
        firth(f"{DOCS} {name} --id-column id")
        assert firth.vectors("m") == clean, name
    Path("old.csv").write_bytes(table().encode("cp1252"))
    firth(f"{DOCS} old.csv --id-column id --encoding Windows-1252")
    assert firth.vectors("m") == clean


@pytest.mark.parametrize("command", ["train words", "train topics --topics 2", "vocab"])
def test_every_text_command_reads_only_the_column(firth, command):
    Path("in").write_text(table(("id", "review")))
    line = f"{command} in -o m --text-column review --id-column id --min-count 1"
    account = firth.json(line)
    assert (account["records"], account["tokens"]) == (4, 8)
    Path("in.csv").write_text(table(("id", "review")))
    assert "--text-column" in firth(f"{command} in.csv -o m", status=1).stderr
    assert firth.json(f"{command} in.csv -o m --input-format lines --min-count 1")["tokens"] == 14


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_compressed_files_are_read_whole_or_refused(firth, text, kind):
    compressed = COMPRESSORS[kind](text.encode())
    Path("two").write_bytes(compressed + COMPRESSORS[kind](b"") + compressed)
    assert firth.json("vocab two -o v")["tokens"] == 36_000
    for length in (12, len(compressed) // 2, len(compressed) - 1):
        Path("cut").write_bytes(compressed[:length])
        assert "cut short" in firth("vocab cut -o v", status=1).stderr
    flipped = bytearray(compressed)
    flipped[len(compressed) // 2] ^= 4
    Path("bad").write_bytes(flipped)
    assert "bad is " in firth("vocab bad -o v", status=1).stderr


@pytest.mark.parametrize(
    ("content", "flags", "place"),
    [
        (b"oak\ncaf\xe9 elm\n\xe9", "", "in, line 2"),
        (b"oak\n\x8eR \x81 elm\n\x81", "--encoding shift_jis", "in, line 2"),
        ("oak\n\ud800 a \udc00".encode("utf-16", "surrogatepass"), "", "in, line 2"),
        (b'text\n"oak\nelm"\n\xe9\n\xe9', "--text-column text", "in, line 4"),
        (b'{"text": "oak"}\n\n{"text": "\xe9 \xe9"}', "--text-column text", "in, line 3"),
    ],
)
def test_undecodable_bytes_are_counted_and_placed(firth, content, flags, place):
    Path("in").write_bytes(content)
    done = firth(f"vocab in -o v --min-count 1 --json {flags}")
    assert json.loads(done.stdout)["undecodable"] == 2
    assert place in done.stderr


def test_in_a_folder_each_file_is_a_document(firth):
    Path("texts/b").mkdir(parents=True)
    Path("texts/a.txt").write_text("oak\nelm\n")
    Path("texts/b/c.txt.gz").write_bytes(gzip.compress(b"cod eel"))
    Path("texts/empty").touch()
    Path("texts/.DS_Store").write_text("oak")
    Path("texts/photo.jpg").write_bytes(b"\xff\xd8\0")
    done = firth("train topics ./texts/ -o m --topics 2 --min-count 1 --checkpoint c")
    assert "photo.jpg: not text" in done.stderr
    assert ".DS_Store: hidden" in done.stderr
    firth("resume c -o again")
    for line in ("export again --format doc-topics", "infer m texts --quiet"):
        rows = [row.split(",")[:2] for row in firth(f"{line} -o -").stdout.splitlines()[1:]]
        assert rows == [["texts/a.txt", "0"], ["texts/b/c.txt.gz", "0"], ["texts/empty", "1"]]
    assert firth.json("eval m --texts texts")["coverage"] == 1
    assert firth.json("vocab texts -o v --min-count 1 --input-format lines")["records"] == 3
    assert "would replace" in firth("vocab texts -o texts/a.txt", status=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "oak"}\n{"text": "elm\n', "line 2: the record is not JSON"),
        ('{"text": "oak"}\nelm\n', "line 2: expected a JSON object"),
        ('[{"text": "oak"},', "cut short"),
        ('{"title": "oak"}', "no column 'text'"),
        ('{"text": "oak", "body": "elm"}', "could be meant"),
    ],
)
def test_faulty_json_is_named(firth, content, message):
    Path("in.jsonl").write_text(content)
    assert message in firth("vocab in.jsonl -o v", status=1).stderr
    assert os.listdir() == ["in.jsonl"]


def test_json_fields_may_be_nested_lists_long_numbers_or_missing(firth):
    Path("in").write_text('{"n": 123456789012345678901, "a": {"b": ["oak", "elm"]}}\n{"n": 1.50}')
    assert "line 2: the record lacks" in firth(f"{DOCS} in --text-column a.b --id-column n").stderr
    keys = [line.split()[0] for line in firth.vectors("m").splitlines()[1:]]
    assert keys == ["123456789012345678901", "1.50"]
    assert firth.json("info m")["account"]["tokens"] == 2
    assert "--input-format jsonl" in firth(f"{DOCS} in").stderr


@pytest.mark.parametrize("model", ["topics --topics 2 --sweeps 20", "docs --dim 4"])
def test_phrases_are_kept_and_applied_to_new_text(firth, text, model):
    Path("more.txt").write_text("New York Times\nnew york\n" * 20)
    line = f"train {model} text.txt more.txt -o first --phrases --checkpoint c"
    assert firth.json(line)["joined"] == 60
    firth("resume c -o resumed")
    firth(f"train {model} text.txt -o further --init resumed")
    Path("new.txt").write_text("new York times; new york\nyork\n")
    for name in ("first", "further"):
        account = firth.json(f"infer {name} new.txt -o out")
        assert (account["joined"], account["dropped"]) == (3, {"unknown": 1})
    # `vocab` counts as word vectors do, which leave a quarter of a word's occurrences unjoined.
    counts = firth("vocab text.txt more.txt --phrases -o -").stdout.splitlines()
    assert {"new_york_times 15", "times 5"} <= set(counts)


def test_an_id_stays_text_in_a_spreadsheet(firth):
    Path("in.tsv").write_text('id\ttext\n=1+1\toak elm\n"""=2"""\toak\n" @x"\telm\n')
    firth(f"{DOCS} in.tsv --id-column id")
    firth("export m --format projector -o v.tsv")
    assert Path("v.metadata.tsv").read_text() == "'=1+1\n'\"=2\"\n' @x\n"
    firth("train topics in.tsv -o t --id-column id --topics 2 --min-count 1")
    for line in (
        "export m --format neighbours --top 1",
        "export t --format doc-topics",
        "infer m in.tsv --id-column id",
    ):
        rows = list(csv.reader(io.StringIO(firth(f"{line} -o -").stdout)))
        assert [row[0] for row in rows[1:]] == ["'=1+1", '"=2"', "' @x"]


def test_an_ambiguous_date_needs_its_order(firth):
    Path("in").write_text("user,item,date\nu,a,01/02/2024\nu,b,02/02/2024\nu,c,02/02/2024\n")
    line = "train items in -o m --min-count 1 --gap 2d"
    assert "--date-order" in firth(line, status=1).stderr
    assert firth.json(line + " --date-order dmy")["events"]["sequences"] == 1
    assert firth.json(line + " --date-order mdy")["events"]["sequences"] == 2
    Path("in").write_text("user,item,date\nu,a,20240131\nu,b,20240201\nu,c,20240204\n")
    assert firth.json(line)["events"]["sequences"] == 2


def test_a_hundred_megabytes_without_a_newline_are_trained_to_the_end(firth):
    Path("line").write_text(("o" * 99 + " " + "e" * 99 + " ") * 500_000 + "fig yew " * 20)
    account = firth.json("train words line -o m --epochs 1 --dim 4 --threads 4")
    assert (account["records"], account["tokens"]) == (1, 1_000_040)
    assert (account["vocabulary"], account["untrained"]) == (4, 0)
