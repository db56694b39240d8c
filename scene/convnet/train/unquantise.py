"""Turns the eight-bit weights that quantise.py writes back into a network that can be trained further."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from layers import Layer, Network
from quantise import BLOCK

NORM = 1.6  # of a filter after training, on which the size of the optimiser's steps depends


def unpack(path: Path) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Each layer's weights, bias and carry, from input bytes to output bytes."""
    _, header, data = path.read_bytes().split(b"\n", 2)
    start = 0
    for shape in json.loads(header)["Layers"]:
        size = shape["Kernel"]["Y"], shape["Kernel"]["X"], shape["Inputs"]
        block = np.dtype([("factors", "<f4", (3, BLOCK)), ("groups", np.int8, (int(np.prod(size)) // 4, BLOCK, 4))])
        blocks = np.frombuffer(data, block, shape["Outputs"] // BLOCK, start)
        start += blocks.nbytes
        scale, bias, carry = torch.tensor(np.concatenate(blocks["factors"], 1))
        whole = torch.tensor(blocks["groups"].transpose(0, 2, 1, 3).reshape(-1, *size)).permute(0, 3, 1, 2)
        yield whole * scale[:, None, None, None], bias, carry


@torch.no_grad()
def unquantise(network: Network, path: Path, pixels: Tensor, answers: list[tuple[int, int]]) -> None:
    """The statistics of each layer's norm follow from what it gives for some pixels."""
    *stack, (last_weights, last_bias, _) = unpack(path)
    x = network.eval().inputs(pixels)
    unit, zero = torch.full(x.shape[1:2], 1 / 64), network.zero
    for layer, (stored, bias, carry) in zip(network.layers, stack, strict=True):
        assert isinstance(layer, Layer)
        conv, weights = layer.conv, stored / unit[:, None, None]
        spread, mean = torch.std_mean(F.conv2d(x, weights, None, conv.stride, conv.padding, conv.dilation), (0, 2, 3))
        unit, gain = unit / carry if layer.residual else 1 / spread, NORM / weights.flatten(1).norm(dim=1)
        conv.weight.copy_(weights * gain[:, None, None, None])
        layer.norm.load_state_dict({"running_mean": mean * gain, "running_var": (spread * gain) ** 2,
                                    "weight": spread * unit, "bias": (mean + bias + zero * stored.sum((1, 2, 3))) * unit}, strict=False)
        x, zero = layer(x), 0
    (weights, bias), (gains, zeros) = network.head(), torch.tensor(answers).T
    weights.copy_(last_weights[:len(gains), :, 0, 0] / unit / gains[:, None])
    bias.copy_((last_bias[:len(gains)] - zeros) / gains)
