"""Trains the network. Usage: train.py FOLDER MINUTES, where the folder has the sets training and tuning. It writes checkpoint.pt there.

The minutes are the CPU's.
"""

import itertools
import random
import sys
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from bands import COLUMNS, UNKNOWN, Bytes, Floats, bands_of
from muon import Muon
from network import FRAME, PARTS, ROLES, Reader, features

BATCH = 32
# Small gadgets have few frames, and most depends on them.
WEIGHTS = torch.tensor([3. if role in ("tickbox", "radio") else 2. if role in ("switch", "knob") else .6 for role in ROLES])


def stacked(batch: list[tuple[Bytes, Floats]], frames: slice = slice(0, COLUMNS // FRAME)) -> tuple[Tensor, Tensor]:
    bands = np.stack([band[:, frames.start * FRAME:frames.stop * FRAME] for band, _ in batch])
    return features(torch.from_numpy(bands)), torch.from_numpy(np.stack([right[frames] for _, right in batch]))


def losses(answers: Tensor, right: Tensor) -> Tensor:
    """Those of the role, the state, being disabled, and the edges."""
    roles, states, disabled, ways = answers[:, 0].flatten(0, 1).split(PARTS, 1)
    right = right.flatten(0, 1)
    role = right[:, 0].long()
    weight = WEIGHTS[role] * (role > 0)
    # Doubt about a frame that an edge cuts says nothing about the gadget.
    whole = 1 - .7 * (role > 0) * (right[:, [3, 5]].abs().amin(1) < .06)
    return torch.stack([
        (F.cross_entropy(roles, role, reduction="none", ignore_index=UNKNOWN, label_smoothing=.001) * WEIGHTS[role].sqrt() * whole).mean(),
        (F.cross_entropy(states, right[:, 1].long(), reduction="none", ignore_index=UNKNOWN, label_smoothing=.001) * weight).mean() * 2,
        (F.binary_cross_entropy_with_logits(disabled[:, 0], right[:, 2].clamp(.0005, .9995), reduction="none") * weight).mean() * 2,
        (F.smooth_l1_loss(ways, right[:, 3:], reduction="none", beta=.05).sum(1) * weight).mean() * .4])


def quick_losses(network: Reader, bands: Tensor, right: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        answers = network(bands)
    return losses(answers, right)


def training_forms(folder: Path) -> tuple[list[Path], list[Path]]:
    """Those in made-up themes and those in real ones."""
    forms = sorted(folder.glob("training/*.png"))
    return [path for path in forms if path.name.startswith("madeup")], [path for path in forms if not path.name.startswith("madeup")]


def make_repeatable() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)


def main(folder: Path, minutes: float) -> None:
    make_repeatable()
    made_up, real = training_forms(folder)
    tuning = stacked([band for path in sorted(folder.glob("tuning/*.png")) for band in bands_of(path, 8)])
    network = Reader().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, pool, mean = Muon(network), deque[tuple[Bytes, Floats]](maxlen=20000), torch.zeros(4)
    for step in itertools.count(-100):
        pool.extend(bands_of(random.choice(real), 16) if step % 4 == 0 else bands_of(random.choice(made_up), 11))
        if step < 0:
            continue
        # A narrow band must do as well as a wide one, and is quicker to learn from.
        width = random.choice([24, 24, 32, 40, 64])
        first = random.randint(0, (COLUMNS // FRAME - width) * 2 // 3)
        parts = quick_losses(network, *stacked(random.choices(pool, k=BATCH), slice(first, first + width)))
        left = 1 - time.process_time() / 60 / minutes
        optimiser.step(parts.sum(), min((step + 1) / 50, 1, max(.01, left / .8)))
        mean.lerp_(parts.detach(), .01)
        if step % 2000 == 1999 or left <= 0:
            with torch.no_grad():
                unseen = quick_losses(network.eval(), *tuning)
            print(f"step {step}, {time.process_time():.0f} s: losses {mean.numpy().round(3)}, in other themes {unseen.numpy().round(3)}", flush=True)
            torch.save(network.train().state_dict(), folder / "checkpoint.pt")
        if left <= 0:
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
