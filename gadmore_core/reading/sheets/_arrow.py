"""Tables whose columns have Arrow's types already: Parquet files and Arrow streams."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from data_contracts.limits import MAX_EDGES, check_limit
from data_contracts.memory import scoring_bytes
from gadmore_core.reading.sheets._layout import SheetRequest
from gadmore_core.reading.sheets._sheet import Sheet
from gadmore_core.reading.sheets._streams import File, check_room_for, within_limits


def read_parquet(file: File, _: SheetRequest) -> Sheet:
    """Read a Parquet file, unless its own account of its size is too large."""
    # In nanoseconds, Spark's old timestamps wrap around: 9999-12-31 would become 1816.
    with file.open() as stream, pq.ParquetFile(stream, coerce_int96_timestamp_unit="us") as parquet:
        num_rows = parquet.metadata.num_rows
        check_limit(num_rows, MAX_EDGES, "rows", "score a part of the graph at a time")
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        least = max(sum(group.total_byte_size for group in groups), scoring_bytes(0, num_rows, 0))
        check_room_for(f"scoring its {num_rows:,} rows", least)
        names = parquet.schema_arrow.names
        columns = parquet.read().columns[::-1]
    rows = np.arange(1, num_rows + 1, dtype=np.int32)
    return Sheet.of(file.name, names, (columns.pop() for _ in names), rows)


def read_arrow_stream(table: object, name: str = "", first_row: int = 0) -> Sheet:
    """Read anything with `__arrow_c_stream__`. Its rows count from 0, as a DataFrame's do."""
    with pa.RecordBatchReader.from_stream(table) as reader:
        whole = pa.Table.from_batches(within_limits(reader), reader.schema)
    rows = np.arange(first_row, first_row + whole.num_rows, dtype=np.int32)
    return Sheet.of(name, whole.column_names, whole.columns, rows)
