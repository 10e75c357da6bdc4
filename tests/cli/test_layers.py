import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "layers.py"


def test_includes_that_point_up_or_sideways_are_named(tmp_path):
    files = {
        "docs/architecture.md": "| `src/a/`, `src/b/` | Top |\n| `src/c/` (ICU) | Bottom |\n",
        "src/a/x.cc": '#include "a/x.h"\n#include "c/z.h"\n#include "b/y.h"\n#include <vector>\n',
        "src/b/y.h": "#include <unicode/uchar.h>\n",
        "src/c/z.h": '#include <unicode/uchar.h>\n#include "a/x.h"\n',
        "src/d/w.h": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = subprocess.run([sys.executable, SCRIPT, tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "src/a/x.cc may not include b/y.h",
        "src/b/y.h may not include unicode/uchar.h",
        "src/c/z.h may not include a/x.h",
        "src/d is not in the table",
    ]
