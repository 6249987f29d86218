"""Which column is the amount, in which currency, and whether it is money."""

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph
from tests.payments import as_paid, paid_in, payments

PAID = payments()
TRUTH, AMOUNT, BARE = as_paid(PAID), PAID["amount"], PAID.drop(columns="amount")
IN_YEN = np.arange(len(PAID)) % 7 == 0
LOCAL, CODES = AMOUNT * np.where(IN_YEN, 160, 1), np.where(IN_YEN, "JPY", "EUR")


@pytest.mark.parametrize(
    "columns",
    [
        {"fee_amount": AMOUNT / 50, "gross": AMOUNT},
        {"Gross": AMOUNT, "Fee": -AMOUNT / 50, "Net": AMOUNT * 0.98, "Balance": AMOUNT.cumsum()},
        {"net_amount": AMOUNT - 1, "total_amount": AMOUNT, "tax": 1 + AMOUNT / 99},
        {"Amount (after fees)": AMOUNT, "Fee amount": AMOUNT / 50},
        {"original_amount": LOCAL, "original_currency": CODES, "amount": AMOUNT},
        {"Gebühr": AMOUNT / 50, "Betrag": AMOUNT, "Saldo": AMOUNT.cumsum()},
        {"amount": LOCAL, "currency": CODES, "amount_eur": AMOUNT},
        {"amount": LOCAL, "currency": CODES, "base_amount": AMOUNT, "fx_rate": LOCAL / AMOUNT},
        {"amount": LOCAL, "ccy": CODES, "billing_amount": AMOUNT, "billing_ccy": "EUR"},
        {"amount": AMOUNT, "currency": "EUR", "amount_usd": AMOUNT * 1.1},
    ],
)
def test_the_gross_in_one_currency_is_the_amount_and_other_sums_are_left_out(columns):
    table = BARE.assign(**columns)
    assert paid_in(table) == TRUTH
    records = read_graph(table).records
    assert (records.currency, records.other_edge_columns, records.amount_flows) == (None, (), True)


@pytest.mark.parametrize(
    "columns",
    [
        {"amount": LOCAL, "currency": CODES},
        {"Amt": LOCAL, "Ccy": np.char.lower(CODES)},
        {"amount": LOCAL, "waluta": CODES},
        {"amount": LOCAL.astype(str) + " " + CODES},
        {"amount": np.where(IN_YEN, "¥", "€") + LOCAL.map("{:,.2f}".format)},
        {"amount": LOCAL, "currency": CODES, "amount_eur": AMOUNT.where(IN_YEN)},
        {"account_currency": "GBP", "amount": LOCAL, "transaction_currency": CODES},
        {"amount": LOCAL, "symbol": np.where(IN_YEN, "¥", "€")},
        {"fee": 1.5, "fee_currency": "USD", "amount": LOCAL, "currency": CODES},
    ],
)
def test_each_event_keeps_its_currency(columns):
    events = read_graph(BARE.assign(**columns)).events()
    np.testing.assert_allclose(events["amount"], LOCAL)
    assert ((events["currency"] == events["currency"][0]) == IN_YEN).all()


def test_two_unrelated_amounts_are_refused():
    table = BARE.assign(amount_a=AMOUNT[::-1].to_numpy(), amount_b=AMOUNT)
    with pytest.raises(InvalidDataError, match=r"amount_a and amount_b could each be.*--amount"):
        read_graph(table)
    assert paid_in(table, amount="amount_b") == TRUTH


@pytest.mark.parametrize(
    ("name", "values", "flows"),
    [
        ("time", AMOUNT.round(), False),
        ("comment_length", AMOUNT.round(), False),
        ("weight", AMOUNT.round(), False),
        ("maksu", AMOUNT, True),
        ("value", AMOUNT.round(), True),
        ("amount", AMOUNT.round() % 5, True),
    ],
)
def test_only_money_flows(name, values, flows):
    table = BARE.rename(columns={"time": "timestamp"}).assign(**{name: values})
    records = read_graph(table).records
    assert (records.amount.name, records.amount_flows) == (name, flows)
    other = read_graph(table, amount_kind="quantity" if flows else "money").records
    assert other.amount_flows != flows


@pytest.mark.parametrize("name", [None, "weight", "rating", "sentiment"])
def test_a_signed_value_keeps_its_sign_and_is_no_amount(write, name):
    values = np.resize([10, 1, -10, 3], len(PAID))
    table = pd.DataFrame({"from": PAID["sender"], "to": PAID["receiver"], name: values})
    records = read_graph(write("e.csv", table.to_csv(index=False, header=bool(name)))).records
    assert (records.amount, records.other_edge_columns) == (None, ())
    assert records.rating.name == (name or "column 3")
    assert records.rating.values.tolist() == values.tolist()


@pytest.mark.parametrize("spelling", ["Infinity", "-inf", "∞"])
def test_an_infinite_cell_beside_the_amount_is_empty_and_counted(spelling):
    speed = ["1.5", spelling, *map(str, AMOUNT[2:])]
    graph = read_graph(PAID.assign(speed=speed))
    assert np.isnan(graph.records.other_edge_columns[0].values).tolist()[:3] == [False, True, False]
    assert "in speed, 1 infinite cell" in str(graph.audit)
