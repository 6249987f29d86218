"""Time and peak memory of every stage and interface, beside peers and the machine's limits.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.speed [SECTION ...] [--ten-million] [-o DIR]

Each public module is a section. A ratio always comes from readings taken in the same run.
"""
