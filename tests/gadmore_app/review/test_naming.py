"""Which verdicts an export gets when no name is given."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.blind.third_bank import third_bank
from gadmore_app.review._naming import Export
from gadmore_core import Graph, read_graph
from tests.payments import payments
from tests.support import EXAMPLE


def name_of(table, title="edges.csv", given=None, **options):
    graph = table if isinstance(table, Graph) else read_graph(table, **options)
    return Export(graph, title).settle_name(given)[0]


def links(source, target):
    return pd.DataFrame({"source": source, "target": target})


def at_random(rng):
    return links(*rng.integers(1, 200, (2, 3000)))


def with_the_same_hubs(rng):
    return links(rng.integers(1, 2000, 6000), rng.zipf(1.8, 6000) % 2000)


def with_the_same_communities(rng):
    source = rng.integers(1000, size=15_000)
    return links(source, source // 50 * 50 + rng.integers(50, size=len(source)))


def with_small_communities_of_many_nodes(rng):
    source = rng.integers(20_000, size=60_000)
    return links(source, source // 10 * 10 + rng.integers(10, size=len(source)))


def tiny(rng):
    return links([1, 2, 3], [2, 3, 1]).assign(amount=rng.integers(1, 1000, 3))


@pytest.mark.parametrize(
    "made",
    [
        at_random,
        with_the_same_hubs,
        with_the_same_communities,
        with_small_communities_of_many_nodes,
        tiny,
    ],
)
def test_unrelated_exports_with_the_same_name_columns_and_ids_share_nothing(made):
    tables = [made(np.random.default_rng(seed)) for seed in range(4)]
    names = [name_of(table, unipartite=True) for table in tables]
    assert len(set(names)) == 4
    assert name_of(tables[1][::-1], "copy.csv", unipartite=True) == names[1]


def test_next_months_export_continues_the_store_though_no_row_is_the_same():
    months = [third_bank(0, num_accounts=3000, num_days=30, period=period)[0] for period in (0, 1)]
    assert name_of(months[0], "Jan 2025.csv") == (name := name_of(months[1], "feb.csv"))
    assert name.startswith("jan-2025-")
    example = pd.read_csv(EXAMPLE[0], dtype=str)
    assert name_of(example[:550]) == name_of(example[550:1100]) != name


def test_without_recurring_links_the_node_table_decides_or_the_user_is_told():
    def nodes(seed):
        balance = np.random.default_rng(seed).lognormal(7, 1, 200).round(2)
        return pd.DataFrame({"id": range(200), "balance": balance})

    first, second, third = (at_random(np.random.default_rng(seed)) for seed in range(3))
    name = name_of(first, "first.csv", nodes=nodes(0))
    assert name_of(second, nodes=nodes(0)) == name
    other, why = Export(read_graph(third, nodes(1)), "third.csv").settle_name(None)
    assert other != name and f"start with --name {name}" in why


def test_a_small_export_that_grew_continues_the_store():
    assert name_of(payments()[:8]) == name_of(payments(), "later.csv")


def test_a_given_name_holds_and_is_found_again():
    assert name_of(payments()) != name_of(payments(), given="Bank") == name_of(payments()) == "bank"


def test_graphs_without_edges_are_not_taken_for_one_another():
    one, other = (Graph(x=np.full((3, 1), value), edge_index=[]) for value in (1.0, 2.0))
    assert name_of(one) == name_of(one) != name_of(other)
