"""The detection methods: one interface, one registry, and one module for each."""
