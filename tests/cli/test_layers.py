import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "layers.py"


def faults_in(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = subprocess.run([sys.executable, SCRIPT, tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    return result.stderr.splitlines()


def test_front_ends_keep_to_the_public_headers_and_linux_to_its_folder(tmp_path):
    folders = ["cli", "src/present", "src/model", "src/platform"]
    files = {
        "docs/architecture.md": "".join(f"| `{name}/` | Job |\n" for name in folders),
        "cli/x.cc": '#include "firth/model.h"\n#include "present/y.h"\n#include "model/z.h"\n',
        "src/present/y.h": '#include "model/z.h"\n',
        "src/present/y.cc": '#include "model/z.h"\n',
        "src/model/z.h": "O_TMPFILE",
        "src/platform/w.h": "O_TMPFILE",
    }
    assert faults_in(tmp_path, files) == [
        "cli/x.cc may not include model/z.h",
        "src/model/z.h has O_TMPFILE, which belongs in src/platform",
        "src/present/y.h may not include model/z.h",
    ]


def test_includes_that_point_up_or_sideways_are_named(tmp_path):
    files = {
        "docs/architecture.md": "| `src/a/`, `src/b/` | Top |\n| `src/c/` (ICU) | Bottom |\n",
        "src/a/x.cc": '#include "a/x.h"\n#include "c/z.h"\n#include "b/y.h"\n#include <vector>\n',
        "src/b/y.h": "#include <unicode/uchar.h>\n",
        "src/c/z.h": '#include <unicode/uchar.h>\n#include "a/x.h"\n',
        "src/d/w.h": "",
    }
    assert faults_in(tmp_path, files) == [
        "src/a/x.cc may not include b/y.h",
        "src/b/y.h may not include unicode/uchar.h",
        "src/c/z.h may not include a/x.h",
        "src/d is not in the table",
    ]
