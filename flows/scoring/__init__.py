"""Scoring a user's files: the model to use, and where the results may go."""
