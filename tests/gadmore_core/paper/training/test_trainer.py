import pytest
import torch

from benchmarks.plain import training as plain
from data_contracts.errors import NumericalError
from gadmore_core.paper.alignment import align
from gadmore_core.paper.training import Trainer, TrainingSettings
from tests.support import ALIGNMENT, planted_graph, small_batch, small_network


def new_trainer(network, **settings):
    return Trainer(network, TrainingSettings(**settings), torch.Generator().manual_seed(0))


@pytest.mark.parametrize("seed", range(2))
def test_a_whole_training_run_follows_the_plain_one(seed):
    settings = {"epochs": 8, "cold_start_epochs": 2, "learning_rate": 1e-3}
    fast, slow = (new_trainer(small_network(seed, used=False), **settings) for _ in range(2))
    batch = small_batch(seed)
    for epoch in range(1, 9):
        fast.step(batch, epoch)
        plain.step(slow, batch.hops, plain.dense_adjacency(batch), epoch)
    assert fast.network.router.filled.all()
    torch.testing.assert_close(
        fast.network.state_dict(), slow.network.state_dict(), rtol=1e-5, atol=1e-6
    )


def test_each_epoch_reports_losses_curvatures_loads_and_banks():
    epochs = []
    network = small_network(dtype=torch.float32, used=False, bank_size=8)
    sources = [align(planted_graph(seed).graph, ALIGNMENT) for seed in range(2)]
    new_trainer(network, epochs=12, cold_start_epochs=2, learning_rate=3e-3).fit(
        sources, epochs.append
    )

    assert [(epoch.number, epoch.total) for epoch in epochs] == [(n, 12) for n in range(1, 13)]
    assert [epoch.figures["memories/expert_0"] for epoch in epochs[:4]] == [0, 0, 6, 8]
    first, last = epochs[0].figures, epochs[-1].figures
    assert last["loss/total"] < first["loss/total"]
    assert sum(last[f"load/expert_{expert}"] for expert in range(5)) == pytest.approx(1)
    for expert in range(5):
        assert last[f"curvature/expert_{expert}"] != first[f"curvature/expert_{expert}"]


@pytest.mark.parametrize(("whole_graphs", "expected"), [(False, 25), (True, 60)])
def test_a_step_samples_rows_unless_told_to_take_whole_graphs(whole_graphs, expected):
    network, seen = small_network(), []
    network.register_forward_pre_hook(lambda _, inputs: seen.append(len(inputs[0])))
    new_trainer(network, rows_per_step=25, whole_graphs=whole_graphs).step(small_batch(), 1)
    assert seen == [expected]


def test_an_expert_that_receives_no_row_does_not_break_a_step():
    trainer = new_trainer(small_network(), rows_per_step=1)
    figures = trainer.step(small_batch(), epoch=20)
    assert [figures[f"load/expert_{expert}"] for expert in range(5)].count(0) == 3
    assert all(parameter.isfinite().all() for parameter in trainer.network.parameters())


def test_an_overflowing_loss_stops_training_before_it_spoils_the_weights():
    trainer = new_trainer(small_network(dtype=torch.float32))
    with pytest.raises(NumericalError, match="in epoch 3"):
        trainer.step(small_batch(scale=1e30, dtype=torch.float32), epoch=3)
    assert all(parameter.isfinite().all() for parameter in trainer.network.parameters())
