"""Callbacks, interrupts, threads and progress."""

import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from jupyter_client.manager import run_kernel

import firth

ENDLESS = {
    firth.train_words: {"epochs": 1_000_000},
    firth.train_topics: {"topics": 200, "sweeps": 1_000_000},
}


def test_a_callback_sees_each_epoch_and_may_stop(texts):
    seen = []

    def watch(epoch):
        seen.append((epoch, epoch.model if epoch.number > 1 else None))
        return np.bool_(epoch.number < 3)

    options = {"epochs": 5, "threads": 1, "dim": 8}
    stopped = firth.train_words(texts, on_epoch=watch, checkpoint="c", **options)
    assert [epoch.loss for epoch, _ in seen] == stopped.account["loss"]
    assert [epoch.number for epoch, _ in seen] == [1, 2, 3]
    assert not stopped.account["finished"]
    assert np.array_equal(seen[2][1].vectors, stopped.vectors)
    assert not np.array_equal(seen[1][1].vectors, stopped.vectors)
    with pytest.raises(RuntimeError, match="only during the call"):
        seen[0][0].model.save("late")
    assert np.array_equal(firth.resume("c").vectors, firth.train_words(texts, **options).vectors)


def test_a_failing_callback_costs_no_training(texts):
    def fail(epoch):
        return 1 / (3 - epoch.number)

    with pytest.raises(ZeroDivisionError):
        firth.train_topics(texts, topics=2, sweeps=9, on_epoch=fail, output="m")
    assert 3 <= firth.load("m.checkpoint").account["sweeps"] < 9
    assert firth.resume("m.checkpoint").account["finished"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_in_a_callback_can_read_the_model():
    statuses = []

    def fork(epoch):
        child = os.fork()
        if child == 0:
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(60)
                os._exit(0 if len(epoch.model) == 500 else 1)
            finally:
                os._exit(2)
        statuses.append(os.waitpid(child, 0)[1])

    texts = [" ".join(f"w{(n + 7 * i) % 500}" for i in range(100)) for n in range(5000)]
    firth.train_topics(texts, topics=4, sweeps=2, threads=2, on_epoch=fork)
    assert set(statuses) == {0}


@pytest.mark.parametrize("train", ENDLESS)
@pytest.mark.parametrize("output", [None, "m"])
def test_ctrl_c_from_a_thread_that_runs_meanwhile(texts, train, output):
    def press():
        while not os.path.exists("c" if output else "."):
            pass
        threading.Event().wait(0.5)
        os.kill(os.getpid(), signal.SIGINT)

    saving = {"output": output, "checkpoint": "c", "checkpoint_every": "0.2s"} if output else {}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Thread(target=press, daemon=True).start()
    with pytest.raises(KeyboardInterrupt, match="firth resume c" if output else None):
        train(texts, **ENDLESS[train], **saving)
    assert "m" not in os.listdir()


def test_threads_train_side_by_side(texts):
    with ThreadPoolExecutor(4) as pool:
        models = pool.map(lambda n: firth.train_words(texts[n::4], threads=1), range(4))
    assert [{key[:2] for key in model} for model in models] == [{f"g{n}"} for n in range(4)]


def test_a_dry_run(texts):
    found = firth.dry_run("words", ["Rare g0w0", *texts], dim=8, output="m")
    assert found["sample"][0] == [{"key": "rare", "kept": False}, {"key": "g0w0", "kept": True}]
    assert os.listdir() == []


def test_warnings_point_at_the_caller():
    with pytest.warns(firth.FirthWarning, match="untrained|never") as caught:
        firth.train_words(["oak elm", "alone"], min_count=1)
    assert caught[0].filename == __file__


TRAIN = """import firth, time
firth.train_words(['oak elm'] * 99, epochs=3, on_epoch=lambda _: time.sleep(0.3), quiet={})"""


@pytest.mark.parametrize("quiet", [False, True])
def test_progress_in_a_terminal(quiet):
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-c", TRAIN.format(quiet)], stderr=theirs, check=True)
    os.write(theirs, b".")
    assert (b"\repoch " in os.read(ours, 9999)) != quiet


def test_progress_in_a_notebook():
    shown = []
    with run_kernel() as kernel:
        reply = kernel.execute_interactive(TRAIN.format(False), output_hook=shown.append)
    assert reply["content"]["status"] == "ok"
    streams = [each["content"] for each in shown if each["msg_type"] == "stream"]
    assert {stream["name"] for stream in streams} == {"stdout"}
    assert "\repoch " in "".join(stream["text"] for stream in streams)


def test_comparing_numbers_of_topics(texts):
    table, models = firth.compare_topics(iter(texts), [2, 4], sweeps=60, threads=1)
    assert [model.topics for model in models.values()] == table["topics"] == [2, 4]
    assert table["perplexity"][1] < table["perplexity"][0]
    assert models[4].counts.sum() == 9600 - models[4].account["held_out"]["tokens"]
