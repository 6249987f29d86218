"""A scored graph, with all that a round of learning on it can reuse."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce

import numpy as np

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array
from data_contracts.wording import listed
from gadmore_core.evidence.analysed_graph import AnalysedGraph
from gadmore_core.learning._ageing import outdated
from gadmore_core.learning._attributes import axes_of, columns_of
from gadmore_core.learning._contacts import Contacts
from gadmore_core.learning._examples import Examples
from gadmore_core.learning._explanations import resemblance_phrases
from gadmore_core.learning._features import Features, features_of
from gadmore_core.learning._known import KnownNodes
from gadmore_core.learning._lesson import Judgement, Lesson, learn
from gadmore_core.numerics.parallel import one_blas_thread
from gadmore_core.scoring.assessment import LEARNED, Assessment, Learned


class Study:
    """Learns from any verdicts on one graph. Nothing that it keeps depends on them.

    Args:
        analysed: The graph.
        zero_shot: Its scores, with their evidence.
        lessons: What the model learned from other exports, which new verdicts build on.
    """

    def __init__(
        self, analysed: AnalysedGraph, zero_shot: Assessment, lessons: Sequence[Lesson] = ()
    ) -> None:
        self.analysed, self._zero_shot = analysed, zero_shot
        self._lessons = [lesson for lesson in lessons if self._applies(lesson)]
        self._axes = next((one.axes for one in self._lessons if one.axes.size), None)

    @cached_property
    def assessment(self) -> Assessment:
        """The scores before any verdict on this graph."""
        assessment = self._zero_shot
        for lesson in self._lessons:
            judgement = lesson.judge(self.features, self._above(assessment))
            assessment = self._with(assessment, lesson, judgement)
        return assessment

    def adapted(self, known: KnownNodes) -> Assessment:
        """The scores after learning from `known`, and from which nodes touch the reviewed ones."""
        examples = self._examples(known, with_contacts=True)
        overtaken = known.take(np.flatnonzero(np.isin(known.nodes, examples.returned)))
        with one_blas_thread():
            lesson, judgement = learn([examples], ())
        return self._with(self.assessment, lesson, judgement, examples.known, overtaken)

    def _applies(self, lesson: Lesson) -> bool:
        graph = self.analysed.graph
        present = {name.casefold() for name in columns_of(graph)}
        lacking = [name for name in lesson.columns if name.casefold() not in present]
        if lesson.is_optional:
            # A general model meets all sorts of graph, and other columns suggest another sort.
            if not (applies := not lacking and len(present) == len(lesson.columns)):
                note = "what the model learned from labels on an export with other columns"
                graph.audit.ignored += [note] * (note not in graph.audit.ignored)
            return applies
        if lacking:
            raise InvalidDataError(
                f"the model learned from an export with {listed(f'the {one}' for one in lacking)}, "
                "which this one lacks or has the same throughout; add what is missing, read the "
                "export with the same flags, or score it without this model"
            )
        return True

    @cached_property
    def features(self) -> Features:
        assert self._zero_shot.evidence is not None
        axes = axes_of(self.analysed.graph.x) if self._axes is None else self._axes
        return features_of(self.analysed, self._zero_shot.evidence, self._zero_shot.scores, axes)

    @cached_property
    def _contacts(self) -> Contacts:
        assert self._zero_shot.evidence is not None
        return Contacts(self.analysed.adjacency, self._zero_shot.evidence)

    @cached_property
    def _ranking(self) -> Array:
        return np.argsort(-self.assessment.scores, kind="stable").astype(np.int32)

    @cached_property
    def _scale(self) -> tuple[float, float]:
        """The median zero-shot score, and how far above it the flag line is."""
        return self._zero_shot.median, self._zero_shot.flag_line - self._zero_shot.median

    def _above(self, assessment: Assessment) -> Array:
        return (assessment.scores - self._scale[0]) / self._scale[1]

    def _examples(self, known: KnownNodes, *, with_contacts: bool) -> Examples:
        if len(known.nodes) == self.analysed.graph.num_nodes and known.labels.all():
            raise InvalidDataError("every node is labelled anomalous, so there is nothing to rank")
        is_current = ~outdated(self.analysed.graph, self._zero_shot, known)
        place = np.full(len(self._ranking), -1, np.int32)
        place[known.nodes[is_current]] = np.flatnonzero(is_current)
        place, table = place[self._ranking], self.features.table
        known, returned = known.take(place[place >= 0]), known.nodes[~is_current]
        extra = (
            self._contacts.features(known) if with_contacts and known.labels.any() else table[:0]
        )
        places, others = np.arange(len(table) + len(extra)), self._ranking[place < 0]
        return Examples(
            self.features, places, extra, known, others, returned, self._above(self.assessment)
        )

    def _with(
        self,
        before: Assessment,
        lesson: Lesson,
        judgement: Judgement,
        known: KnownNodes | None = None,
        overtaken: KnownNodes | None = None,
    ) -> Assessment:
        median, margin = self._scale
        above = judgement.above
        # Every node resembles the anomalies a little. The nodes below the flag line are spread out
        # again, so that a typical one keeps its score and the line keeps its meaning.
        if judgement.resemblance is not None:
            above = np.where(above < 1, 1 - (1 - above) / max(1 - np.median(above), 0.1), above)
        scores = median + margin * above
        anomalies = np.empty(0, np.int64) if known is None else known.nodes[known.labels]
        learned = before.learned or Learned()
        if lesson.confirmed:
            phrases = partial(
                resemblance_phrases,
                confirmed=lesson.confirmed,
                features=self.features,
                node_ids=self.analysed.graph.node_ids,
                anomalies=anomalies,
                contacts=self._contacts if len(anomalies) else None,
            )
            learned = replace(learned, resemblance=judgement.resemblance, phrases=phrases)
        if judgement.excused is not None:
            learned = replace(learned, standing=learned.standing * (1 - judgement.excused))
        return replace(
            before,
            scores=scores,
            parts=before.parts | {LEARNED: scores - self._zero_shot.scores},
            flag_margin=margin,
            learned=replace(learned, known=known, outdated=overtaken),
        )


def lesson_from(reviewed: Sequence[tuple[Study, KnownNodes]]) -> Lesson:
    """What the verdicts on some graphs with the same columns say about any such export."""
    first = reviewed[0][0]
    for study, _ in reviewed[1:]:
        study._axes = first.features.axes
    graphs = [study._examples(known, with_contacts=False) for study, known in reviewed]
    keys = first.features.keys
    keys = keys[np.isin(keys, reduce(np.intersect1d, (one.features.keys for one in graphs)))]
    for index, one in enumerate(graphs):
        order = one.features.keys.argsort()
        graphs[index] = replace(one, places=order[one.features.keys[order].searchsorted(keys)])
    with one_blas_thread():
        return learn(graphs, columns_of(first.analysed.graph))[0]
