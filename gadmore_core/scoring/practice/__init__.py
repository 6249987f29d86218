"""Generated graphs with planted anomalies. Their labels are made by the generator."""

from gadmore_core.scoring.practice._anomalies import ANOMALY_KINDS, plant
from gadmore_core.scoring.practice._communities import CommunitySettings, community_graph
from gadmore_core.scoring.practice._planting import inject_anomalies
from gadmore_core.scoring.practice._tasks import Source, random_task, subgraph

__all__ = [
    "ANOMALY_KINDS",
    "CommunitySettings",
    "Source",
    "community_graph",
    "inject_anomalies",
    "plant",
    "random_task",
    "subgraph",
]
