import numpy as np
import pandas as pd
import pytest

from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.evidence.behaviour import Measure
from gadmore_core.evidence.behaviour._clusters import Clusters
from gadmore_core.evidence.behaviour._events import Events
from tests.support import graph_of_rows

# Edges that set the span to 100 days, and so the windows from an hour to 2 weeks.
SPAN = [("x", "y", 1, 0), ("x", "y", 2, 0), ("y", "x", 3, 100), ("y", "x", 4, 100.01)]


def measures_of(graph):
    return {signal.name: signal for signal in AnalysedGraph(graph).behaviour.signals}


def phrase(graph, name, node):
    return (
        measures_of(graph)[name]
        .phrases([graph.node_ids.get_loc(node)])[0]
        .partition(", typical")[0]
    )


@pytest.mark.parametrize("seed", range(5))
def test_counts_sums_extremes_and_bursts_agree_with_pandas(seed):
    rng = np.random.default_rng(seed)
    columns = (*rng.integers(12, size=(2, 300)), rng.lognormal(3, 2, 300), rng.uniform(0, 100, 300))
    edges = pd.DataFrame(dict(zip(("sender", "receiver", "amount", "day"), columns, strict=True)))
    graph = graph_of_rows(*edges.itertuples(index=False))
    measures = measures_of(graph)
    edges["irregular"] = edges["amount"] * ~Events(graph.records, graph.num_nodes).routine
    edges = edges.query("sender != receiver")

    def busiest(days):
        return max(((days >= day) & (days < day + 3)).sum() for day in days)

    for verb, end, other in (("sent", "sender", "receiver"), ("received", "receiver", "sender")):
        own = edges.groupby(end)
        for name, expected in {
            f"edges {verb}": own.size(),
            f"partners {verb}": own[other].nunique(),
            f"repeats {verb}": own[other].value_counts().groupby(end).max(),
            f"total amount {verb}": own["irregular"].sum(),
            f"largest amount {verb}": own["irregular"].max(),
            f"burst {verb} within 3 days": own["day"].apply(busiest),
        }.items():
            np.testing.assert_allclose(measures[name].value, expected, err_msg=name)


def test_only_a_burst_that_is_unlike_the_rest_surprises():
    sizes, rivals = np.array([[1, 20, 20, 1000], [0, 1, 20, 900]])
    single, burst, payday, shop = Clusters(sizes, sizes, rivals).surprise
    assert (single, payday) == (0, 0)
    assert burst == pytest.approx((20 * np.log(40 / 21) + np.log(2 / 21)) * 19 / 21)
    assert shop < 0.2


@pytest.mark.parametrize(
    ("amounts", "days", "routine"),
    [
        ([900, 900], [1, 32], True),
        ([900, 950, 910], [1, 15, 29], True),
        ([900, 950], [1, 32], False),
        ([900, 900, 900], [1, 2, 3], False),
        ([100, 900, 300], [1, 8, 15], False),
    ],
)
def test_regular_transfers_are_routine(amounts, days, routine):
    graph = graph_of_rows(*SPAN, *(("a", "b", *row) for row in zip(amounts, days, strict=True)))
    assert Events(graph.records, graph.num_nodes).routine[len(SPAN) :].tolist() == [routine] * len(
        days
    )


def test_what_is_gathered_or_scattered_at_once_has_been_passed_on():
    graph = graph_of_rows(
        *SPAN,
        *[("a", "mule", 300, 10), ("b", "mule", 700, 10.2), ("mule", "c", 950, 10.5)],
        *[("a", "fan", 1000, 20), ("fan", "b", 500, 20.1), ("fan", "c", 400, 20.2)],
        *[("a", "saver", 1000, 30), ("saver", "c", 1000, 50)],
        *[("early", "c", 1000, 60), ("a", "early", 1000, 60.1)],
    )
    passed = pd.Series(measures_of(graph)["passed on within a day"].value, graph.node_ids)
    assert passed[["mule", "fan", "saver", "early"]].tolist() == [950, 900, 0, 0]
    assert phrase(graph, "passed on within a day", "mule") == (
        "amount 1,000 received and 950 sent on within a day"
    )


