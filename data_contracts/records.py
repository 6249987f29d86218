"""What a user's tables said about the nodes, and about the events between them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from data_contracts.sharing import are_linking, linked_pairs

DAY = 86400  # in the seconds that dates are held in
NOBODY = -1  # in place of a node, where the export does not know one of an event's parties

# A smaller peer group says too little about what is typical, and could all be one ring.
MIN_PEERS = 10
ROLE_COLUMN = "inferred role"  # the name of peer groups that no column of the user's gave

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Zone(NamedTuple):
    """The time zone that an export uses from some moment on."""

    since: float
    zone: tzinfo


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a user's table, with its cells as numbers."""

    name: str
    kind: Literal["number", "boolean", "date", "clock", "category", "text"]
    # NaN for an empty cell. Dates are seconds since 1970 in UTC, clock times are seconds since
    # midnight, and categories are positions in `levels`. Text is too varied to be used.
    values: NDArray[Any]
    levels: tuple[str, ...] = ()  # the most frequent first
    zones: tuple[Zone, ...] = ()  # in order of time; empty if the dates were written without one

    def take(self, rows: NDArray[Any]) -> Self:
        """The cells of these rows. Row -1 gives an empty cell."""
        is_complete = self.values.dtype.kind == "f" and rows.min(initial=0) >= 0
        cells = self.values if is_complete else np.append(self.values, np.float32("nan"))
        return replace(self, values=cells.take(rows))

    def codes(self) -> NDArray[Any]:
        """A category's cells as positions in `levels`, and -1 for an empty cell."""
        return np.nan_to_num(self.values, nan=-1).astype(np.int32)

    def moment(self, seconds: float) -> datetime:
        """One of this column's dates as the export wrote it: in its zone, or without one."""
        moment = _EPOCH + timedelta(seconds=float(seconds))
        if not self.zones:
            return moment.replace(tzinfo=None)
        begun = [zone for since, zone in self.zones if since <= seconds]
        return moment.astimezone(begun[-1] if begun else self.zones[0].zone)


class Outcome(IntEnum):
    """Only a completed payment moves money and links its two parties."""

    PENDING = 0
    FAILED = 1
    COMPLETED = 2
    UNDONE = 3  # its money was sent back


@dataclass(frozen=True, eq=False)
class Origin:
    """Where each event came from."""

    file: str  # or the folder, pattern or archive that holds the parts
    rows: NDArray[Any]  # as the user's editor numbers them
    ids: pa.ChunkedArray | None = None  # the user's own, as written
    parts: pa.DictionaryArray | None = None  # the name of each event's part; None without parts

    def take(self, events: NDArray[Any]) -> Self:
        """The origin of the events at these positions."""
        ids, parts = (None if own is None else own.take(events) for own in (self.ids, self.parts))
        return replace(self, rows=self.rows[events], ids=ids, parts=parts)

    def event_ids(self) -> pa.ChunkedArray:
        """The user's own ids, or else the places."""
        return pa.chunked_array([self.places()]) if self.ids is None else self.ids

    def places(self) -> pa.Array:
        """Each event's row. Among parts, it follows the part's name, as in `march.csv:17`."""
        rows = pa.array(self.rows)
        if self.parts is None:
            return rows
        texts = (own.cast(pa.large_string()) for own in (self.parts, rows, pa.scalar(":")))
        return pc.binary_join_element_wise(*texts)


