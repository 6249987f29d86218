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
    text = np.frombuffer(ids.buffers()[2] or b"", np.uint8)
    if ((text >= ord("A")) & (text <= ord("Z"))).any():
        ids = _replaced(ids, _CASELESS, pc.ascii_lower)
    if (text == ord(" ")).any():
        ids = _replaced(ids, _SPACED_IBAN, lambda some: pc.replace_substring(some, " ", ""))
    return ids


def loosely(ids: pa.Array) -> pa.Array:
    """Without leading zeros or letter case, which a spreadsheet or a person may have changed."""
    return pc.utf8_ltrim(pc.utf8_lower(ids), "0")


def _replaced(ids: pa.Array, pattern: str, respell: Callable[[pa.Array], pa.Array]) -> pa.Array:
    found = pc.match_substring_regex(ids, pattern)
    return pc.if_else(found, respell(ids), ids) if pc.any(found).as_py() else ids
