"""What slow work is doing right now, for whoever is waiting for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bot.text import Text


class Progress:
    """The steps that one task has under way."""

    def __init__(self, on_idle: Callable[[], None] = lambda: None) -> None:
        """`on_idle` is called when the last step has ended, in the thread that did it."""
        self.steps: list[Text] = []
        self.on_idle = on_idle

    @property
    def doing(self) -> Text | None:
        """The step that began last."""
        latest = self.steps[-1:]  # a copy, as another thread may end the step meanwhile
        return latest[0] if latest else None

    def watch(self) -> None:
        """Follow this task from here on, with the tasks and the threads that it starts."""
        _watched.set(self)


_watched: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def step(key: str, /, **values: object) -> Iterator[None]:
    """Name what is being done. Nothing may be printed meanwhile."""
    progress = _watched.get() or Progress()
    text = Text(key, **values)
    progress.steps.append(text)
    try:
        yield
    finally:
        progress.steps.remove(text)
        if not progress.steps:
            progress.on_idle()
