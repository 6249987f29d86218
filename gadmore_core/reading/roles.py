"""Roles, such as employer or shop, within which nodes are compared. No one has to name them."""

from dataclasses import replace

import numpy as np

from data_contracts.audit import Audit
from data_contracts.currencies import comparable_amounts
from data_contracts.graph import Array
from data_contracts.records import MIN_PEERS, NOBODY, ROLE_COLUMN, Column, Records
from data_contracts.sharing import distinct
from data_contracts.wording import listed
from gadmore_core.numerics.parallel import both
from gadmore_core.reading import names

_ACROSS = 0.97  # of a two-sided graph's edges; the rest may be refunds
_MANY = 8  # counterparties
# A shop has this many times more payers than it has payees, and than most nodes have payers.
_ONE_WAY = 3
_STEADY = 0.55  # The times of a shop's receipts spread at least this far, relative to all events'.
_LIVELIHOOD = 0.4  # This share of an employer's payments are among their payees' largest receipts.
_NEARLY, _WAGE = 0.8, 5  # Such a payment is nearly as large as those, and so many median amounts.
_MAX_LEVELS = 12
# A column gives roles if one of its values goes with this many times more or fewer events.
_CONTRAST_IF_NAMED, _CONTRAST = 2.0, 8.0


def with_roles(records: Records, num_nodes: int, audit: Audit) -> Records:
    """Give each node a role as its peer group, unless the user chose the groups.

    Roles come from the two sides of a graph, or else from steady behaviour. A node column that
    tells different sorts of node apart then divides the rest.
    """
    if records.peer_group or records.ends is None or not records.directed:
        return records
    done = records.only_completed()
    assert done.ends is not None
    if done.ends.shape[1] == 0:
        return records
    counts = [np.bincount(end + 1, minlength=num_nodes + 1)[1:] for end in done.ends]
    role = np.full(num_nodes, -1)
    titles = _sides(done, counts, role)
    divisible = np.ones(num_nodes, dtype=bool)
    if not titles:
        titles = _habits(done, counts, role)
        divisible = role < 0
    if column := _sorting_column(records.node_columns, counts):
        _divide(role, titles, column, divisible, records.node_noun)
        others = tuple(own for own in records.node_columns if own is not column)
        records = replace(records, node_columns=others)
    if not titles:
        return records
    _add(role, titles, role < 0, records.node_noun)
    sizes = np.bincount(role + 1, minlength=len(titles) + 1)[1:]
    found = (f"{title} ({size:,})" for title, size in zip(titles, sizes, strict=True) if size)
    audit.inferred.append(
        f"each node is judged within its role: {listed(found)} (--peer-group overrides)"
    )
    values = np.where(role < 0, np.nan, role)
    return replace(records, peer_group=Column(ROLE_COLUMN, "category", values, tuple(titles)))


def _add(role: Array, titles: list[str], members: Array, title: str) -> None:
    if np.count_nonzero(members) >= MIN_PEERS:
        role[members] = len(titles)
        titles.append(title)


def _sides(records: Records, counts: list[Array], role: Array) -> list[str]:
    """Where edges run from one sort of node to another, each sort is a role."""
    assert records.ends is not None
    (sent, received), titles = counts, list[str]()
    is_source, is_target = sent > received, sent < received
    if min(is_source.sum(), is_target.sum()) >= MIN_PEERS:
        source, target = records.ends
        is_across = np.append(is_source, True)[source] & np.append(is_target, True)[target]
        if is_across.mean() >= _ACROSS:
            _add(role, titles, is_source, records.end_nouns[0])
            _add(role, titles, is_target, records.end_nouns[1])
    return titles


