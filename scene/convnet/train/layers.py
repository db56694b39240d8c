"""A plain stack of convolutions, which is all that the Go code runs."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Pair = tuple[int, int]


class Layer(nn.Module):
    """A convolution and a rectifier. One that keeps its input's shape also adds its input."""

    def __init__(self, inputs: int, outputs: int, kernel: Pair, stride: Pair = (1, 1), padding: Pair | None = None, dilation: int = 1) -> None:
        super().__init__()
        padding = padding or (kernel[0] // 2, kernel[1] // 2 * dilation)
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, dilation), bias=False)
        self.norm = nn.BatchNorm2d(outputs, momentum=.03)
        self.residual = inputs == outputs and stride == (1, 1)
        if self.residual:
            nn.init.constant_(self.norm.weight, .4)

    def forward(self, x: Tensor) -> Tensor:
        y = self.norm(self.conv(x))
        return F.relu(y + x if self.residual else y, inplace=True)


class Network(nn.Module):
    zero: int  # the input byte that stands for nothing, and pads it
    layers: nn.Sequential

    def head(self) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def inputs(self, pixels: Tensor) -> Tensor:
        channels = pixels.reshape(*pixels.shape[:3], -1).permute(0, 3, 1, 2)
        return ((channels.float() - self.zero) / 64).contiguous(memory_format=torch.channels_last)

    def forward(self, pixels: Tensor) -> Tensor:
        """From bytes by sample, row, column and perhaps channel to answers by sample, row, column and channel."""
        return F.linear(self.layers(self.inputs(pixels)).permute(0, 2, 3, 1), *self.head()).float()
