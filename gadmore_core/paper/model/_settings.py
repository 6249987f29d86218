"""The network's shape. The defaults are the paper's."""

from dataclasses import dataclass

from data_contracts.errors import InvalidSettingError
from gadmore_core.settings import Settings, bounded


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    width: int = bounded(1024, 1, 8192)  # of the backbone; an embedding is this wide per hop
    expert_width: int = bounded(256, 1, 4096)
    num_experts: int = bounded(5, 1, 32)  # K
    top_k: int = bounded(2, 1, 32)
    gate_temperature: float = bounded(0.7, 1e-3, 1e3)
    bank_size: int = bounded(32, 1, 1024)
    weight_dropout: float = bounded(0.1, 0.0, 0.9)
    # The ablations without the memory router, and without the mixture of experts.
    linear_router: bool = False
    attention_scorer: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.top_k > self.num_experts:
            raise InvalidSettingError(
                f"top_k is {self.top_k}, but there are only {self.num_experts} experts"
            )

    @property
    def initial_curvatures(self) -> list[float]:
        """Zero, then half of the experts negative and the rest positive, in steps of 0.5."""
        num_negative = self.num_experts // 2
        negative = [-0.5 * step for step in range(1, num_negative + 1)]
        positive = [0.5 * step for step in range(1, self.num_experts - num_negative)]
        return [0.0, *negative, *positive]
