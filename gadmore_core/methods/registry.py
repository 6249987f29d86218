"""Every method by name. A module is imported only when its method is used."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from data_contracts.errors import InvalidSettingError

if TYPE_CHECKING:
    from gadmore_core.methods.interface import Method

DEFAULT_METHOD = "gadmore-plus"
_METHODS, _BASELINES = "gadmore_core.methods", "gadmore_core.baselines"
METHODS = {
    "gcn": f"{_BASELINES}.gcn:Gcn",
    "gat": f"{_BASELINES}.gat:Gat",
    "bwgnn": f"{_BASELINES}.bwgnn:Bwgnn",
    "ghrn": f"{_BASELINES}.ghrn:Ghrn",
    "anomalydae": f"{_BASELINES}.anomalydae:AnomalyDae",
    "cola": f"{_BASELINES}.cola:Cola",
    "tam": f"{_BASELINES}.tam:Tam",
    "unprompt": f"{_BASELINES}.unprompt:UnPrompt",
    "anomalygfm": f"{_BASELINES}.anomalygfm:AnomalyGfm",
    "ia-ggad": f"{_BASELINES}.ia_ggad:IaGgad",
    "gadmore": f"{_METHODS}.gadmore:GadMore",
    "gadmore-plus": f"{_METHODS}.gadmore_plus:GadMorePlus",
    "gadmore-untrained": f"{_BASELINES}.controls:UntrainedGadMore",
    "gadmore-norm": f"{_BASELINES}.controls:EmbeddingNorm",
    "degree": f"{_BASELINES}.controls:Degree",
    "row-count": f"{_BASELINES}.controls:RowCount",
    "isolation-forest": f"{_BASELINES}.controls:FeatureForest",
    "arc-10shot": f"{_BASELINES}.arc:Arc",
    "anomalygfm-10shot": f"{_BASELINES}.anomalygfm:AnomalyGfmFewShot",
    "gadmore-plus-10shot": f"{_METHODS}.gadmore_plus_few_shot:GadMorePlusFewShot",
}
# These score with another method's trained model, and so share its settings.
_SHARED_MODELS = {
    "gadmore-norm": "gadmore",
    "anomalygfm-10shot": "anomalygfm",
    "gadmore-plus-10shot": "gadmore-plus",
}


def trained_as(name: str) -> str:
    return _SHARED_MODELS.get(name, name)


def check_method_name(name: str) -> None:
    if name not in METHODS:
        raise InvalidSettingError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")


def create_method(name: str, changes: Mapping[str, Any] | None = None) -> "Method[Any]":
    """An untrained method, with `changes` applied to its default settings."""
    check_method_name(name)
    return resolve_name(METHODS[name])(changes)
