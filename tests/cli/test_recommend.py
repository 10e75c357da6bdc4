"""Recommending from the command line."""

import csv
import io
import random
import subprocess
from pathlib import Path

import pytest

TRAIN = "train items shop.csv -o m --dim 8 --threads 1"


@pytest.fixture(autouse=True)
def shop(firth):
    draw = random.Random(1)
    for name, days in [("shop.csv", range(3)), ("later.csv", [3])]:
        bought = ((n, f"g{n % 3}w{draw.randrange(9)}", day) for n in range(150) for day in days)
        lines = (f"u{n},{item},=Name of {item},{day * 500 + n}\n" for n, item, day in bought)
        Path(name).write_text("Who,What,Title,time\n" + "".join(lines))


def train(firth, flags=""):
    return firth(f"{TRAIN} --user-column who --item-column what {flags}")


def test_a_name_in_place_of_an_item_leads_to_the_item(firth):
    train(firth, "--name-column title")
    argv = [*firth.argv("similar m"), "=Name of g0w1"]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "that is the name of 'g0w1'" in done.stderr


def test_a_model_remembers_its_columns_and_shows_names(firth):
    train(firth, "--name-column title")
    account = firth.json("recommend m later.csv -o lists.csv --top 2")
    assert account["events"] == {"lists": 150, "new_users": 0}
    rows = list(csv.DictReader(Path("lists.csv").read_text().splitlines()))
    assert list(rows[0]) == ["user", "rank", "item", "score", "name"]
    assert len(rows) == 300
    assert all(row["name"] == f"'=Name of {row['item']}" for row in rows)

    one = firth("recommend m --user u1 --basket g1w1 --basket g1w2 --top 27").stdout
    items = [row["item"] for row in csv.DictReader(io.StringIO(one))]
    assert items[0].startswith("g1")
    assert not {"g1w1", "g1w2"} & set(items)

    nearest = firth.json("similar m g0w1")[0]["neighbours"][0]
    assert nearest["name"] == f"=Name of {nearest['key']}"
    assert "g0w1  =Name of g0w1" in firth("similar m g0w1").stdout
    assert ",name,neighbour_name\n" in firth("export m --format neighbours -o -").stdout
    firth("report m -o page.html")
    assert "Name of g0w1 (g0w1)" in Path("page.html").read_text()
    assert firth.json("train items later.csv --init m -o m")["events"]["new_events"] == 150


def test_baselines_stand_beside_every_score(firth):
    held_out = train(firth, "--hold-out").stdout
    later = firth("eval m --events later.csv --top 3").stdout
    for text in (held_out, later):
        assert all(row in text for row in ("this model", "item-to-item counts", "popularity"))
    assert "top 3" in later
    scores = firth.json("eval m --events later.csv --repeats")["events"]
    assert scores["users"] == 150
    assert scores["hit_rate"] > scores["popular_hit_rate"] > scores["favourites_hit_rate"]
    assert "no later than" in firth("eval m --events shop.csv").stderr


@pytest.mark.parametrize(
    ("flags", "method"),
    [
        ("--epochs 2 --min-count 1 --hold-out", "history"),
        ("--window 5", "skipgram"),
        ("--gap 1h", "skipgram"),
        ("--negative 5", "skipgram"),
        ("--rate 0.05", "skipgram"),
        ("--placement columns", "skipgram"),
        ("--rate 0.05 --method history", "history"),
        ("--rate 0.05 --weight-column time", "history"),
    ],
)
def test_skipgrams_options_choose_it(firth, flags, method):
    warned = "add --method history" in train(firth, flags).stderr
    assert warned == (flags in ("--negative 5", "--rate 0.05"))
    assert firth.json("info m")["options"]["method"] == method
    train(firth, "--init m")
    assert firth.json("info m")["options"]["method"] == method


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"{TRAIN} --method history --gap 1h", 2, "--gap is only for --method skipgram"),
        (f"{TRAIN} --window 3 --attributes a", 2, "--attributes is only for --method history"),
        ("recommend m later.csv --user u1", 2, "one list"),
        ("recommend m later.csv -o later.csv", 2, "later.csv"),
        ("infer m later.csv -o out.csv", 1, "without --attributes"),
    ],
)
def test_mistakes_are_named(firth, line, status, message):
    train(firth)
    assert message in firth(line, status).stderr


@pytest.mark.parametrize("order", [list, sorted, lambda items: sorted(items, key=str)])
def test_rows_that_are_sorted_by_item_are_pointed_out(firth, order):
    draw = random.Random(1)
    rows = (f"u{n},{item}\n" for n in range(40) for item in order(draw.sample(range(20), 5)))
    Path("pairs.csv").write_text("user,item\n" + "".join(rows))
    warnings = firth("train items pairs.csv -o m --dim 8 --epochs 1").stderr
    assert "events keep their order" in warnings
    assert ("the order of the items' ids" in warnings) == (order is not list)


@pytest.mark.parametrize(
    ("header", "user"),
    [("order,user", "user"), ("client,order", "order"), ("invoice,basket", "basket")],
)
def test_skipgram_takes_a_basket_only_for_want_of_a_user(firth, header, user):
    rows = (f"{n // 4},{n // 8},{n % 7}\n" for n in range(200))
    Path("orders.csv").write_text(f"{header},item\n" + "".join(rows))
    account = firth.json("train items orders.csv -o m --dim 8 --method skipgram")
    assert account["columns"]["user"] == user


def test_the_account_of_lists_tells_only_of_them(firth):
    assert "vocabulary  27 keys" in train(firth).stdout
    Path("one.csv").write_text("Who,What,time\nu1,g1w1,2000\n")
    account = firth("recommend m one.csv -o lists.csv").stdout
    assert "read        1 row," in account
    assert "vocabulary" not in account
