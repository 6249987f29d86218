import threading
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import torch

from flows.gpu import gpu_turn


def test_tasks_wait_for_their_own_card_and_for_no_other(monkeypatch):
    card = threading.local()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(
        torch.cuda, "get_device_properties", lambda _: SimpleNamespace(**vars(card))
    )

    def work(uuid):
        card.uuid = uuid
        with gpu_turn():
            return uuid

    card.uuid = "first"
    with ThreadPoolExecutor(2) as pool:
        with gpu_turn():
            same, other = pool.submit(work, "first"), pool.submit(work, "second")
            assert other.result(timeout=30) == "second"
            assert wait([same], timeout=0.3).not_done == {same}
        assert same.result(timeout=30) == "first"
