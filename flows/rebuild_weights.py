"""Rebuild the bundled detector from the four source graphs alone: `make weights`."""

from flows.datasets.catalogue import CATALOGUE
from flows.datasets.files import dataset_file
from gadmore_core.detector import Detector
from gadmore_core.methods.model_file import BUNDLED_WEIGHTS
from gadmore_core.reading import read_graph


def main() -> None:
    sources = [read_graph(dataset_file(entry)) for entry in CATALOGUE if entry.role == "source"]
    Detector.train(sources, seed=0).save(BUNDLED_WEIGHTS)
    print(f"Wrote {BUNDLED_WEIGHTS}")


if __name__ == "__main__":
    main()
