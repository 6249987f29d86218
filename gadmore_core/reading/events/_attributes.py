"""Columns of an entity table that describe the entity, since they never change within one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from data_contracts.graph import Array
from data_contracts.limits import MAX_FEATURE_MAGNITUDE
from data_contracts.records import Column, Records
from data_contracts.wording import listed
from gadmore_core.reading.cells import IDENTIFIER, described, identifies, recounted
from gadmore_core.reading.events._table import EdgeTable


def row_of_each(entities: Array, num_nodes: int) -> Array:
    """One of each node's rows, or -1 if it has none."""
    rows = np.full(num_nodes, -1)
    rows[entities] = np.arange(len(entities))
    return rows


def changing_rows(column: Column, entities: Array, rows: Array) -> Array:
    """Which cells differ from that in their entity's row of `rows`. Empty is a value too."""
    cells, usual = column.values, column.values[rows][entities]
    return (cells != usual) & ~(np.isnan(cells) & np.isnan(usual))


def attribute_names(columns: Iterable[Column], entities: Array) -> set[str]:
    """The columns that never change within an entity, and whose values a feature can hold."""
    rows = row_of_each(entities, entities.max() + 1)
    return {
        column.name
        for column in columns
        if not changing_rows(column, entities, rows).any()
        and np.nanmax(np.abs(column.values)) <= MAX_FEATURE_MAGNITUDE
    }


def with_attributes_on_nodes(table: EdgeTable, records: Records, num_nodes: int) -> Records:
    """Move the attributes that no role has claimed from the events to the nodes."""
    assert records.ends is not None
    rows = row_of_each(records.ends[0], num_nodes)
    of_events, of_nodes, ids = [], [], []
    for column in records.other_edge_columns:
        # A column that is the same for everyone is left out with the events' other such columns.
        if column.name not in table.attributes or (column.values == column.values[0]).all():
            of_events.append(column)
            continue
        own = replace(column.take(rows), name=table.title(column))
        # A customer's e-mail address recurs among the rows, so only now is it seen to be an id.
        if column.name not in table.included and identifies(own):
            ids.append(own.name)
        else:
            of_nodes.append(recounted(own) if own.kind == "category" else own)
    if ids:
        table.audit.ignored.append(f"{listed(ids)}: {IDENTIFIER}")
    if of_nodes:
        noun = records.end_nouns[0]
        table.note(f"each {noun} has its own {described(of_nodes)}, used as features", "exclude")
    return replace(records, node_columns=tuple(of_nodes), other_edge_columns=tuple(of_events))
