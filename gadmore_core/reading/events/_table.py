"""The typed columns of an edge table, from which each role takes its own."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.limits import MAX_EDGE_MAGNITUDE
from data_contracts.read_options import NONE, ReadOptions, flag_of
from data_contracts.records import Column
from data_contracts.wording import listed, quoted
from gadmore_core.reading import names, terms
from gadmore_core.reading.cells import CellReader, are_unix_times, could_be_ids, usable_columns
from gadmore_core.reading.parties import Ends
from gadmore_core.reading.sheets import Sheet

_ROLES = ("amount", "debit", "credit", "currency", "time", "status", "direction", "event_id")
_IN_WORDS = ("currency", "status", "direction")
_NAMES_WORDS = names.STATUS | names.CURRENCY | names.MAY_BE_CURRENCY | names.ZONE | names.DIRECTION
_NAMES_WORDS |= names.OUTGOING | names.INCOMING | terms.OUTCOMES | terms.REVERSAL
_STOPPED, _WHEN = terms.FAILED | terms.UNDONE, names.TIME_UNITS | {"at", "on"}
_SAMPLE, _MAX_WORDS = 2000, 200

# A column of this name that cannot be read as such is a mistake, and no category or identifier.
_SURELY = {"amount": ("amount",), "time": ("timestamp", "datetime", "date", "time")}
_FITTING_KINDS = {
    "amount": {"number"},
    "debit": {"number"},
    "credit": {"number"},
    "time": {"date", "clock", "number"},
}
_MAX_TIME_WORDS = 7  # such as morning and evening, or the days of the week


class EdgeTable:
    """After `type_columns`, `columns` holds those that no role has claimed yet.

    An entity table has `links`, and its entity column is both of its `ends`.
    """

    def __init__(
        self,
        sheet: Sheet,
        ends: Ends,
        options: ReadOptions,
        audit: Audit,
        links: Sequence[str] = (),
    ) -> None:
        self.sheet, self.ends, self.options, self.audit = sheet, ends, options, audit
        self.links = links
        self.attributes: set[str] = set()  # the columns that never change within an entity
        self.signed_value: str | None = None  # the column that would be the amount, but is no sum
        self.reader = CellReader(sheet, options, audit)
        excluded = {sheet.find(name) for name in options.exclude}
        self.included = {sheet.find(name) for name in options.include}
        self.names = [name for name in sheet.columns if name not in {*excluded, *ends, *links}]
        self.given: dict[str, str] = {}  # by role, the columns that the user named
        self.absent: set[str] = set()  # the roles that the user ruled out
        for role in _ROLES:
            name = getattr(options, role)
            if name and str(name).lower() == NONE and not sheet.find(name):
                self.absent.add(role)
            elif name:
                self.given[role] = sheet.require(name)
                if self.given[role] in (*ends, *links):
                    use = "the entity or a link" if links else "an end of each edge"
                    problem = f"it is {use}, so it cannot be given to {flag_of(role)}"
                    raise sheet.error(problem, self.given[role])
        self.empty = {n for n in self.names if sheet.columns[n].null_count == len(sheet)}
        self.columns: dict[str, Column] = {}
        self._words: dict[str, Column] = {}

    def type_columns(self, event_id: str | None) -> None:
        # A status such as "00" or a direction such as "-" would not survive as a number.
        said = [self.given.get(role) for role in _IN_WORDS]
        for name in dict.fromkeys(filter(None, (*said, *self.names))):
            if name in said or (name not in self.empty and self._may_hold_words(name)):
                self._words[name] = self.reader.category(name)
            elif names.mentions(name, _STOPPED) and names.ends_in(name, _WHEN):
                # A date under a name such as cancelled_at says that it happened.
                happened = self.sheet.columns[name].is_valid().to_numpy()
                self._words[f"{name} set"] = Column(
                    f"{name} set", "category", 1.0 * happened, ("no", "yes")
                )
        roles = self._sure_roles()
        examples = {name: self.sheet.columns[name][:_SAMPLE].drop_null()[:1] for name in roles}
        times = {name for name in self.names if names.ends_in(name, names.TIME_UNITS)}
        times |= {self.given["time"]} if "time" in self.given else set()
        if not self.sheet.has_header:
            times |= {name for name in self.names if are_unix_times(self.sheet.columns[name])}
        ids = [*self.ends, *self.links, *filter(None, [event_id])]
        typed = usable_columns(self.reader, ids, times, roles, MAX_EDGE_MAGNITUDE)
        self.columns = {column.name: column for column in typed}
        self._words |= {column.name: column for column in self.reader.units.values()}
        for name, role in roles.items():
            self._check_fits(name, role, examples[name])

    def of_kind(self, *kinds: str) -> list[Column]:
        return [column for column in self.columns.values() if column.kind in kinds]

    def candidates(self, role: str) -> list[Column]:
        """The columns of a few words that may play a role; only the user's, if they named one."""
        if role in self.given:
            return [self._words[self.given[role]]]
        found = {column.name: column for column in self.of_kind("category")} | self._words
        taken = {*self.given.values(), *self.included}
        return [] if role in self.absent else [found[name] for name in found if name not in taken]

    def claim(self, columns: Iterable[Column]) -> None:
        """These have a role, or restate one, so they are no further evidence."""
        for column in list(columns):
            self.columns.pop(column.name, None)
            self._words.pop(column.name, None)

    def levels_named(self, column: Column, values: Sequence[str], option: str) -> set[str]:
        """The levels that the user listed for an option, in any letter case."""
        levels = {level.casefold(): level for level in column.levels}
        if not any(str(value).casefold() in levels for value in values) and values:
            raise self.sheet.error(
                f"it has none of the values given to {flag_of(option)}; it has "
                f"{listed(map(quoted, column.levels))}",
                column.name,
            )
        return {levels.get(str(value).casefold(), "") for value in values}

    def title(self, column: Column) -> str:
        return self.reader.title(column.name)

    def note(self, inference: str, *options: str) -> None:
        self.audit.inferred.append(f"{inference} {overridden_by(*options)}")

    def _may_hold_words(self, name: str) -> bool:
        if not names.mentions(name, _NAMES_WORDS) or names.mentions(name, names.LABEL):
            return False
        first = self.sheet.columns[name][:_SAMPLE]
        return could_be_ids(first) and len(pc.unique(first)) <= _MAX_WORDS

    def _sure_roles(self) -> dict[str, str]:
        """By column, the roles that the user gave it or that its name leaves no doubt of."""
        open_roles = [role for role in _SURELY if role not in {*self.given, *self.absent}]
        roles = {
            name: role
            for role in open_roles
            for name in self.names
            if names.key_of(name) in _SURELY[role]
        }
        return roles | {name: role for role, name in self.given.items() if role in _FITTING_KINDS}

    def _check_fits(self, name: str, role: str, example: pa.ChunkedArray) -> None:
        column = self.columns.get(name)
        if column is None or column.kind in _FITTING_KINDS[role]:
            return
        if role in self.given or role == "amount" or len(column.levels) > _MAX_TIME_WORDS:
            shown = quoted(example[0] if len(example) else column.levels[0])
            raise self.sheet.error(
                f"values such as {shown} cannot be read as the {role}; respell them, or leave the "
                "column out with --exclude",
                name,
            )


def overridden_by(*options: str) -> str:
    """The end of an audit's line, which names the flags for these fields of `ReadOptions`."""
    return f"({' and '.join(map(flag_of, options))} override{'s' * (len(options) == 1)})"
