import gzip
import os
import pty
import subprocess
import termios
from pathlib import Path

import pytest

TRAIN = "train words --dim 12 --threads 1"


def test_the_account_is_printed_and_kept(firth, text):
    Path("rare.txt").write_text("seldom g0w0")
    account = firth.json(f"{TRAIN} text.txt rare.txt -o m")
    assert (account["records"], account["tokens"], account["vocabulary"]) == (1501, 18002, 60)
    assert account["dropped"] == {"min_count": 1}
    assert len(account["loss"]) == account["epochs"] == 50  # The default for so small a text.
    seconds = account["seconds"]
    assert 0 < seconds["read"] + seconds["train"] <= seconds["total"]
    info = firth.json("info m")
    assert (info["account"], info["dim"], info["options"]["method"]) == (account, 12, "skipgram")
    assert sorted(os.listdir()) == ["m", "rare.txt", "text.txt"]


def test_a_pipe_gzip_and_several_files_give_the_same_model(firth, text):
    firth(f"{TRAIN} text.txt -o file")
    firth(f"{TRAIN} - -o pipe", input=text)
    first, rest = text.split("\n", 1)
    Path("a").write_bytes(gzip.compress(first.encode()))
    Path("b").write_text(rest.upper(), encoding="utf-8-sig", newline="\r\n")
    firth(f"{TRAIN} a b -o parts")
    assert firth.vectors("file") == firth.vectors("pipe") == firth.vectors("parts")


def test_vocab_writes_word_count_lines(firth):
    done = firth("vocab - -o - --min-count 2", input="elm oak Oak\noak elm ash")
    assert done.stdout == "oak 3\nelm 2\n"
    assert "min_count" in done.stderr


def test_similar_answers_a_batch_or_an_analogy(firth):
    firth("import - -o m", input="4 3\nman 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\n")

    def best(line, **options):
        return [each["neighbours"][0]["key"] for each in firth.json(line, **options)]

    assert (
        best("similar m Man woman") == best("similar m -", input="man\nwoman") == ["king", "queen"]
    )
    assert best("similar m --minus man king woman") == ["queen"]
    assert best("similar m king man --sum") == ["queen"]
    done = firth("similar m elf man --top 1", status=1)
    assert done.stdout == "man\n   0.707  king\n"
    assert "'elf'" in done.stderr


def test_keys_that_look_like_syntax_stay_text(firth):
    firth("import - -o m", input="3 2\n[a,b] 1 0\n\x1b[2J 1 1\n-x 0 1\n")
    assert firth("similar m --top 1 [a,b]").stdout == "[a,b]\n   0.707  \\x1B[2J\n"
    assert firth("similar m --top 1 --minus [a,b] -- -x").stdout.startswith("-x - [a,b]\n")


@pytest.mark.parametrize(
    ("line", "status", "named"),
    [
        ("", 2, "--help"),
        ("trian", 2, "trian"),
        ("train words text.txt", 2, "--output"),
        ("train words text.txt -o m --epoch 3", 2, "--epoch"),
        ("train words text.txt -o m --threads -1", 2, "--threads"),
        ("train words text.txt -o m --method 1", 2, "skipgram, cbow"),
        ("train words text.txt -o m --negative 0", 2, "--hierarchical"),
        ("train words text.txt -o text.txt", 2, "would replace"),
        ("train words text.txt -o m --min-count 9999", 1, "--min-count"),
        ("train words text.txt absent -o m", 1, "absent"),
        ("info text.txt", 1, "not a Firth model"),
        ("train topics text.txt -o m", 2, "--topics"),
        ("train topics text.txt -o m --topics 70000", 2, "65535"),
    ],
)
def test_a_mistake_is_one_message_and_a_status(firth, text, line, status, named):
    done = firth(line, status=status)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert named in done.stderr
    assert os.listdir() == ["text.txt"]


def test_progress_is_plain_lines_in_a_log_and_a_bar_on_a_terminal(firth, text):
    log = firth(f"{TRAIN} text.txt -o m").stderr
    assert "epoch 5/5" in log and "tokens/s" in log and "loss" in log and "\x1b" not in log
    quiet = firth(f"{TRAIN} text.txt -o m --quiet")
    assert quiet.stdout + quiet.stderr == ""

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    with subprocess.Popen(
        firth.argv(f"{TRAIN} text.txt -o m --epochs 100000"), stderr=terminal
    ) as run:
        shown = os.read(screen, 1000)
        run.kill()
    assert shown.startswith(b"\r") and b"] " in shown and b"left" in shown and b"\n" not in shown


def test_the_example_program_runs(firth, text):
    shown = subprocess.check_output([firth.build / "example_words", "text.txt", "g2w0"], text=True)
    assert shown.count("g2w") == 5


def test_without_a_gpu_cuda_says_why_and_the_cpu_trains(firth, text):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    refused = firth("train words text.txt -o m.firth --device cuda", status=1, env=hidden)
    assert "--device cuda cannot be used: " in refused.stderr
    assert not Path("m.firth").exists()
    assert firth.json("train words text.txt -o m.firth --device cpu", env=hidden)["finished"]
