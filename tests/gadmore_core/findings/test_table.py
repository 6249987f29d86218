import re

import numpy as np
import pandas as pd
import pytest

from benchmarks.exports import payments_export
from gadmore_core import Detector, Graph, UserError, read_graph
from gadmore_core.findings._reasons import SUMMARIES
from gadmore_core.scoring.assessment import Assessment
from tests.support import QUICK, graph_of_rows, planted_graph

PAYMENTS, ACCOUNTS, TRUTH = payments_export(5000, seed=7)
GRAPH = read_graph(PAYMENTS, ACCOUNTS)


@pytest.fixture(scope="module")
def detector():
    return Detector.pretrained()


@pytest.fixture(scope="module")
def scores(detector):
    return detector.score(GRAPH).set_index("node_id")


def planted(kind):
    return TRUTH["account"][TRUTH["kind"] == kind]


def test_the_flag_line_is_the_models_margin_or_four_mean_deviations_above_the_median():
    scores = np.array([0.0, 1, 1, 1, 5])
    assert Assessment(scores, flag_margin=2.5).flag_line == 1 + 2.5
    assert Assessment(scores).flag_line == 1 + 4 * 1


def test_planted_accounts_lead_and_the_parts_add_up(detector, scores):
    assert scores.index[: len(TRUTH)].isin(TRUTH["account"]).mean() > 0.7
    np.testing.assert_allclose(scores.loc[:, "reconstruction":].sum(axis=1), scores["score"])
    assert scores["flagged"].equals(scores["score"] > detector.examine(GRAPH).assessment.flag_line)
    assert scores["percentile"].iloc[[0, -1]].tolist() == [100, 100 / len(scores)]


def test_top_changes_only_the_flags(detector, scores):
    top = detector.score(GRAPH, top=7).set_index("node_id")
    assert top["flagged"].tolist() == [True] * 7 + [False] * (len(top) - 7)
    pd.testing.assert_frame_equal(top.drop(columns="flagged"), scores.drop(columns="flagged"))
    with pytest.raises(UserError, match="0 or more"):
        detector.score(GRAPH, top=-1)


def test_each_ring_and_cycle_is_one_group(scores):
    for kind, size in (("ring", 7), ("cycle", 4)):
        for members in planted(kind).to_numpy().reshape(-1, size):
            groups = scores.loc[members, "group_id"].dropna()
            assert groups.nunique() == 1 and len(groups) == size
            assert set(scores.index[scores["group_id"] == groups.iloc[0]]) <= set(members)


def test_two_cliques_with_a_chance_link_are_two_groups(detector):
    graph = planted_graph(3, num_nodes=1500, num_cliques=2).graph
    groups = detector.score(graph).dropna().groupby("group_id")["node_id"].agg(list)
    linked = np.hstack([graph.edge_index, [[groups[1][0]], [groups[2][0]]]])
    assert detector.score(Graph(x=graph.x, edge_index=linked))["group_id"].max() == 2


def test_the_figures_in_reasons_are_those_of_the_tables(scores):
    checked = set()
    for node, reason in scores["reason"][:1000].items():
        sent, received = (PAYMENTS[PAYMENTS[end] == node] for end in ("sender", "receiver"))
        facts = {
            r"Has ([\d,]+) neighbours, against": len({*sent["receiver"], *received["sender"]}),
            r"Sent ([\d,.]+) in \d+ payments, against": sent["amount"].sum(),
            r"Has only (\d+) payments?\.": len(sent) + len(received),
        }
        for pattern, expected in facts.items():
            if found := re.search(pattern, reason):
                assert float(found[1].replace(",", "")) == pytest.approx(expected, abs=0.51)
                checked.add(pattern)
    assert len(checked) == len(facts)


def test_a_reason_starts_with_the_largest_part(scores):
    leading = scores.loc[:, "reconstruction":].idxmax(axis=1)
    for kind, words in {
        "flow": "then sent|in a c|passing on|paid it|on a route",
        "groups": "group|among its|Shares",
    }.items():
        reasons = scores["reason"][:200][leading[:200] == kind]
        assert (
            len(reasons) and reasons.str.split(". ", regex=False).str[0].str.contains(words).all()
        )
    middle = slice(1000, 2000)
    assert scores["reason"][middle].tolist() == leading[middle].map(SUMMARIES).tolist()
    assert scores["reason"].iloc[-1] == "nothing unusual"


def test_an_odd_attribute_is_named_with_its_value(detector):
    accounts = ACCOUNTS.assign(income=np.random.default_rng(0).integers(100, 200, len(ACCOUNTS)))
    accounts.loc[17, "income"] = 950_000
    scores = detector.score(read_graph(PAYMENTS, accounts)).set_index("node_id")
    assert re.match(r"Has income 950,000, against 1\d\d", scores["reason"][accounts["account"][17]])


