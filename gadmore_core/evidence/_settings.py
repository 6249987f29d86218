"""The thresholds that the evidence depends on. A model file stores them beside its weights."""

from dataclasses import dataclass

from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class EvidenceSettings(Settings):
    # Sharing a counterparty that has this many others counts half as much as sharing a rare one.
    hub_size: int = bounded(300, 2, 100_000)
    # The search for nodes in lockstep takes this many steps for each link, or `min_steps` in all.
    steps_per_link: int = bounded(2, 1, 10_000)
    min_steps: int = bounded(30_000_000, 1, 10_000_000_000)
    # The length of an episode, and of one moment of acting together, as shares of the time covered.
    episode: float = bounded(0.02, 1e-6, 1.0)
    moment: float = bounded(0.004, 1e-9, 1.0)
    # A payment passes on less and less of an earlier one as it falls to this share of it.
    least_passed_on: float = bounded(0.6, 0.01, 0.99)
    # Amounts above this quantile are large, and those within this share of each other are alike.
    large_amount: float = bounded(0.85, 0.0, 0.9999)
    alike_amounts: float = bounded(0.8, 0.1, 0.999)
    # An identifier joins its holders into a group unless this share of all hold one as common.
    common_identifier: float = bounded(0.3, 0.0, 1.0)
