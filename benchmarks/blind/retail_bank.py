"""Four months of payments at a high-street bank, with five kinds of fraud."""

import numpy as np
import pandas as pd

from benchmarks.blind._draws import opaque_ids, timestamps
from benchmarks.blind._export import BankExport, truth_table
from benchmarks.blind._retail_fraud import add_fraud
from benchmarks.blind._retail_habits import add_habits
from benchmarks.blind._retail_population import START, Population

REGIONS = np.array(["north", "south", "east", "west", "central", "coast", "valley", "capital"])


def retail_bank(seed: int, *, num_accounts: int = 9000, with_fraud: bool = True) -> BankExport:
    """Generate the bank. About one account in 90 takes part in fraud.

    A seed gives the same accounts and innocent payments with and without fraud. Cash points and
    accounts at other banks appear as accounts. Balances are not tracked.
    """
    if num_accounts < 2000:
        raise ValueError(f"num_accounts is {num_accounts}; use at least 2000 to fill every role.")
    rng = np.random.default_rng([seed, 1])
    ids = opaque_ids(rng, "A", num_accounts)
    bank = Population(rng, num_accounts)
    add_habits(bank)
    accounts = _accounts(bank, ids)
    kinds = add_fraud(bank) if with_fraud else {}
    rows = bank.ledger.table()
    payments = pd.DataFrame(
        {
            "id": [f"P{number:08d}" for number in range(len(rows))],
            "payer": ids[rows["payer"]],
            "payee": ids[rows["payee"]],
            "amount": rows["amount"],
            "timestamp": timestamps(START, rows["time"].to_numpy()),
            "channel": rows["how"],
        }
    )
    return BankExport(payments, accounts, truth_table({ids[i]: kinds[i] for i in kinds}))


def _accounts(bank: Population, ids: np.ndarray) -> pd.DataFrame:
    is_ours = bank.type != "external"
    is_person = np.isin(bank.type, ["personal", "savings"])
    has_declared = (bank.type == "personal") & (bank.rng.random(len(ids)) < 0.85)
    # Customers state their income once, at opening, so it is rough and out of date.
    declared = (bank.income * 12 * bank.rng.lognormal(0, 0.2, len(ids))).round(-3)
    table = pd.DataFrame(
        {
            "id": ids,
            "type": bank.type,
            "opened": timestamps(START, bank.ledger.opened).where(is_ours),
            "region": pd.Series(REGIONS[bank.region]).where(is_ours),
            "age": pd.Series(bank.age, dtype="Int64").where(is_person),
            "declared_income": pd.Series(declared).where(has_declared),
        }
    )
    return table.sort_values("id", ignore_index=True)
