"""Twenty weeks at a cooperative bank in a farming district, from harvest to the new year."""

import numpy as np
import pandas as pd

from benchmarks.blind._draws import opaque_ids, timestamps
from benchmarks.blind._export import BankExport, truth_table
from benchmarks.blind._second_district import PRIVATE_ROLES, START, District
from benchmarks.blind._second_schemes import run_schemes

SEGMENTS = {
    **dict.fromkeys(PRIVATE_ROLES, "RETAIL"),
    **dict.fromkeys(["firm", "store", "notary", "agent"], "SME"),
    **dict.fromkeys(["wholesaler", "platform", "lender", "remitter"], "CORPORATE"),
    **dict.fromkeys(["state", "school"], "PUBLIC"),
    "farm": "AGRI",
}


def second_bank(seed: int, *, num_accounts: int = 9000, with_fraud: bool = True) -> BankExport:
    """Generate the bank. About one account in 90 takes part in fraud.

    A seed gives the same accounts and innocent payments with and without fraud.
    """
    if num_accounts < 2000:
        raise ValueError(f"num_accounts is {num_accounts}; use at least 2000 to fill every role.")
    rng = np.random.default_rng([seed, 2])
    numbers = opaque_ids(rng, "CB-", num_accounts)
    district = District(rng, num_accounts)
    accounts = pd.DataFrame(
        {
            "account_no": numbers,
            "segment": [SEGMENTS[role] for role in district.role],
            "member_since": timestamps(START, district.ledger.opened),
            "branch": [f"BR{town + 1:02d}" for town in district.town],
            "kyc_level": rng.choice(
                ["basic", "full", "enhanced"], num_accounts, p=[0.3, 0.65, 0.05]
            ),
            "products_held": 1 + rng.poisson(district.means),
        }
    ).sort_values("account_no", ignore_index=True)
    district.live()
    kinds = run_schemes(district) if with_fraud else {}
    rows = district.ledger.table()
    payments = pd.DataFrame(
        {
            "txn_ref": [f"TX{number}" for number in range(5_000_000, 5_000_000 + len(rows))],
            "booked_at": timestamps(START, rows["time"].to_numpy()),
            "debit_account": numbers[rows["payer"]],
            "credit_account": numbers[rows["payee"]],
            "value_eur": rows["amount"],
            "txn_code": rows["how"],
        }
    )
    return BankExport(payments, accounts, truth_table({numbers[i]: kinds[i] for i in kinds}))
