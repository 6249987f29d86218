"""The case store: one SQLite file for each name, with its cases, verdicts and notes."""

from data_contracts.storage.cases._database import CASE_STORE, CaseStore
from data_contracts.storage.cases._verdicts import Decision, Verdicts

__all__ = ["CASE_STORE", "CaseStore", "Decision", "Verdicts"]
