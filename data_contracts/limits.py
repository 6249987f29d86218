"""The largest input that is accepted."""

import zipfile
from io import BytesIO
from pathlib import Path

from data_contracts.errors import InvalidDataError
from data_contracts.memory import gibibytes, scoring_bytes

MAX_NODES = 50_000_000
MAX_EDGES = 200_000_000
MAX_FEATURES = 10_000_000
MAX_COLUMNS = 100_000
MAX_PARTS = 100_000

MAX_FILE_BYTES = 16 * 2**30  # unpacked
MAX_XML_BYTES = 2**30  # a workbook or GraphML file, unpacked, takes many times this to parse
MAX_LINE_BYTES = 4 * 2**20

# The model squares embeddings in float32, which ends near 3e38.
MAX_FEATURE_MAGNITUDE = 1e16
MAX_EDGE_MAGNITUDE = 1e30  # only their logarithms are used, and a token counts in 1e-18


def check_limit(
    count: int, limit: int, what: str, advice: str = "split it, or leave some of it out"
) -> None:
    """Refuse input that has more than `limit` of `what`, and end the message with `advice`."""
    if count > limit:
        raise InvalidDataError(f"it has {count:,} {what}, and the limit is {limit:,}; {advice}")


def check_graph_size(nodes: int, edges: int) -> None:
    """Refuse a graph with too many nodes or edges, and say how much memory it would need."""
    needed = gibibytes(scoring_bytes(nodes, edges, links=edges))
    advice = f"it would need about {needed} of memory, so score a part of the graph at a time"
    check_limit(nodes, MAX_NODES, "nodes", advice)
    check_limit(edges, MAX_EDGES, "edges", advice)


def unpacked_size(file: Path | BytesIO) -> int:
    """The bytes that `file` holds, after unpacking if it is a zip archive."""
    if (isinstance(file, Path) and file.suffix.lower() == ".mat") or not zipfile.is_zipfile(file):
        return file.stat().st_size if isinstance(file, Path) else len(file.getvalue())
    with zipfile.ZipFile(file) as archive:
        return sum(member.file_size for member in archive.infolist())
