"""Attacks that are paid like salaries. Each returns those who took part."""

import numpy as np

from data_contracts.graph import Array
from gadmore_core.scoring.practice.events._banks import regularly
from gadmore_core.scoring.practice.events._laundering import recruits
from gadmore_core.scoring.practice.events._world import CASH, World


def _on_a_payroll(world: World, payees: Array) -> tuple[Array, float, float]:
    """Pay them from one employer, and return their wages, the payday and the period."""
    period = 7 if world.rng.random() < 0.3 else 30.4
    payday, wages = world.rng.uniform(0, period), world.amounts(1.5 * period, len(payees), 0.3)
    employer = world.some(world.shops, 1).repeat(len(payees))
    regularly(world, employer, payees, wages, np.full(len(payees), payday), period, 0.01)
    return wages, payday, period


def ghost_employees(world: World) -> Array:
    """People who are paid for no work, and hand most of it to whoever put them on the payroll."""
    rng, members = world.rng, recruits(world, 1 + world.count(2, 8), 0.2)
    ghosts, is_staff = members[1:], rng.random() < 0.6
    wages, payday, period = _on_a_payroll(world, members if is_staff else ghosts)
    back = wages[-len(ghosts) :] * rng.uniform(0.5, 1, len(ghosts))
    days = payday + rng.uniform(0.1, 4, len(ghosts))
    regularly(world, ghosts, members[:1].repeat(len(ghosts)), back, days, period, 0.03)
    return members


def diverted_incomes(world: World) -> Array:
    """One account that is paid the wages or the benefits of several others."""
    node, count = recruits(world, 1, 0.2), world.count(3, 9)
    wages = _on_a_payroll(world, node.repeat(count))[0]
    taken = world.count(1, 15)
    amounts = world.amounts(wages.mean() / world.usual, taken, 0.5)
    world.add(node, world.some(world.shops, taken), amounts, world.any_day(taken), CASH)
    return node
