from typing import NamedTuple

import pandas as pd
import pytest

from benchmarks.blind.third_bank import third_bank
from gadmore_core import Detector, Graph, read_graph


class Month(NamedTuple):
    payments: pd.DataFrame
    accounts: pd.DataFrame
    graph: Graph
    kind: pd.Series  # of each fraud, by id
    zero_shot: pd.DataFrame


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


@pytest.fixture(scope="session")
def months():
    """Two months of one small bank."""
    found = []
    for period in range(2):
        payments, accounts, truth = third_bank(0, num_accounts=3000, num_days=30, period=period)
        graph = read_graph(payments, accounts)
        scores = Detector.pretrained().score(graph)
        found.append(Month(payments, accounts, graph, truth.set_index("node_id")["kind"], scores))
    return found
