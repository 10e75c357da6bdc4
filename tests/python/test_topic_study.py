"""Seed words, covariates, names, and the tables that a study of topics reads."""

from pathlib import Path

import numpy as np
import pandas
import pytest

import firth

pytestmark = pytest.mark.filterwarnings("ignore::firth.FirthWarning")

SEEDS = {"third": ["t2w0", "t2w1"], "first one": ["t0w0"], "second": ["t1w3"]}
PLANTED = [2, 0, 1]  # The topic of the simulation that each seeded one is.


@pytest.fixture(scope="module")
def study():
    """Treatment raises the first topic, and time the second. The dose does nothing."""
    draw = np.random.default_rng(1)
    size = 600
    frame = pandas.DataFrame(
        {
            "arm": draw.choice(["control", "treated", "waiting"], size),
            "dose": draw.normal(50, 10, size).round(1),
            "day": pandas.Timestamp("2020-01-01")
            + pandas.to_timedelta(draw.integers(1461, size=size), "D"),
        }
    )
    years = (frame.day - frame.day.min()).dt.days / 365.2425
    logs = np.column_stack([1.0 * (frame.arm == "treated"), 0.3 * (years - 2), np.zeros(size)])
    topics = [draw.choice(3, 40, p=draw.dirichlet(0.5 * np.exp(row))) for row in logs]
    texts = [" ".join(f"t{k}w{draw.integers(20)}" for k in row) for row in topics]
    return frame.assign(text=texts, years=years)


@pytest.fixture(scope="module")
def model(study):
    covariates = ["arm", "dose", "day"]
    return firth.train_topics(study, topics=3, sweeps=200, seed_words=SEEDS, covariates=covariates)


def shares_of(model):
    model.export("assigned", "assignments")
    return np.array([np.bincount(row, minlength=3) / 40 for row in np.loadtxt("assigned", int)])


def test_seeds_tie_the_first_topics_in_order(model):
    assert model.names == list(SEEDS)
    for topic, planted in enumerate(PLANTED):
        assert {word[:2] for word, _ in model.top_words(topic, 20)} == {f"t{planted}"}


@pytest.mark.parametrize(
    "content",
    [
        "third t2w0 t2w1\nfirst T0W0\n",
        "# Mine\nthird: t2w0, t2w1\n\nfirst: t0w0\n",
        "My seeds;;\nTopic;Word 1;Word 2\nthird;t2w0;t2w1\n;;\nfirst;t0w0;\n",
        'name,seeds\r\nthird,"t2w0 t2w1"\r\n"first",t0w0\r\n',
        "third\tt2w0\nfirst\tt0w0\nthird\tt2w1\n",
    ],
)
def test_a_file_of_seeds_as_people_write_it(study, content):
    Path("seeds").write_text(content)
    given, meant = (
        firth.train_topics(study[:50], topics=3, sweeps=1, seed_words=seeds)
        for seeds in ("seeds", {"third": ["t2w0", "t2w1"], "first": ["t0w0"]})
    )
    assert given.names == ["third", "first", ""]
    assert (given.topic_words == meant.topic_words).all()


def test_seeds_that_do_not_fit_are_reported(study):
    def train(seeds):
        return firth.train_topics(study[:50], topics=2, sweeps=20, seed_words=seeds)

    with pytest.warns(firth.FirthWarning, match="seed words of 'b'.*: 'oak', 'e\\*'$"):
        assert train({"b": ["oak", "t1*", "e*"]}).top_words(0)[0][0].startswith("t1")
    with pytest.raises(ValueError, match="none of the words"):
        train({"a": ["oak"]})
    with pytest.raises(ValueError, match="3 lists, so `topics` must be 3 or more"):
        train(SEEDS)


def test_planted_effects_are_found(model):
    assert model.account["covariates"] == {"arm": "category", "dose": "number", "day": "date"}
    effects = pandas.DataFrame(model.effects()).set_index(["name", "covariate", "level"])
    treated = effects.loc["first one", "arm", "treated"]
    assert treated.low > 0.1
    assert treated.coefficient == pytest.approx(1, abs=0.25)
    assert effects.loc["second", "day", "per year"].low > 0.02
    assert effects.loc["second", "day", "per year"].coefficient == pytest.approx(0.3, abs=0.12)
    assert effects.xs("dose", level="covariate").effect.abs().max() < 0.004


