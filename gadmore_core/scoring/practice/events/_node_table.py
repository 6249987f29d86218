"""A node table for a generated export. Most say nothing of the attackers."""

import numpy as np
from scipy import sparse, stats

from data_contracts.graph import Array
from data_contracts.records import DAY, NOBODY, Column
from gadmore_core.scoring.practice.events._world import World


def node_table(
    world: World, crew: Array, number: Array, ends: Array, time: Column | None
) -> tuple[Column, ...]:
    """`crew` is each exported node's attack or -1. `number` maps the world's nodes to those."""
    rng, size = world.rng, len(crew)
    if rng.random() < 0.4 and not world.disguised:
        return ()
    disguised = {how: number[np.concatenate(own)] for how, own in world.disguised.items()}
    disguised = {how: own[own != NOBODY] for how, own in disguised.items()}
    is_bad, z = (
        crew >= 0,
        rng.standard_normal((size, world.count(3 if "misfit" in disguised else 1, 16))),
    )
    if rng.random() < 0.6 or "misfit" in disguised:
        z = _smoothed(z, ends, hops=int(rng.integers(1, 5)))
    if rng.random() < 0.6:  # Accounts with one owner resemble each other.
        is_crew = is_bad & (np.bincount(crew + 1)[crew + 1] >= 5)
        template = rng.standard_normal((crew.max() + 1, z.shape[1]))[crew[is_crew]]
        z[is_crew] = template + world.between(0.02, 0.6) * z[is_crew]
    if rng.random() < 0.3 or "fringe" in disguised:
        is_telling = np.append(True, rng.random(z.shape[1] - 1) < 0.6)
        z[is_bad] += is_telling * rng.choice((-1, 1, 1), z.shape[1]) * rng.uniform(0.7, 2.5)
    z[disguised.get("misfit", [])] *= -1

    skewed = np.exp(z * rng.uniform(0.6, 2, z.shape[1]))
    forms = (z, skewed, z > rng.uniform(0, 1.5, z.shape[1]), np.floor(skewed))
    cells = np.choose(rng.integers(len(forms), size=z.shape[1]), forms)
    if (wild := disguised.get("wild")) is not None:
        cells[:, 0] = np.exp(z[:, 0])
        cells[wild, 0] = world.between(1e3, 1e6) * rng.lognormal(0, 0.5, len(wild))
    if rng.random() < 0.2:  # The table has only the nodes that someone cared to list.
        listed = np.append(ends[0, ::4], rng.integers(size, size=size // 3))
        cells[~np.isin(np.arange(size), listed)] = np.nan
    columns = [Column(f"column {index}", "number", own) for index, own in enumerate(cells.T)]
    if time is not None and rng.random() < 0.5:
        columns.append(_opening_dates(world, is_bad, ends, time))
    return tuple(columns)


def _smoothed(z: Array, ends: Array, hops: int) -> Array:
    """Those who deal with each other resemble each other."""
    both = np.hstack([ends, ends[::-1]])[:, np.tile(ends[1] != NOBODY, 2)]
    links = sparse.csr_array((np.ones(both.shape[1]), both), (len(z), len(z))).sign()
    for _ in range(hops):
        z = (z + links @ z) / np.sqrt(1 + links.sum(axis=1))[:, None]
        z = stats.norm.ppf((stats.rankdata(z, axis=0) - 0.5) / len(z))
    return z


def _opening_dates(world: World, is_bad: Array, ends: Array, time: Column) -> Column:
    """Many who appear late are new, and in some worlds so are many attackers."""
    rng, first = world.rng, np.full(len(is_bad) + 1, np.inf)
    for end in ends:
        np.minimum.at(first, end, time.values)
    first = first[:-1]
    is_new = first > time.values.min() + 0.3 * DAY * world.days
    is_new &= rng.random(len(first)) < world.between(0.1, 1)
    is_new |= is_bad & (rng.random(len(first)) < rng.choice((0, rng.random())))
    return Column("opened", "date", first - DAY * rng.exponential(np.where(is_new, 30, 2000)))
