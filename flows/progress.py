"""Progress for whoever is watching: log lines always, and a bar on a terminal."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

log = logging.getLogger("gadmore")
log.setLevel(logging.INFO)

_console = Console(stderr=True, highlight=False, soft_wrap=True)


class _ConsoleHandler(logging.Handler):
    """Prints through the bars' console, so that a line appears above a running bar."""

    def emit(self, record: logging.LogRecord) -> None:
        style = "yellow" if record.levelno >= logging.WARNING else None
        _console.print(record.getMessage(), style=style, markup=False, emoji=False)


def show_log_lines() -> None:
    log.addHandler(_ConsoleHandler())


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function that takes the work done so far and the total, if known."""
    hidden = not _console.is_terminal
    with Progress(console=_console, transient=True, disable=hidden, refresh_per_second=2) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
