"""The files that a benchmark or a study leaves in its folder."""

from collections.abc import Mapping
from pathlib import Path

from data_contracts.errors import GadmoreError

RESULTS_FILE = "results.parquet"
FEW_SHOT_FILE = "few_shot.parquet"
COSTS_FILE = "costs.parquet"
SUMMARY_FILE = "gadmore-summary.md"


class MethodsFailedError(GadmoreError):
    """Some methods failed. The folder holds the results of the others."""

    def __init__(self, failures: Mapping[str, str], folder: Path) -> None:
        super().__init__(failures, folder)
        self.failures, self.folder = failures, folder

    def __str__(self) -> str:
        return "; ".join(f"{method} failed with {cause}" for method, cause in self.failures.items())


def report_files(folder: Path) -> list[Path]:
    """Tables, plots and the manifest. Models and scores are in subfolders."""
    return sorted(path for path in folder.iterdir() if path.is_file())
