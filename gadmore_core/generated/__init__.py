"""Generated graphs with planted anomalies. Their labels are made by the generator."""

from gadmore_core.generated._communities import CommunitySettings, community_graph
from gadmore_core.generated._planting import inject_anomalies

__all__ = ["CommunitySettings", "community_graph", "inject_anomalies"]
