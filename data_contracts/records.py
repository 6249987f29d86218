"""What a user's tables said about the nodes and edges, typed but otherwise as given."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

DAY = 86400  # in the seconds that dates are held in

# A smaller peer group says too little about what is typical, and could all be one ring.
MIN_PEERS = 10


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["number", "boolean", "date", "clock", "category", "text"]
    # NaN for an empty cell. Dates are seconds since 1970 in UTC, clock times are seconds since
    # midnight, and categories are positions in `levels`. Text is too varied to be used.
    values: NDArray[Any]
    levels: tuple[str, ...] = ()  # the most frequent first

    def take(self, rows: NDArray[Any]) -> Self:
        """The cells of these rows. Row -1 gives an empty cell."""
        is_complete = self.values.dtype.kind == "f" and rows.min(initial=0) >= 0
        cells = self.values if is_complete else np.append(self.values, np.float32("nan"))
        return replace(self, values=cells.take(rows))


@dataclass(frozen=True, eq=False, kw_only=True)
class Records:
    """Node columns have a cell for each node, and the others one for each edge."""

    node_columns: tuple[Column, ...] = ()
    peer_group: Column | None = None
    amount: Column | None = None
    time: Column | None = None  # dates, or numbers in a unit that is not known
    other_edge_columns: tuple[Column, ...] = ()
    amount_flows: bool = True  # as money does; a call's duration cannot be passed on
    directed: bool = False
    edges_are_events: bool = False  # or else an edge only says that two nodes are linked
    end_nouns: tuple[str, str] = ("source", "target")  # what the user calls the two ends

    @property
    def edge_columns(self) -> tuple[Column, ...]:
        return tuple(filter(None, (self.amount, self.time, *self.other_edge_columns)))

    def same_as(self, other: Self) -> bool:
        mine, theirs = self._cells(), other._cells()
        return (
            (self.directed, self.edges_are_events) == (other.directed, other.edges_are_events)
            and len(mine) == len(theirs)
            and all(
                np.array_equal(*pair, equal_nan=True) for pair in zip(mine, theirs, strict=True)
            )
        )

    def _cells(self) -> list[NDArray[Any]]:
        columns = (*self.node_columns, self.peer_group, *self.edge_columns)
        return [column.values for column in columns if column]
