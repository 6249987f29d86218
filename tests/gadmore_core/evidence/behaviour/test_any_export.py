"""What must hold for every signal, on small random exports with every mix of columns."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from data_contracts import spelling
from gadmore_core import Detector, UserError
from tests.gadmore_core.evidence.observed import Observed

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

# Each export has a sender and a receiver, and these further traits.
MIXES = [
    "",
    "dates",
    "amounts",
    "dates amounts",
    "days amounts",
    "days amounts round",
    "days amounts round extras",
    "numbers amounts round",
    "dates amounts gaps zeros",
    "days amounts currencies gaps",
    "dates amounts currencies statuses unknown loops",
    "amounts currencies round zeros",
    "days amounts statuses unknown extras gaps",
    "days amounts round undirected",
    "undirected loops",
    "ratings",
    "days ratings gaps unknown loops",
    "numbers ratings undirected",
    "entities",
    "entities days amounts gaps",
    "entities dates amounts currencies statuses extras",
]
START = pd.Timestamp("2025-01-01")


def export(mix, seed, count=90, num_nodes=16):
    """A table, and the options to read it with."""
    rng, traits = np.random.default_rng(seed), set(mix.split())

    def ids(prefix, high):
        return pd.Series([f"{prefix}{n:02}" for n in (high * rng.random(count) ** 1.5).astype(int)])

    def sometimes(share=0.15):
        return rng.random(count) < share

    if "entities" in traits:
        users = ids("n", 2 * num_nodes)
        table = pd.DataFrame({"user": users, "device": ids("d", 300), "card": ids("c", 300)})
        options = {"entity": "user", "link": ["device", "card"]}
    else:
        table = pd.DataFrame({"sender": ids("n", num_nodes), "receiver": ids("n", num_nodes)})
        is_loop = table["sender"] == table["receiver"]
        table["receiver"] = table["receiver"].mask(is_loop & ("loops" not in traits), "n99")
        options = {"undirected" if "undirected" in traits else "directed": True}
    if "unknown" in traits:
        table.loc[sometimes(0.1), "sender"] = "UNKNOWN"
        table.loc[sometimes(0.1), "receiver"] = "UNKNOWN"
    if "amounts" in traits:
        exact = rng.lognormal(4, 1.2, count).round(2)
        amounts = rng.choice([10.0, 90, 100, 950, 1000], count) if "round" in traits else exact
        table["amount"] = np.where(sometimes() & ("zeros" in traits), 0, amounts)
    optional = {
        "dates": ("time", START + pd.to_timedelta(rng.integers(60 * 86400, size=count), "s")),
        "days": ("time", START + pd.to_timedelta(rng.choice([0, 1, 2, 7, 8, 14, 31], count), "D")),
        "numbers": ("time", rng.integers(1, 12, count)),
        "currencies": ("currency", rng.choice(["EUR", "JPY", "USD"], count, p=[0.6, 0.3, 0.1])),
        "statuses": ("status", rng.choice(["settled"] * 6 + ["declined", "pending"], count)),
        "ratings": ("rating", rng.choice([1, 2, 3, 4, 5, 5, 5], count)),
    }
    table = table.assign(**dict(optional[trait] for trait in optional if trait in traits))
    if "extras" in traits:
        table["channel"] = rng.choice(["web", "web", "app", "branch"], count)
        table["distance"] = rng.integers(100, size=count)
    if "gaps" in traits:
        for name in table.columns.difference(["sender", "receiver", "user", "status"]):
            table[name] = table[name].mask(sometimes() & (table.index > 0))
    return table, options | {"keep_repeats": True}


@cache
def observed(mix, seed=0):
    table, options = export(mix, seed)
    return table, options, Observed.in_table(table, **options)


def told(seen):
    """Each signal's name, and a node's id, phrase and rows. It asks for those of every node."""
    rows, ids = seen.graph.events().to_dict("records"), seen.graph.node_ids
    for name, signal in seen.signals.items():
        for node, phrase in enumerate(signal.phrases(np.arange(len(ids)))):
            yield name, ids[node], phrase, [rows[event] for event in signal.events(node)]


def assert_is_sound(seen):
    for name, signal in seen.signals.items():
        assert signal.surprise.shape == signal.value.shape == (seen.graph.num_nodes,), name
        assert np.isfinite(signal.surprise).all(), name
        assert not np.isinf(signal.value).any(), name
    for name, node, phrase, rows in told(seen):
        assert not re.search(r"\b(nan|inf|None)\b|  | ,|^$", phrase or "-"), (name, node, phrase)
        assert all(row["completed"] != name.startswith("failed") for row in rows), (name, node)
        if name not in ("chain", "parallel"):
            assert all(node in (str(row["source"]), str(row["target"])) for row in rows), name


def at(rows, node, end):
    return [row for row in rows if str(row[end]) == node]


def total(rows):
    """The sum of the amounts as a phrase has it, in a set since currencies have no order."""
    sums = {}
    for row in rows:
        code = row.get("currency", "")
        code = "(no currency)" if pd.isna(code) else code
        sums[code] = sums.get(code, 0) + np.nan_to_num(row["amount"])
    return {f"{spelling.number(amount)} {code}".strip() for code, amount in sums.items()}


def parties(rows, node):
    ends = {row[end] for row in rows for end in ("source", "target") if pd.notna(row[end])}
    return len(ends - {node})


SUM = r"(?:[\d,]*\d(?:\.\d+)?(?: [A-Z]{3}| \(no currency\))?(?: and )?)+?"
EVENTS, DID = r"(?:payment|rating|event|link)s?", r"(?:sent|received|exchanged)"
PARTIES = r"(?P<parties>\d+|an unknown) (?:sender|receiver|neighbour|target)"
# For the signals whose names start so: where their phrase has figures, by what each should be.
FIGURES = {
    "partners": PARTIES,
    "events|hardly used|short-lived|newcomer|woke up|small|alike|under a|rated|disagree|mean": (
        rf"(?P<count>\d+) {EVENTS}"
    ),
    "repeats": rf"(?P<most_with_one>\d+) {EVENTS}",
    "unanswered": rf"sent (?P<count_sent>\d+) {EVENTS} and received (?P<count_received>\d+)",
    "mix|extreme": rf" of (?P<count>\d+) {EVENTS}",
    "total": rf"{DID} (?P<total>{SUM}) in (?P<count>\d+) {EVENTS}",
    "largest": rf"{DID} (?P<each>{SUM}) at once",
    "burst": rf"{DID} (?:(?P<count>\d+) of its|all of its (?P<count_>\d+)) .* {PARTIES}",
    "jump|new |unusual|change|spree": (
        rf"{DID} (?:(?P<total>{SUM}) in )?(?P<count>\d+) {EVENTS}.*? {PARTIES}"
    ),
    "passed on|funnel": (
        rf"received (?P<total_received>{SUM}) from .* sent (?P<total_sent>{SUM}) to"
    ),
    "relays": rf"sent (?P<total_sent>{SUM}) in (?P<count_sent>\d+) {EVENTS}",
    "chain": rf"of (?P<count>\d+) {EVENTS}",
    "parallel": r"through (?P<half>\d+) go-betweens",
    "round trips|unearned": (
        rf"received (?P<total_received>{SUM}) in (?P<count_received>\d+) {EVENTS} .* paid it "
        rf"(?:nothing|(?P<total_sent>{SUM}))$"
    ),
    "same timing|same values": r"sent (?P<count>\d+) of its",
    "same funder": rf"was started(?: with (?P<total>{SUM}))? by",
    "failed": r"(?P<count>\d+) of",
}


def is_true(figure, text, rows, node):
    what, _, direction = figure.partition("_")
    if direction in ("sent", "received"):
        rows = at(rows, node, "source" if direction == "sent" else "target")
    if what in ("total", "each"):
        sums = [total(rows)] if what == "total" else [total([row]) for row in rows]
        return all(set(text.split(" and ")) == own for own in sums)
    if what == "most":
        others = [row[end] for row in rows for end in ("source", "target") if pd.notna(row[end])]
        return int(text) == max(others.count(other) for other in others if other != node)
    expected = {"count": len(rows), "half": len(rows) / 2, "parties": parties(rows, node)}[what]
    return int(text.replace("an unknown", "0")) == expected


def untrue_figures(seen):
    for name, node, phrase, rows in told(seen):
        pattern = next((own for start, own in FIGURES.items() if re.match(start, name)), None)
        if phrase and pattern:
            found = re.search(pattern, phrase)
            assert found, (name, phrase)
            for figure, text in found.groupdict().items():
                if text and not is_true(figure, text, rows, node):
                    yield name, figure, node, phrase, len(rows)


def differing(one, other, renamed=lambda ids: ids):
    """The signals whose surprises differ between two readings of one export."""
    assert list(one.signals) == list(other.signals)
    order = other.graph.node_ids.get_indexer(renamed(one.graph.node_ids))
    return [
        name
        for name, signal in one.signals.items()
        if not np.allclose(signal.surprise, other.signals[name].surprise[order], atol=1e-3)
    ]


def reversed_order(ids):
    return ids.map(
        lambda own: own if own == "UNKNOWN" else f"x{999 - int(own[1:])}", na_action="ignore"
    )


@pytest.mark.parametrize("mix", MIXES)
def test_every_node_has_a_surprise_a_phrase_and_rows_of_its_own(mix):
    assert_is_sound(observed(mix)[2])


@pytest.mark.parametrize("mix", MIXES)
def test_the_figures_in_a_phrase_are_those_of_its_rows(mix):
    assert not list(untrue_figures(observed(mix)[2]))


@pytest.mark.parametrize("mix", MIXES)
def test_the_order_of_the_rows_changes_no_surprise(mix):
    table, options, seen = observed(mix)
    assert not differing(seen, Observed.in_table(table[::-1], **options))


@pytest.mark.parametrize("mix", MIXES)
def test_the_spelling_of_the_ids_changes_no_surprise(mix):
    table, options, seen = observed(mix)
    ids = table.columns.intersection(["sender", "receiver", "user", "device", "card"])
    renamed = table.assign(**{name: reversed_order(table[name]) for name in ids})
    assert not differing(seen, Observed.in_table(renamed, **options), reversed_order)


DEGENERATE = {
    "one row": lambda table: table[:1],
    "two rows": lambda table: table[:2],
    "one settled": lambda table: table.assign(status=["settled"] + ["declined"] * (len(table) - 1)),
    "only loops": lambda table: table.assign(receiver=table["sender"]),
    "no known receiver": lambda table: table.assign(receiver="UNKNOWN"),
    "only zeros": lambda table: table.assign(amount=0.0),
    "one moment": lambda table: table.assign(time=START),
    "one time": lambda table: table.assign(time=table["time"].where(table.index == 0)),
    "all reversed": lambda table: pd.concat([table, table.assign(amount=-table["amount"])]),
}


@pytest.mark.parametrize("mix", ["days amounts", "dates amounts currencies ratings extras"])
@pytest.mark.parametrize("change", DEGENERATE)
def test_an_export_with_next_to_nothing_in_it_is_measured(mix, change):
    table, options = export(mix, seed=1, count=30)
    assert_is_sound(Observed.in_table(DEGENERATE[change](table), **options))


def test_an_export_in_which_every_payment_failed_is_refused():
    table, options = export("days amounts", seed=1)
    with pytest.raises(UserError, match="no payment went through"):
        Observed.in_table(table.assign(status="declined"), **options)


@pytest.mark.parametrize("mix", [MIXES[1], *MIXES[10::5]])
def test_the_detector_scores_and_explains_it(mix):
    scores = Detector.pretrained().score(observed(mix)[2].graph, top=100)
    assert np.isfinite(scores["score"]).all() and scores["reason"].str.len().min() > 0