def _habits(records: Records, counts: list[Array], role: Array) -> list[str]:
    """Only money tells a trade from an attack that reaches as many nodes."""
    assert records.ends is not None
    titles: list[str] = []
    if not (records.amount and records.amount_flows):
        return titles
    (payees, payers), (is_employer, is_steady) = both(
        lambda: _counterparties(records, len(role)),
        lambda: (_pays_livelihoods(records, counts), _is_paid_steadily(records, counts[1])),
    )
    is_shop = (
        is_steady & (payers >= _MANY) & (payers >= _ONE_WAY * np.maximum(payees, np.median(payers)))
    )
    is_employer &= payees >= _MANY
    _add(role, titles, is_shop, "account that many pay")
    _add(role, titles, is_employer & (role < 0), "account that pays many")
    return titles


def _counterparties(records: Records, num_nodes: int) -> tuple[Array, Array]:
    """How many distinct nodes each node pays, and is paid by."""
    assert records.ends is not None
    pairs = distinct((records.ends[0].astype(np.int64) + 1 << 32) + records.ends[1] + 1)
    payees, payers = (
        np.bincount(end, minlength=num_nodes + 1)[1:] for end in (pairs >> 32, pairs & 0xFFFFFFFF)
    )
    return payees, payers


def _pays_livelihoods(records: Records, counts: list[Array]) -> Array:
    """Whether a node's payments are much of the income of nodes that go on to spend it."""
    assert records.ends is not None and records.amount
    (source, target), size = records.ends + 1, len(counts[0]) + 1
    amount = np.nan_to_num(comparable_amounts(records))
    income = np.bincount(target, amount, size)
    # The mean receipt, weighted by size, is about that of the largest ones.
    typical = np.bincount(target, amount**2, size) / np.maximum(income, 1e-300)
    is_spending = np.append(False, counts[0] >= 2)
    typical[~is_spending] = np.inf
    is_livelihood = (amount >= _NEARLY * typical[target]) & (amount >= _WAGE * np.median(amount))
    return np.bincount(source, is_livelihood, size)[1:] >= _LIVELIHOOD * np.maximum(counts[0], 1)


def _is_paid_steadily(records: Records, received: Array) -> Array:
    """Whether a node's receipts are spread over the whole time. Without times, none is."""
    assert records.ends is not None
    if records.time is None or np.isnan(records.time.values).all():
        return np.zeros(len(received), dtype=bool)
    low, middle, high = np.nanquantile(records.time.values, [0.01, 0.5, 0.99])
    time = np.nan_to_num(records.time.values.clip(low, high) - middle)
    mean, square = (
        np.bincount(records.ends[1] - NOBODY, values, len(received) + 1)[1:]
        / np.maximum(received, 1)
        for values in (time, time**2)
    )
    return square - mean**2 > _STEADY**2 * time.var()


def _sorting_column(columns: tuple[Column, ...], counts: list[Array]) -> Column | None:
    """The category that best tells how much a node sends and receives, if it tells much."""
    best, most = None, 1.0
    for column in columns:
        if column.kind != "category" or len(column.levels) > _MAX_LEVELS:
            continue
        codes = column.codes() + 1
        sizes = np.bincount(codes)
        if (is_large := sizes[1:] >= MIN_PEERS).sum() < 2:
            continue
        means = ((np.bincount(codes, np.log1p(own)) / np.maximum(sizes, 1))[1:] for own in counts)
        needed = _CONTRAST_IF_NAMED if names.mentions(column.name, names.ROLE) else _CONTRAST
        contrast = max(np.ptp(mean[is_large]) for mean in means) / np.log(needed)
        if contrast > most:
            best, most = column, contrast
    return best


def _divide(role: Array, titles: list[str], column: Column, nodes: Array, noun: str) -> None:
    """Split the roles of these `nodes` by the column. A part that is too small stays as it was."""
    before, codes = role.copy(), column.codes()
    for number in np.unique(before[nodes]):
        own, title = nodes & (before == number), titles[number] if number >= 0 else noun
        for code, level in enumerate(column.levels):
            _add(role, titles, own & (codes == code), f"{title} of {column.name} {level}")
