"""Trains a network further. Usage: refine.py FOLDER WEIGHTS, where the folder is as for train.py. It writes checkpoint.pt there.

The first layers cost most and change least, so they are kept. It suits a processor without bfloat16.
"""

import copy
import random
import sys
import time
from collections import deque
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from bands import bands_of
from muon import Muon
from network import ANSWER_BYTES, ROLES, Reader
from train import BATCH, losses, make_repeatable, stacked, training_forms
from unquantise import unquantise

STEPS, RATE, KEPT, FRAMES = 4000, .25, 2, 56
SMALL = torch.tensor([ROLES.index(role) for role in ("tickbox", "radio", "switch", "knob")])


def batch_of(pool: deque[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    """Narrow parts of some bands. One that shows a small gadget is twice as likely to be taken."""
    width, inputs, answers = random.choice([24, 24, 24, 32, 32, 48]), list[Tensor](), []
    while len(inputs) < BATCH:
        (x, right), first = random.choice(pool), random.randint(0, FRAMES - width)
        if random.random() < .5 or torch.isin(right[first + 4:first + width - 4, 0], SMALL).any():
            inputs.append(x[:, :, first:first + width])
            answers.append(right[first:first + width])
    return torch.stack(inputs).float().contiguous(memory_format=torch.channels_last), torch.stack(answers)


def main(folder: Path, weights: Path) -> None:
    make_repeatable()
    made_up, real = training_forms(folder)
    tuning, tuning_answers = stacked([band for path in sorted(folder.glob("tuning/*.png")) for band in bands_of(path, 8)])
    network = Reader().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    unquantise(network, weights, stacked([band for path in random.sample(made_up, 60) for band in bands_of(path, 4)])[0], ANSWER_BYTES)
    before = copy.deepcopy(network.state_dict())
    kept, trained = network.layers[:KEPT].requires_grad_(False), network.layers[KEPT:]
    optimiser, pool = Muon(network, torch.float32), deque[tuple[Tensor, Tensor]](maxlen=12000)
    for step in range(-150, STEPS + 1):
        if step % 3:
            bands, right = stacked(bands_of(random.choice(real if step % 3 == 1 else made_up), 12), slice(0, FRAMES))
            pool.extend(zip(kept(network.inputs(bands)).half(), right, strict=True))
        if step > 0:
            x, right = batch_of(pool)
            answers = F.linear(trained.train()(x).permute(0, 2, 3, 1), *network.head())
            optimiser.step(losses(answers, right).sum(), RATE * min(step / 200, 1 - step / STEPS))
        if step == STEPS:  # halfway between the two does better in unseen themes than either (Wortsman and others, 2022)
            network.load_state_dict({name: (before[name] + after) / 2 for name, after in network.state_dict().items()})
        if step >= 0 and step % 1000 == 0:
            with torch.no_grad():
                unseen = losses(network.eval()(tuning), tuning_answers)
            print(f"step {step}, {time.process_time():.0f} s: losses in other themes {unseen.numpy().round(3)}", flush=True)
            torch.save(network.state_dict(), folder / "checkpoint.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
