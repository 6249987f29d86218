"""A world as a user might export it: with some of its columns, and perhaps a node table."""

from dataclasses import dataclass

import numpy as np

from data_contracts.audit import Audit
from data_contracts.graph import Array, Graph, LabelledGraph
from data_contracts.records import DAY, NOBODY, Column, Outcome, Records
from gadmore_core.reading.roles import with_roles
from gadmore_core.scoring.practice.events._logins import values_of_rows
from gadmore_core.scoring.practice.events._node_table import node_table
from gadmore_core.scoring.practice.events._world import DECLINED, ONLINE, World

_START = 20_000 * DAY
_STATUSES = ("settled", "declined")
_CHANNELS = ("card", "transfer", "online", "cash")


@dataclass(frozen=True)
class EventTask(LabelledGraph):
    """A practice task in which the attacks' own events are known too."""

    event_labels: Array  # [num_events], bool


def exported(world: World, crews: list[Array], has_times: bool) -> EventTask:
    """`crews` has the nodes of each attack. A node without events is not in the export."""
    rng, events = world.rng, world.events()
    ends = np.stack([events["source"], events["target"]])
    is_seen = np.isin(np.arange(world.num_nodes), ends)
    number = np.append(np.where(is_seen, is_seen.cumsum() - 1, NOBODY), NOBODY)
    is_person = ~np.isin(np.arange(world.num_nodes), world.shops)
    crew = np.full(world.num_nodes, -1)
    for index, members in enumerate(crews):
        crew[members] = index
    crew, is_rated = crew[is_seen], world.scale[0] < world.scale[1]
    seconds = np.floor(events["day"] * (1 if rng.random() < 0.2 and world.days > 40 else DAY))
    seconds *= DAY if seconds.max() <= world.days else 1
    time = Column("time", "date", _START + seconds)
    has_amounts = not is_rated and rng.random() < (0.88 if world.is_money else 0.5)
    others, failed = [], events["channel"] == DECLINED
    events["channel"] = np.where(failed, ONLINE, events["channel"])
    if failed.any() or (world.is_money and rng.random() < 0.1):
        clumsiness = world.between(0.005, 0.05) * rng.lognormal(0, 0.7, world.num_nodes)
        failed |= rng.random(len(failed)) < clumsiness[ends[0]]
    if rng.random() < 0.5 and np.ptp(events["channel"]):
        others.append(Column("channel", "category", events["channel"].astype(float), _CHANNELS))
    if rng.random() < 0.25:  # It says something of attackers half of the time.
        shift = rng.choice((0, rng.normal(0, 1.2))) * (np.append(crew, -1)[number[ends[0]]] >= 0)
        others.append(Column("other", "number", rng.normal(shift, 1, len(seconds))))
    records = Records(
        node_columns=node_table(world, crew, number, number[ends], time if has_times else None),
        peer_group=_category("type", is_person[is_seen]) if world.has_types else None,
        ends=number[ends],
        amount=Column("amount", "number", events["value"].round(2) + 0.01) if has_amounts else None,
        rating=Column("rating", "number", events["value"].astype(float)) if is_rated else None,
        time=time if has_times else None,
        status=Column("status", "category", 1.0 * failed, _STATUSES) if failed.any() else None,
        outcomes=np.where(failed, Outcome.FAILED, Outcome.COMPLETED) if failed.any() else None,
        identifiers=tuple(
            _category(name, values) for name, values in values_of_rows(world, ends[0]).items()
        ),
        other_edge_columns=tuple(others),
        amount_flows=has_amounts and world.is_money,
        directed=True,
    )
    records = with_roles(records, len(crew), Audit())
    graph = Graph(x=np.empty((len(crew), 0)), edge_index=records.links(), records=records)
    return EventTask(graph, crew >= 0, events["is_attack"])


def _category(name: str, values: Array) -> Column:
    levels, codes = np.unique(values, return_inverse=True)
    return Column(name, "category", codes.astype(float), tuple(map(str, levels)))
