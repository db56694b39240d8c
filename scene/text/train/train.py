"""Trains both networks on one stream of made-up screens, for a given time. It goes on from its checkpoint if there is one."""

import argparse
import copy
import random
import time
from collections import deque

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

import alphabet
import samples
import sources
from layers import Network
from muon import Muon
from networks import MEASURES, Detector, Recogniser
from screens import Painter, Screen, reduced

CHECKPOINT = sources.WORK / "checkpoint.pt"
SCREENS, STRIPS = 12, 32  # in one step of the detector, and of the recogniser
# How much a class's middle frame counts. Those that differ from others by a few pixels count more.
PLACING = torch.tensor([.5 if c in "0O1lIi" or len(alphabet.parts(c)) > 2 else .1 for c in alphabet.CLASSES])


def stack(batch: list, part: int) -> Tensor:
    return torch.from_numpy(np.stack([sample[part] for sample in batch]))


def detector_loss(network: Network, batch: list) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        blocks = network(stack(batch, 0))
    core, way, size = blocks.unflatten(3, (3, 4, 2)).permute(3, 0, 1, 4, 2, 5).flatten(4, 5).flatten(2, 3)
    on, right_way, right_size, weight = stack(batch, 1).float().unbind(1)
    errors = F.smooth_l1_loss(way, right_way, reduction="none", beta=.1) + F.smooth_l1_loss(size, right_size, reduction="none", beta=.1)
    return ((F.binary_cross_entropy_with_logits(core, on, reduction="none") + errors * on) * weight).mean() * 4


def ctc(chances: Tensor, labels: list[list[int]]) -> Tensor:
    """PyTorch's loss is slow with many classes, so each strip gives it only those that it has."""
    used = [list(dict.fromkeys([0, *strip])) for strip in labels]
    index = torch.tensor([classes + [0] * (max(map(len, used)) - len(classes)) for classes in used])
    few = chances.gather(2, index[:, None].expand(-1, chances.shape[1], -1))
    targets = torch.tensor([classes.index(label) for classes, strip in zip(used, labels, strict=True) for label in strip])
    loss = F.ctc_loss(few.transpose(0, 1), targets, torch.full((len(labels),), few.shape[1]), torch.tensor(list(map(len, labels))), reduction="sum")
    # Its gradient has a term that cancels only over all classes.
    excess = few.exp().sum()
    return loss - excess + excess.detach()


def recogniser_loss(network: Network, batch: list) -> tuple[Tensor, Tensor]:
    with torch.autocast("cpu", torch.bfloat16):
        logits, measures = network(stack(batch, 0))[:, 0].split([network.head()[1].numel() - MEASURES, MEASURES], 2)
    chances, middles, right = logits.log_softmax(2), stack(batch, 2), stack(batch, 3)
    reading = ctc(chances, [sample[1] for sample in batch])
    # The second term keeps each class at its glyph's middle, and the third the logits within what a byte holds.
    placing = F.nll_loss(chances.flatten(0, 1), middles.flatten(), PLACING, ignore_index=0, reduction="sum")
    drift = (logits[..., 0] - chances[..., 0]).square().sum()
    measuring = (F.smooth_l1_loss(measures, right.nan_to_num(), reduction="none", beta=.1) * right.isfinite()).sum()
    return (reading + placing + .002 * drift + .15 * measuring) / sum(len(sample[1]) for sample in batch), chances


def wrong_captions(chances: Tensor, batch: list) -> float:
    """The share of captions that the likeliest classes do not spell."""
    def captions(labels: list[int]) -> list[str]:
        return "".join(map(chr, labels)).split(chr(samples.BREAK))
    wrong = total = 0
    for best, sample in zip(chances.argmax(2), batch, strict=True):
        read, right = captions([c for c in best.unique_consecutive().tolist() if c]), captions(sample[1])
        wrong, total = wrong + sum(caption not in read for caption in right), total + len(right)
    return wrong / total


class Stream:
    """Screens are slower to make than to learn from, so each sample is drawn a few times from a pool of recent ones."""

    def __init__(self, families: list[sources.Family]) -> None:
        self.painter, self.cutter = Painter(families), samples.Strips()
        self.screens: deque[tuple[samples.Bytes, np.ndarray]] = deque(maxlen=3000)
        self.recent: deque[Screen] = deque(maxlen=30)
        self.strips: deque[tuple] = deque(maxlen=30000)

    def add(self, screen: Screen, lines: bool) -> None:
        self.screens.append((samples.edges(np.asarray(screen.image)), samples.cores(screen).astype(np.float16)))
        self.cutter.add(screen, lines)

    def make(self, count: int) -> None:
        for _ in range(count):
            self.recent.append(self.painter.screen())
            self.add(self.recent[-1], True)
            if random.random() < .2:
                small = reduced(random.choices(self.recent, k=9))
                self.add(small if random.random() < .75 else reduced([small] * 9), False)
        self.strips.extend(self.cutter.done)
        self.cutter.done.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=90, help="how long until the schedule ends")
    parser.add_argument("--detector-every", type=int, default=2, help="steps of the recogniser to one of the detector")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    detector, recogniser = Detector().to(memory_format=torch.channels_last), Recogniser().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    begun, step = 0., 0
    if CHECKPOINT.exists():
        saved = torch.load(CHECKPOINT)
        detector.load_state_dict(saved["detector"])
        recogniser.load_state_dict(saved["recogniser"])
        begun, step = saved["progress"], saved["step"]
    random.seed(-1)
    validation = Stream(sources.VALIDATION)
    validation.make(120)
    random.seed(step + 2)
    np.random.seed(step)
    stream, optimisers = Stream(sources.TRAINING), (Muon(detector), Muon(recogniser))
    stream.make(600)
    # The result is a running mean of the weights, which is steadier than they are.
    means = copy.deepcopy(detector).eval(), copy.deepcopy(recogniser).eval()
    progress, first, spent = begun, step, np.zeros(3)
    start = report = time.time()
    while progress < 1:
        progress = begun + (1 - begun) * (time.time() - start) / (args.minutes * 60)
        rate, step = min((step - first + 1) / 50, 1, max(.01, (1 - progress) / .8)), step + 1
        times = [time.time()]
        stream.make(4)
        times.append(time.time())
        if step % args.detector_every == 0:
            optimisers[0].step(detector_loss(detector, random.choices(stream.screens, k=SCREENS)), rate)
        times.append(time.time())
        optimisers[1].step(recogniser_loss(recogniser, random.choices(stream.strips, k=STRIPS))[0], rate)
        if step % 10 == 0:
            for mean, network in zip(means, (detector, recogniser), strict=True):
                for kept, now in zip(mean.state_dict().values(), network.state_dict().values(), strict=True):
                    kept.copy_(kept.lerp(now, .025) if now.is_floating_point() else now)
        spent += np.diff([*times, time.time()])
        if time.time() > report + 90 or progress >= 1 or step == first + 50:
            report, strips = time.time(), list(validation.strips)
            with torch.no_grad():
                found, (loss, chances) = detector_loss(means[0], list(validation.screens)), recogniser_loss(means[1], strips)
            print(f"{progress:.0%} step {step}: detector {found:.4f}, recogniser {loss:.4f}, wrong captions {wrong_captions(chances, strips):.1%};",
                  f"seconds making, detecting, recognising {spent.round()}", flush=True)
            state = {"detector": means[0].state_dict(), "recogniser": means[1].state_dict(), "progress": progress, "step": step}
            torch.save(state, CHECKPOINT.with_suffix(".new"))
            CHECKPOINT.with_suffix(".new").replace(CHECKPOINT)


if __name__ == "__main__":
    main()
