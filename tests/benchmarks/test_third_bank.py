from functools import partial
from itertools import pairwise

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from benchmarks.blind.third_bank import third_bank

small_bank = partial(third_bank, num_accounts=1000, num_days=30)


def test_a_seed_determines_the_export():
    for first, second in zip(small_bank(0), small_bank(0), strict=True):
        assert_frame_equal(first, second)
    assert not small_bank(0).truth.equals(small_bank(1).truth)


@pytest.mark.parametrize(("num_days", "period"), [(30, 0), (30, 3), (90, 1)])
def test_about_a_hundred_active_accounts_commit_five_kinds_of_fraud(num_days, period):
    payments, _, truth = small_bank(0, num_days=num_days, period=period)
    clean = small_bank(0, num_days=num_days, period=period, with_fraud=False).payments
    added = payments[~payments["txn_ref"].isin(clean["txn_ref"])]
    assert 85 <= len(truth) <= 115
    assert truth["kind"].nunique() == 5
    assert truth["node_id"].isin(added["debtor_account"]).all()


def test_fraud_leaves_accounts_and_innocent_payments_unchanged():
    bank, clean = small_bank(2), small_bank(2, with_fraud=False)
    innocent = bank.payments[bank.payments["txn_ref"].isin(clean.payments["txn_ref"])]
    assert_frame_equal(innocent.reset_index(drop=True), clean.payments)
    assert_frame_equal(bank.accounts, clean.accounts)
    assert clean.truth.empty


def test_periods_share_accounts_and_habits_but_not_time_or_fraud():
    banks = [small_bank(3, period=period) for period in range(3)]
    assert pd.concat(bank.truth for bank in banks)["node_id"].is_unique
    for earlier, later in pairwise(banks):
        gap = later.payments["booked_at"].min() - earlier.payments["booked_at"].max()
        assert pd.Timedelta(0) < gap < pd.Timedelta(days=1)
        assert earlier.accounts["account_no"].isin(later.accounts["account_no"]).all()
        before, after = (
            set(rows["debtor_account"] + rows["creditor_account"])
            for rows in (b.payments.query("channel == 'direct_debit'") for b in (earlier, later))
        )
        assert len(before & after) > 0.9 * len(before)


@pytest.mark.parametrize("name", ["num_accounts", "num_days", "period"])
def test_a_setting_that_is_too_small_is_named(name):
    with pytest.raises(ValueError, match=f"{name} is -1"):
        small_bank(0, **{name: -1})
