import os
import pty
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

ENDLESS = "train words text.txt -o m --dim 8 --epochs 1000000"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_and_the_previous_model(firth, wait_for, text, number):
    Path("m").write_text("previous")
    with subprocess.Popen(
        firth.argv(ENDLESS + " --keep-epochs"), stderr=subprocess.PIPE, text=True
    ) as run:
        wait_for("m.epoch1")
        run.send_signal(number)
        run.send_signal(number)
        assert "firth resume m.checkpoint" in run.communicate()[1]
    assert run.returncode == 1
    assert Path("m").read_text() == "previous"
    before = firth.json("info m.checkpoint")["account"]
    after = firth.json("resume m.checkpoint --max-time 1ms")
    assert after["predictions"] > before["predictions"]
    assert after["loss"][: len(before["loss"])] == before["loss"]


def test_stops_inside_an_epoch_of_a_pipe_resume_to_the_same_bytes(firth, text):
    train = "train words - --dim 200 --threads 1 --epochs 1 --subsample 0 --optimizer adagrad"
    copies = 8
    while (account := firth.json(f"{train} -o m --max-time 1ms", input=text * copies))["finished"]:
        copies *= 2
    assert account["loss"] == []
    while not account["finished"]:
        account = firth.json("resume m.checkpoint --max-time 1ms")
    whole = firth.json(f"{train} -o whole", input=text * copies)
    assert firth.vectors("m") == firth.vectors("whole")
    assert account["loss"] == whole["loss"]


@pytest.mark.parametrize(
    "model", ["words --dim 8 --epochs 1000000", "topics --topics 4 --sweeps 1000000"]
)
def test_after_kills_at_random_moments_the_checkpoint_resumes(firth, wait_for, text, model):
    draw = random.Random(1)
    Path("scratch").mkdir()
    line = f"train {model} text.txt -o m --checkpoint c --checkpoint-every 1epoch --scratch scratch"
    work = 0
    for _ in range(25):
        with subprocess.Popen(firth.argv(line + " --quiet")) as run:
            wait_for("c")
            time.sleep(draw.uniform(0, 0.06))
            run.kill()
        assert os.listdir("scratch") == []
        after = firth.json("resume c --max-time 1ms")
        assert after["predictions"] + after["sweeps"] > work
        work = after["predictions"] + after["sweeps"]
        left = sorted(name.split(".")[-1] for name in os.listdir())
        assert left == ["c", "ids", "m", "scratch", "txt"]
        line = "resume c"


def test_a_full_disk_leaves_the_previous_file(firth, text):
    firth("train words text.txt -o m --dim 4")
    previous = Path("m").read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = firth("train words text.txt -o m --dim 300 --epochs 1", status=1, preexec_fn=limit)
    assert "cannot write m" in done.stderr
    assert Path("m").read_bytes() == previous
    assert sorted(os.listdir()) == ["m", "text.txt"]
    assert "No space left" in firth("export m --format word2vec -o /dev/full", status=1).stderr


def test_a_log_that_cannot_be_written_does_not_end_training(firth, text):
    with open("/dev/full", "w") as full:
        subprocess.run(firth.argv("train words text.txt -o m --dim 4"), stderr=full, check=True)
    assert firth.json("info m")["account"]["finished"]


def test_a_run_that_wrote_to_a_pipe_needs_an_output_to_resume(firth, text):
    firth("train words text.txt -o /dev/null --dim 4 --checkpoint c")
    assert "-o" in firth("resume c", status=2).stderr


def test_two_runs_cannot_keep_one_checkpoint(firth, wait_for, text):
    line = ENDLESS + " --checkpoint c --checkpoint-every 1epoch --quiet"
    with subprocess.Popen(firth.argv(line)) as run:
        try:
            wait_for("c")
            for second in (line, "resume c"):
                assert "another run" in firth(second, status=1).stderr
        finally:
            run.kill()
    firth("resume c --max-time 1ms")


def test_the_time_limit_ends_a_reading_that_has_stalled(firth):
    lines = [firth.argv(f"train {kind} - -o m{kind} --max-time 1ms") for kind in ("words", "graph")]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(line, **pipes) for line in lines]
    for run in runs:
        with run:
            assert run.wait(60) == 1
            assert "--max-time 1ms passed while" in run.stderr.read()
    assert os.listdir() == []


@pytest.mark.parametrize(
    "line",
    ["export m --format neighbours -o n.csv", "export m --format neighbours -o -", "similar m -"],
)
def test_a_long_search_shows_its_progress_on_a_terminal_and_stops_at_a_signal(firth, line):
    numbers = bytes(byte & 0x3F for byte in random.Random(1).randbytes(64 * 200_000))
    rows = (b"k%d %b\n" % (n, numbers[64 * n : 64 * n + 64]) for n in range(200_000))
    Path("rows.bin").write_bytes(b"200000 16\n" + b"".join(rows))
    Path("keys.txt").write_text("".join(f"k{n}\n" for n in range(30_000)))
    firth("import rows.bin -o m")
    ours, theirs = pty.openpty()
    command = firth.argv(line + " --threads 1")
    with (
        open("keys.txt") as keys,
        subprocess.Popen(command, stdin=keys, stdout=subprocess.DEVNULL, stderr=theirs) as process,
    ):
        os.close(theirs)
        shown = b""
        while not re.search(rb"searching \[=* +\] +\d+% .* left", shown):
            shown += os.read(ours, 4096)
        process.terminate()
    os.close(ours)
    assert process.returncode == -signal.SIGTERM
    assert sorted(os.listdir()) == ["keys.txt", "m", "rows.bin"]
