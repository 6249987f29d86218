"""Each kind of evidence in plain words, with what else may cause it."""

from typing import NamedTuple

from data_contracts.records import Records
from gadmore_core.scoring.assessment import LEARNED


class Entry(NamedTuple):
    """What a page calls a kind of evidence, and how it explains it."""

    title: str
    meaning: str


_ENTRIES = {
    "flow": (
        "Passing money on",
        "Money comes in and soon leaves again, as through a mule, a chain or a cycle. An agent or "
        "a club's treasurer does the same.",
    ),
    "timing": (
        "Bursts",
        "Many {event}s in a short time, against the {node}'s own pace. A sale or a collection "
        "looks the same.",
    ),
    "amounts": (
        "Amounts",
        "Amounts that are large, tiny, alike or just under a limit, against similar {node}s. One "
        "big purchase can cause this.",
    ),
    "activity": (
        "Activity",
        "More {event}s or counterparties than similar {node}s have, or an unusual mix of them.",
    ),
    "change": (
        "Change of habits",
        "For a while, the amounts, counterparties or hours were unlike the {node}'s own usual "
        "ones, as after a takeover. A journey or a move looks the same.",
    ),
    "life_cycle": (
        "Life cycle",
        "The {node} is new, short-lived, hardly used or suddenly awake, as throw-away ones are. "
        "Every newcomer has some of this.",
    ),
    "lockstep": (
        "Lockstep",
        "The {node} has the same counterparties, times or attributes as some others, as if one "
        "hand ran them all. A household looks the same.",
    ),
    "groups": (
        "Dense group",
        "The {node} is in a group with far more links than chance would give. Families and teams "
        "are dense too.",
    ),
    "identifiers": (
        "Shared identifiers",
        "The {node} shares a device, an address or the like with others. A household or an office "
        "does too.",
    ),
    "reputation": (
        "Ratings",
        "Others rate the {node} low, or its own ratings are extreme or unlike everyone else's.",
    ),
    "connectivity": (
        "Connections",
        "The {node} has far more neighbours than similar ones have. So has anything popular.",
    ),
    "attributes": (
        "Attributes",
        "The {node}'s own attributes are rare or extreme. A mistake in the data can cause this.",
    ),
    "neighbours": (
        "Unlike its neighbours",
        "The {node}'s attributes differ from those of the {node}s that it is linked to.",
    ),
    "reconstruction": (
        "Overall fit",
        "A model of what {node}s and their links are usually like fits this one badly.",
    ),
    LEARNED: (
        "Learned from verdicts",
        "The {node} resembles or touches {node}s that were reviewed as anomalous.",
    ),
    "whole": ("Score", "This model gives a score, and cannot say what it is made of."),
}


def glossary_for(records: Records) -> dict[str, Entry]:
    """By kind of evidence, in the nouns of this export."""
    nouns = {"node": records.node_noun, "event": records.event_noun}
    return {kind: Entry(title, text.format(**nouns)) for kind, (title, text) in _ENTRIES.items()}
