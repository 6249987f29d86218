"""From the evidence table to scores."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence import SIGNALS, EvidenceTable, by_kind, level_contributions
from gadmore_core.scoring._combiner import Combiner
from gadmore_core.scoring.assessment import Assessment

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes

_IS_CONNECTIVITY = [signal.kind == "connectivity" for signal in SIGNALS.values()]


def weigh(evidence: EvidenceTable, combiner: Combiner) -> Assessment:
    """The zero-shot scores.

    The combiner weighs the signals of links and attributes. The surprise of a behaviour is in the
    score's own units already, and since those of one kind overlap, only the strongest is added.
    """
    surprises, traits = evidence.surprises(SIGNALS), evidence.traits
    if np.isnan(surprises.sum()):  # A signal that a node lacks adds nothing.
        weighed = combiner.contributions(np.nan_to_num(surprises), traits)
        level_contributions(weighed, np.isnan(surprises))
    else:
        weighed = combiner.contributions(surprises, traits)
    weighed[:, _IS_CONNECTIVITY] *= np.reshape(evidence.popularity_weight, (-1, 1))

    contributions = dict(zip(SIGNALS, weighed.T, strict=True))
    strongest: dict[str, Array] = {}
    for signal in evidence.signals.values():
        if signal.name not in SIGNALS:
            contributions[signal.name] = signal.surprise
            part = strongest.setdefault(signal.kind, np.zeros(len(weighed)))
            np.maximum(part, signal.surprise, out=part)
    scores = weighed.sum(axis=1) + sum(strongest.values())
    return Assessment(scores, by_kind(weighed) | strongest, contributions, evidence)


def adapted(zero_shot: Assessment, adjacency: sparse.csr_array, known: "KnownNodes") -> Assessment:
    """The scores after learning from some labels. The evidence must hold the nodes' features."""
    # scikit-learn takes longer to import than a small graph takes to score.
    from gadmore_core.learning import adapted_parts, views_of

    evidence = zero_shot.evidence
    assert evidence is not None
    views = views_of(evidence.features(), evidence.surprises(SIGNALS), adjacency)
    weight, learned = adapted_parts(views, zero_shot.scores, known)
    parts = {kind: weight * part for kind, part in zero_shot.parts.items()}
    # The contributions only choose among a kind's signals, so they need no scaling.
    return replace(
        zero_shot,
        scores=weight * zero_shot.scores + learned,
        parts=parts | {"known_nodes": learned},
    )
