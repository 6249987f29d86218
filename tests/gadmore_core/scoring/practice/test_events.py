import numpy as np
import pytest

from gadmore_core.scoring.practice.events import WORLDS, random_event_task
from gadmore_core.scoring.practice.events._export import exported
from gadmore_core.scoring.practice.events._world import World

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("name", WORLDS)
def test_every_attack_shows_in_its_own_members_rows_and_changes_no_other(name):
    world = World(np.random.default_rng(0), days=100)
    WORLDS[name].build(world, 300)
    for attack in WORLDS[name].attacks:
        before = np.column_stack(list(world.events().values()))
        members = np.concatenate([attack(world) for _ in range(3)])
        after = np.column_stack(list(world.events().values()))
        np.testing.assert_array_equal(after[: len(before)], before)
        is_theirs = np.isin(after[len(before) :, :2], members).any(axis=1)
        assert is_theirs.all() and (len(is_theirs) or world.disguised), attack.__name__
    task = exported(world, [members], has_times=True)
    assert task.labels.sum() == np.isin(np.unique(members), after[:, :2]).sum()
    assert np.isin(np.arange(task.graph.num_nodes), task.graph.event_ends).all()


def test_attackers_are_anything_from_a_few_nodes_to_a_large_share():
    shares = [random_event_task(np.random.default_rng(seed))[0].labels.mean() for seed in range(40)]
    assert 0 < min(shares) < 0.005 and 0.15 < max(shares) < 0.5