@dataclass(frozen=True, eq=False, kw_only=True)
class Records:
    """Node columns have a cell for each node, and all else has one for each event.

    An event is a row of an edge table, such as a payment, a call or a rating. The graph's edges
    are the events that were completed between two known parties.

    In a table of entities, each row is an event from its entity to NOBODY, and the edges link the
    entities that share a value of `identifiers`, whatever the outcome of their events.
    """

    node_columns: tuple[Column, ...] = ()
    peer_group: Column | None = None

    # [2, num_events]: who paid and who was paid, or NOBODY. None for a graph from a matrix.
    ends: NDArray[Any] | None = None
    origin: Origin | None = None
    amount: Column | None = None  # never negative
    currency: Column | None = None
    rating: Column | None = None  # what the source thinks of the target; higher is better
    time: Column | None = None  # dates, or numbers in a unit that is not known
    status: Column | None = None  # in the user's words
    outcomes: NDArray[Any] | None = None  # what each status means; None if all were completed
    identifiers: tuple[Column, ...] = ()  # an entity table's link columns, as categories
    other_edge_columns: tuple[Column, ...] = ()
    # The ends and origins of the payments and reversals that cancelled, and so are no events.
    cancelled: "Records | None" = None

    amount_flows: bool = True  # as money does; a call's duration cannot be passed on
    directed: bool = False
    end_nouns: tuple[str, str] = ("source", "target")  # what the user calls the two ends

    @property
    def edge_columns(self) -> tuple[Column, ...]:
        roles = (self.amount, self.currency, self.rating, self.time, self.status)
        return (*filter(None, roles), *self.identifiers, *self.other_edge_columns)

    @property
    def event_noun(self) -> str:
        """What a sentence calls one event."""
        if self.amount:
            return "payment" if self.amount_flows else "event"
        return "rating" if self.rating else "event" if self.time or self.identifiers else "link"

    @property
    def node_noun(self) -> str:
        """What a sentence calls any node, whichever end of an event it is at."""
        if self.identifiers and self.end_nouns[0] != "source":
            return self.end_nouns[0]
        return "account" if self.amount and self.amount_flows else "node"

    def completed(self) -> NDArray[Any] | bool:
        """Which events went through."""
        return True if self.outcomes is None else self.outcomes == Outcome.COMPLETED

    def only_completed(self) -> Self:
        """These records without the events that did not go through."""
        return self if self.outcomes is None else self.take_events(np.flatnonzero(self.completed()))

    def links(self) -> NDArray[Any]:
        """The edges of the graph, `[2, num_edges]`."""
        assert self.ends is not None
        if self.identifiers:
            return linked_pairs(self.ends[0], map(Column.codes, self.identifiers))
        if self.outcomes is None and self.ends.min(initial=0) != NOBODY:
            return self.ends
        return self.ends.compress(self.are_links(slice(None)), axis=1)

    def are_links(self, events: NDArray[Any] | slice) -> NDArray[Any]:
        """Which of these events are edges, or have a shared value that makes edges."""
        assert self.ends is not None
        if self.identifiers:
            found = [are_linking(self.ends[0], column.codes()) for column in self.identifiers]
            return np.any(found, axis=0)[events]
        known = (self.ends[:, events] != NOBODY).all(axis=0)
        return (
            known if self.outcomes is None else known & (self.outcomes[events] == Outcome.COMPLETED)
        )

    def take_events(self, events: NDArray[Any]) -> Self:
        """These records with only the events at these positions."""

        def taken(column: Column | None) -> Column | None:
            return column and column.take(events)

        return replace(
            self,
            ends=None if self.ends is None else self.ends.take(events, axis=1),
            origin=self.origin and self.origin.take(events),
            amount=taken(self.amount),
            currency=taken(self.currency),
            rating=taken(self.rating),
            time=taken(self.time),
            status=taken(self.status),
            outcomes=None if self.outcomes is None else self.outcomes[events],
            identifiers=tuple(column.take(events) for column in self.identifiers),
            other_edge_columns=tuple(column.take(events) for column in self.other_edge_columns),
        )

    def same_as(self, other: Self) -> bool:
        mine, theirs = self._cells(), other._cells()
        return (
            (self.directed, self.amount_flows) == (other.directed, other.amount_flows)
            and len(self.identifiers) == len(other.identifiers)
            and len(mine) == len(theirs)
            and all(
                np.array_equal(*pair, equal_nan=True) for pair in zip(mine, theirs, strict=True)
            )
        )

    def _cells(self) -> list[NDArray[Any]]:
        columns = (*self.node_columns, self.peer_group, *self.edge_columns)
        arrays = [array for array in (self.ends, self.outcomes) if array is not None]
        return arrays + [column.values for column in columns if column]
