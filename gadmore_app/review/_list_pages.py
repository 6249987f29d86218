"""The pages that are lists: the queue, rings, cases, verdicts, what was learned, and the help."""

from collections import Counter

import numpy as np
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from data_contracts.graph import Array
from gadmore_app.review._history import actions_in
from gadmore_app.review._site import Paging, Site, address
from gadmore_app.review._state import ANOMALOUS, State
from gadmore_core.scoring.assessment import LEARNED

_MOVED_SHOWN, _TRAITS_FROM, _TRAITS_SHOWN = 8, 100, 4
_LEAST_MOVE = 0.05  # A smaller change would not show in a score with one decimal.


def queue(site: Site, query: QueryParams) -> Response:
    """With `go`, a search for exactly one node's id leads to that node."""
    state, wanted = site.desk.state(), query.get("q", "").strip()
    if "go" in query and wanted and site.desk.ids.nodes([wanted])[0] >= 0:
        return RedirectResponse(address("node", id=wanted), 303)
    nodes = site.queue.nodes(state, query)
    paging = Paging.of(query, len(nodes))
    return site.page(
        "queue.html",
        state,
        query={name: value for name, value in query.items() if name != "go"},
        paging=paging,
        entries=site.entries(state, nodes[paging.shown]),
        statuses=site.queue.statuses,
        chosen_status=site.queue.status(query),
        kinds=[
            kind for kind, part in state.round.reasons.assessment.parts.items() if part.max() > 0
        ],
    )


def rings(site: Site, query: QueryParams) -> Response:
    """Each ring with its highest member. Those that still have open members come first."""
    state, by_score = site.desk.state(), site.desk.first.by_score
    number = state.round.rings.number
    members = by_score[number[by_score] > 0]
    numbers, firsts = np.unique(number[members], return_index=True)
    is_settled = np.bincount(number[members], state.is_open(members))[numbers] == 0
    paging = Paging.of(query, len(numbers))
    shown = np.argsort(is_settled, kind="stable")[paging.shown]
    return site.page(
        "rings.html",
        state,
        query=query,
        paging=paging,
        entries=site.entries(state, members[firsts[shown]]),
        counts=[state.counts(members[number[members] == ring]) for ring in numbers[shown]],
    )


def cases(site: Site, query: QueryParams) -> Response:
    """A monitor's cases, with the reason of each one's alert. The open ones come first."""
    state, monitor = site.desk.state(), site.desk.source.monitor
    if monitor is None:
        raise HTTPException(404, "Only a monitor has numbered cases.")
    summary, alerted = monitor.cases.summary(), state.ledger.alerted
    paging = Paging.of(query, len(summary))
    in_window = set(alerted["case_id"][alerted["node"] >= 0].tolist())
    rows = list(summary[paging.shown].itertuples())
    return site.page(
        "cases.html", state, query=query, paging=paging, rows=rows, in_window=in_window
    )


def verdicts(site: Site, query: QueryParams) -> Response:
    """The history, and the files to take away."""
    state = site.desk.state()
    history = state.ledger.history
    actions = np.unique(history["action"])[::-1]
    paging = Paging.of(query, len(actions))
    return site.page(
        "verdicts.html",
        state,
        query=query,
        paging=paging,
        actions=actions_in(history[history["action"].isin(actions[paging.shown])]),
        num_absent=int((state.ledger.standing["node"] < 0).sum()),
        path=site.desk.store.path,
    )


def learned(site: Site, _: QueryParams) -> Response:
    """How the verdicts have moved the nodes that are still open, and which evidence has paid."""
    state, first = site.desk.state(), site.desk.first
    now, is_open = state.round, state.is_open(slice(None))
    moved = np.where(is_open, now.scores - first.scores, 0)
    risen, fallen = _largest(moved, _TRAITS_FROM), _largest(-moved, _MOVED_SHOWN)
    reviewed = np.flatnonzero(~is_open)
    is_found = state.marks[reviewed] == ANOMALOUS
    record = [
        (kind, int(has_it.sum()), int((has_it & is_found).sum()))
        for kind, has_it in first.reasons.adding_much(reviewed).items()
        if has_it.any()
    ]
    return site.page(
        "learned.html",
        state,
        first=first,
        num_anomalous=int(now.labels["label"].sum()),
        num_raised=np.count_nonzero(is_open & now.is_flagged & ~first.is_flagged),
        num_lowered=np.count_nonzero(is_open & ~now.is_flagged & first.is_flagged),
        traits=_traits(state, risen),
        risen=site.entries(state, risen[:_MOVED_SHOWN]),
        fallen=site.entries(state, fallen),
        record=sorted(record, key=lambda row: (-row[2] / row[1], -row[1])),
    )


def help_page(site: Site, _: QueryParams) -> Response:
    """The keys, the audit, and the kinds of evidence that this export has."""
    state = site.desk.state()
    kinds = {*state.round.reasons.assessment.parts, LEARNED}
    return site.page("help.html", state, kinds=kinds)


def _largest(values: Array, count: int) -> Array:
    """The nodes with the largest values, in order."""
    nodes = np.flatnonzero(values > _LEAST_MOVE)
    if len(nodes) > count:
        nodes = nodes[np.argpartition(-values[nodes], count)[:count]]
    return nodes[np.argsort(-values[nodes], kind="stable")]


def _traits(state: State, risen: Array) -> list[str]:
    """What the learner's own sentences most often give as its reason, such as `high 'age'`."""
    taught = state.round.reasons.assessment.learned
    phrases = taught.phrases(risen) if taught and taught.phrases and len(risen) else []
    named = Counter(
        trait for phrase in phrases for trait in phrase.partition(" in its ")[2].split(" and its ")
    )
    distinct = {trait.partition("'")[2]: trait for trait, _ in named.most_common()[::-1] if trait}
    return sorted(distinct.values(), key=lambda trait: -named[trait])[:_TRAITS_SHOWN]
