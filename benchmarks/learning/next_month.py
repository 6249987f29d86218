"""A model that learned from one month of a generated bank, on the month after."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.blind.third_bank import third_bank
from benchmarks.learning.labels import of_each_class
from benchmarks.tables import print_header, print_row
from gadmore_core import Detector, read_graph

_SEEDS = range(2, 8)  # The learner was developed on the first two.
_FRAUDS, _NORMAL, _TOP = 50, 250, 100


def report() -> None:
    detector = Detector.pretrained()
    print_header("Seed", "Frauds next month", "In the top 100: zero-shot", "With the saved model")
    for seed in _SEEDS:
        first, second = (third_bank(seed, num_days=30, period=period) for period in range(2))
        graph, later = read_graph(*first[:2]), read_graph(*second[:2])
        is_fraud = graph.node_ids.isin(first.truth["node_id"])
        given = of_each_class(_FRAUDS, _NORMAL, is_fraud, np.random.default_rng(seed))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.safetensors"
            detector.adapt(graph, pd.Series(is_fraud[given], graph.node_ids[given])).save(path)
            saved = Detector.load(path)
        tops = (own.score(later)["node_id"][:_TOP] for own in (detector, saved))
        finds = (top.isin(second.truth["node_id"]).sum() for top in tops)
        print_row(*map(str, (seed, len(second.truth), *finds)))
