"""Who paid whom. A statement's credits were once read as money sent."""

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph
from tests.payments import (
    as_paid,
    more,
    paid_in,
    payments,
    statement,
    with_signs,
    with_two_columns,
    with_words,
)

PAID = payments()
TRUTH = as_paid(PAID)
ONE_SIDE = statement(PAID, "one")


@pytest.mark.parametrize("sides", ["one", "both"])
@pytest.mark.parametrize(
    ("name", "out", "into"),
    [
        ("debit_credit", "debit", "credit"),
        ("CdtDbtInd", "DBIT", "CRDT"),
        ("Dr/Cr", "Dr", "Cr"),
        ("type", "Withdrawal", "Deposit"),
        ("type", "W", "D"),
        ("direction", "-", "+"),
        ("Soll/Haben-Kennzeichen", "S", "H"),
        ("Af Bij", "Af", "Bij"),
        ("mouvement", "Débit", "Crédit"),
        ("entry", "TRANSFER_OUT", "TRANSFER_IN"),
        ("is_credit", "false", "true"),
        ("Tipo", "Saída", "Entrada"),
        ("sign", -1, 1),
    ],
)
def test_a_word_marks_the_credits(sides, name, out, into):
    assert paid_in(with_words(statement(PAID, sides), name, out, into)) == TRUTH


@pytest.mark.parametrize("sides", ["one", "both"])
@pytest.mark.parametrize(
    "layout",
    [
        with_signs,
        with_two_columns,
        lambda rows: with_two_columns(rows, "Paid out", "Paid in", empty=0),
        lambda rows: with_two_columns(rows, "Soll", "Haben", sign=-1),
        lambda rows: with_words(rows.assign(amount=with_signs(rows)["amount"])),
        lambda rows: rows.assign(
            amount=rows["amount"].astype(str) + np.where(rows["inward"], " CR", "")
        ).drop(columns="inward"),
    ],
)
def test_a_sign_or_a_column_of_its_own_marks_the_credits(sides, layout):
    assert paid_in(layout(statement(PAID, sides))) == TRUTH


def test_a_credit_that_is_booked_days_later_is_still_the_same_payment():
    assert paid_in(with_signs(statement(PAID, lag=3))) == TRUTH
    assert len(paid_in(with_signs(statement(PAID, lag=40)))) == 2 * len(PAID)


def test_equal_payments_on_one_day_are_each_matched_once():
    twice = more(PAID, *[("A001", "A002", 20, 3)] * 2)
    assert paid_in(with_signs(statement(twice))) == as_paid(twice)


def test_the_two_sides_may_be_in_different_currencies():
    rows = statement(PAID)
    rows = rows.assign(currency=np.where(rows["inward"], "JPY", "EUR"))
    rows.loc[rows["inward"], "amount"] *= 160
    assert paid_in(with_words(rows)) == TRUTH


@pytest.mark.parametrize("ends", [("source", "target"), ("sender", "receiver")])
def test_mirrored_rows_prove_a_statement_whatever_its_columns_are_called(ends):
    names = dict(zip(("account", "counterparty"), ends, strict=True))
    assert paid_in(with_signs(statement(PAID)).rename(columns=names)) == TRUTH


def test_columns_that_name_the_payer_are_never_turned():
    inward = np.arange(len(PAID)) % 2 == 1
    wallets = with_two_columns(PAID.assign(inward=inward), "Value_OUT(ETH)", "Value_IN(ETH)", 0)
    assert paid_in(wallets) == TRUTH
    both = pd.concat([PAID.assign(CdtDbtInd="DBIT"), PAID.assign(CdtDbtInd="CRDT")])
    assert paid_in(both.rename(columns={"sender": "DbtrAcct", "receiver": "CdtrAcct"})) == TRUTH
    assert paid_in(pd.concat([PAID, PAID.assign(amount=-PAID["amount"])])) == TRUTH


def test_an_owners_view_of_the_sign_is_ignored():
    own = PAID.query("sender == 'A001' or receiver == 'A001'")
    signed = own.assign(amount=own["amount"].where(own["receiver"] == "A001", -own["amount"]))
    assert paid_in(signed) == as_paid(own)


