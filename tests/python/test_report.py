"""Reports, in headless Chromium."""

import json
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pandas
import pytest
from playwright.sync_api import expect, sync_playwright

import firth

pytestmark = pytest.mark.filterwarnings("ignore::firth.FirthWarning")

HOSTILE = ["</script>", "<!--<script>", "<img/src=x/onerror=alert(1)>", "{{data}}", "&lt;\u2028\\"]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    """Opens a file offline. Any error, dialog or other request fails the test."""
    faults = []
    page = browser.new_page(offline=True)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.endswith(".html") or faults.append(request.url))

    def show_file(path, width=1200):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(Path(path).resolve().as_uri())
        return page

    yield show_file
    page.close()
    assert faults == []


@pytest.fixture
def frame(texts):
    columns = {"id": [f"d{n}" for n in range(800)], "text": texts}
    return pandas.DataFrame(columns | {"label": list("abcd") * 200, "year": range(1200, 2000)})


def data_of(report):
    return json.loads(re.search(r'type="application/json">(.*)</script>', report.html)[1])


def test_topics_by_a_label(command, show, frame):
    frame.to_csv("in.csv", index=False)
    command("train topics in.csv -o m --topics 4 --sweeps 80 --id-column id")
    command("report m in.csv --by LABEL -o r.html")
    model, page = firth.load("m"), show("r.html")
    expect(page.locator(".bubble")).to_have_count(4)
    for topic in range(4):
        page.locator(".bubble", has_text=f"Topic {topic}:").click()
        expect(page.locator("#heading h2")).to_have_text(f"Topic {topic}")
        page.get_by_role("slider").fill("0")
        words = [word for word, _ in model.top_words(topic, 15)]
        assert set(page.locator("#words .label").all_inner_texts()) == set(words)
        label = "abcd"[int(words[0][1])]
        expect(page.locator("#prevalence .bar", has_text=label)).to_contain_text(
            re.compile("9|100")
        )
        top = frame.set_index("id").loc[page.locator("#documents b").first.inner_text()]
        assert top.label == label
        expect(page.locator(".excerpt").first).to_have_text(top.text)
    page.get_by_role("searchbox").fill("G2w")
    expect(page.locator("#topics tbody tr:visible")).to_have_count(1)


def test_groups_and_times_have_charts_and_links_lead_to_topics(show, frame):
    names = [f"the department of studies, section {n:02}, with a long name" for n in range(77)]
    frame["section"] = (names * 11)[:800]
    options = {"topics": 4, "sweeps": 60, "covariates": "label", "seed_words": {"Two": ["g2w0"]}}
    firth.train_topics(frame, **options).report(
        "r.html", texts=frame, by="section", time_column="year"
    )
    page = show("r.html")
    expect(page.locator("#heading h2")).to_have_text("Topic 0: Two")
    expect(page.locator("#effects .bar").first).to_contain_text(re.compile(r"label: c\+(9|100)"))
    labels = page.locator(".heat thead span").all_text_contents()
    assert len(set(labels)) == 77
    assert max(map(len, labels)) <= 30
    expect(page.locator(".heat td")).to_have_count(4 * 77)
    expect(page.locator(".multiples polyline")).to_have_count(4)
    page.locator(".heat tbody th", has_text=re.compile("^3 ")).click()
    assert page.url.endswith("#topic-3")
    page.reload()
    expect(page.locator("#heading h2")).to_have_text("Topic 3")
    page.evaluate("location.hash = 'topic-1'")
    expect(page.locator("#heading h2")).to_have_text("Topic 1")


