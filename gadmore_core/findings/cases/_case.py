"""A node or a ring, with its reasons and the events behind each."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.sharing import distinct
from gadmore_core.findings._reasons import Reasons, sentence
from gadmore_core.findings.cases._casebook import Casebook
from gadmore_core.scoring.assessment import LEARNED

_MAX_EXPLAINED = 40  # members of a ring
_MAX_FURTHER = 8  # signals
_LEAST_SURPRISE = 1.0
_OF_ATTRIBUTES = ("attributes", "neighbours")  # Their sentences take a pass over every column.
_MOST_PICKED = 2 / 3  # of a case's events
_EPISODIC = ("flow", "timing", "change")  # These pick out events, even if they pick them all.


class Finding(NamedTuple):
    """One reason. For a ring, it is the sentence of the highest member with such evidence."""

    kind: str
    text: str
    events: Array  # those that it speaks of, for a ring over all its explained members
    node: int  # whose sentence it is
    num_members: int = 1  # that have this kind of evidence


class Case:
    """`members` are a ring's nodes, the highest first, or one node."""

    def __init__(self, book: Casebook, reasons: Reasons, members: Array) -> None:
        self.book, self.members, self._reasons = book, members, reasons
        self.is_ring, self.explained = len(members) > 1, members[:_MAX_EXPLAINED]

    @cached_property
    def events(self) -> Array:
        """All those in which a member took part."""
        return self.book.analysed.events_of(self.members)

    @cached_property
    def findings(self) -> list[Finding]:
        """The strongest first, but the facts before what was learned."""
        by_kind: dict[str, list[tuple[int, str]]] = {}
        for node, own in zip(self.explained, self._reasons.statements(self.explained), strict=True):
            for kind, text in own:
                by_kind.setdefault(kind, []).append((int(node), text))
        adding_much, findings = self._reasons.adding_much(self.members), []
        for kind, said in by_kind.items():
            cited = _union([self._reasons.cited(kind, one, self.book.analysed) for one, _ in said])
            node, text = said[0]
            findings.append(Finding(kind, text, cited, node, int(adding_much[kind].sum())))
        return sorted(findings, key=lambda one: (one.kind == LEARNED, -one.num_members))

    @cached_property
    def cited(self) -> Array:
        """The events behind any reason. In a chain, some of them are between other nodes."""
        return _union([finding.events for finding in self.findings])

    def most_telling(self, count: int) -> Array:
        """So many events: first the cited ones, of the shortest reason first, then the largest."""
        events = _union([self.cited, self.events])
        among = np.full(len(events), np.inf)  # how many events the shortest reason for each cites
        for finding in self.findings:
            at = events.searchsorted(finding.events)
            among[at] = np.minimum(among[at], len(at))
        return events[np.lexsort((-self.book.sizes(events), among))[:count]]

    def cites(self, events: Array) -> Array:
        """Which of these events are among the `picked` ones."""
        return np.isin(events, self.picked)

    @cached_property
    def episodes(self) -> list[Array]:
        """The events of each reason that picks some out, as one about nearly all does not."""
        most = _MOST_PICKED * len(self.events)
        return [
            one.events
            for one in self.findings
            if len(one.events) and (one.kind in _EPISODIC or len(one.events) <= most)
        ]

    @cached_property
    def picked(self) -> Array:
        """The events that stand out, which are those of all the `episodes`."""
        return _union(self.episodes)

    @cached_property
    def further(self) -> list[Finding]:
        """What else is unusual about a single node, though too little to be among its reasons."""
        assessment, node = self._reasons.assessment, int(self.members[0])
        if self.is_ring or assessment.evidence is None:
            return []
        added = {
            name: assessment.contributions[signal.weighed_as][node]
            for name, signal in assessment.evidence.signals.items()
            if signal.surprise[node] >= _LEAST_SURPRISE and signal.kind not in _OF_ATTRIBUTES
        }
        found, said = [], {finding.text for finding in self.findings}
        for name in sorted(added, key=lambda name: -added[name])[:_MAX_FURTHER]:
            signal = assessment.evidence.signals[name]
            (phrase,) = signal.phrases(self.members)
            if phrase and sentence(phrase) not in said:
                said.add(sentence(phrase))
                found.append(
                    Finding(signal.kind, sentence(phrase), _union([signal.events(node)]), node)
                )
        return found


def _union(events: list[Array]) -> Array:
    return distinct(np.concatenate([np.empty(0, np.int64), *events]))