@pytest.mark.parametrize("is_blank", [False, True])
def test_a_third_column_may_say_whose_statement_it_is(is_blank):
    debits, credits = PAID.assign(account=PAID["sender"]), PAID.assign(account=PAID["receiver"])
    if is_blank:
        debits, credits = debits.assign(sender=None), credits.assign(receiver=None)
    assert paid_in(pd.concat([debits, credits], ignore_index=True)) == TRUTH


@pytest.mark.parametrize(
    ("name", "words"), [("card_type", ("debit", "credit")), ("channel", ("online", "in store"))]
)
def test_a_kind_of_card_or_of_shop_is_no_direction(name, words):
    rows = PAID.rename(columns={"sender": "account", "receiver": "counterparty"})
    assert paid_in(rows.assign(**{name: np.resize(words, len(PAID))})) == TRUTH


@pytest.mark.parametrize(
    ("table", "flag", "options"),
    [
        (
            with_words(ONE_SIDE).rename(columns={"account": "source", "counterparty": "target"}),
            "--layout",
            {"layout": "statement"},
        ),
        (with_words(ONE_SIDE, "direction", "ut", "inn"), "--outgoing", {"outgoing": ["UT"]}),
        (
            with_words(statement(PAID), "strona", "wn", "ma"),
            "--direction",
            {"direction": "strona", "outgoing": "wn"},
        ),
        (
            with_words(ONE_SIDE, "Type", "FPO", "FPI"),
            "--outgoing",
            {"direction": "type", "outgoing": "fpo"},
        ),
        (with_two_columns(ONE_SIDE, "wn", "ma"), "--debit", {"debit": "wn", "credit": "ma"}),
        (
            with_signs(ONE_SIDE).rename(columns={"account": "source", "counterparty": "target"}),
            "--negative",
            {"negative": "out"},
        ),
        (
            PAID.assign(amount=PAID["amount"] * np.resize([1, -1], len(PAID))),
            "--negative",
            {"negative": "ignore"},
        ),
        (
            PAID.rename(columns={"sender": "account", "receiver": "counterparty"}).assign(
                balance=1.5
            ),
            "--layout",
            {"layout": "transfers"},
        ),
    ],
)
def test_two_plausible_readings_are_refused_and_the_named_flag_settles_it(table, flag, options):
    with pytest.raises(InvalidDataError, match=flag):
        read_graph(table)
    assert paid_in(table, **options) == TRUTH


def test_a_running_balance_shows_that_positive_amounts_were_paid():
    rows = with_signs(ONE_SIDE)
    rows = rows.assign(balance=rows.groupby("account")["amount"].cumsum())
    assert paid_in(rows) == paid_in(rows.assign(amount=-rows["amount"])) == TRUTH


def test_rows_of_balances_and_totals_are_no_payments():
    extra = [
        ("A001", "Opening Balance", 2000, 0),
        ("A002", "Subtotal", 9, 3),
        ("TOTAL", "TOTAL", 9, 40),
    ]
    assert paid_in(more(PAID, *extra)) == TRUTH
    assert len(paid_in(more(PAID, ("A001", "Total", 60, 3)))) == len(PAID) + 1


def test_a_ledger_without_the_other_party_is_refused():
    ledger = statement(PAID.assign(journal_id="J" + PAID.index.astype(str)))
    with pytest.raises(InvalidDataError, match="--source and --target"):
        read_graph(with_two_columns(ledger).drop(columns="counterparty"))


def test_each_inference_can_be_overridden():
    rows = with_words(statement(PAID))
    assert paid_in(rows, keep_both_sides=True) == sorted(2 * TRUTH)
    written = rows.rename(columns={"account": "sender", "counterparty": "receiver"})
    assert paid_in(rows, layout="transfers") == as_paid(written)
    assert paid_in(rows, direction="none", directed=True) == as_paid(written)


def test_the_incoming_calls_of_a_subscriber_are_turned_too():
    calls = {"subscriber": ["a", "a"], "other_party": ["b", "c"], "direction": ["out", "in"]}
    events = read_graph(pd.DataFrame(calls)).events()
    assert events[["source", "target"]].to_numpy().tolist() == [["a", "b"], ["c", "a"]]
