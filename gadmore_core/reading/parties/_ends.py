"""Which two columns of an edge table name the ends of each edge."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from data_contracts.read_options import ReadOptions
from data_contracts.wording import listed
from gadmore_core.reading import names
from gadmore_core.reading.cells import could_be_ids
from gadmore_core.reading.parties._unnamed_ends import (
    are_alike,
    ends_by_position,
    identifies_rows,
)
from gadmore_core.reading.sheets import Sheet

_Pair = tuple[str, str]

_MAX_SEARCHED_COLUMNS = 60
_ROLES = names.SOURCE | names.TARGET
_NAMES_A_NODE = names.ID | names.MAY_IDENTIFY | names.COUNTERPARTS
_DESCRIBES_AN_EDGE = names.LABEL | names.RATING | names.CODE | names.TIME_UNITS | names.FREE_TEXT
_DESCRIBES_AN_EDGE |= {*names.MONEY, *names.QUANTITY, "currency", "ccy", "status", "sts"}
# With no other words, these name an amount, a time or a direction more often than a node.
_WEAK_ROLES = names.OUTGOING | names.INCOMING | names.DIRECTION | names.BALANCE
_WEAK_ROLES |= {"start", "end", "ind", "indicator", "flag", "or"}
_PLAIN = names.vocabulary("target id node")
_KEYS = names.ID | names.ACTORS | {"node", "number", "no", "ip", "host", "h"}


class Ends(NamedTuple):
    """The names of the two columns."""

    source: str
    target: str

    @property
    def kind(self) -> Literal["payer", "statement", "holder", "unnamed"]:
        """What the names say about who pays.

        A sender surely pays, and the account of a statement may be paid as well. A customer is a
        holder of whom either may be true. The names source and target say no more than numbers.
        """
        is_plain = names.mentions(self.target, {"target"}) and names.is_only(self.target, _PLAIN)
        if self.source.isdigit() or (is_plain and not names.mentions(self.source, names.SENDER)):
            return "unnamed"
        if names.mentions(self.source, names.SOURCE):
            return "payer"
        is_account = names.mentions(self.source, names.ACCOUNT | {"iban"})
        if names.mentions(self.target, names.OTHER_PARTY) or (
            is_account and not names.mentions(self.target, names.COUNTERPARTS)
        ):
            return "statement"
        return "holder"


def end_columns(sheet: Sheet, options: ReadOptions) -> Ends:
    """Find the source and the target in `sheet`, unless `options` names them."""
    if len(sheet.columns) < 2:
        raise sheet.error(
            f"an edge table needs a column for each end, but has only {listed(sheet.columns)}"
        )
    source, target = (name and sheet.require(name) for name in (options.source, options.target))
    if source and target:
        pairs = [(source, target)]
    else:
        excluded = {sheet.find(name) for name in options.exclude}
        pairs = _likely_pairs(sheet, [name for name in sheet.columns if name not in excluded])
        if source or target:
            others = {name for pair in pairs if (source or target) in pair for name in pair}
            pairs = [(source or name, target or name) for name in others - {source or target}]
    if len(pairs) != 1 or pairs[0][0] == pairs[0][1]:
        choices = " or ".join(f"{first} and {second}" for first, second in pairs[:4])
        raise sheet.error(
            f"it is not clear which columns are the ends of each edge"
            f"{f' ({choices})' if pairs else ''}; name them with --source and --target. "
            "If the rows are no edges, but logins, orders or the like, give --entity and --link. "
            f"The columns are {listed(sheet.columns, 40)}"
        )
    return Ends(*pairs[0])


def _likely_pairs(sheet: Sheet, columns: list[str]) -> list[_Pair]:
    columns = [name for name in columns[:_MAX_SEARCHED_COLUMNS] if not names.is_row_number(name)]
    if not sheet.has_header or all(map(str.isdigit, columns)):
        return ends_by_position(sheet, columns)
    subjects = [
        name
        for name in columns
        if not names.mentions(name, _DESCRIBES_AN_EDGE) and could_be_ids(sheet.columns[name])
    ]
    strong = [name for name in subjects if not (len(name) > 1 and names.is_only(name, _WEAK_ROLES))]
    subjects = strong if len(strong) > 1 else subjects
    of_nodes = [name for name in subjects if names.is_only(name, _NAMES_A_NODE | _ROLES)]
    named = (
        _preferring_keys(_by_role(of_nodes))
        or _numbered(of_nodes)
        or _preferring_keys(_two_sided(of_nodes))
        or _by_role(subjects)
        or _numbered(subjects)
    )
    if named or len(columns) == 2:
        return named or [_in_order(*columns)]
    # An event's id is no party, even where a ledger repeats it for the debit and the credit.
    subjects = [name for name in subjects if not _is_an_events_id(name)]
    if len(subjects) > 2:
        subjects = [name for name in subjects if not names.is_only(name, names.ID)]
    subjects = [name for name in subjects if not identifies_rows(sheet, name, subjects)]
    if len(subjects) == 2:
        return [_in_order(*subjects)]
    return [_in_order(*pair) for pair in combinations(subjects, 2) if are_alike(sheet, *pair)]


def _is_an_events_id(name: str) -> bool:
    return names.mentions(name, names.EVENT) and names.is_only(name, names.EVENT | names.EVENT_ID)


def _in_order(first: str, second: str) -> _Pair:
    """As in the file, unless one name alone tells, as in `payee,account`."""

    def leaning(name: str) -> int:
        is_target = names.mentions(name, names.TARGET | names.COUNTERPARTS)
        return is_target - names.mentions(name, names.SOURCE)

    return (second, first) if leaning(first) > leaning(second) else (first, second)


def _by_role(columns: Sequence[str]) -> list[_Pair]:
    """Such as from_account and to_account. Names that are otherwise equal come first."""
    pairs = [
        (first, second)
        for first, second in permutations(columns, 2)
        if names.mentions(first, names.SOURCE) and names.mentions(second, names.TARGET)
    ]

    def rest(name: str) -> list[str]:
        return [word for word in names.words_in(name) if word not in _ROLES]

    return [pair for pair in pairs if rest(pair[0]) == rest(pair[1])] or pairs


def _preferring_keys(pairs: list[_Pair]) -> list[_Pair]:
    """sender_id is a better key than sender_account, that than sender, and that than a name."""
    for vocabulary in (names.ID, _KEYS, _ROLES):
        if better := [pair for pair in pairs if all(names.ends_in(n, vocabulary) for n in pair)]:
            return better
    return pairs


def _numbered(columns: Sequence[str]) -> list[_Pair]:
    """Such as node1 and node2, user_a and user_b, or a name given twice."""
    pairs = []
    for pair in combinations(sorted(columns, key=names.natural_order), 2):
        first, second = (" ".join(names.words_in(name)) for name in pair)
        steps = (("0", "1"), ("1", "2"), ("a", "b"), ("i", "j"))
        successors = {re.sub(rf"\b{one}\b", two, first) for one, two in steps} | {f"{first} 1"}
        if second in successors - {first}:
            pairs.append(pair)
    return pairs


def _two_sided(columns: Sequence[str]) -> list[_Pair]:
    return [
        (first, second)
        for first, second in permutations(columns, 2)
        if names.mentions(first, names.ACTORS | {"iban"})
        and not names.mentions(first, names.OTHER_PARTY)
        and names.mentions(second, names.COUNTERPARTS)
    ]
