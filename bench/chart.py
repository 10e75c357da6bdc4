"""Copies the headline figures of docs/performance.md to the README, and draws docs/speed.svg."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PERFORMANCE = ROOT / "docs" / "performance.md"
LEFT, WIDTH, STEP = 16, 315, 56

# The job, the peer, the table, and how Firth's row and the peer's start.
HEADLINES = [
    ("Skip-gram, 15 million tokens", "gensim", "words", "firth-skipgram", "gensim-skipgram"),
    ("CBOW", "gensim", "words", "firth-cbow", "gensim-cbow"),
    ("Subwords", "fastText", "subwords", "Firth", "fastText"),
    ("LDA, 100 topics", "tomotopy", "topics", "100 | Firth, to that likelihood", "100 | tomotopy"),
    (
        "LDA, 1,000 topics",
        "tomotopy",
        "topics",
        "1000 | Firth, to that likelihood",
        "1000 | tomotopy",
    ),
    ("Text classifier, 20 Newsgroups", "fastText", "classifier", "No flags", "fastText"),
    ("doc2vec (DBOW)", "gensim", "docs", "firth-dbow", "gensim-dbow"),
    ("node2vec", "PecanPy", "graph", "firth-node2vec", "pecanpy"),
]


def seconds_of(table: str, row: str) -> float:
    block = PERFORMANCE.read_text().split(f"<!-- bench: {table} -->")[1].split("<!-- end -->")[0]
    header, *lines = block.strip().splitlines()
    line = next(line for line in lines if line.startswith(f"| {row} |"))
    return float(line.split("|")[header.split("|").index(" Seconds ")])


def rounded(number: float) -> str:
    return f"{number:.0f}" if number >= 10 else f"{number:.1f}"


def write_table(rows: list[tuple[str, float, str, float]]) -> None:
    readme, header = ROOT / "README.md", "| Job | Firth | Peer | |\n|---|---|---|---|\n"
    lines = "".join(
        f"| {job} | {rounded(ours)} s | {peer}, {rounded(theirs)} s "
        f"| {rounded(theirs / ours)}\N{MULTIPLICATION SIGN} |\n"
        for job, ours, peer, theirs in rows
    )
    readme.write_text(re.sub(re.escape(header) + r"(\|.*\n)*", header + lines, readme.read_text()))


def draw(rows: list[tuple[str, float, str, float]]) -> None:
    shapes = []
    for number, (job, ours, peer, theirs) in enumerate(rows):
        top = 44 + STEP * number
        shapes.append(f'<text x="{LEFT}" y="{top + 10}" font-weight="600">{job}</text>')
        for offset, seconds, colour, label in [
            (
                16,
                ours,
                "#17767f",
                f"Firth, {rounded(ours)} s: {rounded(theirs / ours)} times as fast",
            ),
            (32, theirs, "#c9cfd2", f"{peer}, {rounded(theirs)} s"),
        ]:
            length = WIDTH * seconds / theirs
            y = top + offset
            shapes.append(
                f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="12" fill="{colour}"/>'
                f'<text x="{LEFT + length + 7:.0f}" y="{y + 11}">{label}</text>'
            )
    height = 50 + STEP * len(rows)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 460 {height}" fill="#1c2429"',
        '     font-family="system-ui, sans-serif" font-size="12.5">',
        f'<rect width="460" height="{height}" rx="10" fill="#f7f6f2"/>',
        f'<text x="{LEFT}" y="26" fill="#5d6a72">Time on two cores, at equal quality</text>',
        *shapes,
        "</svg>",
    ]
    (ROOT / "docs" / "speed.svg").write_text("\n".join(lines) + "\n")


def main() -> None:
    rows = [
        (job, seconds_of(table, ours), peer, seconds_of(table, theirs))
        for job, peer, table, ours, theirs in HEADLINES
    ]
    write_table(rows)
    draw(rows)


if __name__ == "__main__":
    main()
