"""How well scores separate labelled anomalies from normal nodes."""

from sklearn.metrics import average_precision_score, roc_auc_score

from data_contracts.errors import InvalidDataError
from data_contracts.graph import Array


def detection_metrics(scores: Array, labels: Array) -> dict[str, float]:
    """`auroc` and `auprc` (average precision) in [0, 1]. Equal scores count as one threshold."""
    if labels.all() or not labels.any():
        raise InvalidDataError("evaluation needs at least one anomalous and one normal node")
    return {
        "auroc": float(roc_auc_score(labels, scores)),
        "auprc": float(average_precision_score(labels, scores)),
    }