def test_shops_are_excused_unasked_and_a_peer_group_exposes_a_person_who_acts_like_one(
    detector, scores
):
    shops = ACCOUNTS["account"][ACCOUNTS["type"] == "shop"]
    disguised = PAYMENTS["receiver"].value_counts().index[30]
    accounts = ACCOUNTS.copy()
    accounts.loc[accounts["account"] == disguised, "type"] = "personal"
    among = detector.score(read_graph(PAYMENTS, accounts, peer_group="type")).set_index("node_id")
    assert max(own["flagged"][shops].mean() for own in (scores, among)) < 0.05
    assert among["percentile"][disguised] > 98 > scores["percentile"][disguised]
    assert "for a typical account of type personal" in among["reason"][disguised]


def test_the_two_sides_of_a_purchase_graph_are_judged_apart(detector):
    cards, transfers = (PAYMENTS[PAYMENTS["channel"] == way] for way in ("card", "transfer"))
    shops = cards["receiver"].unique()

    def standing_of_shops(num_transfers):
        scores = detector.score(pd.concat([cards, transfers[:num_transfers]]).iloc[:, :2])
        return scores.set_index("node_id").loc[shops]

    apart, mixed = standing_of_shops(20), standing_of_shops(3000)
    assert apart["flagged"].mean() < 0.1
    assert 5 * apart["connectivity"].mean() < mixed["connectivity"].mean()


def test_reviewed_nodes_keep_their_verdict(detector, scores):
    cleared, caught = scores.index[0], scores.index[-1]
    adapted = detector.adapt(GRAPH, {cleared: 0, caught: 1}).score(GRAPH).set_index("node_id")
    assert adapted["flagged"][[cleared, caught]].tolist() == [False, True]
    assert adapted["reason"][cleared] == "reviewed as normal"
    np.testing.assert_allclose(adapted.loc[:, "reconstruction":].sum(axis=1), adapted["score"])


def test_labels_teach_a_sort_of_behaviour_that_is_not_suspicious_in_itself(detector, scores):
    sent = PAYMENTS.groupby("sender")["channel"].agg(lambda own: (own == "transfer").mean())
    wanted = sent.index[(sent == 1) & (PAYMENTS["sender"].value_counts()[sent.index] < 4)]
    others = sent.index.difference(wanted)
    labels = dict.fromkeys(wanted[:15], 1) | dict.fromkeys(others[:40], 0)
    adapted = detector.adapt(GRAPH, labels).score(GRAPH).set_index("node_id")
    assert scores["percentile"][wanted[15:]].mean() < 60
    assert adapted["percentile"][wanted[15:]].mean() > 80


def test_an_adaptation_knows_its_graph_by_its_amounts_too(detector):
    adapted = detector.adapt(GRAPH, {GRAPH.node_ids[0]: 1})
    same, other = (
        adapted.score(read_graph(payments, ACCOUNTS))["reason"].str.startswith("reviewed").sum()
        for payments in (PAYMENTS, PAYMENTS.assign(amount=PAYMENTS["amount"] + 1))
    )
    assert (same, other) == (1, 0)


def test_the_papers_model_takes_tables_too():
    detector = Detector.train([PAYMENTS[:2000]], method="gadmore", settings=QUICK)
    scores = detector.score(PAYMENTS[2000:4000])
    assert scores["score"].nunique() > 100
    assert scores["reason"][0] == "Scores high under a model that cannot say why."


RING = [(f"n{node}", f"n{(node + 1) % 40}") for node in range(40)]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([("a", "a", 1, 0), ("a", "a", 2, 1)], id="only self-loops"),
        pytest.param([("a", "b", 1, 0)], id="one edge"),
        pytest.param([("a", "b", 1, 0), ("a", "b", -1, 1)], id="all cancelled"),
        pytest.param([("a", "unknown", 1, 0), ("-", "b", 1, 1)], id="no links"),
        pytest.param(RING, id="no columns"),
        pytest.param([(*pair, 1e15 + n, n) for n, pair in enumerate(RING)], id="huge amounts"),
        pytest.param([(*pair, (n % 3) - 1, n) for n, pair in enumerate(RING)], id="zero, negative"),
        pytest.param([(*pair, n or None, n % 2 or None) for n, pair in enumerate(RING)], id="gaps"),
        pytest.param([(*pair, 5 + (n == 9), n // 39) for n, pair in enumerate(RING)], id="one day"),
    ],
)
@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_degenerate_tables_get_finite_scores(detector, rows, undirected):
    scores = detector.score(graph_of_rows(*rows, undirected=undirected, negative="back"))
    assert np.isfinite(scores["score"]).all() and scores["reason"].str.len().all()


def test_a_long_cycle_has_equal_scores_and_no_flags(detector):
    nodes = np.arange(400_000)
    scores = detector.score(pd.DataFrame({"source": nodes, "target": np.roll(nodes, 1)}))
    assert np.ptp(scores["score"].to_numpy()) < 1e-4 and not scores["flagged"].any()
