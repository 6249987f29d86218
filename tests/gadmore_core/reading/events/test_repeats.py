"""Rows that are no events of their own: repeated ids, copies, and reversals."""

import numpy as np
import pandas as pd
import pytest

from gadmore_core.reading import read_graph
from tests.payments import as_paid, more, paid_in, payments, statement, with_signs, with_words

PAID = payments()
TRUTH = as_paid(PAID)
IDS = [f"T{number:04}" for number in range(len(PAID))]
LATER = pd.Timedelta(hours=2)


def joined(*tables):
    return pd.concat(tables, ignore_index=True)


@pytest.mark.parametrize("name", ["txn_id", "Transaction ID", "Txhash", "id", "UETR", "NtryRef"])
def test_rows_with_one_id_count_once(name):
    table = PAID.assign(**{name: IDS})
    graph = read_graph(joined(table, table[5:200:10]))
    assert paid_in(joined(table, table[5:200:10])) == TRUTH
    assert graph.audit.rows[0].left_out == {"repeating an id": 20}
    assert graph.events()["event_id"].tolist() == IDS


def test_an_event_keeps_its_id_its_file_and_its_row(write):
    text = "Export\n\ntxn_id,from,to,amount\n007,a,b,5\n\n007,a,b,5\n008,b,c,6\n"
    events = read_graph(write("march.csv", text)).events()
    assert events[["event_id", "file", "row"]].to_numpy().tolist() == [
        ["007", "march.csv", 4],
        ["008", "march.csv", 7],
    ]
    assert read_graph(write("e.csv", "from,to\na,b\n\nb,c\n")).events()["event_id"].tolist() == [
        2,
        4,
    ]


def test_a_payment_that_was_resent_or_has_settled_counts_once():
    table = PAID.assign(txn_id=IDS, status="settled")
    resent = table[:30].assign(time=table["time"][:30] + LATER)
    begun = table[20:].assign(time=table["time"][20:] - LATER, status="pending")
    assert paid_in(joined(begun, resent, table)) == TRUTH
    recalled = table[:10].assign(time=table["time"][:10] + 2 * LATER, status="cancelled")
    assert paid_in(joined(recalled, table)) == as_paid(PAID[10:])


def test_a_reference_finds_the_rows_that_two_files_share():
    table = PAID.assign(EndToEndId=IDS)
    assert paid_in(joined(table.assign(file="a.csv"), table[::7].assign(file="b.csv"))) == TRUTH


def test_an_id_that_holds_several_payments_merges_none():
    rent = more(PAID, ("A001", "A002", 900, 1), ("A001", "A002", 900, 31))
    for ids in (
        {"reference": [*IDS, "RENT", "RENT"]},
        {"txn_id": [*IDS, "NOTPROVIDED", "NOTPROVIDED"]},
        {"tx_hash": [f"0x{number // 2:x}" for number in range(1, len(rent) + 1)]},
    ):
        assert paid_in(rent.assign(**ids)) == as_paid(rent)


@pytest.mark.parametrize(
    "exported",
    [
        joined(PAID, PAID),
        joined(PAID, PAID, PAID).sample(frac=1, random_state=0, ignore_index=True),
        joined(PAID[:200], PAID[150:]).sample(frac=1, random_state=0, ignore_index=True),
        joined(PAID, PAID[PAID["sender"] < "A010"]),
        joined(PAID, PAID).reset_index(),
        joined(PAID.assign(is_fraud=0), PAID.assign(is_fraud=1)),
        with_words(joined(statement(PAID), statement(PAID))),
    ],
    ids=["twice", "thrice", "overlap", "some accounts", "numbered", "relabelled", "statement"],
)
def test_what_was_exported_twice_counts_once(exported):
    assert paid_in(exported) == TRUTH
    assert "exported more than once" in str(read_graph(exported).audit)


def test_real_repeats_still_count_unless_the_user_says_otherwise():
    packets = PAID.loc[PAID.index.repeat(np.random.default_rng(0).geometric(0.4, len(PAID)))]
    assert paid_in(packets) == as_paid(packets)
    assert paid_in(joined(packets, packets)) == as_paid(packets)
    pings = PAID.drop(columns="amount").loc[PAID.index.repeat(2)].reset_index(drop=True)
    assert read_graph(pings).num_edges == len(pings)
    assert paid_in(packets, merge_repeats=True) == TRUTH
    assert paid_in(joined(PAID, PAID), keep_repeats=True) == sorted(2 * TRUTH)
    with_memos = joined(PAID, PAID).assign(memo=lambda rows: "note " + rows.index.astype(str))
    assert paid_in(with_memos) == sorted(2 * TRUTH)


def test_a_scan_that_tries_twice_is_no_copy_in_a_log_full_of_repeats():
    log = PAID.drop(columns="amount")
    scanned, flood = joined(log[:130], log[100:]), log.iloc[[200] * 400]
    assert read_graph(scanned).num_edges == len(log)
    assert read_graph(joined(scanned, flood)).num_edges == len(scanned) + len(flood)
    assert read_graph(joined(log[:200], log[100:], flood)).num_edges == len(log) + len(flood)


ORIGINAL = ("A001", "A002", 5000, 10)


@pytest.mark.parametrize(
    ("reversal", "marks"),
    [
        (("A001", "A002", -5000, 10), {}),
        (("A001", "A002", -5000, 19), {}),
        (("A002", "A001", -5000, 11), {}),
        (("A001", "A002", 5000, 11), {"type": ("payment", "Reversal")}),
        (("A002", "A001", 5000, 11), {"Buchungstext": ("Zahlung", "Storno")}),
        (("A002", "A001", 5000, 11), {"RvslInd": ("false", "true")}),
        (("A001", "A002", -5000, 11), {"status": ("completed", "reversed")}),
    ],
)
def test_a_reversal_cancels_its_original(reversal, marks):
    table = more(PAID, ORIGINAL, reversal)
    table = table.assign(
        **{k: [usual] * (len(PAID) + 1) + [odd] for k, (usual, odd) in marks.items()}
    )
    assert paid_in(table) == TRUTH
    graph = read_graph(table)
    assert graph.audit.rows[0].left_out == {"cancelled by reversal": 2}
    assert not graph.records.other_edge_columns


def test_a_reversal_on_both_sides_of_a_statement_cancels_too():
    rows = statement(more(PAID, ORIGINAL, ("A002", "A001", 5000, 11)))
    is_reversal = (rows["amount"] == 5000) & (
        rows["time"] > rows["time"][rows["amount"] == 5000].min()
    )
    assert paid_in(with_signs(rows).assign(RvslInd=is_reversal)) == TRUTH
    assert (
        paid_in(with_words(statement(more(PAID, ORIGINAL, ("A001", "A002", -5000, 11))))) == TRUTH
    )


def test_a_reversal_cancels_only_the_latest_earlier_payment():
    rents = [("A001", "A002", 900, day) for day in (1, 8, 15)]
    table = more(PAID, *rents, ("A001", "A002", -900, 9))
    assert paid_in(table) == as_paid(more(PAID, rents[0], rents[2]))


def test_a_refund_without_an_original_is_money_sent_back():
    table = more(PAID, ORIGINAL, ("A001", "A002", -30, 11))
    assert paid_in(table) == as_paid(more(PAID, ORIGINAL, ("A002", "A001", 30, 11)))
    table = more(PAID, ORIGINAL, ("A001", "A002", -5000, 11))
    expected = more(PAID, ORIGINAL, ("A002", "A001", 5000, 11))
    assert paid_in(table, keep_reversals=True) == as_paid(expected)
