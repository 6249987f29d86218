"""Scoring a file or a folder of graphs with a registered model, as a tracked flow."""
