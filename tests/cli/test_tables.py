"""Tables, edge lists and times as other tools write them: read rightly, or refused by name."""

import json
from pathlib import Path

import pytest

GRAPH = "train graph in -o m --dim 2 --walks 1 --threads 1"
ITEMS = "train items in -o m --dim 2 --epochs 1 --min-count 1 --threads 1"
DOCS = "train docs in -o m --dim 2 --epochs 1 --min-count 1 --threads 1"


@pytest.fixture
def read(firth):
    """Trains on the content, whose lines are separated by " / ". Returns the account and log."""

    def run(line, content, status=0):
        Path(line.split()[2]).write_text(content.replace(" / ", "\n") + "\n")
        done = firth(line + " --json --quiet", status)
        return (json.loads(done.stdout), done.stderr) if status == 0 else done.stderr

    return run


def keys(firth):
    return sorted(line.split()[0] for line in firth.vectors("m").splitlines()[1:])


MARKET = "%%MatrixMarket matrix coordinate real "
SIDES = ["left:1", "left:2", "right:1", "right:2"]


@pytest.mark.parametrize(
    ("content", "flags", "nodes", "edges"),
    [
        (MARKET + "general / %by hand / 3 3 2 / 1 2 0.5 / 2 3 1.5", "", list("123"), 2),
        (MARKET + "general / 5 9 2 / 1 2 0.5 / 2 1 1.5", "--weighted", SIDES, 2),
        (MARKET + "symmetric / 3 3 2 / 2 1 1 / 3 2 1", "--directed", list("123"), 4),
        ("% bip unweighted / % 3 2 2 / 1 1 / 1 2 / 2 1", "", SIDES, 3),
        ("node1,node2 / oak,elm / elm,ash", "", ["ash", "elm", "oak"], 2),
        ("node1,node2 / node2,node3", "", ["node1", "node2", "node3"], 2),
        ("protein1 protein2 combined_score / a b 7 / b c 9", "--weighted", list("abc"), 2),
        ("x,y / a,b / b,c", "--header yes", list("abc"), 2),
        ("from,to / to,c", "--header no", ["c", "from", "to"], 2),
        (
            "w,x,y / 1,a,b / 0,b,c",
            "--source-column y --target-column x --weight-column w",
            list("abc"),
            1,
        ),
        ("7,a,b / 7,b,c", "--source-column 2 --target-column 3", list("abc"), 2),
        ("a::b / b::c", "--separator ::", list("abc"), 2),
        (
            '{"u": 1, "v": 2} / {"u": 2, "v": 3}',
            "--source-column u --target-column v",
            list("123"),
            2,
        ),
    ],
)
def test_edge_lists(firth, read, content, flags, nodes, edges):
    assert read(f"{GRAPH} {flags}", content)[0]["graph"]["edges"] == edges
    assert keys(firth) == nodes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.graph", "3 2 1 / 2 5 / 1 5 3 7 / 2 7", "is METIS"),
        ("g", '<?xml version="1.0"?> / <graphml xmlns="x">', "is GraphML"),
        ("g", '<?xml version="1.0"?> / <gexf version="1.2">', "is GEXF"),
        ("g", "graph [ /   node [ /     id 0 /   ] / ]", "is GML"),
        ("g", "digraph G { / a -> b / }", "DOT"),
        ("g", "*Vertices 2 / *Edges / 1 2", "Pajek"),
        ("g", "c roads / p sp 2 1 / a 1 2 9", "DIMACS"),
        ("g", "oak;elm;1,5 / elm;ash;1.200", "line 2: the weight '1.200' is ambiguous"),
        ("g", "a::b::1 / b::c::1", "--separator"),
    ],
)
def test_what_is_no_edge_list_is_refused_by_name(read, name, content, message):
    assert message in read(f"train graph {name} -o m --weighted", content, 1)


def test_a_first_edge_that_may_be_a_header_is_pointed_out(read):
    assert "--header yes" in read(GRAPH, "fan,idol / oak,elm / elm,ash")[1]
    assert read(GRAPH, "oak,ash / oak,elm / elm,ash")[1] == ""
    assert read("train graph g.graph -o m --dim 2", "1 2 / 2 3 / 3 1")[0]["graph"]["edges"] == 3


