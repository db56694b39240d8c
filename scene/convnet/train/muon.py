"""The optimiser."""

import torch
from torch import Tensor

from layers import Network


class Muon:
    """Orthogonalised momentum (Jordan and others, 2024) for the convolutions, and Adam for the rest."""

    def __init__(self, network: Network, precision: torch.dtype = torch.bfloat16) -> None:
        trained = [p for p in network.parameters() if p.requires_grad]
        self.matrices = [p for p in trained if p.dim() == 4]
        self.momenta = [torch.zeros_like(p) for p in self.matrices]
        self.adam = torch.optim.AdamW([p for p in trained if p.dim() < 4], betas=(.9, .98), weight_decay=.01, fused=True)
        self.network, self.precision = network, precision

    def step(self, loss: Tensor, rate: float) -> None:
        self.network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2)
        self.adam.param_groups[0]["lr"] = rate * .002
        self.adam.step()
        with torch.no_grad():
            for weights, momentum in zip(self.matrices, self.momenta, strict=True):
                assert weights.grad is not None
                momentum.lerp_(weights.grad, .07)
                x = weights.grad.lerp(momentum, .93).flatten(1).to(self.precision)
                x /= x.norm() + 1e-7
                for _ in range(4):
                    square = x @ x.T
                    x = torch.addmm(x, torch.addmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
                weights.mul_(1 - rate * .00012).sub_(x.view(weights.shape), alpha=rate * .006)
