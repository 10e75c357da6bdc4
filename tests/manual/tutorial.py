"""Runs a tutorial from its page, and compares what the commands print with what the page shows.

As a program, which `make tutorials` runs, it writes the real output into the pages instead:

    tutorial.py [NAME...] [--keep FOLDER]

A page's fenced blocks run in order, in one empty folder. Indented blocks are not run. Commands get
one core, so that no race between threads decides a test; those with mpirun get two.

    ```sh        Prepares data, and must succeed.
    ```python    Must succeed.
    ```console   Commands after "$ ", each followed by its output without progress and times.

Text and whole numbers must match exactly. Ranks and the SIMD width move the numbers that have a
decimal point, so those may be off by 0.03 or 5%; losses and traffic may be anything. Comments just
above a console block change this:

    <!-- varies -->          Only the number of lines must match, as for a list of neighbours.
    <!-- tolerance: 0.06 --> In place of 0.03.
    <!-- expect: REGEX -->   A fact that the prose relies on. The page and every run must show it.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FIRTH_BUILD", ROOT / "build" / "release")).resolve()
PAGES = {p.stem: p for p in sorted(ROOT.glob("docs/tutorials/*.md")) if p.stem != "setup"}
README = ROOT / "README.md"

BLOCK = re.compile(r"^((?:<!-- .* -->\n)*)```(sh|python|console)\n((?:.*\n)*?)```$", re.MULTILINE)
STEP = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PROGRESS_OR_TIME = re.compile(r"^((epoch|sweep) \d+/\d+|[a-z]+ing|time)(  .*)?\n", re.MULTILINE)
DECIMAL = re.compile(r"-?\d+\.\d+(?:e-\d+)?")
UNREPEATABLE = ("loss ", "traffic ", "rows ")

ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]]),
    "PYTHONPATH": os.pathsep.join([str(BUILD / "python"), os.environ.get("PYTHONPATH", "")]),
    "LC_ALL": "C.UTF-8",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "tcp,self",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@dataclass
class Block:
    comments: str
    language: str
    body: str

    def __str__(self) -> str:
        return f"{self.comments}```{self.language}\n{self.body}```"

    def setting(self, name: str) -> list[str]:
        return re.findall(rf"<!-- {name}:? ?(.*) -->", self.comments)

    def with_outputs(self, output_of: Callable[[str], str]) -> "Block":
        steps = (f"$ {command}\n{output_of(command)}" for command, _ in STEP.findall(self.body))
        return replace(self, body="".join(steps))


def blocks_of(page: Path) -> list[Block]:
    return [Block(*found) for found in BLOCK.findall(page.read_text())]


def execute(program: str, code: str, folder: Path) -> str:
    cores = sorted(os.sched_getaffinity(0))[-2 if "mpirun" in code else -1 :]
    done = subprocess.run(
        [program, "-c", code],
        cwd=folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        timeout=600,
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(f"this failed:\n{code}\n{done.stdout}")
    return re.sub(r" +\n", "\n", PROGRESS_OR_TIME.sub("", done.stdout))


def run(block: Block, folder: Path) -> Block:
    """The block as it would be with this run's output."""
    if block.language == "console":
        return block.with_outputs(lambda command: execute("bash", command, folder))
    if block.language == "sh":
        execute("bash", "set -e\n" + block.body, folder)
    else:
        execute(sys.executable, block.body, folder)
    return block


def missing_facts(block: Block) -> list[str]:
    outputs = "".join(output for _, output in STEP.findall(block.body))
    facts = block.setting("expect")
    return [f"nothing matches {fact}" for fact in facts if not re.search(fact, outputs, re.M)]


def is_alike(shown: str, real: str, tolerance: float) -> bool:
    if shown.startswith(UNREPEATABLE):
        return shown.split()[:1] == real.split()[:1]
    if DECIMAL.sub("#", shown).split() != DECIMAL.sub("#", real).split():
        return False
    pairs = zip(DECIMAL.findall(shown), DECIMAL.findall(real), strict=True)
    return all(math.isclose(float(a), float(b), rel_tol=0.05, abs_tol=tolerance) for a, b in pairs)


def differences(shown: Block, real: Block) -> Iterator[str]:
    yield from missing_facts(shown) + missing_facts(real)
    shown_lines, real_lines = shown.body.splitlines(), real.body.splitlines()
    if len(shown_lines) != len(real_lines):
        yield f"the page has {len(shown_lines)} lines, and the run {len(real_lines)}"
    elif not shown.setting("varies"):
        tolerance = float(next(iter(shown.setting("tolerance")), 0.03))
        for one, other in zip(shown_lines, real_lines, strict=True):
            if not is_alike(one, other, tolerance):
                yield f"the page has {one!r}, and the run {other!r}"


def quoted(block: Block) -> Block:
    """A console block of the README, with the output that the tutorials show for its commands."""
    blocks = (each for page in PAGES.values() for each in blocks_of(page))
    outputs = dict(step for each in blocks for step in STEP.findall(each.body))
    return block.with_outputs(outputs.__getitem__) if block.language == "console" else block


def rewrite(page: Path, update: Callable[[Block], Block]) -> None:
    page.write_text(BLOCK.sub(lambda found: str(update(Block(*found.groups()))), page.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes real output into the tutorials.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PAGES)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the runs' files here")
    arguments = parser.parse_args()
    problems = []
    with tempfile.TemporaryDirectory() as temporary:
        for name in arguments.names or PAGES:
            folder = (arguments.keep or Path(temporary)) / name
            folder.mkdir(parents=True, exist_ok=True)
            rewrite(PAGES[name], lambda block, folder=folder: run(block, folder))
            for block in blocks_of(PAGES[name]):
                problems += [f"{name}: {problem}" for problem in missing_facts(block)]
    rewrite(README, quoted)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
