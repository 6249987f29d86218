"""Evidence in what a node's edges did: how many, with whom, for how much, and when."""

from gadmore_core.evidence.behaviour._behaviour import Behaviour, behaviour_of
from gadmore_core.evidence.behaviour._currencies import comparable_amounts
from gadmore_core.evidence.behaviour._measure import Measure

__all__ = ["Behaviour", "Measure", "behaviour_of", "comparable_amounts"]
