"""The roles within which nodes are compared, when the user names no peer group."""

import numpy as np
import pandas as pd
import pytest

from gadmore_core.reading import read_graph
from tests.payments import COLUMNS, START, more, payments

PEOPLE, SHOPS, EMPLOYERS = (
    [f"{noun}{n}" for n in range(count)]
    for noun, count in (("person", 120), ("shop", 12), ("employer", 10))
)
SHOP, EMPLOYER = "account that many pay", "account that pays many"


def bank():
    """People who draw a salary, shop, and now and then pay each other."""
    rng = np.random.default_rng(0)
    rows = [
        (EMPLOYERS[n % 10], person, 2000 + n, day)
        for n, person in enumerate(PEOPLE)
        for day in (0, 31, 60)
    ]
    for receivers, count in ((SHOPS, 900), (PEOPLE, 200)):
        ends = rng.choice(PEOPLE, count), rng.choice(receivers, count)
        amounts, days = rng.lognormal(3, 0.7, count).round(2), rng.uniform(0, 90, count)
        rows += zip(*ends, amounts, days, strict=True)
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(time=START + pd.to_timedelta(table["time"], "D"))


BANK = bank()
ROLES = (
    dict.fromkeys(PEOPLE, "account")
    | dict.fromkeys(SHOPS, SHOP)
    | dict.fromkeys(EMPLOYERS, EMPLOYER)
)


def roles(graph):
    column = graph.records.peer_group
    titles = np.array([*column.levels, None])[column.codes()]
    return dict(zip(graph.node_ids, titles, strict=True))


def test_the_two_sides_of_a_graph_are_roles_despite_a_few_refunds():
    table = BANK.loc[BANK["receiver"].isin(SHOPS), ["sender", "receiver"]]
    rows = [*table.to_numpy(), *table.to_numpy()[:9, ::-1]]
    found = roles(read_graph(pd.DataFrame(rows, columns=["customer", "merchant"])))
    assert {node for node, role in found.items() if role == "merchant"} == set(SHOPS)
    assert {found[person] for person in table["sender"]} == {"customer"}


def test_shops_and_employers_are_known_by_their_habits_and_the_audit_says_so():
    graph = read_graph(BANK)
    assert roles(graph) == ROLES
    assert (
        f"each node is judged within its role: {SHOP} (12), {EMPLOYER} (10), account (120) "
        "(--peer-group overrides)"
    ) in graph.audit.inferred


def test_a_mule_that_many_pay_at_once_is_no_shop():
    table = more(
        BANK, *((person, "mule", 400, 40 + n / 99) for n, person in enumerate(PEOPLE[:40]))
    )
    assert roles(read_graph(table))["mule"] == "account"


def test_declined_payments_give_nobody_a_role():
    table = more(BANK, *((person, "ghost", 20, 2 * n) for n, person in enumerate(PEOPLE[:40])))
    status = np.where(table["receiver"] == "ghost", "declined", "settled")
    assert roles(read_graph(table.assign(status=status))) == ROLES | {"ghost": "account"}


def test_a_currencys_rate_changes_no_role():
    in_yen = BANK["receiver"].isin(SHOPS[:8])
    amount, currency = BANK["amount"] * np.where(in_yen, 160, 1), np.where(in_yen, "JPY", "EUR")
    assert roles(read_graph(BANK.assign(amount=amount, currency=currency))) == ROLES


@pytest.mark.parametrize(
    ("name", "busier", "is_role"),
    [("type", 4, True), ("type", 1, False), ("colour", 4, False), ("colour", 20, True)],
)
def test_a_column_gives_roles_if_its_values_differ_enough_in_activity(name, busier, is_role):
    rng, ids = np.random.default_rng(0), np.array(PEOPLE)
    weights = np.where(np.arange(120) < 20, busier, 1)
    ends = rng.choice(ids, (3000, 2), p=weights / weights.sum())
    nodes = pd.DataFrame({"id": ids, name: np.where(np.arange(120) < 20, "red", "blue")})
    graph = read_graph(pd.DataFrame(ends, columns=["sender", "receiver"]), nodes)
    assert (graph.records.peer_group is not None) == is_role
    assert len(graph.records.node_columns) == (not is_role)
    if is_role:
        assert list(map(roles(graph).get, ids)) == [f"node of {name} {own}" for own in nodes[name]]


def test_a_peer_group_overrides_the_roles():
    nodes = pd.DataFrame({"id": list(ROLES), "region": np.resize(["north", "south"], len(ROLES))})
    graph = read_graph(BANK, nodes, peer_group="region")
    assert roles(graph) == dict(nodes.to_numpy())
    assert "within its role" not in str(graph.audit)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [600, 4000])
def test_a_random_graph_has_no_roles(seed, count):
    graph = read_graph(payments(seed, count, accounts=300))
    assert graph.records.peer_group is None and "role" not in str(graph.audit)


def test_links_without_a_direction_have_no_roles():
    assert read_graph(BANK, undirected=True).records.peer_group is None
