"""finish.py WHEEL FOLDER: adds the licences of what the wheel bundles, and nanobind's backend.

It runs in the environment that scripts/wheel/build makes.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(sys.prefix)
# The conda packages whose code is in the wheel, as shared libraries or through their headers.
SHARED = ["bzip2", "fmt", "icu", "liblzma", "xxhash", "zstd"]
HEADERS = ["cli11", "nlohmann_json", "rapidjson"]
OTHER_LICENCES = {
    "gcc": [
        Path("/usr/share/common-licenses/GPL-3"),
        TOOLS / "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION",
    ],
    "highway": [
        Path("/usr/share/common-licenses/Apache-2.0"),
        Path("/usr/share/doc/libhwy-dev/copyright"),
    ],
    "nanobind": list(TOOLS.glob("lib/python3.10/site-packages/nanobind-*/licenses/*")),
    "snowball": [Path("/usr/share/doc/libstemmer-dev/copyright")],
}
# Builds from source do without it, so pyproject.toml does not name it.
BACKEND = "nanobind-backend>=1.0"


def licence_folder(package: str) -> Path:
    (record,) = TOOLS.glob(f"conda-meta/{package}-[0-9]*.json")
    return Path(json.loads(record.read_text())["extracted_package_dir"]) / "info/licenses"


def add_licences(folder: Path) -> None:
    for package in SHARED + HEADERS:
        shutil.copytree(licence_folder(package), folder / package)
    for name, files in OTHER_LICENCES.items():
        (folder / name).mkdir()
        for file in files:
            shutil.copy(file, folder / name)


def finish(wheel: Path, destination: Path) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as unpacked:
        subprocess.run(["wheel", "unpack", wheel, "-d", unpacked], check=True, capture_output=True)
        (info,) = Path(unpacked).glob("*/*.dist-info")
        add_licences(info / "licenses")
        metadata = (info / "METADATA").read_text()
        field = "\nRequires-Dist: "
        (info / "METADATA").write_text(metadata.replace(field, field + BACKEND + field, 1))
        subprocess.run(["wheel", "pack", info.parent, "-d", destination], check=True)


if __name__ == "__main__":
    finish(Path(sys.argv[1]), Path(sys.argv[2]))
