"""What a user may say about their tables, where the reader would otherwise infer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from data_contracts.errors import InvalidSettingError

DATE_ORDERS = ("dmy", "mdy", "ymd")
# In place of a column's name or a list, this says that the table has no such thing.
NONE = "none"

_OPPOSITES = (
    ("directed", "undirected"),
    ("bipartite", "unipartite"),
    ("keep_repeats", "merge_repeats"),
    ("amount", "debit"),
    ("table", "query"),
    ("nodes_table", "nodes_query"),
)
# These say who is at which end of a row, and a row of an entity table has only its entity.
_FOR_TWO_ENDS = (
    "source",
    "target",
    "direction",
    "outgoing",
    "layout",
    "negative",
    "undirected",
    "bipartite",
)


def _text(text: str, metavar: str = "COLUMN", default: str | None = None) -> Any:
    return field(default=default, metadata={"help": text, "metavar": metavar})


def _choice(text: str, *choices: str) -> Any:
    return field(default=None, metadata={"help": text, "choices": choices})


def _list(text: str) -> Any:
    return field(default=(), metadata={"help": text, "metavar": "A,B"})


def _switch(text: str) -> Any:
    return field(default=False, metadata={"help": text})


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each is also a flag of `gadmore score`, with this help. Names match in any letter case."""

    source: str | None = _text("the column of senders; its number from 1 if there is no header")
    target: str | None = _text("the column of receivers")
    entity: str | None = _text("in a table without edges, the column of what to rank, such as user")
    link: Sequence[str] = _list("link the entities that share a value in one of these columns")
    amount: str | None = _text("the column of amounts or weights, or none")
    debit: str | None = _text("the column of money out, if money in has a column of its own")
    credit: str | None = _text("the column of money in")
    currency: str | None = _text("the column of currencies, or none")
    time: str | None = _text("the column of times, or none")
    status: str | None = _text("the column that says whether a payment went through, or none")
    direction: str | None = _text("the column that says debit or credit, or none")
    event_id: str | None = _text("the column of each row's own id, or none")
    node_id: str | None = _text("the node table's column of ids")
    peer_group: str | None = _text("judge nodes against those that agree in this node column")
    exclude: Sequence[str] = _list("leave these columns out")
    include: Sequence[str] = _list("use these columns, though they look like ids or labels")

    amount_kind: str | None = _choice(
        "only money is passed on, and a rating keeps its sign", "money", "quantity", "rating"
    )
    layout: str | None = _choice(
        "in a statement, the source receives the credits; in transfers, it always pays",
        "statement",
        "transfers",
    )
    negative: str | None = _choice(
        "a negative amount is money out of the source's account, money going back to the "
        "source, or the same as a positive one",
        "out",
        "back",
        "ignore",
    )
    outgoing: Sequence[str] = _list("the direction column's values for money out")
    failed: Sequence[str] = _list("the status column's values that moved no money")
    placeholders: Sequence[str] = _list("further ids that stand for an unknown party")
    keep_repeats: bool = _switch("count every row, even if it repeats an id or a whole row")
    merge_repeats: bool = _switch("count rows that are the same in every column once")
    keep_both_sides: bool = _switch("count a debit and the matching credit as two payments")
    keep_reversals: bool = _switch("count a reversal as a payment back, which cancels nothing")
    exact_ids: bool = _switch("take every id as written: UNKNOWN is a node, and 0xAB is not 0xab")
    exact_dates: bool = _switch("take dates such as 1970-01-01 and 9999-12-31 as real")

    directed: bool = _switch("the order of an edge's ends matters, even if all go both ways")
    undirected: bool = _switch("the order of an edge's ends means nothing")
    bipartite: bool = _switch("sources and targets are different things, even with the same id")
    unipartite: bool = _switch("an id means the same node as a source and as a target")

    no_header: bool = _switch("the edge table's first row is an edge")
    sheet: str | None = _text("the workbook's sheet of edges", "NAME")
    nodes_sheet: str | None = _text("its sheet of nodes", "NAME")
    table: str | None = _text("the database's table of edges, or the archive's file", "NAME")
    query: str | None = _text("a SELECT statement that gives the database's edges", "SQL")
    nodes_table: str | None = _text("the table of nodes, in the same file or in --nodes", "NAME")
    nodes_query: str | None = _text("a SELECT statement that gives the nodes", "SQL")
    encoding: str = _text("of text files (default: utf-8)", "NAME", default="utf-8")
    decimal: str | None = field(
        default=None,
        metadata={"help": "a point or a comma", "choices": (".", ","), "metavar": "MARK"},
    )
    date_order: str | None = _choice("for 01/02/2024", *DATE_ORDERS)
    time_zone: str | None = _text("the zone to show times in, such as Europe/Berlin", "ZONE")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, allowed = getattr(self, option.name), option.metadata.get("choices")
            if option.default == () and isinstance(value, str):
                object.__setattr__(self, option.name, [value])
            if allowed and value not in (None, *allowed):
                choices = " or ".join(map(repr, allowed))
                raise InvalidSettingError(f"{option.name} must be {choices}")
        for one, other in _OPPOSITES:
            if getattr(self, one) and getattr(self, other):
                raise InvalidSettingError(f"give {flag_of(one)} or {flag_of(other)}, but not both")
        if bool(self.debit) != bool(self.credit):
            raise InvalidSettingError("--debit and --credit go together; give both")
        self._check_entity()

    def _check_entity(self) -> None:
        if self.link and not self.entity:
            raise InvalidSettingError(
                "--link needs --entity, the column of what to rank, as in --entity user"
            )
        if self.entity and not self.link:
            raise InvalidSettingError(
                "--entity needs --link, the columns whose values entities may share, as in "
                "--link device,ip"
            )
        for option in _FOR_TWO_ENDS if self.entity else ():
            if getattr(self, option):
                raise InvalidSettingError(
                    f"{flag_of(option)} is for a table of edges, and --entity for a table without "
                    "them; give one or the other"
                )


def flag_of(option: str) -> str:
    """The command's flag for a field of `ReadOptions`."""
    return f"--{option.replace('_', '-')}"
