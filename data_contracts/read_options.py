"""What a user may say about their tables, where the reader would otherwise infer it."""

from collections.abc import Sequence
from dataclasses import dataclass

from data_contracts.errors import InvalidSettingError

DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each is also a flag of `gadmore score`. Column names match in any letter case."""

    source: str | None = None
    target: str | None = None
    node_id: str | None = None
    amount: str | None = None
    time: str | None = None
    peer_group: str | None = None
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    directed: bool = False
    undirected: bool = False
    bipartite: bool = False
    no_header: bool = False
    sheet: str | None = None
    nodes_sheet: str | None = None
    encoding: str = "utf-8"
    decimal: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        for name in ("exclude", "include"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, [getattr(self, name)])
        if self.directed and self.undirected:
            raise InvalidSettingError("a graph cannot be both directed and undirected")
        for name, allowed in (("decimal", DECIMAL_MARKS), ("date_order", DATE_ORDERS)):
            if getattr(self, name) not in (None, *allowed):
                raise InvalidSettingError(f"{name} must be {' or '.join(map(repr, allowed))}")
