"""Progress and warnings, in a terminal or a notebook."""

import inspect
import shutil
import sys
import time
import warnings
from collections.abc import Callable

SECONDS_BETWEEN_DRAWS = 0.2


class FirthWarning(UserWarning):
    """Something was dropped, guessed or left untrained."""


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, FirthWarning, level)


class Listener:
    """What the library reports to. Progress is one line, which is drawn over and then cleared."""

    def __init__(self, quiet: bool = True) -> None:
        self.on_epoch: Callable[..., bool] | None = None
        self.columns = 0
        # A notebook paints standard error red.
        in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
        self._stream = sys.stdout if in_notebook else sys.stderr
        if not quiet and (in_notebook or (self._stream is not None and self._stream.isatty())):
            self.columns = shutil.get_terminal_size().columns - 1
        self._drawn_at = time.monotonic()
        self._drawn = False

    def show(self, line: str) -> None:
        if self.columns > 0 and time.monotonic() - self._drawn_at >= SECONDS_BETWEEN_DRAWS:
            self._drawn = True
            print("\r" + line.ljust(self.columns), end="", file=self._stream, flush=True)
            self._drawn_at = time.monotonic()

    def clear(self) -> None:
        if self._drawn:
            print("\r" + " " * self.columns, end="\r", file=self._stream, flush=True)
        self._drawn = False

    def note(self, line: str) -> None:
        """A line that stays."""
        self.clear()
        print(line, file=self._stream, flush=True)

    def warn(self, message: str) -> None:
        self.clear()
        warn(message)
