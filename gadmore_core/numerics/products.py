"""The dense matrix product on which training and scoring spend most of their time."""

import torch
from torch import Tensor
from torch.nn import functional

# torch sends float32 products to MKL, which runs at half speed on AMD's AVX-512 processors.
# It sends convolutions to oneDNN, which does not, and a 1x1 convolution is the same product.
_CONVOLVE = torch.backends.mkldnn.is_available() and (
    torch.backends.cpu.get_cpu_capability() == "AVX512"
)
_MIN_CONVOLVED_WORK = 2**24  # multiplications; below this, oneDNN's set-up costs more than it saves
_MIN_IMAGE_SIZE = 20480  # up to this many entries, torch convolves with slow code of its own


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, *, elu: bool = False) -> Tensor:
    """`x @ weight.T + bias` for `x` of shape `[rows, in]` and `weight` of shape `[out, in]`.

    `elu` applies that activation in place, so that autograd keeps one wide tensor and not two.
    """
    worthwhile = len(x) * weight.numel() >= _MIN_CONVOLVED_WORK and x.numel() > _MIN_IMAGE_SIZE
    if not (_CONVOLVE and worthwhile and x.is_cpu and x.dtype == torch.float32):
        product = functional.linear(x, weight, bias)
        return functional.elu(product, inplace=True) if elu else product
    image = x.contiguous().view(1, len(x), 1, -1).permute(0, 3, 1, 2)
    # Dilating a 1x1 kernel changes nothing, but without it a lone thread is not given oneDNN.
    product = functional.conv2d(image, weight.contiguous()[:, :, None, None], bias, dilation=2)
    if elu:
        functional.elu(product, inplace=True)
    return product.permute(0, 2, 3, 1).reshape(len(x), -1)


def squared_norms(x: Tensor) -> Tensor:
    """Along the last dimension, in one pass and without a temporary of `x`'s size."""
    return torch.linalg.vector_norm(x, dim=-1).square()
