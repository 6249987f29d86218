"""How well and how fast single events are scored."""
