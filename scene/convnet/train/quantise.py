"""Turns a network into the eight-bit weights that convnet.Load reads."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from layers import Layer, Network

BLOCK, MOST = 32, 63  # channels are stored in blocks; the weights' limit keeps a sum of two products within 16 bits


def rounded(weights: Tensor, patches: Tensor) -> Tensor:
    """Rounds one input's weights at a time, and lets the others make up for the error (GPTQ; Frantar and others, 2022)."""
    covariance = patches.T.cov().double()
    covariance += torch.eye(len(covariance)) * covariance.diag().mean() * .03
    spread, weights = torch.linalg.cholesky(covariance.inverse(), upper=True).float(), weights.clone()
    for i in range(weights.shape[1]):
        whole = weights[:, i].round().clamp(-MOST, MOST)
        weights[:, i:] -= torch.outer((weights[:, i] - whole) / spread[i, i], spread[i, i:])
    return weights.round()


def pack(weights: Tensor, bias: Tensor, carry: Tensor, patches: Tensor) -> bytes:
    """Weights from input bytes to output bytes, by output, row, column and input, as vector.Filters has them."""
    flat = weights.flatten(1)
    scale = flat.abs().amax(1).clamp(min=1e-9) / MOST
    whole = rounded(flat / scale[:, None], patches)
    bias = bias + (flat - whole * scale[:, None]) @ patches.mean(0)
    rows = whole.view(len(whole), weights.shape[1], -1)
    groups = F.pad(rows, (0, -rows.shape[2] % 4, 0, 0, 0, -len(rows) % BLOCK)).flatten(1).unflatten(1, (-1, 4))
    factors = F.pad(torch.stack([scale, bias, carry]), (0, -len(rows) % BLOCK))
    return b"".join(factors[:, i:i + BLOCK].numpy().astype("<f4").tobytes() + groups[i:i + BLOCK].transpose(0, 1).numpy().astype(np.int8).tobytes()
                    for i in range(0, len(groups), BLOCK))


def quantise(network: Network, pixels: Tensor, answers: list[tuple[int, int]]) -> tuple[dict[str, object], bytes]:
    """Each channel's unit follows from what it holds for some pixels."""
    x = network.inputs(pixels)
    unit, zero = torch.full(x.shape[1:2], 1 / 64), network.zero
    shapes, data = [], b""
    for layer in network.layers:
        assert isinstance(layer, Layer)
        conv, y = torch.nn.utils.fuse_conv_bn_eval(layer.conv, layer.norm), layer(x)
        assert conv.bias is not None and not isinstance(conv.padding, str)
        peaks = y.transpose(0, 1).flatten(1).topk(2).values[:, -1]
        next_unit = peaks.clamp(min=float(peaks.median()) / 3) / 255
        weights = (conv.weight * unit[:, None, None] / next_unit[:, None, None, None]).permute(0, 2, 3, 1)
        patches = F.unfold(x[:48 if y.shape[2] > 1 else 300] / unit[:, None, None], conv.kernel_size, conv.dilation, conv.padding, conv.stride) + zero
        patches = patches.unflatten(1, (len(unit), -1)).permute(0, 3, 2, 1).flatten(2).flatten(0, 1)
        data += pack(weights, conv.bias / next_unit - zero * weights.sum((1, 2, 3)), unit / next_unit if layer.residual else 0 * next_unit, patches)
        shapes.append({"Inputs": len(unit), "Outputs": len(next_unit), "Dilation": conv.dilation[1], "Residual": layer.residual,
                       **{name: {"Y": y, "X": x} for name, (y, x) in (("Kernel", conv.kernel_size), ("Stride", conv.stride), ("Padding", conv.padding))}})
        x, unit, zero = y, next_unit, 0
    (weights, bias), (gains, zeros) = network.head(), torch.tensor(answers).T
    data += pack((weights * unit * gains[:, None])[:, None, None], bias * gains + zeros, 0 * bias, x.permute(0, 2, 3, 1).flatten(0, 2) / unit)
    one = {"X": 1, "Y": 1}
    shapes.append({"Inputs": len(unit), "Outputs": len(bias) + -len(bias) % BLOCK, "Dilation": 1, "Kernel": one, "Stride": one})
    return {"Zero": network.zero, "Layers": shapes}, data


def save(path: Path, version: str, header: dict[str, object], data: bytes) -> None:
    path.write_bytes(f"{version}\n{json.dumps(header)}\n".encode() + data)
