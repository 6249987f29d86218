"""The review app: pages on 127.0.0.1 in which to investigate, decide and teach the detector."""
