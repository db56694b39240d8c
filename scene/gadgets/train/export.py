"""Usage: export.py FOLDER PACKAGE. Writes the folder's checkpoint as weights.bin, and its answers for one band, for the Go code's test."""

import json
import random
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from bands import COLUMNS, bands_of, cut
from network import ANSWER_BYTES, PARTS, TEXT, Reader, features
from quantise import quantise, save
from train import stacked

VERSION = "lootrig gadgets 1"


def reference(network: Reader, form: Path, folder: Path) -> None:
    """The band through a form's first gadget that has a state, with each frame's chances and ways."""
    box = next(g for g in json.loads(form.with_suffix(".json").read_text()) if g["state"])
    left, middle, height = box["box"][0] - 20, box["box"][1] + box["box"][3] // 2, round(box["cap"] * 1.3)
    # JPEG holds brightness and hue as the Go code does.
    Image.open(form).save(folder / "reference.jpg", quality=90, subsampling=0)
    image = Image.open(folder / "reference.jpg")
    image.draft("YCbCr", image.size)
    band = cut(np.asarray(image), left, middle, height / TEXT, COLUMNS)
    roles, states, disabled, ways = network(features(torch.from_numpy(band)[None]))[0, 0].split(PARTS, 1)
    frames = torch.cat([roles.softmax(1), states.softmax(1), disabled.sigmoid(), ways], 1).double().round(decimals=2).tolist()
    (folder / "reference.json").write_text(json.dumps({"Left": left, "Middle": middle, "Height": height, "Frames": frames}) + "\n")


@torch.no_grad()
def main(folder: Path, package: Path) -> None:
    network, forms = Reader().eval(), sorted(folder.glob("training/*.png"))
    network.load_state_dict(torch.load(folder / "checkpoint.pt"))
    random.seed(1)
    header, data = quantise(network, stacked([band for path in random.sample(forms, 200) for band in bands_of(path, 2)])[0], ANSWER_BYTES)
    save(package / "weights.bin", VERSION, header, data)
    (package / "testdata").mkdir(exist_ok=True)
    reference(network, folder / "training/madeup_1.png", package / "testdata")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
