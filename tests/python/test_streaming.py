"""Results that go straight to a file, and checks of a model's own file."""

from pathlib import Path

import networkx
import pytest

import firth


def test_texts_are_written_as_the_command_writes_them(words, topics, texts, command):
    Path("in.txt").write_text("\n".join(texts[:50]))
    for model in (words, topics):
        model.save("m")
        for name, write in [("infer", model.infer_to), ("tokenize", model.tokenize_to)]:
            command(f"{name} m in.txt -o wanted")
            for source in ("in.txt", texts[:50]):
                assert write(source, "found", threads=1)["records"] == 50
                assert Path("found").read_text() == Path("wanted").read_text()
    with pytest.raises(ValueError, match="no place for `id_column`"):
        words.tokenize_to({"id": ["a"], "text": ["oak"]}, "found", id_column="id")


def test_lists_and_links_are_written_as_the_command_writes_them(command):
    model = firth.train_graph(networkx.karate_club_graph(), dim=8, walks=5, threads=1)
    model.save("m")
    Path("pairs").write_text("0 9\n1 33\n")
    Path("labels").write_text("0 a\n1 a\n32 b\n33 b\n")
    labels = {0: "a", 1: "a", 32: "b", 33: "b"}
    for line, write, source, options in [
        ("recommend m --top 2", model.recommend_to, None, {"top": 2}),
        ("recommend m --user 5", model.recommend_to, [5], {}),
        ("predict m pairs", model.predict_to, [(0, 9), (1, 33)], {}),
        ("predict m --labels labels", model.predict_to, None, {"labels": labels}),
    ]:
        write(source, "found", **options)
        assert Path("found").read_text() == command(line)


def test_verify_finds_damage_in_a_part_that_is_not_used(words):
    words.save("m")
    firth.load("m").verify()
    content = bytearray(Path("m").read_bytes())
    content[content.index(words.vectors.tobytes()) + 5] ^= 1
    Path("damaged").write_bytes(content)
    model = firth.load("damaged")
    with pytest.raises(ValueError, match="damaged"):
        model.verify()


def test_a_model_knows_what_file_it_is():
    data = Path(__file__).resolve().parents[1] / "data"
    checkpoint = firth.load(data / "v1" / "words.firth.checkpoint")
    assert (checkpoint.format_version, checkpoint.is_checkpoint) == (1, True)
    classifier = firth.load(data / "v2" / "classifier.firth")
    assert (classifier.format_version, classifier.is_checkpoint) == (2, False)
    with pytest.raises(TypeError, match="no keyword 'vocab'"):
        classifier.predict(["oak"], vocab="words.txt")
