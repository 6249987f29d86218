"""The memory that a graph will need, against what this machine or its container has left."""

from pathlib import Path

import psutil

from data_contracts.errors import InvalidDataError
from data_contracts.wording import counted

# Peaks of the default detector, in bytes, beyond the graph itself. docs/input.md has the method.
_PER_EDGE_SORTED = 30
_PER_NODE, _PER_LINK = 660, 34
_PER_NODE_RANKED, _PER_LINK_RANKED, _PER_CELL_RANKED = 200, 16, 4
_SURELY_NEEDED = 0.9  # of an estimate, so that what just fits is let through
_NEGLIGIBLE = 2**26

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def scoring_bytes(nodes: int, edges: int, links: int, table_cells: int = 0) -> int:
    """The largest of scoring's stages. `links` are the distinct pairs that the edges join."""
    return max(
        _PER_EDGE_SORTED * edges,
        _PER_NODE * nodes + _PER_LINK * links,
        _PER_NODE_RANKED * nodes + _PER_LINK_RANKED * links + _PER_CELL_RANKED * table_cells,
    )


def check_graph_fits(nodes: int, edges: int, unread_bytes: int = 0) -> None:
    """Before the links are known. They may be few, since edges can repeat."""
    check_room(
        f"scoring {counted(nodes, 'node')} and {counted(edges, 'edge')}",
        unread_bytes + scoring_bytes(nodes, edges, links=edges),
        least=unread_bytes + scoring_bytes(nodes, edges, links=0),
    )


def check_room(task: str, likely: float, least: float | None = None) -> None:
    """Refuse a task for which even the `least` that it could take is not there."""
    least = _SURELY_NEEDED * (likely if least is None else least)
    if least > _NEGLIGIBLE and least > (available := available_bytes()):
        raise InvalidDataError(
            f"{task} needs about {gibibytes(likely)} of memory, and {gibibytes(available)} is "
            "available; free some, use a larger machine, or score a part of the graph at a time"
        )


def available_bytes() -> int:
    """Swap counts, since it is slow but enough."""
    available = psutil.virtual_memory().available + psutil.swap_memory().free
    for path in filter(Path.exists, map(Path, _CONTAINER_LIMITS)):
        if (limit := path.read_text().strip()).isdigit():
            own = psutil.Process().memory_info()  # its pages of files can be dropped
            available = min(available, int(limit) - own.rss + own.shared)
    return max(available, 0)


def gibibytes(size: float) -> str:
    return f"{size / 2**30:,.1f} GiB"
