"""The paper's equations transcribed one by one, in geoopt's own operations.

This is the tests' oracle and the benchmarks' baseline. It reads the fast path's parameters and
settings but shares none of its arithmetic, and it takes memory quadratic in the nodes.
"""
