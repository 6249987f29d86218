"""What the combiner weighs. The order of the inputs and the traits is part of the model format."""

from gadmore_core.evidence._signals import SIGNALS

# Signals that differ only in their column or their direction can share one input.
_MEASURED = {
    "lockstep": (
        "same counterparties",
        "shared counterparties",
        "same funder",
        "same timing",
        "same values",
    ),
    "activity": (
        "partners sent",
        "partners received",
        "events sent",
        "events received",
        "repeats",
        "unanswered",
        "categories",
        "values",
        "failed attempts",
    ),
    "amounts": (
        "total sent",
        "total received",
        "largest sent",
        "largest received",
        "small amounts",
        "alike amounts",
        "under a limit",
        "several incomes",
    ),
    "timing": ("burst sent", "burst received", "token burst"),
    "flow": (
        "passed on",
        "funnel",
        "relays",
        "chain",
        "parallel",
        "round trips",
        "unearned refunds",
        "wages handed on",
        "returns to depositors",
    ),
    "life_cycle": ("short-lived", "newcomer", "woke up", "recently opened", "hardly used"),
    "change": (
        "jump in amounts sent",
        "jump in amounts received",
        "new counterparties sent",
        "new counterparties received",
        "unusual hours",
        "new categories",
        "change sent",
        "change received",
        "spree",
    ),
    "reputation": ("rated low", "extreme ratings", "disagreement"),
    "identifiers": (
        "shared identifiers",
        "several shared identifiers",
        "identifier group",
        "close-knit group",
        "group arrived together",
    ),
}

# Each input's kind of evidence.
INPUTS = {name: signal.kind for name, signal in SIGNALS.items()} | {
    name: kind for kind, names in _MEASURED.items() for name in names
}
KINDS = tuple(dict.fromkeys(INPUTS.values()))

LINK_TRAITS = ("words", "width", "homophily", "median degree", "common rings")
EVENT_TRAITS = ("events", "amounts", "times", "ratings", "identifiers", "two-way", "history")
TRAITS = LINK_TRAITS + EVENT_TRAITS
