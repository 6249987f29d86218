"""Numbers as people write them: 1,234.50 or 1.234,50 or 1 234,50, in brackets, with a unit."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array
from gadmore_core.reading.cells._text import floats, is_filled, matches

_CURRENCY = r"[A-Z]{0,2}\p{Sc}|[A-Z]{3} "
_NUMBER = (
    rf"^(?P<before>[-+(]?) ?(?P<prefix>{_CURRENCY})? ?(?P<sign>[-+(]?)"
    r"(?P<digits>(?:[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)|(?i:inf(?:inity)?))"
    r"(?P<after>[-)]?)"
    r"(?P<suffix> ?[\p{Sc}%]| \pL{1,12}\.?|(?i:kg|km|[kmgt]b|ms|[cd]r)|[A-Z]{3})?\)?$"
)
_SPELLINGS = {
    # Groups of two as well, for the Indian 12,34,567.
    mark: rf"^((\d*|[1-9]\d{{0,2}}([{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})(\{mark}\d*)?"
    r"([eE][-+]?\d+)?|(?i:inf.*))$"
    for mark, group in ((".", ","), (",", "."))
}


class Numerals(NamedTuple):
    """Each field has an entry for each cell."""

    digits: pa.Array  # null if the cell is no number
    negative: Array
    units: pa.Array
    fits: dict[str, Array]  # by decimal mark

    @property
    def readable(self) -> Array:
        return self.fits["."] | self.fits[","]

    def only_fit(self, mark: str) -> int:
        """How many cells can be read with this decimal mark and no other."""
        return int((self.readable & ~self.fits["," if mark == "." else "."]).sum())

    def values(self, mark: str) -> Array:
        """NaN where a cell does not fit this decimal mark."""
        digits = pc.if_else(self.fits[mark], self.digits, None)
        digits = pc.replace_substring_regex(digits, "[,' ]" if mark == "." else "[.' ]", "")
        return floats(pc.replace_substring(digits, ",", ".")) * np.where(self.negative, -1, 1)


def numerals_in(cells: pa.Array) -> Numerals:
    """Split each cell into the parts of a number, such as its sign, digits and unit."""
    text = pc.utf8_normalize(cells, "NFKC")  # full-width digits and no-break spaces
    text = pc.replace_substring(pc.replace_substring(text, "\u2212", "-"), "\u2019", "'")
    text = pc.replace_substring(text, "∞", "inf")
    text = pc.replace_substring_regex(text, r"^(\p{Sc}) *-$|^- *(\p{Sc})$", r"\1\20")  # accounting
    parts = pc.extract_regex(text, _NUMBER)

    def joined(*names: str) -> pa.Array:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    digits = pc.struct_field(parts, "digits")
    return Numerals(
        digits=digits,
        negative=matches(joined("before", "sign", "after"), r"[-(]"),
        units=pc.utf8_trim_whitespace(joined("prefix", "suffix")),
        fits={mark: matches(digits, spelling) for mark, spelling in _SPELLINGS.items()},
    )


def likelier_mark(numerals: Numerals, separator: str | None) -> str | None:
    """The decimal mark where every cell reads both ways, as 1.234 does. None if it is all one."""
    for mark, other in (".,", ",."):
        marked = matches(numerals.digits, rf"\{mark}")
        if marked.any():
            if mark == ".":
                return "," if separator == ";" else "."
            # Had these been fractions, 950 would be written with three decimals too.
            unmarked = is_filled(numerals.digits) & ~marked & matches(numerals.digits, "[1-9]")
            return other if unmarked.any() or mark == separator else mark
    return None
