"""Whether a payment went through. Declined rows once formed the top ring."""

import numpy as np
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph
from tests.payments import as_paid, paid_in, payments

PAID = payments()
FAILS = np.arange(len(PAID)) % 10 == 3
TRUTH = as_paid(PAID[~FAILS])


def with_status(name, good, bad):
    return PAID.assign(**{name: np.where(FAILS, bad, good)})


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("status", "settled", "DECLINED"),
        ("TxSts", "ACSC", "RJCT"),
        ("Sts", "BOOK", "PDNG"),
        ("payment_state", "Partially Refunded", "not completed"),
        ("outcome", "approved", "Declined - insufficient funds"),
        ("Zustand", "Ausgeführt", "Abgelehnt"),
        ("status", "succeeded", "refunded"),
        ("Status", None, "Error(0)"),
        ("response_code", "00", "51"),
        ("txreceipt_status", 1, 0),
        ("ResultCode", 0, 1032),
        ("status", 200, 402),
        ("cancelled_at", None, "2025-04-01"),
        ("isError", 0, 1),
        ("is_declined", "no", "yes"),
        ("success", True, False),
        ("decline_reason", None, "do_not_honor"),
    ],
)
def test_only_completed_payments_move_money_and_link(name, good, bad):
    table = with_status(name, good, bad)
    assert paid_in(table) == TRUTH
    graph = read_graph(table)
    assert (graph.num_edges, len(graph.events())) == (len(TRUTH), len(PAID))
    assert not graph.records.other_edge_columns
    assert f"{FAILS.sum()} rows" in str(graph.audit)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("state", "OK", "TX"),
        ("account_status", "active", "blocked"),
        ("kyc_result", "approved", "rejected"),
        ("sms_status", "sent", "failed"),
        ("outcome", 0, 1),
        ("confirmed", False, True),
        ("status", "settled", "fraud"),
    ],
)
def test_other_statuses_and_labels_stop_no_payment(name, good, bad):
    assert paid_in(with_status(name, good, bad)) == as_paid(PAID)


def test_an_unknown_status_is_refused_until_the_user_says_what_it_means():
    table = with_status("status", "hyväksytty", "hylätty")
    with pytest.raises(InvalidDataError, match=r"column status: .*'hylätty'.*--failed"):
        read_graph(table)
    assert paid_in(table, failed="Hylätty") == TRUTH
    assert paid_in(table, status="none") == paid_in(table, failed="none") == as_paid(PAID)
    assert (
        paid_in(table.rename(columns={"status": "tila"}), status="tila", failed="hylätty") == TRUTH
    )
    with pytest.raises(InvalidDataError, match="none of the values given to --failed"):
        read_graph(table, failed="hylatty")


def test_the_status_of_something_unknown_is_refused():
    table = with_status("widget_status", "ok", "failed")
    with pytest.raises(InvalidDataError, match="--status 'widget_status'"):
        read_graph(table)
    assert paid_in(table, status="widget_status") == TRUTH


def test_a_table_in_which_nothing_went_through_is_refused():
    with pytest.raises(InvalidDataError, match=r"no payment went through \(pending\)"):
        read_graph(PAID.assign(status="pending"))


def test_a_failed_login_still_links():
    logins = with_status("status", "success", "failed").drop(columns="amount")
    assert read_graph(logins).num_edges == len(PAID)
