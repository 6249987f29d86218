"""The stereographic model of constant curvature, computed on norms and dot products."""

from gadmore_core.paper.geometry._stereographic import (
    BALL_MARGIN,
    mobius_bias_coefficients,
    nearest_distance,
    round_trip_scale,
)

__all__ = ["BALL_MARGIN", "mobius_bias_coefficients", "nearest_distance", "round_trip_scale"]
