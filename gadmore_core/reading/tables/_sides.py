"""Graphs with two sides, such as customers and shops, which are judged apart."""

from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.graph import Array
from data_contracts.records import MIN_PEERS, Column, Records

_ACROSS = 0.97  # of a two-sided graph's edges; the rest may be refunds


def with_sides_as_peers(
    edge_index: Array, num_nodes: int, records: Records, audit: Audit
) -> Records:
    """Where edges run from one sort of node to another, each sort is a peer group."""
    sent, received = (np.bincount(end, minlength=num_nodes) for end in edge_index)
    is_source, is_target = sent > received, sent < received
    if records.peer_group or min(is_source.sum(), is_target.sum()) < MIN_PEERS:
        return records
    if (is_source[edge_index[0]] & is_target[edge_index[1]]).mean() < _ACROSS:
        return records
    nouns = tuple(f"{noun}s" for noun in records.end_nouns)
    audit.inferred.append(
        f"the graph has two sides, so {' and '.join(nouns)} are judged apart "
        "(--peer-group overrides)"
    )
    side = np.select([is_source, is_target], [0, 1], np.nan)
    return replace(records, peer_group=Column("side", "category", side, nouns))
