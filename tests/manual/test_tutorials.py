"""The tutorials work, on their real data, and print what their pages show."""

from dataclasses import replace

import pytest
from tutorial import PAGES, README, Block, blocks_of, differences, quoted, run


@pytest.mark.parametrize("name", PAGES)
def test_a_tutorial_prints_what_it_shows(name, tmp_path):
    blocks = blocks_of(PAGES[name])
    assert any(block.setting("expect") for block in blocks)
    report = ""
    for shown in blocks:
        real = run(shown, tmp_path)
        if found := list(differences(shown, real)):
            report += "\n".join([*found, real.body, ""])
    assert not report, f"{report}If the change is meant, run `make tutorials`."


def test_the_readme_quotes_the_tutorials():
    blocks = [block for block in blocks_of(README) if block.language == "console"]
    assert blocks
    assert blocks == list(map(quoted, blocks)), "run `make tutorials`"


@pytest.mark.parametrize(
    ("comments", "output", "passes"),
    [
        ("", "oak 0.52 of 1,200\nloss 9.0\n", True),
        ("", "oak 0.54 of 1,200\nloss 1.0\n", False),
        ("", "oak 0.50 of 1,201\nloss 1.0\n", False),
        ("", "elm 0.50 of 1,200\nloss 1.0\n", False),
        ("", "oak 0.50 of 1,200\n", False),
        ("<!-- tolerance: 0.05 -->\n", "oak 0.54 of 1,200\nloss 1.0\n", True),
        ("<!-- varies -->\n<!-- expect: oak -->\n", "elm\noak\n", True),
        ("<!-- varies -->\n<!-- expect: oak -->\n", "elm\nash\n", False),
        ("<!-- varies -->\n<!-- expect: elm -->\n", "elm\nash\n", False),
        ("<!-- varies -->\n", "oak\n", False),
    ],
)
def test_the_comparison_can_fail(comments, output, passes):
    shown = Block(comments, "console", "$ show oak\noak 0.50 of 1,200\nloss 1.0\n")
    real = replace(shown, body=f"$ show oak\n{output}")
    assert (not list(differences(shown, real))) == passes


@pytest.mark.parametrize(
    ("language", "body"), [("console", "$ false\n"), ("sh", "false\ntrue\n"), ("python", "1 / 0\n")]
)
def test_a_failing_command_fails_its_tutorial(language, body, tmp_path):
    with pytest.raises(RuntimeError, match="this failed"):
        run(Block("", language, body), tmp_path)


def test_progress_and_times_are_left_out(tmp_path):
    lines = "reading\nscoring   50%\nepoch 1/5   20%  loss 2.5\nsweeps      9\ntime        1.0 s\n"
    (tmp_path / "log").write_text(lines)
    assert run(Block("", "console", "$ cat log\n"), tmp_path).body == "$ cat log\nsweeps      9\n"
