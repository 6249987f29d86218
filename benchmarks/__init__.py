"""Timings, and the plain baseline that they are measured against. Not part of the package."""
