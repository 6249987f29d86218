"""The methods that the paper compares with, one to a module. docs/baselines.md has the choices."""
