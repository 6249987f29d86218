"""Ids that are the same however they are written."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Wallets and hashes, UUIDs, MAC and IPv6 addresses, and e-mail addresses. A shorter run of hex
# digits may be an IBAN, such as DE89 and so on.
_CASELESS = (
    r"(?i)^(0x[0-9a-f]+|[0-9a-f]{28,}|[0-9a-f]{8}(-[0-9a-f]+){4}|[0-9a-f]+([:-][0-9a-f]{2}){5}"
    r"|[0-9a-f]*(:[0-9a-f]*){2,7}|[^@\s]+@[^@\s]+\.[a-z]+)$"
)
_SPACED_IBAN = r"^[A-Z]{2}\d\d( [A-Z0-9]{4}){2,7}( [A-Z0-9]{1,3})?$"


def comparable_ids(ids: pa.Array) -> pa.Array:
    """Hex ids and e-mail addresses in lower case, IBANs without spaces, and others as they are."""
    if ids.type != pa.string():
        return ids
    if has_bytes(ids, "A", "Z") and _may_be_caseless(ids):
        ids = _replaced(ids, _CASELESS, pc.ascii_lower)
    if has_bytes(ids, " "):
        ids = _replaced(ids, _SPACED_IBAN, lambda some: pc.replace_substring(some, " ", ""))
    return ids


def loosely(ids: pa.Array) -> pa.Array:
    """Without what a spreadsheet or a person may have changed, such as leading zeros or case."""
    bare = pc.utf8_trim(pc.utf8_lower(ids), "\"'")
    return pc.utf8_ltrim(pc.replace_substring(bare, " ", ""), '0+="')


def may_differ_loosely(ids: pa.Array) -> bool:
    """A quick test, from their bytes, of whether any two ids could be the same `loosely`."""
    has_cases = all(has_bytes(ids, first, last) for first, last in ("az", "AZ"))
    lengths = pc.min_max(pc.binary_length(ids)).as_py()
    may_be_padded = has_bytes(ids, " ", "+") or pc.any(pc.starts_with(ids, "0")).as_py()
    return bool(has_cases or (lengths["min"] != lengths["max"] and may_be_padded))


def has_bytes(ids: pa.Array, first: str, last: str | None = None) -> bool:
    """Whether any id has this character, or one up to `last`. It is far quicker than a pattern."""
    text = np.frombuffer(ids.buffers()[2] or b"", np.uint8)
    return bool((text - np.uint8(ord(first)) <= ord(last or first) - ord(first)).any())


def _may_be_caseless(ids: pa.Array) -> bool:
    is_long = pc.any(pc.greater_equal(pc.binary_length(ids), 28)).as_py()
    has_marks = any(has_bytes(ids, mark) for mark in "@:-x")
    return bool(is_long or has_marks or pc.any(pc.starts_with(ids, "0X")).as_py())


def _replaced(ids: pa.Array, pattern: str, respell: Callable[[pa.Array], pa.Array]) -> pa.Array:
    found = pc.match_substring_regex(ids, pattern)
    return pc.if_else(found, respell(ids), ids) if pc.any(found).as_py() else ids
