"""The largest input that is accepted."""

MAX_NODES = 50_000_000
MAX_FEATURES = 10_000_000

# The model squares embeddings in float32, which ends near 3e38.
MAX_FEATURE_MAGNITUDE = 1e16

# Adapting to labels takes time cubic in their number.
MAX_KNOWN_NODES = 5000
