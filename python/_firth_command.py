"""The `firth` command that pip installs.

It runs inside the extension module, so that it reads and writes Parquet through pyarrow. It lies
outside the package because importing that loads NumPy, which takes longer than most queries.
"""

import importlib
import importlib.util
import os
import signal
import sys


def main() -> int:
    package = importlib.util.find_spec("firth")
    assert package is not None
    sys.modules["firth"] = importlib.util.module_from_spec(package)  # Without its __init__.py.
    core = importlib.import_module("firth._core")

    # Undo what Python does to signals: Ctrl-C and a closed pipe must end the command.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return int(core.run_command_line([os.fsencode(word) for word in sys.argv]))
