"""Some events in words: how many, how much, with whom and when."""

from datetime import datetime

import numpy as np

from data_contracts import spelling
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Records
from data_contracts.wording import counted

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


class Wording:
    """Each method takes positions in `records`, and speaks in the nouns and units of the export."""

    def __init__(self, records: Records) -> None:
        self._records, self.noun = records, records.event_noun

    def count(self, count: int) -> str:
        return counted(count, self.noun)

    def parties(self, others: Array, noun: str) -> str:
        """`others` has the counterparty of each event."""
        known = len(set(others.tolist()) - {NOBODY})
        return counted(known, noun) if known else f"an unknown {noun}"

    def total(self, events: Array) -> str:
        """The sum of the amounts, apart for each currency."""
        amount, currency = self._records.amount, self._records.currency
        assert amount is not None
        values = amount.values[events].astype(np.float64)
        if currency is None:
            return self._named(spelling.number(np.nansum(values)))
        codes, names = currency.take(events).codes(), (*currency.levels, "(no currency)")
        return " and ".join(
            f"{spelling.number(np.nansum(values[codes == code]))} {names[code]}"
            for code in np.unique(codes)
        )

    def _named(self, figure: str) -> str:
        """Money needs no name, but a duration or a count of bytes does."""
        assert self._records.amount is not None
        return figure if self._records.amount_flows else f"{figure} ({self._records.amount.name})"

    def period(self, events: Array) -> str:
        """As in ` between 3 and 8 March 2025`, with its space. It is empty without times."""
        column = self._records.time
        times = [time for time in column.values[events].tolist() if time == time] if column else []
        if column is None or not times:
            return ""
        first, last = min(times), max(times)
        if column.kind != "date":
            start, end = spelling.cell(column, first), spelling.cell(column, last)
            span = (
                f"at {column.name} {start}"
                if first == last
                else f"between {column.name} {start} and {end}"
            )
            return f" {span}"
        return f" {_between(column.moment(first), column.moment(last))}"


def _between(first: datetime, last: datetime) -> str:
    end = f"{last.day} {_MONTHS[last.month - 1]} {last.year}"
    if first.date() == last.date():
        hours = f" between {first:%H:%M} and {last:%H:%M}"
        return f"on {end}{hours if (first.hour, first.minute) != (last.hour, last.minute) else ''}"
    start = f"{first.day}"
    if (first.year, first.month) != (last.year, last.month):
        start += f" {_MONTHS[first.month - 1]}" + f" {first.year}" * (first.year != last.year)
    return f"between {start} and {end}"
