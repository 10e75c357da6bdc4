"""Checks the includes against the table of folders in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# How the headers of each library that the table names begin.
HEADERS = {
    "CLI11": "CLI/",
    "nanobind": "nanobind/",
    "MPI": "mpi.h",
    "CUDA": "cuda",
    "Highway": "hwy/",
    "zlib": "zlib.h",
    "zstd": "zstd",
    "bzip2": "bzlib.h",
    "xz": "lzma.h",
    "RapidJSON": "rapidjson/",
    "Arrow": "arrow/",
    "ICU": "unicode/",
    "Snowball": "libstemmer.h",
    "xxHash": "xxhash.h",
}
LINUX_ONLY = re.compile(
    r"O_TMPFILE|MADV_\w+|MAP_NORESERVE|sched_\w+affinity|/proc/|/sys/fs|<linux/"
)


def read_table(root: Path) -> tuple[dict[Path, int], dict[str, Path]]:
    """Each folder's row, and the folder of each library's headers."""
    depths, owners = {}, {}
    rows = re.findall(r"^\| (`.*?) \|", (root / "docs/architecture.md").read_text(), re.MULTILINE)
    for depth, row in enumerate(rows):
        for folder, libraries in re.findall(r"`([\w/]+)/`(?: \((.*?)\))?", row):
            depths[root / folder] = depth
            owners |= {HEADERS[name]: root / folder for name in re.findall(r"\w+", libraries)}
    return depths, owners


def is_hidden(root: Path, file: Path, header: str) -> bool:
    """Front ends see only the public headers and present/, whose headers expose no machinery."""
    folder = header.split("/")[0]
    if not (root / "src" / folder).is_dir():
        return False
    if not file.is_relative_to(root / "src"):
        return folder != "present"
    is_facade = file.is_relative_to(root / "src/present") and file.suffix == ".h"
    return is_facade and folder not in ("present", "json", "options", "base")


def faults(root: Path) -> Iterator[str]:
    depths, owners = read_table(root)
    for folder in (root / "src").iterdir():
        if folder.is_dir() and folder not in depths:
            yield f"{folder.relative_to(root)} is not in the table"
    for folder, depth in depths.items():
        for file in (path for path in folder.rglob("*") if path.suffix in (".h", ".cc", ".cu")):
            text = file.read_text()
            if folder.name != "platform" and (call := LINUX_ONLY.search(text)):
                yield f"{file.relative_to(root)} has {call[0]}, which belongs in src/platform"
            for header in re.findall(r'^#include ["<](.*)[">]', text, re.MULTILINE):
                used = root / "src" / header.split("/")[0]
                is_above = used != folder and depths.get(used, depth + 1) <= depth
                others = (start for start, owner in owners.items() if owner != folder)
                if is_above or is_hidden(root, file, header) or header.startswith((*others, "../")):
                    yield f"{file.relative_to(root)} may not include {header}"


if __name__ == "__main__":
    root = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(sorted(faults(root))) or None)
