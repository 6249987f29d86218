"""What the learner sees of each node. It is built once for a graph, whatever the verdicts."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from data_contracts.graph import Array
from data_contracts.memory import check_room
from data_contracts.wording import quoted
from gadmore_core.evidence import EvidenceTable
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning._attributes import Source, attribute_sources
from gadmore_core.learning._event_summaries import event_sources
from gadmore_core.learning._ranks import levels, ranks
from gadmore_core.learning._surroundings import among_neighbours
from gadmore_core.numerics.parallel import in_parallel

_OWN, _SURPRISE, _NEAR, _FAR, _HIGHEST, _LOWEST = "own", "surprise", "near", "far", "max", "min"
_WHOSE = {
    _OWN: "its",
    _SURPRISE: "its",
    _NEAR: "its neighbourhood's",
    _FAR: "its wider neighbourhood's",
    _HIGHEST: "its neighbourhood's",
    _LOWEST: "its neighbourhood's",
}
_SCORE = "zero-shot score"
_REGION_STEPS = 3
_MAX_SHARED = 160  # attributes that are also summed up over the neighbours
_AT_ONCE = 32
_SCRATCH_BYTES = 200  # for each node


class Feature(NamedTuple):
    """One row of the table."""

    view: str
    name: str
    is_attribute: bool = False

    @property
    def is_own(self) -> bool:
        return self.view in (_OWN, _SURPRISE)

    @property
    def is_own_attribute(self) -> bool:
        return self.is_own and self.is_attribute

    @property
    def is_score(self) -> bool:
        return self.name == _SCORE and not self.is_attribute

    @property
    def is_signal(self) -> bool:
        """Whether it is a signal's surprise, as `levels` gives it."""
        return self.view == _SURPRISE and not self.is_score

    def described(self, direction: int) -> str:
        """What a reason calls a low (-1), any (0) or a high value, as in `its high 'age'`."""
        is_category = self.is_own_attribute and " = " in self.name
        level = (("lack of ", "", "") if is_category else ("low ", "", "high "))[direction + 1]
        return f"{_WHOSE[self.view]} {level}{quoted(self.name)}"


CONTACT = Feature("contact", "verdicts")  # stands for each of the features that verdicts give


@dataclass(frozen=True)
class Features:
    """Every value is a byte. Most are ranks within the graph, so they carry over to another."""

    table: Array  # [features, num_nodes]
    features: list[Feature]
    keys: Array  # [features], digests that find the same feature in another export
    role: Array  # [num_nodes], a position in `role_keys`
    role_keys: Array
    axes: Array  # those along which a wide matrix was reduced


def features_of(
    analysed: AnalysedGraph, evidence: EvidenceTable, scores: Array, axes: Array
) -> Features:
    """The attributes, the evidence and the zero-shot `scores`, and the same of the neighbours."""
    role, role_names = analysed.roles
    attributes = _varying(attribute_sources(analysed.graph, axes))
    structure = _varying(_structure(analysed, evidence, scores))
    signals = evidence.signals
    surprises = _varying((name, signal.surprise.view) for name, signal in signals.items())
    measured = ((name, signals[name].value) for name in evidence.behaviour)
    values = _varying((name, value.view) for name, value in measured if value is not None)
    summaries = _varying(event_sources(analysed.graph))
    own = {Feature(_OWN, name, True): row for name, row in attributes.items()}
    own |= {
        Feature(_OWN, name): row
        for name, row in (structure | surprises | values | summaries).items()
    }
    own |= {
        Feature(_SURPRISE, name): levels(evidence.signals[name].surprise) for name in surprises
    } | {Feature(_SURPRISE, _SCORE): levels(scores / 2)}
    for number, name in enumerate(role_names if len(role_names) <= _MAX_SHARED else ()):
        own[Feature(_OWN, f"role of {name}")] = np.uint8(255) * (role == number)

    described = [(name, True, row) for name, row in attributes.items()][:_MAX_SHARED]
    count = len(described)
    described += [(name, False, row) for name, row in structure.items()]
    shared = described + [(name, False, row) for name, row in surprises.items()]
    views = {_NEAR: shared, _FAR: shared, _HIGHEST: described, _LOWEST: described}
    features = [*own, *(Feature(view, *one[:2]) for view, some in views.items() for one in some)]
    num_nodes, rows = len(scores), [row for *_, row in shared]
    check_room("learning from labels", (len(features) + _SCRATCH_BYTES) * num_nodes)
    table = np.empty((len(features), num_nodes), np.uint8)
    sizes = np.cumsum([len(own), *map(len, views.values())])
    first, near, far, highest, lowest = np.split(table, sizes[:-1])
    np.stack(list(own.values()), out=first)
    if rows:
        np.stack(rows, out=far)  # These rows are free until the second step fills them.
    del own, attributes, surprises, values, summaries, described, shared, views, rows
    # Attributes are averaged with the node's own and over several steps, which describes its group
    # and its region. The evidence is kept apart from the node's own, which it may contrast with.
    adjacency, some, rest = analysed.adjacency, slice(count), slice(count, None)
    among_neighbours(adjacency, far[some], near[some], highest[some], lowest[some], with_own=True)
    for step in range(_REGION_STEPS):
        among_neighbours(adjacency, (far if step else near)[some], far[some], with_own=True)
    among_neighbours(adjacency, far[rest], near[rest], highest[rest], lowest[rest])
    among_neighbours(adjacency, near[rest], far[rest])
    return Features(table, features, _digests(features), role, _digests(role_names), axes)


def _varying(sources: Iterable[Source]) -> dict[str, Array]:
    """The ranks of each source that differs between nodes."""
    found, remaining = [], iter(sources)
    while some := list(islice(remaining, _AT_ONCE)):  # Each holds a column of floats.
        found += in_parallel(lambda source: (source[0], ranks(source[1]())), some)
    return {name: row for name, row in found if row.min() < row.max()}


def _structure(analysed: AnalysedGraph, evidence: EvidenceTable, scores: Array) -> Iterator[Source]:
    degree = np.diff(analysed.adjacency.indptr).astype(np.float32)
    yield _SCORE, lambda: scores
    yield "number of neighbours", lambda: degree
    yield "clustering", lambda: evidence.triangles / np.maximum(degree * (degree - 1), 1)


def _digests(items: Iterable[object]) -> Array:
    """A saved lesson holds these in place of names, which may quote the user's data."""
    texts = (repr(tuple(item) if isinstance(item, tuple) else item).casefold() for item in items)
    return np.frombuffer(b"".join(hashlib.sha256(t.encode()).digest()[:8] for t in texts), "<i8")
