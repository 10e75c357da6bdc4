"""Draws docs/speed.svg from the table of speeds in the README."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROW = re.compile(r"^\| (.+?) \| ([\d.]+) s \| (.+?), ([\d.]+) s \| (.+?) \|$", re.MULTILINE)
LEFT, WIDTH, STEP = 16, 315, 56


def main() -> None:
    rows = ROW.findall((ROOT / "README.md").read_text())
    shapes = []
    for number, (job, ours, peer, theirs, ratio) in enumerate(rows):
        top = 44 + STEP * number
        shapes.append(f'<text x="{LEFT}" y="{top + 10}" font-weight="600">{job}</text>')
        for offset, seconds, colour, label in [
            (16, ours, "#17767f", f"Firth, {ours} s: {ratio} as fast"),
            (32, theirs, "#c9cfd2", f"{peer}, {theirs} s"),
        ]:
            length = WIDTH * float(seconds) / float(theirs)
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


if __name__ == "__main__":
    main()
