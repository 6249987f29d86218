"""The evidence table as users get it, against counts made with pandas."""

import numpy as np
import pandas as pd
import pytest

from gadmore_core import Detector, UserError, read_graph
from tests.support import EXAMPLE, QUICK, planted_graph

MULE = "011461"


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


@pytest.fixture(scope="module")
def graph():
    return read_graph(*EXAMPLE)


@pytest.fixture(scope="module")
def payments():
    rows = pd.read_csv(EXAMPLE[0], dtype={"sender": str, "receiver": str})
    return rows[rows["sender"] != rows["receiver"]]


def test_every_part_of_the_score_has_signals_and_no_cell_is_empty(detector, graph):
    evidence, scores = detector.evidence(graph), detector.score(graph)
    assert evidence["node_id"].tolist() == graph.node_ids.tolist()
    assert list(evidence.attrs["kinds"]) == list(evidence)[1:]
    assert set(evidence.attrs["kinds"].values()) == set(scores.loc[:, "reason":]) - {"reason"}
    assert np.isfinite(evidence.iloc[:, 1:].to_numpy()).all()
    pd.testing.assert_frame_equal(detector.examine(graph).evidence(), evidence)


def test_a_kind_of_behaviour_adds_to_the_score_only_where_the_table_is_surprised(detector, graph):
    evidence = detector.evidence(graph)
    scores = detector.score(graph).set_index("node_id").loc[evidence["node_id"]]
    for kind in ("activity", "amounts", "timing", "flow", "life_cycle", "change"):
        names = [name for name, own in evidence.attrs["kinds"].items() if own == kind]
        surprised = (evidence[names] > 0).any(axis=1).to_numpy()
        # A signal that is below its median takes away, and may outweigh another of its kind.
        is_mixed = surprised & (evidence[names] < 0).any(axis=1).to_numpy()
        assert (surprised & ~is_mixed).any()
        assert np.array_equal(surprised[~is_mixed], scores[kind][~is_mixed] > 0)


def test_the_values_are_in_the_users_units(detector, graph, payments):
    values = detector.evidence(graph, values=True).set_index("node_id")
    pairs = pd.concat(
        [payments, payments.rename(columns={"sender": "receiver", "receiver": "sender"})]
    )
    for signal, expected in {
        "degree": pairs.groupby("sender")["receiver"].nunique(),
        "events sent": payments.groupby("sender").size(),
        "partners received": payments.groupby("receiver")["sender"].nunique(),
    }.items():
        assert values.loc[expected.index, signal].tolist() == expected.tolist(), signal
    received = payments.loc[payments["receiver"] == MULE, "amount"]
    assert values.loc[MULE, "total amount received"] == pytest.approx(received.sum())


def test_a_cell_leads_back_to_the_rows_that_it_was_measured_on(detector, graph, payments):
    values = detector.evidence(graph, values=True).set_index("node_id").loc[MULE]
    received = detector.events_behind(graph, MULE, "total amount received")
    assert set(received["target"]) == {MULE}
    assert received["amount"].sum() == pytest.approx(values["total amount received"])
    burst = detector.events_behind(graph, MULE, "burst received")
    assert len(burst) == values["burst received"] > 1
    within = received[received["time"].between(burst["time"].min(), burst["time"].max())]
    pd.testing.assert_frame_equal(burst, within)
    assert burst["time"].max() - burst["time"].min() <= pd.Timedelta(days=2)
    links = detector.events_behind(graph, MULE, "degree")
    assert len(links) == (payments[["sender", "receiver"]] == MULE).any(axis=1).sum()
    assert detector.events_behind(graph, MULE, "rare_values").empty


def test_what_has_no_evidence_says_so(detector, graph):
    with pytest.raises(UserError, match="no node 'x'"):
        detector.events_behind(graph, "x", "degree")
    with pytest.raises(UserError, match="no signal 'x'"):
        detector.events_behind(graph, MULE, "x")
    paper = Detector.train([planted_graph().graph], method="gadmore", settings=QUICK)
    with pytest.raises(UserError, match="no table of evidence"):
        paper.evidence(graph)
