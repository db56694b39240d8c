"""The network that reads a band of a screen. band.go and network.go must agree with the constants."""

import torch
from torch import Tensor, nn

from layers import Layer, Network

ROWS, TEXT, FRAME = 48, 11, 4  # a band's height, that of a caption in it, and the columns that one answer covers
ROLES = ["", "button", "field", "dropdown", "tickbox", "radio", "switch", "tab", "slider", "knob", "progressbar", "filled", "columntab"]
STATES = ["off", "on", "mixed"]
# An answer is the logits of the roles, of the states and of being disabled, and the way to the left, top, right and bottom edge.
PARTS = [len(ROLES), len(STATES), 1, 4]
WAY, FURTHEST = 16, 2.5  # the pixels in one unit of a way, and the longest way in those
ANSWER_BYTES = [(8, 128)] * sum(PARTS[:3]) + [(48, 128)] * PARTS[3]
# A step of brightness, from -255 on. Faint ones are stretched, since many a frame is faint.
STEPS = (128 + 127 * (torch.arange(-255, 256) / 255).sign() * (torch.arange(-255, 256) / 255).abs().sqrt()).round().byte()


def features(bands: Tensor) -> Tensor:
    """From brightness and saturation to those, and the steps of brightness from the left and from above."""
    luma = bands[..., 0].int()
    across, down = luma.diff(dim=2, prepend=luma[:, :, :1]), luma.diff(dim=1, prepend=luma[:, :1])
    return torch.stack([bands[..., 0], bands[..., 1], STEPS[across + 255], STEPS[down + 255]], 3)


class Reader(Network):
    zero = 128

    def __init__(self) -> None:
        super().__init__()
        width = 96
        self.layers = nn.Sequential(
            Layer(4, 32, (4, 4), (2, 2), (1, 1)), Layer(32, 32, (4, 4), (2, 2), (1, 1)), Layer(32, 64, (4, 3), (2, 1), (1, 1)),
            Layer(64, width, (6, 1), padding=(0, 0)), *(Layer(width, width, (1, 3), dilation=d) for d in (1, 2, 1, 4, 8, 16, 1)))
        self.last = nn.Linear(width, sum(PARTS))

    def head(self) -> tuple[Tensor, Tensor]:
        return self.last.weight, self.last.bias
