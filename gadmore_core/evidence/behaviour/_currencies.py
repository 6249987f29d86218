"""Amounts in several currencies, which are never added up or compared as they stand.

Each node is split into one *wallet* for each currency that it uses. Amounts are measured on the
wallets, each wallet is judged among those of its currency, and a node's strongest wallet speaks
for it.
"""

from dataclasses import replace

import numpy as np

from data_contracts import spelling
from data_contracts.currencies import usual_amounts
from data_contracts.graph import Array
from data_contracts.records import NOBODY, Column, Records
from gadmore_core.evidence._settings import EvidenceSettings
from gadmore_core.evidence.behaviour._events import Events
from gadmore_core.evidence.measures import Judged, Measure, judged
from gadmore_core.features import Peers


class Wallets(Events):
    """Events between wallets, with each amount in units of its currency's median."""

    def __init__(
        self, records: Records, peers: Peers, num_nodes: int, settings: EvidenceSettings
    ) -> None:
        assert records.ends is not None and records.amount and records.currency
        self._currencies = (*records.currency.levels, "(no currency)")
        count = len(self._currencies)
        currency, known = records.currency.codes() % count, records.ends != NOBODY
        wallets, ends = np.unique((records.ends * count + currency)[known], return_inverse=True)
        self._owner, self._currency = np.divmod(wallets, count)
        self._usual, self._num_owners = usual_amounts(records), num_nodes

        wallet_ends = np.full(known.shape, NOBODY)
        wallet_ends[known] = ends
        super().__init__(replace(records, ends=wallet_ends), len(wallets), settings)
        role = peers.group_of[self._owner].astype(float) + 1
        self._peers = Peers(len(wallets), Column("", "category", role * count + self._currency))

    def spelled(self, amount: float, node: int) -> str:
        currency = self._currency[node]
        return f"{spelling.amount(amount * self._usual[currency])} {self._currencies[currency]}"

    def judged(self, measure: Measure, _: Peers) -> Judged:
        """The measure for the wallets' owners."""
        surprise = judged(measure, self._peers).surprise
        order = np.lexsort((np.nan_to_num(measure.statistic, nan=-np.inf), surprise, self._owner))
        best = np.full(self._num_owners, -1)
        best[self._owner[order]] = order  # each owner's last wallet in that order
        peers = self._peers
        typical = peers.typical(measure.value)

        def describe(node: int, _: float) -> tuple[str, str | None]:
            phrase, usual = measure.describe(best[node], typical(best[node]))
            # With too few wallets of a currency, nothing is known to be typical of it.
            return phrase, usual if peers.group_of[best[node]] >= 0 else None

        def events(node: int) -> Array:
            return measure.events(best[node]) if best[node] >= 0 else best[:0]

        value, statistic = (np.append(a, np.nan)[best] for a in (measure.value, measure.statistic))
        of_owners = replace(
            measure, value=value, statistic=statistic, describe=describe, events=events
        )
        if measure.partner is not None:
            of_owners.partner = np.append(self._owner, -1)[np.append(measure.partner, -1)[best]]
        return Judged(of_owners, np.append(surprise, np.float32(0))[best])
