"""What the sections of one run share: its folders, its graphs and its readings."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed._files import GraphFiles, read_scores, write_matrices, write_tables
from benchmarks.speed._generators import Planted, power_law
from benchmarks.speed._processes import Cost, command_cost, isolated, script
from benchmarks.speed._report import COST_COLUMNS, Goals, cost_cells
from data_contracts.storage.ranking import write_ranking

SCORED_COLUMNS = (*COST_COLUMNS, "AUROC")


class Scored(NamedTuple):
    cost: Cost
    auroc: float

    @property
    def cells(self) -> tuple[str, ...]:
        return *cost_cells(self.cost), f"{self.auroc:.1f}"


class Bench:
    def __init__(self, scratch: Path, output: Path, quick: bool, ten_million: bool) -> None:
        self.scratch, self.output = scratch, output
        self.quick, self.ten_million = quick, ten_million
        self.home = scratch / "home"
        self.goals = Goals()

    def size(self, num_nodes: int) -> int:
        return max(1000, num_nodes // 200) if self.quick else num_nodes

    def repeats(self, count: int) -> int:
        return 1 if self.quick else count

    def graph(self, num_nodes: int, generate: Callable[[int], Planted] = power_law) -> GraphFiles:
        return _once(write_matrices, self.scratch, generate, self.size(num_nodes))

    def tables(self, num_nodes: int) -> GraphFiles:
        return _once(write_tables, self.graph(num_nodes))

    def warm_up(self) -> None:
        """The first run after installing compiles a few loops, which is no part of any reading."""
        _once(_score_file, self.tables(1000), self.scratch / "warm-up.csv")

    def score(self, files: GraphFiles) -> Scored:
        """`gadmore score`, from these files to a CSV file."""
        self.warm_up()
        return _once(_score_file, files, self.scratch / "scores.csv")


_once = cache(isolated)


def score_in_python(files: GraphFiles, output: Path) -> None:
    from gadmore_core import Detector, read_graph  # here, so that peers run without torch

    write_ranking(output, Detector.pretrained().score(read_graph(files.graph, files.nodes)))


def _score_file(files: GraphFiles, output: Path) -> Scored:
    cost = command_cost(script("gadmore"), "score", *files.arguments, "-o", output)
    auroc = files.auroc(read_scores(output))
    output.unlink()
    return Scored(cost, auroc)
