"""Evidence in what a node's events did: how many, with whom, for how much, and when."""

from gadmore_core.evidence.behaviour._behaviour import Behaviour, behaviour_of
from gadmore_core.evidence.behaviour._change import Departure, unfamiliar_ways
from gadmore_core.evidence.behaviour._events import Events, Side
from gadmore_core.evidence.behaviour._wording import Wording

__all__ = ["Behaviour", "Departure", "Events", "Side", "Wording", "behaviour_of", "unfamiliar_ways"]