def test_the_search_covers_every_key(show):
    texts = [[f"g{n % 2}w{(n * 7 + i) % 1100}" for i in range(20)] for n in range(800)]
    topics = firth.train_topics(texts, topics=2, sweeps=30, min_count=1)
    words = firth.train_words(texts, dim=8, epochs=1, min_count=1, subsample=0)
    assert len(words) > 2000
    topics.report("r.html")
    page = show("r.html")
    page.get_by_role("searchbox").fill(topics.keys[-1])
    page.locator("#answer button").first.click()
    expect(page.locator("#heading h2")).to_have_text(f"Topic {topics.topic_words[:, -1].argmax()}")
    words.report("r.html")
    page = show("r.html")
    page.get_by_role("searchbox").fill(words.keys[-1])
    nearest = next(
        key for key, _ in words.similar(words.keys[-1], top=300) if words.index(key) < 2000
    )
    expect(page.locator("#detail .label").first).to_have_text(nearest)


def test_the_slider_moves_from_frequent_to_distinctive_words(show, texts):
    model = firth.train_topics([f"{text} all all".split() for text in texts], topics=4, sweeps=80)
    model.report("r.html")
    page = show("r.html")
    for position, is_first in (("0", True), ("10", False)):
        page.get_by_role("slider").fill(position)
        assert (page.locator("#words .label").first.inner_text() == "all") == is_first


def test_vectors_are_found_and_clicked(show, words):
    words.report("r.html")
    page = show("r.html")
    page.get_by_role("searchbox").fill("G1W3")
    near = [key for key, _ in words.similar("g1w3")]
    expect(page.locator("#detail .label")).to_have_text(near)
    page.locator("#detail button").first.click()
    expect(page.locator("#detail h2")).to_have_text(near[0])
    label = page.locator(".points text:not(.lit)").first
    key = label.text_content()
    label.click(force=True)
    expect(page.locator("#detail h2")).to_have_text(key)
    page.get_by_label("Zoom in").click()
    assert page.locator(".points circle:not(.lit)").count() < len(words) - 11


def test_the_map_keeps_groups_together(words):
    points = data_of(words.report())["view"]["points"]
    places = np.array([(point["x"], point["y"]) for point in points])
    for point, place in zip(points, places, strict=True):
        nearest = np.linalg.norm(places - place, axis=1).argsort()[:6]
        assert {points[i]["key"][:2] for i in nearest} == {point["key"][:2]}


@pytest.mark.parametrize("kind", ["words", "docs", "topics"])
def test_users_text_stays_text(show, kind):
    table = pandas.DataFrame({"id": HOSTILE, "text": [HOSTILE * 9] * 5, "</script>": HOSTILE})
    options = {"words": {}, "docs": {"id_column": "id"}, "topics": {"id_column": "id", "topics": 1}}
    model = getattr(firth, f"train_{kind}")(table, **options[kind])
    given = {} if kind == "words" else {"texts": table, "by": "</script>", "id_column": "id"}
    model.report("r.html", **given)
    page = show("r.html")
    expect(page.locator("footer")).to_be_visible()
    assert all(text in page.locator("main").text_content() for text in HOSTILE)
    assert page.locator("script, img").count() == 2


