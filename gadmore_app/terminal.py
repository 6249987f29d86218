"""Reports on standard output."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from data_contracts.audit import Audit
from data_contracts.wording import counted, listed, printable

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from gadmore_core.learning import KnownNodes

_TOP_ROWS, _TOP_EVENTS, _NEXT_REVIEWS = 10, 5, 5
_NUMBERS = ("Rank", "Score", "Ring", "Case")


def print_markdown(text: str) -> None:
    from rich.markdown import Markdown

    console = Console()
    for block in text.split("\n\n"):
        console.line()
        # A narrow terminal should wrap a table's lines, and not cut its figures short.
        wide = Console(width=1000) if block.startswith("|") else console
        with wide.capture() as captured:
            wide.print(Markdown(block))
        print("\n".join(line.rstrip() for line in captured.get().splitlines() if line.strip()))


def print_audit(audit: Audit) -> None:
    """Never wrapped by us, so that a path in it can be copied and a log of it searched."""
    print(printable(str(audit)), end="\n\n", flush=True)


def print_top_rows(scores: "pd.DataFrame") -> None:
    """Print the head of a table of scores, and how many nodes and rings were flagged."""
    top = scores.head(_TOP_ROWS)
    _print_rows(
        ("Rank", "Node", "Score", "Ring", "Reason"),
        (
            (row.rank, row.node_id, f"{row.score:.1f}", ring or "", row.reason)
            for row, ring in zip(top.itertuples(), top["group_id"].fillna(0), strict=True)
        ),
    )
    rings = counted(scores["group_id"].nunique(), "ring")
    print(f"{scores['flagged'].sum():,} of {counted(len(scores), 'node')} flagged; {rings}.")
    if "known_nodes" in scores:
        queue = scores.loc[scores["review_order"] <= _NEXT_REVIEWS].sort_values("review_order")
        print(printable(f"Review next: {listed(queue['node_id'])}"))


def print_alerts(alerts: "pd.DataFrame") -> None:
    """Print a monitor's alerts, if there are any."""
    rows = [
        (row.case_id, row.node_id, row.status, f"{row.score:.1f}", row.reason)
        for row in alerts.itertuples()
    ]
    if rows:
        _print_rows(("Case", "Node", "Status", "Score", "Reason"), rows)


def print_top_events(events: "pa.Table") -> None:
    """Print the head of a table of events, and how many were flagged."""
    top = events.slice(0, _TOP_EVENTS).to_pylist()
    print()
    _print_rows(
        ("Rank", "Event", "Score", "Reason"),
        ((row["rank"], row["event_id"], f"{row['score']:.1f}", row["reason"]) for row in top),
    )
    print(f"{events['flagged'].to_numpy().sum():,} of {counted(len(events), 'event')} flagged.")


def print_evaluation(table: "pd.DataFrame", cases: "KnownNodes", num_nodes: int) -> None:
    """`table` is what `evaluation_table` returns for these cases."""
    judged, anomalous = len(cases.nodes), int(cases.labels.sum())
    print(
        f"Judged {judged:,} of {counted(num_nodes, 'node')}: {anomalous:,} anomalous and "
        f"{judged - anomalous:,} normal. No ranking has seen the label of a node that it ranks."
    )
    if cases.num_absent:
        print(f"Left out {counted(cases.num_absent, 'label')} for ids that are not in the graph.")
    print("Figures are in percent, with 95% intervals. A top counts only the judged nodes.\n")
    shown = table.assign(
        cell=[
            f"{100 * r.value:.1f} ({100 * r.low:.1f}-{100 * r.high:.1f})"
            for r in table.itertuples()
        ],
        title=table["ranking"].where(
            table["role"] == "detector", table["role"] + ": " + table["ranking"]
        ),
    )
    for group in ("au", "precision", "recall"):
        own = shown[shown["metric"].str.startswith(group)]
        headings = [Column(_heading(metric), justify="right") for metric in own["metric"].unique()]
        lines = Table("Ranking", *headings, box=None, pad_edge=False)
        for title, row in own.groupby("title", sort=False):
            lines.add_row(str(title), *row["cell"])
        _print_table(lines)
    review = table[table["role"] == "review"].set_index("ranking")["value"]
    if len(review):
        print(
            f"In a simulated review, where anomalies are at most 3% of the nodes, 100 reviews find "
            f"{review['review_order']:.0%} of what they could with review_order and learning, and "
            f"{review['rank']:.0%} in order of rank.\n"
        )


def _heading(metric: str) -> str:
    name, _, top = metric.partition("@")
    return f"{name.capitalize()}, top {int(top):,}" if top else name.upper()


def _print_rows(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers go to the right, long text is folded, and a user's text stays text."""
    columns = (
        Column(name, justify="right") if name in _NUMBERS else Column(name, overflow="fold")
        for name in headings
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    _print_table(table)


def _print_table(table: Table) -> None:
    """In a pipe or a log, no line is wrapped."""
    console = Console()
    if not console.is_terminal:
        console.width = 1000
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().split("\n")))
