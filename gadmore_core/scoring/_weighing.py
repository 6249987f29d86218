"""From the evidence table to scores."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from data_contracts.graph import Array
from gadmore_core.evidence import INPUTS, KINDS, EvidenceTable, level_contributions
from gadmore_core.scoring._combiner import Combiner
from gadmore_core.scoring.assessment import Assessment

if TYPE_CHECKING:
    from gadmore_core.learning import KnownNodes


def weigh(evidence: EvidenceTable, combiner: Combiner) -> Assessment:
    """The zero-shot scores."""
    inputs = evidence.inputs()
    contributions = combiner.contributions(inputs, evidence.traits)
    level_contributions(contributions, inputs)
    parts: dict[str, Array] = {}
    for name, added in contributions.items():
        parts.setdefault(INPUTS[name], np.zeros(len(added)))[:] += added
    parts = {kind: parts[kind] for kind in KINDS if kind in parts}
    scores = sum(parts.values(), np.zeros(len(evidence.triangles)))
    return Assessment(scores, parts, contributions, evidence, combiner.flag_margin(evidence.traits))


def adapted(zero_shot: Assessment, adjacency: sparse.csr_array, known: "KnownNodes") -> Assessment:
    """The scores after learning from some labels. The evidence must hold the nodes' features."""
    # scikit-learn takes longer to import than a small graph takes to score.
    from gadmore_core.learning import adapted_parts, views_of

    evidence = zero_shot.evidence
    assert evidence is not None
    of_links = [name for name in evidence.signals if name not in evidence.behaviour]
    views = views_of(evidence.features(), evidence.surprises(of_links), adjacency)
    weight, learned = adapted_parts(views, zero_shot.scores, known)
    parts = {kind: weight * part for kind, part in zero_shot.parts.items()}
    # The contributions only choose among a kind's signals, so they need no scaling.
    return replace(
        zero_shot,
        scores=weight * zero_shot.scores + learned,
        parts=parts | {"known_nodes": learned},
        flag_margin=None,  # The vote has a scale of its own.
    )
