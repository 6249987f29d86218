"""A world as a user might export it: with some of its columns, and perhaps a node table."""

import numpy as np
from scipy import sparse, stats

from data_contracts.audit import Audit
from data_contracts.graph import Array, Graph, LabelledGraph
from data_contracts.records import DAY, NOBODY, Column, Outcome, Records
from gadmore_core.reading.roles import with_roles
from gadmore_core.scoring.practice.events._logins import values_of_rows
from gadmore_core.scoring.practice.events._world import DECLINED, ONLINE, World

_START = 20_000 * DAY
_STATUSES = ("settled", "declined")
_CHANNELS = ("card", "transfer", "online", "cash")


def exported(world: World, crews: list[Array], has_times: bool) -> LabelledGraph:
    """`crews` has the nodes of each attack. A node without events is not in the export."""
    rng, events = world.rng, world.events()
    ends = np.stack([events["source"], events["target"]])
    is_seen = np.isin(np.arange(world.num_nodes), ends)
    number = np.append(is_seen.cumsum() - 1, NOBODY)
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
        node_columns=_node_table(world, crew, number[ends], time if has_times else None),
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
    return LabelledGraph(graph, crew >= 0)


def _category(name: str, values: Array) -> Column:
    levels, codes = np.unique(values, return_inverse=True)
    return Column(name, "category", codes.astype(float), tuple(map(str, levels)))


def _node_table(world: World, crew: Array, ends: Array, time: Column | None) -> tuple[Column, ...]:
    """Most columns say nothing of attackers. Some show them at a fringe, or alike within a crew."""
    rng, size = world.rng, len(crew)
    if rng.random() < 0.4 and not world.shows_in_attributes:
        return ()
    is_bad, z = crew >= 0, rng.standard_normal((size, world.count(1, 16)))
    if rng.random() < 0.6:  # Those who deal with each other resemble each other.
        both = np.hstack([ends, ends[::-1]])[:, np.tile(ends[1] != NOBODY, 2)]
        links = sparse.csr_array((np.ones(both.shape[1]), both), (size, size)).sign()
        for _ in range(rng.integers(1, 5)):
            z = (z + links @ z) / np.sqrt(1 + links.sum(axis=1))[:, None]
            z = stats.norm.ppf((stats.rankdata(z, axis=0) - 0.5) / size)
    if rng.random() < 0.6:  # Accounts with one owner resemble each other.
        is_crew = is_bad & (np.bincount(crew + 1)[crew + 1] >= 5)
        template = rng.standard_normal((crew.max() + 1, z.shape[1]))[crew[is_crew]]
        z[is_crew] = template + world.between(0.02, 0.6) * z[is_crew]
    if rng.random() < 0.3 or world.shows_in_attributes:
        is_telling = np.append(True, rng.random(z.shape[1] - 1) < 0.6)
        z[is_bad] += is_telling * rng.choice((-1, 1, 1), z.shape[1]) * rng.uniform(0.7, 2.5)
    forms = (z, np.exp(z), z > rng.uniform(0, 1.5, z.shape[1]), np.floor(np.exp(z)))
    cells = np.choose(rng.integers(len(forms), size=z.shape[1]), forms)
    if rng.random() < 0.2:  # The table has only the nodes that someone cared to list.
        cells[
            ~np.isin(np.arange(size), np.append(ends[0, ::4], rng.integers(size, size=size // 3)))
        ] = np.nan
    columns = [Column(f"column {index}", "number", own) for index, own in enumerate(cells.T)]
    if time is not None and rng.random() < 0.5:
        first = np.full(size + 1, np.inf)
        for end in ends:
            np.minimum.at(first, end, time.values)
        is_new = (first[:-1] > _START + 0.3 * DAY * world.days) & (
            rng.random(size) < world.between(0.1, 1)
        )
        is_new |= is_bad & (rng.random(size) < rng.choice((0, rng.random())))
        age = rng.exponential(np.where(is_new, 30, 2000))
        columns.append(Column("opened", "date", first[:-1] - DAY * age))
    return tuple(columns)
