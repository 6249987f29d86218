"""From the evidence table to scores."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.evidence import INPUTS, KINDS, EvidenceTable, level_contributions
from gadmore_core.scoring._combiner import Combiner
from gadmore_core.scoring.assessment import Assessment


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
