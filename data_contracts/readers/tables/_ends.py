"""Which two columns of an edge table name the ends of each edge."""

import re
from collections.abc import Sequence
from itertools import combinations, permutations

from data_contracts.read_options import ReadOptions
from data_contracts.readers import names
from data_contracts.readers.sheets import Sheet
from data_contracts.wording import listed

_Pair = tuple[str, str]

_MAX_SEARCHED_COLUMNS = 200
_ROLES = names.SOURCE | names.TARGET
_NAMES_A_NODE = names.ID | names.MAY_IDENTIFY | names.COUNTERPARTS
_DESCRIBES_AN_EDGE = names.LABEL | names.RATING | names.CODE | {*names.AMOUNT, *names.TIME}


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
    if not sheet.has_header:
        return [(columns[0], columns[1])] if len(columns) > 1 else []
    columns = [name for name in columns[:_MAX_SEARCHED_COLUMNS] if not names.is_row_number(name)]
    subjects = [name for name in columns if not names.mentions(name, _DESCRIBES_AN_EDGE)]
    of_nodes = [name for name in subjects if _is_only(name, _NAMES_A_NODE | _ROLES)]
    if len(subjects) > 2:  # such as the edge's own id
        subjects = [name for name in subjects if not _is_only(name, names.ID)]
    return (
        _preferring_ids(_by_role(of_nodes))
        or _numbered(of_nodes)
        or _preferring_ids(_two_sided(of_nodes))
        or _by_role(subjects)
        or _numbered(subjects)
        or ([(subjects[0], subjects[1])] if len(subjects) == 2 else [])
        or ([(columns[0], columns[1])] if len(columns) == 2 else [])
    )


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


def _preferring_ids(pairs: list[_Pair]) -> list[_Pair]:
    """sender or sender_id is a better key than sender_name."""
    for vocabulary in (names.ID, names.ID | names.ACTORS | _ROLES):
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
