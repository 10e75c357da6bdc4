"""The reference page of the commands, made of what each one's --help prints."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from firth._keywords import options_in

INTRODUCTION = """# Commands

<!-- `make generate` writes this page. -->

This page holds what `--help` prints for each command. Options that several commands take are
described once, under [Shared options](#shared-options). In [Python](python.md) and C++, an option
is its flag with underscores: `--min-count 2` is `min_count=2`.

Results go to standard output; progress and warnings go to standard error. The exit status is 0 on
success, 1 on failure and 2 for wrong usage.
"""
# A shared option stands under the first heading whose list has it, or else under "General".
THEMES = {
    "Reading the input": "reading",
    "Searching": "search",
    "Reading events": "recommend",
    "Reading labels": "score",
    "Tokens and the vocabulary": "text",
    "Running a training job": "run",
    "Training": "words",
}
GENERAL = "General"
SHARED_BY = 3  # An option is shared if this many commands describe it in the same words.


class Entry(NamedTuple):
    """A line of a help: an argument, a flag or a subcommand."""

    name: str  # Such as "-o,--output".
    placeholder: str
    help: str

    @property
    def flag(self) -> str:
        return self.name.split(",")[-1]


class Command(NamedTuple):
    name: str
    summary: str
    usage: str
    example: str
    entries: list[Entry]


def entries_in(section: str) -> list[Entry]:
    pattern = r"^  (\S+)(?: (\S+))?\s+(.*)"  # After a long name, the help is on the next line.
    return [Entry(*each) for each in re.findall(pattern, section, re.MULTILINE)]


def commands_of(program: Path, *words: str) -> Iterator[Command]:
    """All the commands below the one that `words` name, without those that only hold others."""
    shown = subprocess.check_output([program, *words, "--help"], text=True)
    shown, _, example = shown.partition("\nExample:\n")
    shown, _, subcommands = shown.partition("\nSubcommands:\n")
    for name in re.findall(r"^  ([\w-]+)", subcommands, re.MULTILINE):
        yield from commands_of(program, *words, name)
    if not subcommands:
        summary, usage, body = shown.split("\n", 2)
        entries = [entry for entry in entries_in(body) if entry.flag != "--help"]
        name = " ".join(["firth", *words])
        yield Command(name, summary, usage.removeprefix("Usage: "), example.strip(), entries)


def split_default(help: str) -> tuple[str, str]:
    """The meaning, and the default that stands in brackets at its end, if one does."""
    found = re.fullmatch(r"(.*) \(default: ((?:[^()]|\([^()]*\))*)\)", help)
    return (found[1], found[2]) if found else (help, "")


def cell(text: str) -> str:
    """Plain text as a table's cell, with flags as code."""
    text = re.sub(r"([*|<\\]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", text)
    return re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", text)


def link(heading: str) -> str:
    return "#" + heading.lower().replace(" ", "-")


def table(entries: list[Entry]) -> str:
    text = "| Argument or option | Meaning | Default |\n|---|---|---|\n"
    for entry in entries:
        name = f"`{entry.name.replace(',', ', ')} {entry.placeholder}".strip() + "`"
        if "|" in entry.placeholder:  # As words of their own, the choices can wrap.
            choices = ", ".join(f"`{each}`" for each in entry.placeholder.split("|"))
            name = f"`{entry.name}`: {choices}"
        meaning, default = split_default(entry.help)
        text += f"| {name} | {cell(meaning)} | {cell(default)} |\n"
    return text


def shared_options(commands: list[Command]) -> dict[str, list[Entry]]:
    """By their heading. Of a flag with several descriptions, only the commonest is shared."""
    uses = Counter(entry for command in commands for entry in command.entries)
    themes: dict[str, list[Entry]] = {heading: [] for heading in [GENERAL, *THEMES]}
    for entry, count in uses.items():
        commonest = max((other for other in uses if other.flag == entry.flag), key=uses.__getitem__)
        if entry.flag.startswith("--") and count >= SHARED_BY and entry == commonest:
            keyword = entry.flag[2:].replace("-", "_")
            headings = (heading for heading, name in THEMES.items() if keyword in options_in(name))
            themes[GENERAL if keyword == "threads" else next(headings, GENERAL)].append(entry)
    return themes


def section(command: Command, shared: dict[str, list[Entry]]) -> str:
    text = f"\n## {command.name}\n\n{cell(command.summary)}.\n\n    {command.usage}\n\n"
    text += f"For example:\n\n    {command.example}\n\n"
    common = {entry for entries in shared.values() for entry in entries}
    text += table([entry for entry in command.entries if entry not in common])
    others = ""
    for heading, entries in shared.items():
        if flags := [f"`{entry.flag}`" for entry in entries if entry in command.entries]:
            others += f"- [{heading}]({link(heading)}): {', '.join(flags)}\n"
    return f"{text}\nIt also takes these shared options:\n\n{others}" if others else text


def command_reference(program: Path) -> str:
    commands = list(commands_of(program))
    shared = shared_options(commands)
    text = INTRODUCTION + "\n| Command | What it does |\n|---|---|\n"
    for command in commands:
        text += f"| [`{command.name}`]({link(command.name)}) | {cell(command.summary)} |\n"
    text += "".join(section(command, shared) for command in commands)
    text += "\n## Shared options\n"
    for heading, entries in shared.items():
        text += f"\n### {heading}\n\n{table(entries)}"
    return text
