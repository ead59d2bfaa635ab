"""A line on standard error that says what a slow command is doing."""

import shutil
import threading
import time
from collections.abc import Callable
from typing import TextIO

from bot.present.voice import Voice
from bot.text import Text
from bot.workers.progress import Progress

TICK_SECONDS = 0.25
QUIET_TICKS = 4  # a command that is quick shows nothing


class ProgressLine:
    """A line that shows the current step. It is wiped before the command prints anything."""

    def __init__(self, screen: TextIO, voice: Callable[[], Voice]) -> None:
        self._screen = screen
        self._voice = voice
        self._progress = Progress(on_idle=self._wipe)
        self._width = 0
        self._lock = threading.Lock()

    def start(self) -> None:
        if self._screen.isatty():
            self._progress.watch()
            threading.Thread(target=self._keep_showing, daemon=True).start()

    def _keep_showing(self) -> None:
        ticks = 0
        while not self._screen.closed:
            time.sleep(TICK_SECONDS)
            with self._lock:
                if doing := self._progress.doing:
                    ticks += 1
                    if ticks >= QUIET_TICKS:
                        self._show(doing, int(ticks * TICK_SECONDS))

    def _show(self, doing: Text, seconds: int) -> None:
        whole = self._voice()("progress.line", doing=doing, seconds=seconds)
        line = whole[: shutil.get_terminal_size().columns - 1].ljust(self._width)
        self._width = len(line)
        print(f"\r{line}", end="", file=self._screen, flush=True)

    def _wipe(self) -> None:
        with self._lock:
            if self._width:
                print(f"\r{' ' * self._width}\r", end="", file=self._screen, flush=True)
            self._width = 0
