"""The ends of each edge, judged by the cells where the columns' names say nothing."""

import pyarrow as pa
import pyarrow.compute as pc

from gadmore_core.reading.cells import are_unix_times, could_be_ids, matches
from gadmore_core.reading.sheets import Sheet, as_text

_SAMPLE = 5000
_MAX_UNNAMED_COLUMNS = 12
_MIN_SHARED = 5
_MIN_ROWS = 20  # in fewer, that no value repeats says little
_MAX_RELATIONS = 20


def ends_by_position(sheet: Sheet, columns: list[str]) -> list[tuple[str, str]]:
    """The first two columns that could name nodes. Several pairs mean that it is not clear."""
    if len(columns) > _MAX_UNNAMED_COLUMNS:
        raise sheet.error(
            f"its {len(sheet.columns):,} columns without names look like a matrix; an edge table "
            "has one row for each edge. If it is one, give --source 1 --target 2"
        )
    if len(columns) < 3:
        return [(columns[0], columns[1])] if len(columns) == 2 else []
    if could_be_ids(sheet.columns[columns[2]]):
        first = _sample(sheet, columns[0]).to_pylist()
        counts_rows = first == list(map(str, range(len(first))))
        if counts_rows and _shared(sheet, *columns[1:3]) > _shared(sheet, *columns[:2]):
            return [(columns[1], columns[2])]
    parties = [name for name in columns if _could_name_parties(sheet, name, columns)]
    if len(parties) < 2 or (parties[0] != columns[0] and are_unix_times(sheet.columns[parties[1]])):
        return []
    source, target, *rest = parties
    if not are_alike(sheet, source, target):
        # Such as a port or a relation between the two ends.
        if later := [name for name in rest if are_alike(sheet, source, name)]:
            return [(source, later[0])]
        if rest and _may_be_relation(sheet, source, target, rest[0]):
            return [(source, target), (source, rest[0])]
    return [(source, target)]


def identifies_rows(sheet: Sheet, name: str, columns: list[str]) -> bool:
    """Whether no value repeats, here or in another column. A connection's id is such a column."""
    sample = _sample(sheet, name)
    if len(sample) < _MIN_ROWS or len(pc.unique(sample)) < len(sample):
        return False
    others = (other for other in columns if other != name and could_be_ids(sheet.columns[other]))
    if any(are_alike(sheet, name, other) or _shared(sheet, name, other) > 0.3 for other in others):
        return False
    return len(pc.unique(sheet.columns[name])) == len(sheet)


def are_alike(sheet: Sheet, first: str, second: str) -> bool:
    """Whether both hold the same sort of id. Short numbers, such as counts, coincide by chance."""
    samples = [_sample(sheet, name)[:100] for name in (first, second)]
    if not all(matches(sample, r"\D|.{5}").any() for sample in samples):
        return False
    one, other = (set(pc.replace_substring_regex(s, r"\d+", "0").to_pylist()) for s in samples)
    have_one_shape = one == other and all("0" in shape and shape != "0" for shape in one)
    return have_one_shape or _shared(sheet, first, second) > 0.1


def _could_name_parties(sheet: Sheet, name: str, columns: list[str]) -> bool:
    cells = sheet.columns[name]
    if not could_be_ids(cells) or identifies_rows(sheet, name, columns):
        return False
    # Phone numbers look like Unix times, but then both of the first columns do.
    second_is_too = are_unix_times(sheet.columns[columns[1]])
    return not (name == columns[0] and are_unix_times(cells) and not second_is_too)


def _may_be_relation(sheet: Sheet, first: str, middle: str, last: str) -> bool:
    """As in "ann likes bob", where the middle column has far fewer values than the last."""
    few, many = (len(pc.unique(_sample(sheet, name))) for name in (middle, last))
    is_text = bool(matches(_sample(sheet, last), r"\pL").all())
    return few <= min(_MAX_RELATIONS, many / 5) and (is_text or _shared(sheet, first, last) > 0.5)


def _shared(sheet: Sheet, first: str, second: str) -> float:
    """Of the values in either column's first rows, the share that both have; 0 if they are few."""
    one, other = (pc.unique(_sample(sheet, name)) for name in (first, second))
    both = pc.sum(pc.is_in(one, other), min_count=0).as_py()
    return both / (len(one) + len(other) - both) if both >= _MIN_SHARED else 0


def _sample(sheet: Sheet, name: str) -> pa.Array:
    return as_text(sheet.columns[name][:_SAMPLE].drop_null()).combine_chunks()
