"""The case store: one SQLite file for each name, with its cases, alerts, verdicts and notes."""

from data_contracts.storage.cases._cases import ALERT_COLUMNS, Alert, Cases, Status
from data_contracts.storage.cases._database import CASE_STORE, CaseStore
from data_contracts.storage.cases._progress import Progress, SeenFile
from data_contracts.storage.cases._verdicts import Decision, Verdicts

__all__ = [
    "ALERT_COLUMNS",
    "CASE_STORE",
    "Alert",
    "CaseStore",
    "Cases",
    "Decision",
    "Progress",
    "SeenFile",
    "Status",
    "Verdicts",
]
