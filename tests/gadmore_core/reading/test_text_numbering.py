import numpy as np
import pyarrow as pa
import pytest

from gadmore_core.reading.parties._text_numbering import numbered_text

# Enough distinct texts of one length for some of their 31-bit hashes to collide.
MANY = pa.array(np.random.default_rng(0).integers(10**6, 13 * 10**5, 500_000)).cast(pa.string())


@pytest.mark.parametrize(
    "chunks",
    [
        pytest.param([], id="none"),
        pytest.param([["b", "", "é", "b"], [], ["ab", "a", "", "x" * 10_000, "a"]], id="odd"),
        pytest.param([MANY[7:100], MANY], id="many, and a slice"),
    ],
)
def test_texts_are_numbered_as_arrow_numbers_them(chunks):
    cells = pa.chunked_array(chunks, pa.string())
    texts, positions = numbered_text(cells)
    expected = cells.combine_chunks().dictionary_encode()
    assert texts.equals(expected.dictionary)
    np.testing.assert_array_equal(positions, expected.indices)
