"""The published files of the `real` suite, converted to the tables that a user would export.

Each function takes a set's downloads, and returns its tables by role. Cells stay text, so that the
reader sees them as they were published.
"""

import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

Tables = dict[str, pd.DataFrame]

# AMLSim counts days without naming a date, so any first day would do.
_DAY_ZERO = np.datetime64("2017-01-01")


def _amazon_spammers(profiles: Path, verdicts: Path) -> Tables:
    edges = pd.read_csv(profiles, sep=" ", names=["source", "target", "rating"], dtype=str)
    labels = pd.read_csv(verdicts, sep="\t", names=["node_id", "label"], dtype=str)
    # The rows have no time, and their published order must not hint at a label.
    order = np.random.RandomState(0).permutation(len(edges))
    has_rows = labels["node_id"].isin(edges["source"])
    return {"edges": edges.take(order), "labels": labels[has_rows].sort_values("node_id")}


def _bitcoin_otc(network: Path, ground_truth: Path) -> Tables:
    edges = pd.read_csv(network, names=["source", "target", "rating", "time"], dtype=str)
    labels = pd.read_csv(ground_truth, names=["node_id", "label"]).sort_values("node_id")
    return {"edges": edges, "labels": labels.assign(label=(labels["label"] == -1).astype(int))}


def _amlsim(archive: Path) -> Tables:
    with tarfile.open(archive) as packed:
        edges, accounts = (
            pd.read_csv(packed.extractfile(f"{archive.stem}/{name}.csv"), dtype=str)
            for name in ("transactions", "nodes")
        )
    edges.columns = ["source", "target", "amount", "time"]
    edges["time"] = (_DAY_ZERO + edges["time"].astype(int).to_numpy()).astype(str)
    accounts = accounts.rename(columns={"nodeid": "node_id", "isFraud": "label"})
    accounts = accounts[accounts["node_id"].isin(pd.concat([edges["source"], edges["target"]]))]
    # The column fraudStep is left out, because only a fraudulent account has one.
    nodes = accounts[["node_id", "init_balance"]].astype({"init_balance": float})
    return {"edges": edges, "nodes": nodes, "labels": accounts[["node_id", "label"]]}


CONVERTERS: dict[str, Callable[..., Tables]] = {
    "amazon-spammers": _amazon_spammers,
    "bitcoin-otc": _bitcoin_otc,
    "amlsim": _amlsim,
}
