"""Words as categories. Spellings that differ only in case, width or accents' encoding are one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from data_contracts.graph import Array
from data_contracts.records import Column
from gadmore_core.reading.cells._text import spread

TRUTH = dict.fromkeys(("true", "yes", "t", "y", "1", "wahr", "ja"), 1.0)
TRUTH |= dict.fromkeys(("false", "no", "f", "n", "0", "falsch", "nein"), 0.0)


def folded(spellings: pa.Array) -> pa.Array:
    """Each spelling in the one form under which it is compared with the others."""
    return pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(spellings, "NFKC")), ". ")


def truth_values(spellings: pa.Array) -> Array | None:
    """None unless each is a way to say yes or no."""
    if len(spellings) > len(TRUTH):
        return None
    words = folded(spellings).to_pylist()
    if not all(word is None or word in TRUTH for word in words):
        return None
    return np.array([TRUTH.get(word, np.nan) for word in words])


def are_too_varied(num_distinct: int, num_filled: int) -> bool:
    """Whether words are ids or free text, and no categories."""
    return num_distinct >= (max(3, 0.9 * num_filled) if num_filled < 200 else 0.5 * num_filled)


def recounted(column: Column) -> Column:
    """A category whose rows have changed, with the most frequent level first again."""
    return category_column(column.name, pa.array(column.levels, pa.string()), column.codes())


def category_column(name: str, spellings: pa.Array, positions: Array) -> Column:
    """Each level is shown in its most frequent spelling. The rows' order plays no part."""
    table = pd.DataFrame({"key": folded(spellings), "spelling": spellings})
    table["count"] = np.bincount(positions + 1, minlength=len(spellings) + 1)[1:]
    table["total"] = table.groupby("key")["count"].transform("sum")
    order = ["total", "key", "count", "spelling"]
    levels = table.sort_values(order, ascending=[False, True, False, True]).drop_duplicates("key")
    codes = pd.Index(levels["key"]).get_indexer(table["key"])
    return Column(name, "category", spread(codes, positions), tuple(levels["spelling"]))
