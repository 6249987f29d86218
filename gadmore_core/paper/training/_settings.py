"""How the network is trained. Apart from `rows_per_step`, the defaults are the authors'."""

from dataclasses import dataclass

from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(Settings):
    epochs: int = bounded(40, 0, 100_000)
    rows_per_step: int = bounded(2048, 1, 1_000_000)
    whole_graphs: bool = False  # every step takes all rows, whatever `rows_per_step` says
    learning_rate: float = bounded(5e-5, 0.0, 1.0)
    weight_decay: float = bounded(5e-5, 0.0, 1.0)

    # The weights of equation 19.
    embedding_weight: float = bounded(1.0, 0.0, 1e3)
    feature_weight: float = bounded(0.5, 0.0, 1e3)
    structure_weight: float = bounded(0.1, 0.0, 1e3)
    contrastive_weight: float = bounded(0.1, 0.0, 1e3)
    gate_weight: float = bounded(0.01, 0.0, 1e3)
    # Any lower, and exp(1 / temperature) summed over the nodes could overflow float32.
    contrastive_temperature: float = bounded(0.1, 0.02, 1e3)

    # The memory banks (equations 9 to 13).
    cold_start_epochs: int = bounded(15, 0, 100_000)
    min_candidate_weight: float = bounded(0.1, 1e-3, 1.0)
    first_quality_threshold: float = bounded(0.3, 0.0, 1.0)
    last_quality_threshold: float = bounded(0.7, 0.0, 1.0)
    fallback_quantile: float = bounded(0.7, 0.0, 1.0)
    replacement_margin: float = bounded(0.1, 0.0, 1.0)
    max_additions_per_step: int = bounded(3, 1, 1024)
