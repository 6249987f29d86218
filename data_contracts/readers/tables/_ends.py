"""Which two columns of an edge table name the ends of each edge."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations

import pyarrow.compute as pc

from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.readers.cells import could_be_ids
from data_contracts.readers.sheets import Sheet, as_text
from data_contracts.wording import listed

_Pair = tuple[str, str]

_MAX_SEARCHED_COLUMNS = 60
_MAX_UNNAMED_COLUMNS = 12
_SAMPLE = 5000
_MIN_SHARED = 5
_ROLES = names.SOURCE | names.TARGET
_NAMES_A_NODE = names.ID | names.MAY_IDENTIFY | names.COUNTERPARTS
_DESCRIBES_AN_EDGE = names.LABEL | names.RATING | names.CODE | {*names.AMOUNT, *names.TIME}
# Alone, these more often name an amount or a time than a node.
_WEAK_ROLES = frozenset({"debit", "credit", "start", "end"})
_KEYS = names.ID | names.ACTORS | {"acct", "node", "number", "no", "ip", "host", "h"}


def end_columns(sheet: Sheet, options: ReadOptions) -> _Pair:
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
            f"The columns are {listed(sheet.columns, 40)}"
        )
    return pairs[0]


def are_different_things(source: str, target: str) -> bool:
    """As a user and a product are, even if both are called 17."""
    return names.mentions(source, names.ACTORS) and (
        names.mentions(target, names.OBJECTS) and not names.mentions(source, names.OBJECTS)
    )


def _likely_pairs(sheet: Sheet, columns: list[str]) -> list[_Pair]:
    columns = [name for name in columns[:_MAX_SEARCHED_COLUMNS] if not names.is_row_number(name)]
    if not sheet.has_header or all(map(str.isdigit, columns)):
        return _by_position(sheet, columns)
    subjects = [
        name
        for name in columns
        if not names.mentions(name, _DESCRIBES_AN_EDGE) and could_be_ids(sheet.columns[name])
    ]
    strong = [name for name in subjects if names.key_of(name) not in _WEAK_ROLES]
    subjects = strong if len(strong) > 1 else subjects
    of_nodes = [name for name in subjects if _is_only(name, _NAMES_A_NODE | _ROLES)]
    if len(subjects) > 2:  # such as the edge's own id
        subjects = [name for name in subjects if not _is_only(name, names.ID)]
    return (
        _preferring_keys(_by_role(of_nodes))
        or _numbered(of_nodes)
        or _preferring_keys(_two_sided(of_nodes))
        or _by_role(subjects)
        or _numbered(subjects)
        or ([(subjects[0], subjects[1])] if len(subjects) == 2 else [])
        or ([(columns[0], columns[1])] if len(columns) == 2 else [])
        or _sharing_values(sheet, subjects)
    )


def _sharing_values(sheet: Sheet, columns: list[str]) -> list[_Pair]:
    """Where the names say nothing. Short numbers, such as counts, coincide by chance."""
    long = [
        name
        for name in columns
        if pc.any(pc.match_substring_regex(as_text(sheet.columns[name][:100]), r"\D|.{5}")).as_py()
    ]
    return [pair for pair in combinations(long, 2) if _shared(sheet, *pair) > 0.1]


def _by_position(sheet: Sheet, columns: list[str]) -> list[_Pair]:
    if len(columns) > _MAX_UNNAMED_COLUMNS:
        raise sheet.error(
            f"its {len(sheet.columns):,} columns without names look like a matrix; an edge table "
            "has one row for each edge. If it is one, give --source 1 --target 2"
        )
    if len(columns) > 2 and could_be_ids(sheet.columns[columns[2]]):
        first = as_text(sheet.columns[columns[0]][:_SAMPLE]).to_pylist()
        counts_rows = first == list(map(str, range(len(first))))
        if counts_rows and _shared(sheet, *columns[1:3]) > _shared(sheet, *columns[:2]):
            return [(columns[1], columns[2])]
    return [(columns[0], columns[1])] if len(columns) > 1 else []


def _shared(sheet: Sheet, first: str, second: str) -> float:
    """Of the values in either column's first rows, the share that both have; 0 if they are few."""
    one, other = (pc.unique(as_text(sheet.columns[name][:_SAMPLE])) for name in (first, second))
    both = pc.sum(pc.is_in(one, other), min_count=0).as_py()
    return both / (len(one) + len(other) - both) if both >= _MIN_SHARED else 0


def _is_only(name: str, vocabulary: frozenset[str]) -> bool:
    return all(word in vocabulary or len(word) == 1 for word in names.words_in(name))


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
        if names.mentions(first, names.ACTORS) and names.mentions(second, names.COUNTERPARTS)
    ]
