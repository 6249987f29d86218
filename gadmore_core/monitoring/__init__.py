"""Watching data that keeps arriving: its history, and which alerts are new."""

from gadmore_core.monitoring._clock import dates_of, latest
from gadmore_core.monitoring._inbox import check_not_watched
from gadmore_core.monitoring._monitor import Monitor
from gadmore_core.monitoring._run import Outcome, Request, take_in
from gadmore_core.monitoring._state import MonitorSettings

__all__ = [
    "Monitor",
    "MonitorSettings",
    "Outcome",
    "Request",
    "check_not_watched",
    "dates_of",
    "latest",
    "take_in",
]
