"""Under which name an export's verdicts are kept.

Next month's file has another name, and an unrelated one may have the same name, columns and ids.
So exports are told apart by their content. Each store keeps a sample of the events of every export
that was reviewed in it. A new export continues a store if it has that sample's very rows, its
links far more often than chance explains, or the same attributes for the same ids.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from data_contracts import spelling
from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array, Graph
from data_contracts.storage.cases import CaseStore
from data_contracts.storage.formats import Format
from data_contracts.storage.manifests import MANIFEST_FILE, Manifest
from flows.home import cases_folder
from gadmore_core.learning import positions_of

_SAMPLED = 1000  # events
_SAME_ROWS = 0.9  # With this share of a sample's events unchanged, the export is the same or grew.
# So many links must recur, and such a share of them, beyond this multiple of what chance gives.
_MIN_LINKS, _MIN_SHARE, _BEYOND_CHANCE = 10, 0.1, 2
# So many nodes must have their attributes still, and such a share, counting distinct rows only.
_MIN_NODES, _SAME_ATTRIBUTES = 30, 0.5
_SHARED_IDS = 0.2  # With this share of a sample's ids present, the user is told of its store.


@dataclass(frozen=True)
class _Sample(Manifest):
    format = Format("export-sample", 1)

    title: str
    # Each has its two ends, its details and its first end's attributes, in order of that end.
    events: list[list[str]]


class Export:
    """A graph, to be compared with the exports that were reviewed before it."""

    def __init__(self, graph: Graph, title: str) -> None:
        self._graph, self._title = graph, title
        self._source, self._other = graph.event_ends
        self._other_names = graph.node_ids
        if graph.records.identifiers:  # In a table of entities, a value is a row's other end.
            column = graph.records.identifiers[0]
            self._other, self._other_names = column.codes(), pd.Index(column.levels, dtype=str)

    def settle_name(self, given: str | None) -> tuple[str, str]:
        """Enter this export in its store. Returns the store's name, and why it is that one."""
        sample = self._sample()
        digest = _digest(json.dumps(sample.events).encode())
        name, why = (given.lower(), "It was given with --name.") if given else self._name(digest)
        folder = cases_folder(name)
        CaseStore(folder)  # It makes the folder, which only its owner may read.
        sample.write(folder / "exports" / digest)
        return name, why

    def _name(self, digest: str) -> tuple[str, str]:
        advice = "--name chooses other verdicts."
        for folder, title, sample in self._earlier():
            store = folder.parent.parent.name
            known = sample[sample["source"] >= 0].drop_duplicates("source")
            tests = (self._links_recur, self._attributes_agree)
            if folder.name == digest or self._has(sample) or any(test(known) for test in tests):
                return store, f"This export repeats or continues {title}. --name chooses another."
            if advice.startswith("--") and (sample["source"] >= 0).mean() >= _SHARED_IDS:
                advice = f"If its ids mean the same as in {title}, start with --name {store}."
        stem = re.sub(r"\W+", "-", self._title.partition(".")[0]).strip("-")[:40]
        name = f"{stem or 'export'}-{digest[:6]}".lower()
        return name, f"This export does not seem to continue an earlier one. {advice}"

    def _sample(self) -> _Sample:
        known = np.flatnonzero((self._source >= 0) & (self._other >= 0))
        events = known[:: max(1, -(-len(known) // _SAMPLED))]
        events = events[self._source[events].argsort(kind="stable")]
        sources = self._source[events]
        ends = (self._graph.node_ids[sources], self._other_names[self._other[events]])
        cells = (*(map(str, end) for end in ends), self._details(events), self._attributes(sources))
        rows = list(map(list, zip(*cells, strict=True)))
        return _Sample(self._title, rows or [["", "", self._whole, ""]])

    def _details(self, events: Array) -> list[str]:
        """What tells an event from another between the same ends."""
        records = self._graph.records
        columns = [one.values[events].tolist() for one in (records.amount, records.time) if one]
        return (
            list(map(repr, zip(*columns, strict=True))) if columns else [self._whole] * len(events)
        )

    def _attributes(self, nodes: Array) -> list[str]:
        columns = self._graph.records.node_columns[:20]
        rows = ([spelling.cell(one, one.values[node]) for one in columns] for node in nodes)
        return [_digest(repr(row).encode()) for row in rows]

    @cached_property
    def _whole(self) -> str:
        """Bare links have no details, so all of them together stand in, with the features."""
        x, ids = self._graph.x, pd.util.hash_pandas_object(self._graph.node_ids, categorize=False)
        return _digest(self._links.tobytes() + repr((ids.sum(), x.shape, x[:1000].sum())).encode())

    @cached_property
    def _links(self) -> Array:
        """The key of each event's link, in ascending order."""
        return np.sort(_keys(self._source, self._other))

    def _count(self, source: Any, other: Any) -> int:
        """How many of these links the export has."""
        keys = _keys(source, other)
        keys = keys[keys >= 0]
        return int(np.sum(self._links.searchsorted(keys, "right") > self._links.searchsorted(keys)))

    def _earlier(self) -> Iterator[tuple[Path, str, pd.DataFrame]]:
        """The samples, the last opened first, with their ends as positions in this export."""
        paths = cases_folder("any").parent.glob(f"*/exports/*/{MANIFEST_FILE}")
        samples = []
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns):
            with suppress(InvalidDataError):  # Another store's damage must not stop this review.
                samples.append((path.parent, _Sample.read(path.parent)))
        if not samples:
            return
        rows = [(at, *event) for at, (_, sample) in enumerate(samples) for event in sample.events]
        table = pd.DataFrame(rows, columns=["sample", "source", "other", "details", "attributes"])
        table["source"] = positions_of(table["source"], self._graph.node_ids)
        table["other"] = positions_of(table["other"], self._other_names)
        for (folder, sample), (_, own) in zip(samples, table.groupby("sample"), strict=True):
            yield folder, sample.title, own

    def _has(self, sample: pd.DataFrame) -> bool:
        """Whether nearly all of the sample's events are in this export."""
        least = _SAME_ROWS * len(sample)
        if self._count(sample["source"], sample["other"]) < least:
            return False
        wanted, links = _keys(sample["source"], sample["other"]), _keys(self._source, self._other)
        near = np.flatnonzero(np.isin(links, wanted[wanted >= 0]))
        present = set(zip(links[near].tolist(), self._details(near), strict=True))
        events = zip(wanted.tolist(), sample["details"], strict=True)
        return sum(event in present for event in events) >= least

    def _links_recur(self, known: pd.DataFrame) -> bool:
        """Chance is what the same partners give for the ids next door, in the sample or the graph.

        That allows for hubs and for communities of neighbouring ids, which unrelated graphs share.
        """
        source, other = known[known["other"] >= 0][["source", "other"]].to_numpy().T
        chance = max(
            np.mean([self._count(np.roll(source, step), other) for step in (-1, 1)]),
            np.mean([self._count(source + step, other) for step in (-1, 1)]),
        )
        least = max(_MIN_LINKS, _MIN_SHARE * len(source)) + _BEYOND_CHANCE * chance
        return bool(self._count(source, other) >= least)

    def _attributes_agree(self, known: pd.DataFrame) -> bool:
        is_same = known["attributes"] == self._attributes(known["source"].to_numpy())
        least = max(_MIN_NODES, _SAME_ATTRIBUTES * len(known))
        return bool(known["attributes"][is_same].nunique() >= least)


def _keys(source: Any, other: Any) -> Array:
    """One number for each link. It is negative if either end is."""
    return np.asarray(source, np.int64) << 32 | np.asarray(other, np.int64)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
