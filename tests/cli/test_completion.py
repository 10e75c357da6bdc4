"""Completion, by pressing Tab in real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest

# Each shell completes the line, and then Ctrl-A and "echo" print it in place of running it.
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], 'eval "$(firth completion bash)"'),
    "zsh": (
        ["zsh", "-f"],
        'bindkey -e; autoload compinit; compinit -uD; eval "$(firth completion zsh)"',
    ),
}
COMPLETED = {
    "firth sim": "firth similar",
    "firth train wo": "firth train words",
    "firth train words corpus.txt --min-co": "firth train words corpus.txt --min-count",
    "firth train words --method cb": "firth train words --method cbow",
    "firth train docs --method=db": "firth train docs --method=dbow",
    "firth export m --format nei": "firth export m --format neighbours",
    "firth export m --approximate wo": "firth export m --approximate words.firth",
    "firth similar wo": "firth similar words.firth",
    "firth export m -o wo": "firth export m -o words.firth",
    "firth similar m --top wo": "firth similar m --top wo",
    "firth completion z": "firth completion zsh",
}


@pytest.fixture(autouse=True)
def installed(firth, monkeypatch):
    Path("words.firth").touch()
    monkeypatch.setenv("PATH", f"{firth.build}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("TERM", "dumb")


def read_until(terminal, pattern):
    shown = ""
    while not (found := re.search(pattern, shown)):
        assert select.select([terminal], [], [], 60)[0], shown
        shown += os.read(terminal, 4096).decode(errors="replace")
    return found


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_flags_values_and_files(shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    command, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ) as process:
        try:
            os.write(ours, f"{setup}; PS1='$((6 * 7))> '; setopt promptsubst\n".encode())
            read_until(ours, "42> ")
            for typed, completed in COMPLETED.items():
                os.write(ours, f"{typed}\t\x01echo $((6 * 7)): \n".encode())
                assert read_until(ours, r"(?s)42: (.*?)\r\n.*42> ")[1] == completed
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes_them_too():
    for typed, completed in COMPLETED.items():
        script = f"firth completion fish | source; complete -C '{typed}'"
        done = subprocess.run(["fish", "-Nc", script], capture_output=True, text=True, check=True)
        offered = [line.split("\t")[0] for line in done.stdout.splitlines()]
        assert offered == ([] if typed == completed else completed.split()[-1:])


def test_it_offers_the_flags_that_help_lists(firth):
    for command in ("export", "train topics", "recommend"):
        listed = re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", firth(f"{command} --help").stdout)
        offered = firth(f"__complete {command} --").stdout.splitlines()
        assert len(listed) > 10
        assert sorted(line.split("\t")[0] for line in offered) == sorted(listed)


def test_another_shell_is_refused(firth):
    assert "bash, zsh or fish, not 'csh'" in firth("completion csh", status=2).stderr
