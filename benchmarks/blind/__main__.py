"""Write an export as CSV files: `python -m benchmarks.blind NAME FOLDER`."""

import argparse
from pathlib import Path

from benchmarks.blind.account_farms import account_farms
from benchmarks.blind.retail_bank import retail_bank
from benchmarks.blind.second_bank import second_bank
from benchmarks.blind.third_bank import third_bank

BANKS = {"retail-bank": retail_bank, "second-bank": second_bank, "third-bank": third_bank}


def main() -> None:
    """Write `edges.csv` and `truth.csv`, and `nodes.csv` for a bank."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.blind", description=main.__doc__)
    parser.add_argument("name", choices=[*BANKS, "account-farms"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-fraud", action="store_true", help="leave the fraud out")
    args = parser.parse_args()
    if args.seed < 0:
        parser.error(f"--seed is {args.seed}; use zero or more")
    if args.name in BANKS:
        bank = BANKS[args.name](args.seed, with_fraud=not args.no_fraud)
        tables = {"edges": bank.payments, "nodes": bank.accounts, "truth": bank.truth}
    else:
        orders, truth = account_farms(args.seed)
        if args.no_fraud:
            orders, truth = orders[~orders["user"].isin(truth["node_id"])], truth.iloc[:0]
        tables = {"edges": orders, "truth": truth}
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(args.folder / f"{name}.csv", index=False)


if __name__ == "__main__":
    main()
