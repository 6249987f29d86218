"""The files that a benchmark leaves in its folder."""

import shutil
from pathlib import Path

from data_contracts.storage.atomic import atomic_file
from data_contracts.storage.manifests import MANIFEST_FILE

RESULTS_FILE = "results.parquet"
SUMMARY_FILE = "gadmore-summary.md"
REPORT_FILES = (RESULTS_FILE, SUMMARY_FILE, MANIFEST_FILE)


def copy_report(folder: Path, destination: Path) -> None:
    for name in REPORT_FILES:
        with atomic_file(destination / name) as scratch:
            shutil.copyfile(folder / name, scratch)
