"""A retail bank that can be exported for consecutive periods, each with its own frauds."""

import numpy as np
import pandas as pd
from numpy.random import default_rng

from benchmarks.blind._draws import Array, opaque_ids, timestamps
from benchmarks.blind._export import BankExport, truth_table
from benchmarks.blind._ledger import Ledger
from benchmarks.blind._third_customers import REGIONS, ROLES, Customers, draw_customers
from benchmarks.blind._third_fraud import Frauds, choose_accounts
from benchmarks.blind._third_habits import Habits

# References are always drawn for this many frauds, so innocent rows keep theirs without fraud.
MAX_FRAUD_PAYMENTS = 5_000


def third_bank(
    seed: int,
    *,
    num_accounts: int = 9000,
    with_fraud: bool = True,
    num_days: int = 90,
    period: int = 0,
) -> BankExport:
    """Export `num_days` days of a bank, with about 100 fraudulent accounts whatever its size.

    Periods 0, 1, 2... of one seed are consecutive windows with the same customers and habits, and
    no account is fraudulent in two of them. The bank starts with about `num_accounts` accounts.
    Each export lists all that were opened before its end, so later ones add a few newcomers.
    """
    limits = ("num_accounts", num_accounts, 500), ("num_days", num_days, 14), ("period", period, 0)
    for name, value, least in limits:
        if value < least:
            raise ValueError(f"{name} is {value}; use {least} or more")
    fixed, rng = default_rng([seed, 0]), default_rng([seed, 1, period])
    bank = draw_customers(fixed, num_accounts, num_days, period)
    ids = opaque_ids(fixed, "AC", len(bank.role))
    ledger = Ledger(bank.opened, bank.closed, num_days)
    habits = Habits(bank, ledger, fixed, rng)
    for write in (habits.standing, habits.spending, habits.business, habits.occasions):
        write()
    rows = ledger.table()
    references = opaque_ids(rng, f"TX{period:02d}", len(rows) + MAX_FRAUD_PAYMENTS)
    kinds: dict[str, str] = {}
    if with_fraud:
        ledger = Ledger(bank.opened, bank.closed, num_days)
        frauds = Frauds(bank, ledger, default_rng([seed, 2, period]))
        for kind, accounts in choose_accounts(bank, seed, period).items():
            getattr(frauds, kind)(accounts)
            kinds |= dict.fromkeys(ids[accounts], kind)
        rows = pd.concat([rows, ledger.table()], ignore_index=True)
    order = np.argsort(rows["time"].to_numpy(), kind="stable")
    rows = rows.iloc[order]
    payments = {
        "txn_ref": references[order],
        "booked_at": timestamps(str(bank.start), rows["time"].to_numpy()),
        "debtor_account": ids[rows["payer"]],
        "creditor_account": ids[rows["payee"]],
        "amount": rows["amount"].to_numpy(),
        "channel": rows["how"].to_numpy(),
    }
    return BankExport(pd.DataFrame(payments), _accounts(bank, ids), truth_table(kinds))


def _accounts(bank: Customers, ids: Array) -> pd.DataFrame:
    """List the accounts opened so far. The bank knows nothing of other banks' customers."""
    ours = bank.role != "outsider"
    personal = np.isin(bank.role, ["person", "landlord", "saver"])
    table = pd.DataFrame(
        {
            "account_no": ids,
            "product": [ROLES[role][0] for role in bank.role],
            "opened_on": timestamps(str(bank.start), bank.opened).where(ours),
            "status": np.where(bank.closed < bank.num_days, "closed", "open"),
            "region": pd.Series(REGIONS[bank.region]).where(ours),
            "birth_year": pd.Series(bank.birth_year, dtype="Int64").where(personal),
        }
    )
    return table[bank.opened < bank.num_days].sort_values("account_no", ignore_index=True)
