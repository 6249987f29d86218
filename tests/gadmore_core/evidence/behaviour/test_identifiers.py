"""Entities that share devices, addresses and cards."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.gadmore_core.evidence.observed import Observed

FARM = {f"farm{n}" for n in range(8)}
SIGNALS = (
    "shared device",
    "several shared identifiers",
    "identifier group",
    "close-knit group",
    "group arrived together",
)


def logins(*more):
    """Couples who share a device, half of them behind one carrier's address, and a farm."""
    rng = np.random.default_rng(0)
    rows = [
        (f"u{n}", f"d{n // 2 if n < 40 else n}", "carrier" if n % 2 else f"ip{n}", day)
        for n in range(200)
        for day in rng.uniform(0, 100, 2)
    ]
    rows += [(user, "emulator", "proxy", 80 + n / 9) for n, user in enumerate(sorted(FARM))]
    table = pd.DataFrame([*rows, *more], columns=["user", "device", "ip", "time"])
    return table.assign(time=pd.Timestamp("2024-01-01") + pd.to_timedelta(table["time"], "D"))


def observed(table):
    return Observed.in_table(table, entity="user", link=["device", "ip"])


@pytest.fixture(scope="module")
def seen():
    return observed(logins())


@pytest.mark.parametrize("signal", SIGNALS)
def test_a_farm_stands_out_among_couples_and_a_carrier(seen, signal):
    assert seen.top(signal, len(FARM)) == FARM
    assert seen.rows(signal, "farm3")["source"].tolist() == ["farm3"]


def test_the_phrases_count_the_others(seen):
    assert seen.phrase("shared device", "farm3") == "shares device emulator with 7 others"
    assert seen.phrase("several shared identifiers", "farm3").endswith("with 7 others")
    assert "a group of 8 " in seen.phrase("identifier group", "farm3")


def test_a_carriers_address_joins_nobody(seen):
    assert seen.value("identifier group")[["u1", "u41", "u43"]].tolist() == [2, 1, 1]
    assert seen.surprise("shared ip")["u41"] < 1


def test_empty_cells_are_not_shared():
    found = observed(logins(*((f"blank{n}", None, None, 5) for n in range(5))))
    values = [found.value(name)["blank0"] for name in ("shared device", "identifier group")]
    assert values == [0, 1]


def test_users_without_times_did_not_arrive_together():
    family = [(f"kin{n}", "tablet", "home", None) for n in range(8)]
    assert observed(logins(*family)).phrase("group arrived together", "kin0") is None


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    values = {name: rng.integers(25, size=60).astype(str) for name in ("user", "device", "ip")}
    loners = dict.fromkeys(values, tuple(f"own{n}" for n in range(200)))
    table = pd.concat([pd.DataFrame(values), pd.DataFrame(loners)], ignore_index=True)
    found, held = observed(table), table.groupby("user").agg(set).to_dict("index")
    linked, several = nx.empty_graph(held), nx.empty_graph(held)
    for one, other in combinations(set(values["user"]), 2):
        shared = [held[one][name] & held[other][name] for name in ("device", "ip")]
        linked.add_edges_from([(one, other)] * any(shared))
        several.add_edges_from([(one, other)] * all(shared))
    assert found.value("several shared identifiers").to_dict() == dict(several.degree)
    assert found.value("identifier group").to_dict() == {
        user: len(group) for group in nx.connected_components(linked) for user in group
    }


@pytest.mark.parametrize("signal", ["identifier group", "close-knit group"])
def test_the_visitors_of_a_library_count_for_less_than_a_farm_of_the_same_size(signal):
    visits = [(f"u{n}", "terminal", "library", 50) for n in range(100, 116, 2)]
    found = observed(logins(*visits))
    assert found.value(signal)["u100"] == found.value(signal)["farm0"]
    assert found.surprise(signal)["u100"] < found.surprise(signal)["farm0"] / 2
