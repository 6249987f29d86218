"""Retraining: train, register, and move the alias `champion` unless the new model is worse."""
