"""A third column of accounts, which says on whose statement each row stands."""

import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.audit import Audit
from data_contracts.read_options import ReadOptions
from gadmore_core.reading import names
from gadmore_core.reading.parties._ends import Ends
from gadmore_core.reading.sheets import Sheet, as_text

_SAMPLE = 1000
_NEARLY_ALL = 0.95
_NAMES_AN_ACCOUNT = names.ID | names.MAY_IDENTIFY | {"statement", "owner", "own"}


def read_holder_column(sheet: Sheet, ends: Ends, options: ReadOptions, audit: Audit) -> None:
    """Replace such a column with one that says "in" or "out", as other statements have.

    ISO 20022 names only the other party of an entry, so the holder also fills an empty end.
    """
    kept = {sheet.find(name) for name in (*options.exclude, *options.include)} | set(ends)
    for name in [name for name in sheet.columns if name not in kept]:
        is_account = names.mentions(name, names.ACTORS | {"iban", "wallet"})
        if not (is_account and names.is_only(name, _NAMES_AN_ACCOUNT)):
            continue
        first = (as_text(sheet.columns[column][:_SAMPLE]) for column in (name, *ends))
        sends, receives = _sides(*first)
        is_either = (pc.mean(pc.or_(sends, receives)).as_py() or 0) >= _NEARLY_ALL
        if is_either and ends.kind == "payer":
            holder, source, target = (as_text(sheet.columns[column]) for column in (name, *ends))
            sends, receives = _sides(holder, source, target)
            sheet.columns[ends.source] = pc.if_else(sends, holder, source)
            sheet.columns[ends.target] = pc.if_else(receives, holder, target)
            del sheet.columns[name]
            sheet.columns.setdefault("direction", pc.if_else(receives, "in", "out"))
            audit.inferred.append(
                f"{name} is the account whose statement lists the row (--exclude overrides)"
            )
            return


def _sides(
    holder: pa.ChunkedArray, source: pa.ChunkedArray, target: pa.ChunkedArray
) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """Where the holder is the source, and where it is the target."""
    is_source, is_target = (pc.equal(holder, end).fill_null(False) for end in (source, target))
    only_other = pc.and_not(
        pc.xor(source.is_null(), target.is_null()), pc.or_(is_source, is_target)
    )
    return (
        pc.or_(is_source, pc.and_(only_other, source.is_null())),
        pc.or_(is_target, pc.and_(only_other, target.is_null())),
    )