def test_a_cycle_must_keep_its_amount_and_its_order_in_time():
    cycle = [("a", "b", 1000, 10), ("b", "c", 980, 11), ("c", "a", 960, 12)]
    graph = graph_of_rows(*SPAN, *cycle)
    assert phrase(graph, "chain", "b") == (
        "in a cycle of 3 edges, each within 3 days of the last, with amount going from 1,000 to 960"
    )
    assert list(graph.node_ids[measures_of(graph)["chain"].value > 0]) == ["a", "b", "c"]
    for middle in (("b", "c", 500, 11), ("b", "c", 980, 9), ("b", "c", 980, 40)):
        broken = graph_of_rows(*SPAN, cycle[0], middle, cycle[2])
        assert not measures_of(broken)["chain"].value.any()


def test_a_sum_is_scattered_and_gathered_through_three_go_betweens_or_more():
    def routes(count):
        out = [("a", f"m{way}", 1000 + way, 10) for way in range(count)]
        return graph_of_rows(*SPAN, *out, *[(middle, "z", 990, 11) for _, middle, *_ in out])

    graph = routes(3)
    assert set(graph.node_ids[measures_of(graph)["parallel"].value > 0]) == {
        *"az",
        "m0",
        "m1",
        "m2",
    }
    assert "amount 2,970 from one node to another through 3 go-b" in phrase(graph, "parallel", "m1")
    assert not measures_of(routes(2))["parallel"].value.any()


def test_durations_are_not_passed_on():
    columns = ("caller", "callee", "duration", "day")
    graph = graph_of_rows(*SPAN, ("a", "b", 60, 1), ("b", "c", 60, 1.1), columns=columns)
    assert "flow" not in {signal.kind for signal in measures_of(graph).values()}


@pytest.mark.parametrize(("dated", "repeats"), [(False, 1), (True, 3)])
def test_exact_repeats_are_alike_only_where_dates_can_rule_out_a_standing_order(dated, repeats):
    small = [("x", "y", 1 + number / 100, number) for number in range(100)]
    split = [("a", "b", amount, 5) for amount in (9500, 9700, 9990, 5000)]
    rows = [*small, *split, *[("c", "a", 9900, day) for day in (1, 2, 4)]]
    graph = graph_of_rows(*(row[: 3 + dated] for row in rows))
    alike = pd.Series(measures_of(graph)["alike sent within 0.07"].value, graph.node_ids)
    assert alike[["a", "c"]].tolist() == [3, repeats]
    assert phrase(graph, "alike sent within 0.07", "a") == (
        "3 of 4 edges sent have amount from 9,500 to 9,990"
    )


def test_sending_to_many_is_more_suspicious_than_being_sent_to():
    rng = np.random.default_rng(0)
    edges = [*rng.integers(2, 1000, (5000, 2)), *((0, n) for n in range(2, 300))]
    graph = graph_of_rows(*edges, *((n, 1) for n in range(300, 598)))
    behaviour = AnalysedGraph(graph).behaviour
    activity = np.max([signal.surprise for signal in behaviour.signals], axis=0)
    assert activity[0] > activity[1] > 0
    assert behaviour.popularity_weight[:2].tolist() == [1, 0.4]
    assert phrase(graph, "unanswered", 0) == "298 edges sent and 0 received"


def test_other_columns_are_described_in_the_users_words():
    rows = [("u", "p", "ok", 3)] * 8 + [("v", "p", "failed", 5)] * 2
    graph = graph_of_rows(*rows, columns=("user", "product", "result", "rating"))
    assert phrase(graph, "mix of result sent", "v") == (
        "result failed on 2 of 2 edges sent, and on 20% of all"
    )
    assert phrase(graph, "mean rating received", "p") == "mean rating 3.40 on 10 edges received"
    assert phrase(graph, "partners received", "p") == "2 users"


def test_a_few_nodes_far_out_are_evidence_but_many_of_them_are_a_role():
    ordinary = np.random.default_rng(0).standard_normal(10_000)
    measure = Measure(
        name="",
        kind="",
        value=None,
        describe=None,
        events=None,
        statistic=ordinary,
        common_share=0.01,
    )
    assert measure.surprise(ordinary).max() < 3
    assert measure.surprise(np.append(ordinary, [8] * 10))[-1] > 6
    assert measure.surprise(np.append(ordinary, [8] * 300))[-1] == 0
