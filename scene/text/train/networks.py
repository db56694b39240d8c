"""The two networks."""

import torch
from torch import Tensor, nn

import alphabet
from layers import Layer, Network

# After the recogniser's classes come a glyph's left and right edge, its ink and its ground, and how far off its strip's size and middle are.
MEASURES = 6


class Detector(Network):
    """For each block of 8x8 pixels: three answers (core, way to the middle, size) for each of its 4 rows of 2 cells."""
    zero = 128

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Layer(1, 32, (8, 8), (4, 4), (2, 2)), Layer(32, 64, (4, 4), (2, 2), (1, 1)),
            Layer(64, 64, (3, 3)), Layer(64, 64, (1, 3), dilation=2), Layer(64, 64, (3, 3)), Layer(64, 64, (1, 3)))
        self.last = nn.Linear(64, 24)

    def head(self) -> tuple[Tensor, Tensor]:
        return self.last.weight, self.last.bias


class Recogniser(Network):
    """For each frame of three columns: the logarithm of each class's chance, and the measures."""
    zero = 0
    sharing: Tensor

    def __init__(self) -> None:
        super().__init__()
        width = 160
        self.layers = nn.Sequential(
            Layer(1, 32, (4, 7), (2, 3), (1, 2)), Layer(32, 64, (3, 3), (2, 1)), Layer(64, 64, (3, 3)), Layer(64, width, (6, 1), padding=(0, 0)),
            *(Layer(width, width, (1, 3), dilation=d) for d in (1, 1, 2, 5, 1)))
        outputs = [alphabet.parts(c) for c in alphabet.CLASSES] + [[f"measure {i}"] for i in range(MEASURES)]
        parts = sorted({part for output in outputs for part in output})
        self.register_buffer("sharing", torch.tensor([[float(part in output) for part in parts] for output in outputs]))
        self.last = nn.Linear(width, len(parts))
        with torch.no_grad():
            self.last.weight *= .2
            self.last.bias[[parts.index(c) for c in alphabet.CLASSES[1:]]] = -7

    def head(self) -> tuple[Tensor, Tensor]:
        with torch.autocast("cpu", enabled=False):
            return self.sharing @ self.last.weight, self.sharing @ self.last.bias
