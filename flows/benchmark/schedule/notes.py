"""What a run's tasks leave for their flow to read, in whichever process or machine they work."""

import json
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from data_contracts.errors import UnavailableError
from data_contracts.storage.atomic import write_text
from flows.tracking import Run


class _HoldingMetrics(Run):
    def log_metrics(self, values: Mapping[str, float], step: int = 0) -> None:
        write_text(_folder(self) / f"{uuid.uuid4().hex}.json", json.dumps(values))


@contextmanager
def taking_notes(run: Run) -> Iterator[Run]:
    """Yields the same run, whose metrics reach MLflow only at the end of the block.

    MLflow lists a run's metrics in the order of their arrival. The timings of the early stages go
    through this, so that the results come before them.
    """
    folder = _folder(run)
    folder.mkdir(parents=True)
    try:
        yield _HoldingMetrics(run.experiment_id, run.id, run.tags)
    finally:
        held = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(UnavailableError):  # which must not hide an earlier error
            run.log_metrics(dict(sorted(pair for values in held for pair in values.items())))


def share_file(run: Run, method: str, seed: int) -> Path:
    """Where a trial of this parent run notes the share of its training that is done."""
    return _folder(run) / f"{method}-{seed}.share"


def write_share(path: Path, share: float) -> None:
    """Progress is only shown, so a failure to note it never stops the work."""
    with suppress(OSError):
        path.write_text(str(share), encoding="utf-8")


def read_shares(run: Run) -> dict[Path, float]:
    """The latest share in each file. One that is being written is left out."""
    shares = {}
    for path in _folder(run).glob("*.share"):
        with suppress(OSError, ValueError):
            shares[path] = float(path.read_bytes())
    return shares


def _folder(run: Run) -> Path:
    return run.folder / ".notes"
