"""What alignment and propagation depend on, apart from the graph."""

from dataclasses import dataclass

from gadmore_core.settings import Settings, bounded

CURVED_VIEWS = (-1.0, 1.0, -0.5, 0.5)


@dataclass(frozen=True, kw_only=True)
class AlignmentSettings(Settings):
    num_columns: int = bounded(32, 8, 512)  # D
    num_hops: int = bounded(2, 1, 8)
    candidates_per_column: int = bounded(4, 1, 16)  # principal components offered to equation 4
    plain_pca: bool = False  # the ablation without multi-curvature alignment

    @property
    def views(self) -> list[tuple[float, int]]:
        """Each view's curvature and number of columns, in the order of the output."""
        share = self.num_columns // 8
        flat_share = self.num_columns - share * len(CURVED_VIEWS)
        return [(0.0, flat_share), *((curvature, share) for curvature in CURVED_VIEWS)]
