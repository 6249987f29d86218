"""`gadmore score --events` from file to file, beside IBM's Graph Feature Preprocessor."""

import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.exports import write_export
from benchmarks.speed._processes import command_cost, isolated, script
from benchmarks.tables import print_header, print_row
from data_contracts.records import DAY

_ACCOUNTS, _SEED = 1_820_000, 11  # These make ten million payments.
_BATCH, _PEER_EVENTS, _THREADS = 2048, 200_000, 2
_REPEATS = 3
_PATTERNS = ("degree", "scatter-gather", "temp-cycle", "lc-cycle")  # They are off by default.
_FEATURES = {"default features": {}, "full features": dict.fromkeys(_PATTERNS, True)}


def report(folder: Path) -> None:
    print_header(
        "Export",
        "Events",
        "To",
        "Seconds",
        "GiB",
        "Events a second",
        *(f"Times snapml's {name}" for name in _FEATURES),
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _measure("cards", folder / "nodes" / "cards" / "edges.csv", scratch, _REPEATS)
        isolated(write_export, scratch, _ACCOUNTS, _SEED)
        _measure("payments", scratch / "payments.csv", scratch, 1)


def _measure(name: str, export: Path, scratch: Path, repeats: int) -> None:
    count, peer_rates = isolated(_peer, export)
    for extension in ("parquet", "csv"):
        command = (script("gadmore"), "score", export, "--events", scratch / f"events.{extension}")
        cost = min(command_cost(*command) for _ in range(repeats))
        rate = count / cost.seconds
        figures = (f"{cost.seconds:.1f}", f"{cost.peak_gib:.1f}", f"{rate:,.0f}")
        ratios = (f"{rate / peer:.1f} ({peer:,.0f})" for peer in peer_rates)
        print_row(name, f"{count:,}", extension, *figures, *ratios)


def _peer(export: Path) -> tuple[int, list[float]]:
    """The export's events, and how many a second snapml turns into features.

    It has one-day windows, and is timed on numbered arrays in memory.
    """
    from snapml import GraphFeaturePreprocessor

    from gadmore_core import read_graph

    records = read_graph(export).records
    assert records.ends is not None and records.time and records.amount
    time = records.time.values - records.time.values.min()
    first = time.argsort(kind="stable")[:_PEER_EVENTS]
    columns = (first, *records.ends[:, first], time[first], records.amount.values[first])
    events, rates = np.column_stack(columns).astype(float), []
    for features in _FEATURES.values():
        peer = GraphFeaturePreprocessor()
        windows = [name for name in peer.get_params() if name.endswith(("_tw", "time_window"))]
        own = {"num_threads": _THREADS, "vertex_stats_cols": [4]}
        peer.set_params(peer.get_params() | dict.fromkeys(windows, DAY) | own | features)
        start = perf_counter()
        for batch in range(0, len(events), _BATCH):
            peer.transform(events[batch : batch + _BATCH])
        rates.append(len(events) / (perf_counter() - start))
    return len(time), rates
