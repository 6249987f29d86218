"""Cells, failures and goals, as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.speed._processes import Cost, cause_of
from benchmarks.tables import print_header, print_row

COST_COLUMNS = ("Time", "Peak memory")


def rounded(value: float) -> str:
    """To about three digits, which is more than a timing repeats to."""
    return f"{value:,.{sum(value < limit for limit in (0.1, 10, 100))}f}"


def seconds_cell(seconds: float) -> str:
    return f"{rounded(seconds)} s"


def cost_cells(cost: Cost) -> tuple[str, str]:
    return seconds_cell(cost.seconds), f"{cost.peak_gib:.2f} GiB"


@contextmanager
def reporting_failure(*title: str) -> Iterator[None]:
    """A failure becomes a row that gives its cause, and the run goes on."""
    try:
        yield
    except (Exception, SystemExit) as error:
        print_row(*title, f"failed: {cause_of(error)}")


class Goals:
    def __init__(self) -> None:
        self._rows: list[tuple[str, ...]] = []

    def at_most(self, title: str, value: float, limit: float) -> None:
        self._add(title, rounded(value), f"at most {limit:g}", value <= limit)

    def at_least(self, title: str, value: float, limit: float, *, cut_off: bool = False) -> None:
        measured = f"{'over ' * cut_off}{rounded(value)}"
        self._add(title, measured, f"at least {limit:g}", value >= limit)

    def near(self, title: str, value: float, goal: float) -> None:
        """A goal without a limit, and so without a verdict."""
        self._rows.append((title, rounded(value), f"near {goal:g}", ""))

    def print(self) -> None:
        if self._rows:
            print("\n## Goals")
            print_header("Figure", "Measured", "Goal", "Met")
            for row in self._rows:
                print_row(*row)

    def _add(self, title: str, measured: str, goal: str, met: bool) -> None:
        self._rows.append((title, measured, goal, "yes" if met else "no"))
