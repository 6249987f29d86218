"""Progress for whoever is watching: log lines always, and a bar on a terminal."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

_PATIENCE = 5  # seconds

_console = Console(stderr=True, highlight=False, soft_wrap=True)


class _ProgressLog(logging.LoggerAdapter[logging.Logger]):
    """Logs from INFO upwards, unless the process's owner gives the logger a level of its own.

    A Prefect worker collects this logger's lines, but has no setting for its level. It would
    inherit WARNING from the root logger, and a run's page would show no progress.
    """

    def log(self, level: int, msg: object, *args: object, **kwargs: Any) -> None:
        if level >= (self.logger.level or logging.INFO) and level > self.logger.manager.disable:
            self._log(level, msg, args, **kwargs)


log = _ProgressLog(logging.getLogger("gadmore"))


class _ConsoleHandler(logging.Handler):
    """Prints through the bars' console, so that a line appears above a running bar."""

    def emit(self, record: logging.LogRecord) -> None:
        style = "yellow" if record.levelno >= logging.WARNING else None
        _console.print(record.getMessage(), style=style, markup=False, emoji=False)


def show_log_lines() -> None:
    """Print the log's lines on standard error from now on."""
    log.logger.addHandler(_ConsoleHandler())


def hide_progress() -> None:
    """Draw nothing from now on, because another process draws on the same terminal."""
    _console.quiet = True


@contextmanager
def status_bar() -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the share of the work that is done, and a text to show."""
    columns, hidden = (BarColumn(20), "{task.description}"), not _console.is_terminal
    with Progress(
        *columns, console=_console, transient=True, disable=hidden, refresh_per_second=2
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, text: bar.update(task, completed=share, description=text)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function that takes the work done so far and the total, if known."""
    hidden = not _console.is_terminal
    with Progress(console=_console, transient=True, disable=hidden, refresh_per_second=2) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def step(description: str) -> Iterator[None]:
    """Work of unknown length: a spinner on a terminal, and elsewhere a line if it takes a while."""
    if _console.is_terminal:
        columns = (SpinnerColumn(), TextColumn(description, markup=False), TimeElapsedColumn())
        with Progress(*columns, console=_console, transient=True, refresh_per_second=4) as spinner:
            spinner.add_task("")
            yield
        return
    notice = threading.Timer(_PATIENCE, _console.print, [f"{description}..."], {"markup": False})
    notice.start()
    try:
        yield
    finally:
        notice.cancel()