def test_effects_are_least_squares_with_robust_errors(model, study):
    treated, waiting = study.arm == "treated", study.arm == "waiting"
    design = np.column_stack([np.ones(len(study)), treated, waiting, study.dose, study.years])
    solver, shares = np.linalg.pinv(design), shares_of(model)
    errors = (shares - design @ solver @ shares) / (1 - np.diag(design @ solver))[:, None]
    contrasts = {
        ("arm", "treated"): [0, 1, -waiting.sum() / (~treated).sum(), 0, 0],
        ("dose", "per unit"): [0, 0, 0, 1, 0],
        ("day", "per year"): [0, 0, 0, 0, 1],
    }
    effects = pandas.DataFrame(model.effects())
    for (covariate, level), contrast in contrasts.items():
        rows = effects[(effects.covariate == covariate) & (effects.level == level)]
        weights = contrast @ solver
        assert np.allclose(rows.effect, weights @ shares, rtol=1e-3)
        assert np.allclose(rows.high - rows.effect, 1.96 * np.sqrt(weights**2 @ errors**2), 1e-3)


def test_a_document_without_words_gets_the_prior_of_its_covariates(study):
    blank = pandas.DataFrame({"arm": ["treated", "control"], "text": ""})
    rows = pandas.concat([study[["arm", "text"]], blank]).to_dict("records")
    model = firth.train_topics(rows, topics=3, sweeps=100, seed_words=SEEDS, covariates="arm")
    assert model.doc_topics[-2:, 1] == pytest.approx([np.e / (np.e + 2), 1 / 3], abs=0.06)


def test_doubtful_covariates_are_reported(study):
    def train(values, covariates="x"):
        table = study[:60].assign(x=(values * 60)[:60])
        return firth.train_topics(table, topics=2, sweeps=2, covariates=covariates)

    for values, message in [
        (["1", "2", "3", "4 kg"], "has '4 kg', which is no number.*'x:category'"),
        (["1,5", "2,5"], "has '1,5', which is no number"),
        (["01/02/2024", "03/04/2024"], "no date that is clear"),
        ([7], "the same in every document"),
    ]:
        with pytest.raises(ValueError, match=message):
            train(values)
    with pytest.raises(ValueError, match="no column 'y'"):
        train([1, 2], "y")
    with pytest.warns(firth.FirthWarning, match="20 documents have no 'x'"):
        train([1, None, 3])
    assert train([10, None, 9], "x:category").effects()["level"][:3] == ["9", "10", "(none)"]
    with pytest.warns(firth.FirthWarning, match="before 'x' already tell"):
        effects = train(list(study.arm == "treated"), "arm,x,dose").effects()
    assert set(effects["covariate"]) == {"arm", "dose"}


def test_the_tables_agree_with_the_assignments_and_the_exports(command, model, study):
    study.to_csv("in.csv", index=False)
    model.save("m")
    tables = {
        "topic-groups in.csv --by arm": model.topic_groups(study, by="arm"),
        "top-docs in.csv --top 3": model.top_docs(study, top=3),
        "main-topics": model.main_topics(),
        "effects": model.effects(),
    }
    groups, typical, main, _ = frames = list(map(pandas.DataFrame, tables.values()))
    for flags, frame in zip(tables, frames, strict=True):
        command(f"export m --format {flags} -o out.csv")
        exported = pandas.read_csv("out.csv", dtype=frame.dtypes.to_dict())
        pandas.testing.assert_frame_equal(exported, frame)
    shares = shares_of(model)
    means = pandas.DataFrame(shares).groupby(study.arm).mean()
    assert np.allclose(groups.pivot(index="group", columns="topic", values="share"), means)
    assert (main.topic == model.doc_topics.argmax(1)).all()
    rows = typical.id.astype(int) - 1
    assert list(typical.text) == list(study.text[rows])
    assert np.allclose(typical.share, shares[rows, typical.topic])
    assert typical.share.min() > 0.75


