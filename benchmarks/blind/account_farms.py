"""Three months of orders at an online shop, where farms of accounts share their equipment.

There is no edge list. Users are linked only by the devices, addresses and cards on their orders.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.blind._draws import HOUR, Array, around, opaque_ids, popular, timestamps, weighted
from benchmarks.blind._export import OrderExport, truth_table

START = "2025-02-03"  # A Monday.
NUM_DAYS = 90
EMPTY_SHARES = {"device": 0.06, "ip": 0.02, "card": 0.1}

# For each style of farm: the accounts per device, address and card, and the share of its orders
# that use that pool rather than something new.
STYLES: dict[str, dict[str, tuple[float, float]]] = {
    "device_farm": {"device": (6, 0.9), "ip": (8, 0.6), "card": (1.3, 0.8)},
    "card_farm": {"device": (1.2, 0.7), "ip": (2, 0.3), "card": (6, 0.9)},
    "proxy_farm": {"device": (3, 0.7), "ip": (1, 0.1), "card": (3, 0.7)},
    "one_room_farm": {"device": (2, 0.8), "ip": (15, 0.85), "card": (2.5, 0.6)},
}


def account_farms(seed: int, *, num_users: int = 8000) -> OrderExport:
    """Generate the orders. About one user in 57 belongs to a farm of 5 to 40 accounts."""
    if num_users < 1000:
        raise ValueError(f"num_users is {num_users}; use at least 1000 to leave room for farms.")
    rng = np.random.default_rng([seed, 3])
    users = opaque_ids(rng, "U", num_users)
    carriers = _fresh(rng, max(num_users // 400, 3))
    batches: list[pd.DataFrame] = []
    kinds: dict[str, str] = {}
    styles = rng.permutation(list(STYLES))
    while (left := round(num_users * 0.0175) - len(kinds)) >= 5:
        size = min(round(np.exp(rng.uniform(np.log(5), np.log(40)))), left)
        members = users[len(kinds) : len(kinds) + size]
        style = str(styles[len(batches) % len(styles)])
        batches.append(_farm(rng, members, style, carriers))
        kinds.update(dict.fromkeys(members, style))
    batches.append(_customers(rng, users[len(kinds) :], carriers))

    orders = pd.concat(batches).sort_values("time", kind="stable", ignore_index=True)
    for column, empty_share in EMPTY_SHARES.items():
        # Names are given last, from one pool, so that their form cannot betray a farm.
        codes, distinct = pd.factorize(orders[column])
        count = len(distinct)
        names = (
            _addresses(rng, count) if column == "ip" else opaque_ids(rng, column[0].upper(), count)
        )
        orders[column] = pd.Series(names[codes]).mask(rng.random(len(codes)) < empty_share)
    orders["time"] = timestamps(START, orders["time"].to_numpy())
    return OrderExport(orders.round({"amount": 2}), truth_table(kinds))


def _fresh(rng: Generator, count: int) -> Array:
    return rng.integers(0, 2**62, count)


def _swap(rng: Generator, values: Array, others: Array, chance: float | Array) -> Array:
    return np.where(rng.random(len(values)) < chance, others, values)


def _addresses(rng: Generator, count: int) -> Array:
    # The range 100.64.0.0/10 is not routed publicly, so no address belongs to a real host.
    numbers = rng.choice(2**22, count, replace=False)
    return np.array([f"100.{64 + (n >> 16)}.{n >> 8 & 255}.{n & 255}" for n in numbers], object)


def _hours(rng: Generator, count: int) -> Array:
    weights = np.interp(range(24), [0, 4, 9, 13, 17, 20, 23], [2, 0.3, 5, 7, 6, 10, 4])
    return weighted(rng, range(24), weights, count) + rng.random(count)


def _customers(rng: Generator, users: Array, carriers: Array) -> pd.DataFrame:
    size = len(users)
    household_sizes = weighted(rng, [1, 2, 3, 4, 5, 6], [62, 22, 8, 5, 2, 1], size)
    homes = np.repeat(np.arange(size), household_sizes)[:size]
    who = np.repeat(np.arange(size), np.ceil(around(rng, 4, 1, size)).astype(int))
    count, home = len(who), homes[who]
    joined = np.where(rng.random(size) < 0.2, rng.integers(0, NUM_DAYS, size), 0)
    day = rng.integers(joined[who], NUM_DAYS)
    # A sale brings a burst of honest orders, some of them from new users.
    day = _swap(rng, day, np.maximum(rng.integers(52, 55, count), joined[who]), 0.06)
    hour = _hours(rng, count)

    def sometimes(holders: float, use: float, owner: Array) -> Array:
        return (rng.random(size) < holders)[owner] * use

    device = _swap(rng, _fresh(rng, size)[who], _fresh(rng, size)[who], sometimes(0.5, 0.35, who))
    device = _swap(rng, device, _fresh(rng, size)[home], sometimes(0.5, 0.45, home))
    # Users who clear their cookies look like a new device on most orders.
    device = _swap(rng, device, _fresh(rng, count), 0.03 + sometimes(0.06, 0.7, who))
    card = _swap(rng, _fresh(rng, size)[who], _fresh(rng, size)[who], sometimes(0.35, 0.3, who))
    card = _swap(rng, card, _fresh(rng, size)[home], sometimes(0.3, 0.6, home))
    card = _swap(rng, card, _fresh(rng, count), sometimes(0.02, 0.9, who))

    has_new_lease = day > rng.integers(0, 2 * NUM_DAYS, size)[home]
    ip = np.where(has_new_lease, _fresh(rng, size)[home], _fresh(rng, size)[home])
    ip = _swap(rng, ip, popular(rng, carriers, count, 0.5), sometimes(0.6, 0.4, who))
    ip = _swap(rng, ip, _fresh(rng, count), 0.05)
    office = popular(rng, np.arange(size // 100), size, 0.7)[who]
    at_work = (day % 7 < 5) & (hour > 8) & (hour < 18) & (rng.random(size) < 0.22)[who]
    ip = _swap(rng, ip, _fresh(rng, size)[office], at_work * 0.8)
    card = _swap(rng, card, _fresh(rng, size)[office], at_work * sometimes(0.1, 0.3, office))
    # A library's computer is shared by strangers, and so is its address.
    library = rng.integers(0, 5, size)[who]
    in_library = rng.random(count) < sometimes(0.01, 0.5, who)
    device = np.where(in_library, _fresh(rng, 5)[library], device)
    ip = np.where(in_library, _fresh(rng, 5)[library], ip)

    amount = around(rng, around(rng, 35, 0.5, size)[who], 0.7)
    return _orders(
        users[who], {"device": device, "ip": ip, "card": card}, day + hour * HOUR, amount
    )


def _farm(rng: Generator, members: Array, style: str, carriers: Array) -> pd.DataFrame:
    size = len(members)
    who = np.repeat(np.arange(size), 2 + rng.poisson(around(rng, rng.uniform(1, 5), 0.6, size)))
    count = len(who)
    used = {}
    for column, (accounts_per_item, loyalty) in STYLES[style].items():
        pool = _fresh(rng, int(np.ceil(size / (accounts_per_item * rng.uniform(0.8, 1.5)))))
        usual = _swap(
            rng, rng.choice(pool, size)[who], rng.choice(pool, count), rng.uniform(0.2, 0.6)
        )
        other = _swap(rng, _fresh(rng, size)[who], _fresh(rng, count), 0.4)
        if column == "ip":
            other = _swap(rng, other, popular(rng, carriers, count, 0.5), rng.uniform(0.1, 0.8))
        used[column] = _swap(rng, other, usual, loyalty * rng.uniform(0.9, 1.1))

    span = rng.choice([4, 14, 40, 85])
    first = rng.integers(0, NUM_DAYS - span)
    time = first + rng.integers(0, span, count) + _hours(rng, count) * HOUR
    # Some operators work through their accounts in sittings, and others spread the orders out.
    sittings = rng.choice(time, max(count // 12, 2))
    in_sitting = rng.choice(sittings, count) + rng.uniform(0, 2 * HOUR, count)
    time = _swap(rng, time, in_sitting, rng.choice([0, 0.5, 0.9]))
    # Coupon abusers order just above the coupon's minimum.
    near_minimum = rng.choice([20, 30, 50]) + rng.exponential(3, count)
    amount = around(rng, rng.uniform(25, 80), 0.75, count)
    return _orders(members[who], used, time, _swap(rng, amount, near_minimum, rng.choice([0, 0.7])))


def _orders(users: Array, used: dict[str, Array], time: Array, amount: Array) -> pd.DataFrame:
    return pd.DataFrame({"user": users, **used, "time": time, "amount": amount})