def test_every_kind_fits_a_phone_and_a_notebook(show, frame, topics):
    draw = random.Random(1)
    pairs = [(draw.randrange(40), draw.randrange(40)) for _ in range(600)]
    Path("one.txt").write_text("oak 1\n")
    for report, text in [
        (topics.report(texts=frame, by="year"), "1200 to <1220"),
        (firth.train_docs(frame, epochs=2).report(texts=frame, by="label"), "g0w"),
        (firth.train_graph(pairs, walks=2, hold_out=True).report(), "by common neighbours"),
        (firth.train_items(pairs, hold_out=True).report(), "by popularity"),
        (firth.import_vectors("one.txt").report(), "oak"),
    ]:
        Path("r.html").write_text(report.html)
        page = show("r.html", width=360)
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator(".map circle").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    Path("notebook.html").write_text(report._repr_html_())
    expect(show("notebook.html").frame_locator("iframe").locator("#detail h2")).to_have_text("oak")


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([10, 9, None, 9.0], ["9", "10", "(none)"]),
        (["b", "a"], ["a", "b"]),
        (["3.10", "02139", "3.1"], ["3.1", "3.10", "02139"]),
        (["Feb 1 2024", "Jan 9 2024"], ["Jan 9 2024", "Feb 1 2024"]),
        (
            pandas.date_range("2021-12-01", periods=100, tz="Europe/Paris"),
            [*("2021-12", "2022-01", "2022-02", "2022-03")],
        ),
        (
            ["x"] * 100 + [f"y{n:03}" for n in range(300)],
            ["x", *(f"y{n:03}" for n in range(198)), "(other)"],
        ),
        (range(77), list(map(str, range(77)))),
    ],
)
def test_a_column_becomes_a_few_groups(frame, topics, values, names):
    frame["by"] = pandas.Series([values[n % len(values)] for n in range(800)], dtype=object)
    view = data_of(topics.report(texts=frame, by="by"))["view"]
    assert [group["name"] for group in view["groups"]] == names
    assert np.allclose(np.sum([topic["by"] for topic in view["topics"]], 0), 1, atol=1e-3)


def test_another_input_is_refused(frame, topics, words):
    for model, given, message in [
        (topics, {"texts": frame[1:]}, "799 records, for 800"),
        (topics, {"texts": frame[::-1]}, "has other words"),
        (topics, {"by": "label"}, "needs the input"),
        (topics, {"texts": frame, "by": "month"}, "no column 'month'"),
        (topics, {"texts": frame, "time_column": "label"}, "needs numbers, or dates"),
        (words, {"texts": frame}, "only a report of topics"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.report("r.html", **given)
    assert not Path("r.html").exists()


def test_no_model_makes_ten_megabytes():
    documents = [[f"{n}.{i}" + "<" * 200 for i in range(20)] for n in range(2100)]
    table = pandas.DataFrame({"id": [row[0] for row in documents], "text": documents})
    table["by"] = table["id"].str[1:]
    options = {"id_column": "id", "min_count": 1}
    for model in (
        firth.train_topics(table, topics=1500, sweeps=1, **options),
        firth.train_docs(table, dim=4, epochs=1, **options),
    ):
        assert 10**6 < len(model.report(texts=table, id_column="id", by="by").html.encode()) < 10**7


def test_the_input_is_read_as_training_read_it(command, frame):
    frame = frame.assign(clean=frame.text, text="never trained on")
    model = firth.train_docs(frame, text_column="clean", id_column="id", epochs=1, output="m")
    frame[::-1].to_csv("in.csv", index=False)
    command("report m in.csv --by id -o r.html")
    for report in (
        model.report(texts=frame[::-1], by="id"),
        firth.Report(Path("r.html").read_text()),
    ):
        first = data_of(report)["view"]["points"][0]
        assert (first["key"], first["text"].strip()) == ("d0", frame.clean[0])
    command("train topics in.csv --input-format lines -o lines --topics 2 --sweeps 1")
    command("report lines in.csv -o r.html")


@pytest.mark.parametrize("options", [{}, {"hierarchical": True}])
def test_a_classifier_shows_its_words_and_confusions_as_text(show, texts, options):
    labels = [HOSTILE[n % 4] for n in range(800)]
    model = firth.train_classifier(texts, labels, deterministic=True, **options)
    model.report("plain.html")
    expect(show("plain.html").locator("main")).to_contain_text("Give the report labelled texts")
    model.report("report.html", texts={"text": texts, "label": [HOSTILE[1], *labels[1:]]})
    page = show("report.html")
    expect(page.locator("main")).to_contain_text(f"{HOSTILE[1]} → {HOSTILE[0]}")
    page.get_by_role("button", name=HOSTILE[2]).click()
    expect(page.locator("#label h2")).to_have_text(HOSTILE[2])
    assert all(
        word.startswith("g2w") for word in page.locator("#label .label").all_inner_texts()[:9]
    )
