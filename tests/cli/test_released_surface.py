"""The released commands, flags, choices and JSON keys are all still there. More may be added."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from test_mpirun import launch

RELEASED = Path(__file__).resolve().parents[1] / "data" / "released"


def sections(name):
    """The words under each [heading] of a record."""
    parts = re.split(r"^\[(.+)\]$", (RELEASED / name).read_text(), flags=re.MULTILINE)
    return [(head, body.split()) for head, body in zip(parts[1::2], parts[2::2], strict=True)]


def flags_in(help_text):
    """Each flag's placeholder, which is empty for a switch, and its whole entry."""
    entries = re.finditer(r"^  (-\S+)(?: (\S+))?.*(?:\n {3,}.*)*", help_text, re.MULTILINE)
    return {flag: (entry[2] or "", entry[0]) for entry in entries for flag in entry[1].split(",")}


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for each in value for found in key_paths(each, path + "[]")}
    if not isinstance(value, dict):
        return set()
    paths = {f"{path}.{key}".removeprefix("."): each for key, each in value.items()}
    return set(paths).union(*(key_paths(each, own) for own, each in paths.items()))


def write_inputs():
    """Small inputs that have something for each reason to drop it."""
    draw = random.Random(1)
    texts = [" ".join(f"g{n % 4}w{draw.randrange(9)}" for _ in range(12)) for n in range(300)]
    texts = [f"the common {text} rare{n}" for n, text in enumerate(texts)]
    pairs = [(f"g{n % 4}w{draw.randrange(9)}", f"g{n % 4}w{draw.randrange(9)}") for n in range(300)]
    events = [f"u{n % 40},{item},{n}" for n, (item, _) in enumerate(pairs)]
    files = {
        "text.txt": [*texts, "", "a " + "x" * 5000],
        "docs.tsv": ["id\ttext", *(f"d{n}\t{text}" for n, text in enumerate(texts))],
        "graph.edges": [f"{a} {b} {n % 9}" for n, (a, b) in enumerate(pairs)],
        "events.csv": ["user,item,time", *events, "u1,rare,9"],
        "vocab.txt": [f"g0w{n} 9" for n in range(9)],
        "analogies.txt": [": section", "g0w0 g0w1 g1w0 g1w1"],
        "pairs.txt": [f"g0w0 g{n}w1 {n}" for n in range(4)],
        "labels.txt": [f"g{n % 4}w{n // 4} {n % 4}" for n in range(36)],
        "vectors.txt": ["oak 1 2", "elm 3 4", "oak 5 6"],
    }
    for name, lines in files.items():
        Path(name).write_text("\n".join(lines) + "\n")


def printed_keys(firth, line):
    argv = firth.argv(line.removeprefix("mpirun ") + " --json")
    argv = launch(2, argv) if line.startswith("mpirun ") else argv
    done = subprocess.run(argv, input="", capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, f"{line}: {done.stderr}"
    return key_paths(json.loads(done.stdout))


@pytest.mark.parametrize(
    ("command", "released"), [pytest.param(*each, id=each[0]) for each in sections("flags.txt")]
)
def test_released_flags_and_their_choices_remain(firth, command, released):
    command = command.removeprefix("firth")
    flags = flags_in(firth(command + " --help").stdout)

    def complaint(flag, choice):
        argv = firth.argv(f"{command} absent -o out {flag} {choice}")
        return subprocess.run(argv, capture_output=True, text=True, check=False).stderr

    for word in released:
        flag, takes_value, choices = word.partition("=")
        assert flag in flags
        placeholder, entry = flags[flag]
        assert bool(placeholder) == bool(takes_value), flag
        for choice in filter(None, choices.split("|")):
            assert choice in re.findall(r"[\w-]+", entry), flag
            refusal = complaint(flag, "nonsense")
            if "nonsense" in refusal:  # The others are checked later, and json.txt runs them.
                assert complaint(flag, choice) != refusal.replace("nonsense", choice)


def test_released_json_keys_remain(firth):
    write_inputs()
    released, missing = {}, {}
    for line, words in sections("json.txt"):
        keys = released[line] = set()
        for word in words:
            prefix, shared, name = word.partition("@")
            keys |= {prefix + key for key in released["@" + name]} if shared else {word}
        if not line.startswith("@") and (gone := keys - printed_keys(firth, line)):
            missing[line] = sorted(gone)
    assert not missing
