"""Where the model runs."""

import torch


def default_device() -> torch.device:
    """A CUDA GPU when there is one. Apple's GPUs lack the float64 that the geometry needs."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
