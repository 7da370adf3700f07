"""Feature maps in PyTorch's own operations, as a GPU needs. A batch may mix boards of any sizes."""

import torch
from torch import Tensor, nn

from gonet.model import Layer, Norm


def input_planes(points: Tensor, count: int) -> Tensor:
    """[..., count] of 0 and 1, from a bit for each plane."""
    return (points[..., None] >> torch.arange(count, device=points.device, dtype=points.dtype)) & 1


def stored_as_filters(weight: Tensor, dtype: torch.dtype) -> Tensor:
    """The same weight, laid out in memory so that a convolution need not copy it."""
    return weight.permute(3, 0, 1, 2).to(dtype).contiguous().permute(1, 2, 3, 0)


class TorchBackend:
    """Maps are [positions, channels, rows, columns], with the channels last in memory.

    Convolutions are padded to a multiple of 8 channels, which tensor cores need.
    """

    def __init__(self, points: Tensor, dtype: torch.dtype = torch.float32) -> None:
        self._points, self._dtype = points, dtype
        self._mask = (points & 1).to(dtype)[:, None]
        self.area = self._mask.sum((2, 3), dtype=torch.float32)

    def stem(self, weight: Tensor, offset: Tensor) -> Tensor:
        weight = nn.functional.pad(weight, (0, 0, 0, -weight.shape[2] % 8))
        planes = input_planes(self._points, weight.shape[2]).to(self._dtype).permute(0, 3, 1, 2)
        return self._convolve(planes, weight) + offset.to(self._dtype)[:, :, None, None]

    def layer(
        self, x: Tensor, layer: Layer, offset: Tensor | None = None, skip: Tensor | None = None
    ) -> Tensor:
        y = self._convolve(self._activate(x, layer.norm, offset), layer.weight)
        return y if skip is None else y + skip

    def pool(self, x: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
        y = self._activate(x, norm, None).float()
        return y.sum((2, 3)) / self.area, (y + 1e4 * (self._mask - 1)).amax((2, 3))

    def split(self, x: Tensor, channels: list[int]) -> list[Tensor]:
        return list(torch.split(x, channels, 1))

    def points(self, x: Tensor, channels: int) -> Tensor:
        return x.float().flatten(2)

    def _activate(self, x: Tensor, norm: Norm, offset: Tensor | None) -> Tensor:
        scale, bias = norm.scale.to(self._dtype), norm.bias_after(offset).to(self._dtype)
        y = torch.addcmul(bias[:, :, None, None], x, scale[:, None, None])
        return norm.activation.apply(y) * self._mask

    def _convolve(self, x: Tensor, weight: Tensor) -> Tensor:
        outputs = weight.shape[3]
        if outputs % 8:
            weight = nn.functional.pad(weight, (0, -outputs % 8))
        filters = stored_as_filters(weight, self._dtype).permute(3, 2, 0, 1)
        x = x.contiguous(memory_format=torch.channels_last)
        padding = weight.shape[0] // 2, weight.shape[1] // 2
        return nn.functional.conv2d(x, filters, padding=padding)[:, :outputs]
