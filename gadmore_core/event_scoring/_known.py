"""The labels that a user gives for events, checked against the graph."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from data_contracts.graph import Array, Graph
from gadmore_core.learning import Labels, known_nodes, note_absent


class KnownEvents(NamedTuple):
    """Each array has an entry for each of the graph's events."""

    is_labelled: Array
    is_anomalous: Array


def known_events(labels: Labels, graph: Graph) -> KnownEvents:
    """From event id to label, or from a table with `event_id` and `label`.

    Events that share an id, such as the legs of one payment, share its label.
    """
    ids = graph.event_ids().combine_chunks().dictionary_encode(null_encoding="encode")
    known = known_nodes(labels, pd.Index(ids.dictionary.to_pandas()), of="event")
    note_absent(graph.audit, known, of="event label")
    is_labelled, is_anomalous = np.zeros((2, len(ids.dictionary)), bool)
    is_labelled[known.nodes], is_anomalous[known.nodes] = True, known.labels
    own = ids.indices.to_numpy()
    return KnownEvents(is_labelled[own], is_anomalous[own])
