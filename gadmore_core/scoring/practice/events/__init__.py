"""Practice tasks that are tables of events: banks, cards, ledgers, ratings, networks and logins."""

from gadmore_core.scoring.practice.events._tasks import WORLDS, WORLDS_FOR_EVENTS, random_event_task

__all__ = ["WORLDS", "WORLDS_FOR_EVENTS", "random_event_task"]
