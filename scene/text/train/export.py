"""Writes the checkpoint as weights.bin, in eight bits, and what the networks make of one screen, for the Go code's test."""

import json
import random
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import alphabet
import samples
import sources
from layers import Network
from networks import MEASURES, Detector, Recogniser
from quantise import quantise, save
from screens import Painter
from train import CHECKPOINT, Stream, stack

VERSION = "lootrig reader 1"
# An answer is stored as the byte answer * gain + zero. These must agree with detect.go and lattice.go.
DETECTOR_BYTES = [(16, 128)] * 24
RECOGNISER_BYTES = [(8, 216)] * len(alphabet.CLASSES) + [(40, 100)] * MEASURES


def reference(detector: Network, recogniser: Network, folder: Path) -> None:
    """A screen, the chance of a line at each of its cells, and one of its rows with each frame's likeliest class."""
    screen = Painter(sources.VALIDATION).screen()
    screen.image.save(folder / "reference.png")
    blocks = detector(torch.from_numpy(samples.edges(np.asarray(screen.image)))[None])[0, ..., :8].sigmoid()
    Image.fromarray((blocks.unflatten(2, (4, 2)).transpose(1, 2).flatten(2).flatten(0, 1) * 255).byte().numpy()).save(folder / "reference-cores.png")
    row = max((row for row in screen.rows if 2 * row.cap < row.baseline < screen.image.height - row.cap), key=lambda row: sum(map(len, row.captions)))
    middle, columns = row.baseline - row.cap / 2, int((screen.image.width - 24) * samples.CAP / row.cap / samples.STRIDE) * samples.STRIDE
    box = (12, middle - row.cap, 12 + columns * row.cap / samples.CAP, middle + row.cap)
    strip = samples.normalise(samples.resample(screen.image.convert("F"), columns, box), samples.CAP, columns - samples.CAP)[0]
    Image.fromarray(strip).save(folder / "reference-strip.png")
    padded = torch.from_numpy(np.pad(strip, ((0, 0), (samples.GAP, samples.GAP))))
    chances, classes = recogniser(padded[None])[0, 0, :, :-MEASURES].softmax(1).max(1)
    answers = {"Left": 12, "Middle": middle, "Cap": row.cap, "Classes": classes.tolist(), "Chances": [round(c, 3) for c in chances.tolist()]}
    (folder / "reference.json").write_text(json.dumps(answers) + "\n")


@torch.no_grad()
def main(package: Path) -> None:
    saved, detector, recogniser = torch.load(CHECKPOINT), Detector().eval(), Recogniser().eval()
    detector.load_state_dict(saved["detector"])
    recogniser.load_state_dict(saved["recogniser"])
    random.seed(1)
    np.random.seed(1)
    stream = Stream(sources.TRAINING)
    stream.make(120)
    first, first_data = quantise(detector, stack(list(stream.screens), 0), DETECTOR_BYTES)
    second, second_data = quantise(recogniser, stack(list(stream.strips), 0), RECOGNISER_BYTES)
    header = {"Steps": saved["step"], "Classes": alphabet.CLASSES, "Folds": alphabet.FOLDS, "Detector": first, "Recogniser": second}
    save(package / "weights.bin", VERSION, header, first_data + second_data)
    (package / "testdata").mkdir(exist_ok=True)
    reference(detector, recogniser, package / "testdata")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
