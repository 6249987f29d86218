"""What verdicts have taught, in a form that applies to another export and names no node."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from data_contracts.graph import Array
from gadmore_core.learning._confirmed import Confirmed, fit_confirmed
from gadmore_core.learning._examples import Examples
from gadmore_core.learning._excuses import Excuses, fit_excuses
from gadmore_core.learning._features import Features
from gadmore_core.settings import prefixed, within


class Judgement(NamedTuple):
    """What a lesson says of each node."""

    above: Array  # the new score, in flag margins above the old median
    resemblance: Array | None  # the odds of being of a confirmed sort; None if there is no such
    excused: Array | None  # from 0 to 1; None if no alarm was cleared


@dataclass(frozen=True)
class Lesson:
    """The like of confirmed anomalies rise, and the like of cleared alarms fall."""

    columns: Sequence[str]  # those of the export that it learned from, as `columns_of` names them
    axes: Array  # as in `Features`
    confirmed: Confirmed | None
    excuses: Excuses | None
    is_optional: bool = False  # whether an export with other columns is scored without it

    def judge(self, features: Features, above: Array) -> Judgement:
        """Apply it to any graph, whose scores so far are `above`."""
        resemblance = self.confirmed.resemblance(features) if self.confirmed else None
        return _judged(self, features, above, resemblance, np.empty(0, np.int64))

    def state(self) -> dict[str, Array]:
        about = json.dumps({"columns": list(self.columns), "is_optional": self.is_optional})
        return (
            {"about": np.frombuffer(about.encode(), np.uint8), "axes": self.axes}
            | prefixed("confirmed", self.confirmed.state() if self.confirmed else {})
            | prefixed("excuses", self.excuses._asdict() if self.excuses else {})
        )

    @classmethod
    def restored(cls, state: Mapping[str, Array]) -> Self:
        about = json.loads(state["about"].tobytes())
        confirmed, excuses = within("confirmed", state), within("excuses", state)
        return cls(
            about["columns"],
            state["axes"],
            Confirmed.restored(confirmed) if confirmed else None,
            Excuses(**excuses) if excuses else None,
            about["is_optional"],
        )


def learn(graphs: Sequence[Examples], columns: Sequence[str]) -> tuple[Lesson, Judgement]:
    """One lesson from the verdicts on graphs with the same `columns`, and its view of the first."""
    first, confirmed, resemblance = graphs[0], None, None
    if any(len(graph.anomalies) for graph in graphs):
        confirmed, (resemblance, *_) = fit_confirmed(graphs)
    lesson = Lesson(columns, first.features.axes, confirmed, fit_excuses(graphs))
    return lesson, _judged(lesson, first.features, first.above, resemblance, first.returned)


def _judged(
    lesson: Lesson, features: Features, above: Array, resemblance: Array | None, returned: Array
) -> Judgement:
    excused = odds = None
    if lesson.excuses:
        excused = lesson.excuses(features, above)
        excused[returned] = 0
        above = above * (1 - excused)
    if lesson.confirmed and resemblance is not None:
        odds = lesson.confirmed.odds(features, resemblance)
        above = lesson.confirmed.mixture.combined(above, odds)
    return Judgement(above, odds, excused)