def test_a_text_is_never_cut_at_its_first_space(firth, read):
    spaced = "1 the old oak / 2 a red fox"
    films = "1::Red Hat (1995)::x / 2::Heat (1995)::y"
    numbered = f"{DOCS} --text-column 2 --id-column 1"
    for content, separator, tokens in ((spaced, "space", 6), (films, "::", 5)):
        assert "--separator" in read(numbered, content, 1)
        assert read(f"{numbered} --separator {separator}", content)[0]["tokens"] == tokens
        assert keys(firth) == ["1", "2"]
    assert read(f"{DOCS} --text-column 1", spaced)[0]["tokens"] == 8


def test_a_header_above_numbered_columns(read):
    line = f"{DOCS} --text-column 2"
    account, log = read(line, "id,text / 1,oak elm")
    assert (account["records"], "--header" in log) == (1, True)
    assert "--header yes" in read(line, "n,review / 1,oak elm")[1]
    account, log = read(f"{line} --header yes", "n,review / 1,oak elm")
    assert (account["records"], account["columns"], log) == (1, {"text": "review"}, "")
    assert read(f"{DOCS} --header no", "text / oak elm")[0]["records"] == 2


def test_other_ways_to_write_a_quote(read):
    spark = 'id,text / 1,"he said \\"fine\\", C:\\\\"'
    assert "--quoting backslash" in read(f"{DOCS} --text-column text", spark, 1)
    assert read(f"{DOCS} --quoting backslash", spark)[0]["tokens"] == 4
    assert read(f"{DOCS} --quoting none", 'id,text / 1,"oak / 2,elm" ash')[0]["records"] == 2


def test_json_that_is_valid_is_read(read):
    content = r'{"n": 1e400} / {"text": "oak \ud83d elm \ud83d\ude00", "a": "\\ud83d"} / '
    account, log = read(f"{DOCS} --input-format jsonl", content + r'{"text": "ash", "b": "\ud83d"}')
    assert (account["records"], account["tokens"], account["undecodable"]) == (3, 3, 1)
    assert "line 1: the record lacks" in log
    assert "the first at in, line 2" in log


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ("user_id:token item_id:token timestamp:float", "\t"),
        ("CustomerID StockCode InvoiceDate", ","),
        ("household_id product_id transaction_timestamp", ";"),
    ],
)
def test_the_columns_of_events_are_found_and_named(firth, read, header, separator):
    account, _ = read(ITEMS, f"{header}\nu a 1\nu b 2".replace(" ", separator))
    assert account["columns"] == dict(zip(("user", "item", "time"), header.split(), strict=True))
    assert f"user '{header.split()[0]}'" in firth(ITEMS).stdout


def test_movielens(read):
    content = "1::10::5::978300760 / 1::20::3::978400760 / 1::30::3::978400761"
    line = f"{ITEMS} --gap 1h --user-column 1 --item-column 2 --time-column 4"
    assert "--separator" in read(ITEMS, content, 1)
    assert "--separator" in read(line, content, 1)
    assert read(line + " --separator ::", content)[0]["events"]["sequences"] == 2


def test_rows_that_lack_a_cell_are_dropped_and_counted(read):
    account, log = read(ITEMS, "user,item,time / ,a,1 / u,a,1 / u,,2 / u,b, / u,c,3 / ,d,4")
    assert account["dropped_rows"] == {"missing_user": 2, "missing_item": 1, "missing_time": 1}
    assert (account["records"], account["vocabulary"]) == (6, 2)
    assert "in, line 2, and 1 more: the user is missing" in log
    account, _ = read(f"{GRAPH} --weighted", "source,target,weight / a,b,1 / a,,1 / a,c,")
    assert account["dropped_rows"] == {"missing_target": 1, "missing_weight": 1}
    account, _ = read(f"{DOCS} --id-column id", "id,text / ,oak / 2,elm")
    assert (account["dropped_rows"], account["records"]) == ({"missing_id": 1}, 1)


@pytest.mark.parametrize(
    ("times", "flags"),
    [
        (("Tue Oct 31 23:32:47 PDT 2017", "2017-11-01T06:33:00Z", "2017-11-01 07:33"), ""),
        (("2024年1月31日 10:00", "2024年1月31日 10:01", "2024年2月1日"), ""),
        (("24-031h10", "24-031h10", "24-031h11"), "--time-format %y-%jh%H"),
        (("0", "59000", "200000"), "--time-format ms"),
    ],
)
def test_times(read, times, flags):
    content = "user,item,time\n" + "\n".join(f"u,{n},{time}" for n, time in enumerate(times))
    events = read(f"{ITEMS} --gap 1m {flags}", content)[0]["events"]
    assert (events["sequences"], events["longest_sequence"]) == (2, 2)
    if "%" in flags:
        assert "--time-format" in read(ITEMS, content, 1)
