"""The events while they are being read."""

from dataclasses import dataclass, field, replace

import numpy as np

from data_contracts.graph import Array
from data_contracts.records import Origin, Records
from gadmore_core.reading.events._table import EdgeTable


@dataclass
class Draft:
    """Every array has an entry for each row that is still in the table's sheet."""

    table: EdgeTable
    records: Records  # its amounts keep their signs until the direction is settled
    ids: Array | None  # the user's ids as numbers, or -1; None unless some id repeats
    inward: Array | None = None  # true where a statement lists the row as money in
    is_reversal: Array | None = None  # true where the row sends an earlier payment back
    cells: list[Array] = field(default_factory=list)  # of all typed columns, to compare rows by

    @property
    def ends(self) -> Array:
        assert self.records.ends is not None
        return self.records.ends

    @property
    def is_money(self) -> bool:
        return self.records.amount is not None and self.records.amount_flows

    @property
    def sums(self) -> list[Array]:
        """The amounts and currencies, where the table has them."""
        return [column.values for column in (self.records.amount, self.records.currency) if column]

    @property
    def links(self) -> list[Array]:
        """The cells of an entity table's link columns, which take the place of the other party."""
        return [column.values for column in self.records.identifiers]

    @property
    def times(self) -> Array:
        """Zero where a row has none."""
        time = self.records.time
        return np.nan_to_num(time.values) if time else np.zeros(self.ends.shape[1])

    def origin(self, id_column: str | None) -> Origin:
        sheet = self.table.sheet
        ids = sheet.columns[id_column] if id_column else None
        return Origin(sheet.title, sheet.row_numbers, ids, sheet.parts)

    def turned(self, rows: Array) -> Array:
        """The ends, with source and target swapped where `rows` is true."""
        return np.where(rows, self.ends[::-1], self.ends)

    def turn(self, rows: Array) -> None:
        self.records = replace(self.records, ends=self.turned(rows))

    def drop(self, positions: Array, why: str) -> None:
        """Remove these rows, and count them under `why`."""
        gone = np.zeros(self.ends.shape[1], dtype=bool)
        gone[positions] = True
        self.table.sheet.drop(gone, why)
        self.records = self.records.take_events(np.flatnonzero(~gone))
        self.ids, self.inward, self.is_reversal = (
            None if array is None else array[~gone]
            for array in (self.ids, self.inward, self.is_reversal)
        )
        self.cells = [cells[~gone] for cells in self.cells]
