import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from data_contracts.errors import InvalidDataError
from gadmore_core import Detector, read_graph
from gadmore_core.event_scoring import known_events
from gadmore_core.event_scoring._rounds import Rounds, rounds_of
from gadmore_core.event_scoring._track_records import _byte, track_records
from tests.payments import START
from tests.support import graph_of_rows


@pytest.fixture(scope="module")
def skimmed():
    """Shops whose payments are all frauds for three weeks, and which look like any others."""
    rng, count = np.random.default_rng(0), 20_000
    shop, day = rng.integers(300, size=count), np.sort(rng.random(count)) * 100
    began = np.where(np.arange(300) < 90, rng.uniform(0, 95, 300), np.inf)[shop]
    table = pd.DataFrame(
        {
            "txn_id": [f"T{row}" for row in range(count)],
            "sender": [f"c{own}" for own in rng.integers(500, size=count)],
            "receiver": [f"s{own}" for own in shop],
            "amount": rng.lognormal(3, 0.6, count).round(2),
            "time": START + pd.to_timedelta((day * 86400).round(), "s"),
        }
    )
    truth = pd.Series((began < day) & (day < began + 21), table["txn_id"]).astype(int)
    return table, truth, day < 94


@pytest.fixture(scope="module")
def learned(skimmed):
    table, truth, is_past = skimmed
    return Detector.pretrained().score_events(read_graph(table), truth[is_past])


def auprc(events, truth):
    return average_precision_score(truth, events.set_index("event_id")["score"][truth.index])


def test_late_labels_find_the_next_frauds_at_a_shop_and_say_so(skimmed, learned):
    table, truth, is_past = skimmed
    zero_shot = Detector.pretrained().score_events(read_graph(table))
    assert auprc(zero_shot, truth[~is_past]) < 0.15 < 0.6 < auprc(learned, truth[~is_past])
    new = learned[learned["event_id"].isin(truth.index[~is_past])].iloc[0]
    assert new["flagged"]
    assert new["reason"].startswith(f"Its receiver, '{new['target']}', had ")


def test_a_labelled_event_is_flagged_as_its_label_says(skimmed, learned):
    _, truth, is_past = skimmed
    own = learned.set_index("event_id").loc[truth.index[is_past]]
    assert own["flagged"].tolist() == (truth[is_past] == 1).tolist()
    assert own["reason"].str.contains("labelled as").all()


def test_the_frauds_alone_teach_nearly_as_much_and_row_order_teaches_nothing(skimmed, learned):
    table, truth, is_past = skimmed
    score = Detector.pretrained().score_events
    from_frauds = score(read_graph(table), truth[is_past & (truth == 1)])
    assert auprc(from_frauds, truth[~is_past]) > auprc(learned, truth[~is_past]) - 0.1
    shuffled = score(read_graph(table.sample(frac=1, random_state=0)), truth[is_past][::-1])
    one, other = (own.set_index("event_id")["score"].sort_index() for own in (learned, shuffled))
    pd.testing.assert_series_equal(one, other)


def test_a_round_is_as_long_as_the_newest_events_have_waited_for_labels():
    graph = graph_of_rows(*((f"a{day % 7}", f"b{day % 5}", 1 + day, day) for day in range(41)))
    known = known_events(dict.fromkeys(graph.events()["event_id"][:33], 0), graph)
    rounds = rounds_of(graph.records, known, np.zeros(41))
    assert rounds.time == pytest.approx((np.arange(41) - 32) / 8)


def test_a_track_record_by_hand():
    time = np.array([-2.5, -1.8, -1.4, -0.5, -0.4, 0.0, 0.75])
    is_anomalous = np.array([0, 1, 1, 0, 1, 0, 0], bool)
    ends = np.array([np.arange(1, 8), np.zeros(7, int)])
    of_target = list(track_records(ends, is_anomalous, np.zeros(7), Rounds(np.arange(7), time)))[1]
    assert not of_target[:, :3].any()  # The first anomaly is not known until its round is over.
    # The anomalies, their last run, the normal events since, and the ages of the last and the run.
    assert of_target[3:8, 3].tolist() == list(map(_byte, (2.0, 2.0, 0.0, 0.9, 1.3)))
    assert of_target[3:8, 6].tolist() == list(map(_byte, (3.0, 1.0, 1.0, 1.15, 1.15)))


@pytest.mark.parametrize("seed", range(5))
def test_no_label_of_its_own_round_or_a_later_one_reaches_an_event(seed):
    rng = np.random.default_rng(seed)
    ends, rounds = rng.integers(8, size=(2, 300)), Rounds(np.arange(300), np.linspace(-5, 1, 300))
    labels = rng.random(300) < 0.3
    changed = labels ^ (rounds.time > -3) & (rng.random(300) < 0.5)
    one, other = (
        np.vstack(list(track_records(ends, own, np.zeros(300), rounds)))
        for own in (labels, changed)
    )
    is_early = rounds.time <= -2
    assert (one[:, is_early] == other[:, is_early]).all()
    assert (one[:, ~is_early] != other[:, ~is_early]).any()


def test_labels_for_other_events_are_counted_unless_nearly_all_are(skimmed):
    graph = read_graph(skimmed[0][:100])
    assert known_events({"T1": 1, "T2": 0, "gone": 1}, graph).is_labelled.sum() == 2
    assert "1 event label for ids that are not in the graph" in str(graph.audit)
    with pytest.raises(InvalidDataError, match="names event 'c1', but the graph has no such event"):
        known_events({"c1": 1}, graph)
