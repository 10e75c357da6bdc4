import subprocess
import sys

import pytest

PROGRAM = """
import threading, firth
texts = [[f"w{{(n * k) % 300}}" for k in range(20)] for n in range(300)]
model = firth.train_words(texts, epochs=1, min_count=1)
busy = threading.Event()
def work():
    while True:
        {call}
        busy.set()
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
busy.wait()
"""


@pytest.mark.parametrize(
    "call",
    [
        "model.similar('w1')",
        "firth.train_words(texts, epochs=10**6, on_epoch=lambda epoch: busy.set())",
        "firth.train_words({'text': texts}, epochs=1, dim=2)",
    ],
)
def test_python_exits_cleanly_while_daemon_threads_are_in_the_library(call):
    done = subprocess.run([sys.executable, "-c", PROGRAM.format(call=call)], check=False)
    assert done.returncode == 0
