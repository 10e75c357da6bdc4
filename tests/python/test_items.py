"""Recommending from Python."""

import numpy as np
import pandas
import polars
import pytest

import firth

QUICK = {"dim": 8, "threads": 1, "item_column": "what"}


@pytest.fixture
def events():
    draw = np.random.default_rng(1)
    users = np.repeat(np.arange(150), 4)
    items = users % 3 * 100 + draw.integers(9, size=len(users))
    return pandas.DataFrame({"user": users, "what": items, "time": draw.permutation(len(users))})


@pytest.fixture
def catalogue():
    items = [group * 100 + n for group in range(3) for n in range(10)]
    kinds = [f"k{item // 100}" for item in items]
    return {"what": items, "kind": kinds, "title": [f"No{item}" for item in items]}


def test_lists_are_the_commands(events, catalogue, command):
    model = firth.train_items(events, attributes=catalogue, name_column="title", **QUICK)
    model.save("m")
    command("recommend m -o lists.csv --top 3")
    written = pandas.read_csv("lists.csv", dtype={"user": str, "item": str})
    lists = pandas.DataFrame(model.recommend(top=3))
    pandas.testing.assert_frame_equal(lists, written, check_dtype=False, atol=1e-5)
    assert model.key_names[model.index(109)] == "No109"

    wanted = lists[lists.user == "7"].item.tolist()
    own = events[events.user == 7]
    for source in (own, polars.from_pandas(own), own.to_dict("records")):
        assert model.recommend(source, top=3)["item"] == wanted
    assert model.recommend(user=7, top=3)["item"] == wanted
    assert model.recommend(basket=[101, 102], among=[102, 109, 9])["item"] == ["109", "9"]
    with pytest.raises(ValueError, match="basket is empty"):
        model.recommend(basket=[])


def test_new_items_and_events_are_taken_in(events, catalogue):
    past, later = events[events.time < 500], events[events.time >= 500]
    model = firth.train_items(past, attributes=pandas.DataFrame(catalogue), **QUICK)
    for new in ([{"what": 7, "kind": "K2"}], polars.DataFrame({"what": [7], "kind": ["k2"]})):
        assert np.array_equal(model.infer(new), model[[209]])
    with pytest.raises(ValueError, match="infers only document vectors"):
        model.infer(new, device="cuda")
    scores = model.score_events(later)
    assert scores["hit_rate"] > 1.5 * scores["popular_hit_rate"]
    updated = firth.train_items(polars.from_pandas(later), init=model)
    assert updated.account["events"]["new_events"] == len(later)


def test_a_window_chooses_skipgram(events):
    assert firth.train_items(events, window=5, **QUICK).options["method"] == "skipgram"
