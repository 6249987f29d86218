"""A graph's signals of behaviour, looked up by the ids of its nodes."""

import numpy as np
import pandas as pd

from gadmore_core import read_graph
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from tests.support import graph_of_rows


class Observed:
    def __init__(self, graph):
        self.graph = graph
        self.signals = {own.name: own for own in AnalysedGraph(graph).behaviour().signals}

    @classmethod
    def in_rows(cls, *rows, **options):
        return cls(graph_of_rows(*rows, **options))

    @classmethod
    def in_table(cls, table, nodes=None, **options):
        return cls(read_graph(table, nodes, **options))

    def value(self, name):
        return pd.Series(self.signals[name].value, self.graph.node_ids)

    def surprise(self, name):
        return pd.Series(self.signals[name].surprise, self.graph.node_ids)

    def top(self, name, count=1):
        """The most surprising nodes. It is an error if the next one is just as surprising."""
        ranked = self.surprise(name).sort_values(ascending=False)
        assert ranked.iloc[count - 1] > ranked.iloc[count], ranked.head(count + 1)
        return set(ranked.index[:count])

    def phrase(self, name, node):
        return self.signals[name].phrases(np.array([self.graph.node_ids.get_loc(node)]))[0]

    def rows(self, name, node):
        events = self.signals[name].events(self.graph.node_ids.get_loc(node))
        return self.graph.events().iloc[events]


def crowd(seed=0, count=600, accounts=60, days=100):
    """Rows of a sender, a receiver, an amount near 50 and a day, all at random."""
    rng = np.random.default_rng(seed)
    sender = rng.integers(accounts, size=count)
    receiver = (sender + rng.integers(1, accounts, size=count)) % accounts
    amounts, times = rng.lognormal(4, 0.5, count).round(2), rng.uniform(0, days, count)
    ids = ([f"n{node}" for node in end] for end in (sender, receiver))
    return list(zip(*ids, amounts, times, strict=True))


CROWD = crowd()
