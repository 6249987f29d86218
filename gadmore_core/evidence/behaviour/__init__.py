"""Evidence in what a node's events did: how many, with whom, for how much, and when."""

from gadmore_core.evidence.behaviour._behaviour import Behaviour, behaviour_of

__all__ = ["Behaviour", "behaviour_of"]
