"""How well scores find the nodes that are known to be anomalous."""