def test_typical_documents_are_not_the_extreme_ones():
    draw = np.random.default_rng(1)
    usual = [[f"w{n}" for n in draw.integers(60, size=30)] for _ in range(40)]
    extreme = [["w1"], ["w2"] * 30, [f"w{n % 60}" for n in range(2000)]]
    best = [f"w{n}" for n in range(30)]
    model = firth.train_topics([*extreme, best, best, *usual], topics=1, sweeps=1)
    ids = model.top_docs(top=30)["id"]
    assert ids[0] == "4"
    assert not {"1", "2", "3", "5"} & set(ids)


def test_a_folder_is_a_group(command, study):
    for number, row in study[:90].iterrows():
        Path("posts", row.arm).mkdir(parents=True, exist_ok=True)
        Path("posts", row.arm, f"{number}.txt").write_text(row.text)
    command("train topics posts -o m --topics 2 --sweeps 5 --covariates folder")
    model, sizes = firth.load("m"), study.arm[:90].value_counts().to_dict()
    groups, effects = model.topic_groups(Path("posts"), by="folder"), model.effects()
    assert dict(zip(groups["group"], groups["documents"], strict=True)) == sizes
    assert dict(zip(effects["level"], effects["documents"], strict=True)) == sizes


def test_names_appear_in_every_output(command, model, study):
    model.save("m")
    study.to_csv("in.csv", index=False)
    Path("names").write_text("Name;Share;Topic\n=Guns, law;0,3;1\n")
    command("topics m --names names -o m")
    named = firth.load("m")
    assert named.names == ["third", "=Guns, law", "second"]
    assert named.named(["a"]).named({2: ""}).names == ["a", "=Guns, law", ""]
    for table in (named.doc_table(), named.infer_table(["t0w0"])):
        assert list(table)[2:] == ["topic_0_third", "topic_1_=Guns, law", "topic_2_second"]
    assert named.topic_table()["name"] == named.names
    assert named.score()["topics"][2]["name"] == "second"
    Path("names").write_text("2 Über alles\n")
    command("topics m --names names -o m")
    for line in ["infer m in.csv", "report m", "export m --format topic-words"]:
        command(f"{line} -o out")
        assert "Über alles" in Path("out").read_text()
    assert "'=Guns" in Path("out").read_text()
    for names, message in [({3: "x"}, "no topic 3; they are 0 to 2"), (Path("in.csv"), "expected")]:
        with pytest.raises(ValueError, match=message):
            named.named(names)


def test_topics_are_matched_between_models(model, study):
    seeds = {name: SEEDS[name] for name in reversed(SEEDS)}
    found = model.match(firth.train_topics(study[:300], topics=3, sweeps=50, seed_words=seeds))
    assert found["match"].tolist() == [2, 1, 0]
    assert found["mutual"].all()
    assert found["overlap"].min() > 0.9
    merged = model.match(firth.train_topics(study, topics=1, sweeps=1))
    assert merged["mutual"].sum() == 1
    assert merged["overlap"] == pytest.approx(model.topic_table()["share"], abs=0.02)


def test_a_finished_model_is_taken_further(model):
    model.save("m")
    further = firth.resume("m", sweeps=210, output="further")
    assert (further.account["sweeps"], firth.load("m").account["sweeps"]) == (210, 200)
    assert further.names == model.names
    with pytest.raises(ValueError, match="to sample further, give `sweeps`"):
        firth.resume("m")


def test_files_of_format_2_keep_their_guides():
    """Never write these files again."""
    for file in (Path(__file__).parents[1] / "data" / "v2").glob("guided-topics.*"):
        Path(file.name).write_bytes(file.read_bytes())
    stored = firth.load("guided-topics.firth")
    for model in (stored, firth.resume("guided-topics.firth.checkpoint", sweeps=80, output="m")):
        assert model.names == ["fish", ""]
        assert {word for word, _ in model.top_words(0, 2)} == {"cod", "eel"}
        assert model.effects()["level"][:3] == ["land", "sea", "per unit"]
        assert model.effects()["effect"][1] > 0.8
