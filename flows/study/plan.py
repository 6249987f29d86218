"""A request for a study, checked before any work starts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from data_contracts.errors import InvalidSettingError
from flows.benchmark.plan import Plan, make_plan
from gadmore_core.settings import prefixed, within

CURVATURE = "curvature"
# Each variant is the paper's model with these settings changed.
_VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "ablation": {
        "full": {},
        "without-mcfa": {"alignment.plain_pca": True},
        "without-mixture": {"model.attention_scorer": True},
        "without-memory-router": {"model.linear_router": True},
    },
    "sensitivity": {
        **{f"D-{width}": {"alignment.num_columns": width} for width in (16, 32, 48)},
        **{f"K-{count}": {"model.num_experts": count} for count in range(2, 8)},
    },
}
STUDIES = (*_VARIANTS, CURVATURE)


def make_study_plan(study: str, suite: str, seeds: int, settings: Mapping[str, Any]) -> Plan:
    if study not in STUDIES:
        raise InvalidSettingError(f"there is no study {study!r}; choose from {', '.join(STUDIES)}")
    if study != CURVATURE:
        plan = make_plan(suite, "gadmore", seeds, settings)
        return replace(plan, methods=tuple(_VARIANTS[study]), variants=_VARIANTS[study])

    from gadmore_core.paper.curvature_study import CurvatureSettings

    plan = make_plan(suite, "gadmore", seeds, {})
    if len(within(CURVATURE, settings)) < len(settings):
        raise InvalidSettingError(
            "this study's settings start with curvature, as in curvature.epochs"
        )
    changes = within(CURVATURE, {**plan.contents.settings, **settings})
    CurvatureSettings().updated(changes)
    return replace(plan, methods=(), changes=prefixed(CURVATURE, changes))
