"""Cuts bands from the forms that bench/gadgets draws, with the right answer for each frame."""

import io
import json
import math
from pathlib import Path
from random import choice, choices, gauss, randint, random, sample, uniform
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from network import FRAME, FURTHEST, ROLES, ROWS, STATES, TEXT, WAY

COLUMNS = 256
UNKNOWN = -1  # the role or state of a frame that is not judged
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Edges = list[float]  # left, top, right and bottom


def edges_of(box: list[int]) -> Edges:
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


def visible(luma: Bytes, edges: Edges) -> Edges:
    """A toolkit's box without its margins."""
    left, top, right, bottom = (max(0, int(edge)) for edge in edges)
    ground = np.median(luma[max(0, top - 2):bottom + 2, max(0, left - 2):right + 2][[0, -1]]) if left < luma.shape[1] else 0
    rows, columns = np.nonzero(abs(luma[top:bottom, left:right] - ground) > 6)
    return [float(edge) for edge in (left + columns.min(), top + rows.min(), left + columns.max() + 1, top + rows.max() + 1)] if len(rows) else edges


def pieces(luma: Bytes, g: dict[str, Any]) -> list[tuple[str, Edges]]:
    """The roles that a gadget shows, with their places. A later one lies on top."""
    role, edges = g["role"], edges_of(g["part"] or g["box"])
    if role in ("tickbox", "radio", "switch"):
        return [(role, visible(luma, edges))]
    if role not in ("slider", "progressbar"):
        return [("columntab" if g["in_column"] else role, edges)]
    left, (_, top, _, bottom), right = edges[0], visible(luma, edges), edges[2]
    if role == "progressbar":
        end = left + (right - left) * g["percent"] / 100
        return [(role, [end, top, right, bottom]), ("filled", [left, top, end, bottom])]
    # Some GTK themes draw a knob far beyond its box.
    middle, width = g["knob"][0] + g["knob"][2] / 2, g["knob"][2] if g["knob"][2] > .4 * g["cap"] else bottom - top
    return [(role, [left, top, right, bottom]), ("knob", [middle - width / 2, top, middle + width / 2, bottom])]


def shares(start: float, scale: float, samples: int, pixels: int) -> tuple[slice, Floats]:
    """The pixels that some samples cover, and each one's share in each. The picture's border goes on for ever."""
    bounds = start + scale * np.arange(samples + 1, dtype=np.float32)
    first = min(max(math.floor(start), 0), pixels - 1)
    last = min(max(math.ceil(bounds[-1]), first + 1), pixels)
    lines = np.arange(first, last + 1, dtype=np.float32)
    lines[0], lines[-1] = -1e6, 1e6
    covered = np.diff(np.clip(lines[None], bounds[:-1, None], bounds[1:, None]))
    return slice(first, last), (covered / np.float32(scale)).astype(np.float32, copy=False)


def cut(picture: Bytes, left: float, middle: float, scale: float, columns: int) -> Bytes:
    """From a YCbCr picture, the mean brightness of each sample, and the saturation at its middle."""
    top = middle - scale * ROWS / 2
    (rows, down), (within, across) = shares(top, scale, ROWS, picture.shape[0]), shares(left, scale, columns, picture.shape[1])
    luma = down @ picture[rows, within, 0].astype(np.float32) @ across.T
    y = np.clip((top + scale * (np.arange(ROWS) + .5)).astype(int), 0, picture.shape[0] - 1)
    x = np.clip((left + scale * (np.arange(columns) + .5)).astype(int), 0, picture.shape[1] - 1)
    hue = abs(picture[y].take(x, 1).astype(np.int16) - 128)
    return np.stack([np.clip(luma + .5, 0, 255), np.minimum(128 + hue[..., 1] + hue[..., 2], 255)], 2).astype(np.uint8)


def through_video(image: Image.Image) -> Bytes:
    if random() < .3:  # other hues
        image = Image.merge("RGB", sample(image.split(), 3))
    if random() < .15:  # a light theme's dark twin, or the reverse
        image = ImageOps.invert(image)
    if random() < .4:
        gamma, low, high = math.exp(gauss(0, .13)), choice([0, 0, 16]), choice([255, 255, 235])
        image = image.point([round(low + (high - low) * (level / 255) ** gamma) for level in range(256)] * 3)
    if random() < .55:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=choice([randint(55, 80), randint(75, 95)]), subsampling=choice([1, 2]))
        image = Image.open(file)
        image.draft("YCbCr", image.size)
        return np.asarray(image)
    return np.asarray(image.convert("YCbCr"))


def answers(gadgets: list[dict[str, Any]], left: float, middle: float, scale: float) -> Floats:
    """For each frame: its role, its state, whether it is disabled, and its ways to four edges."""
    centres, height = left + scale * FRAME * (np.arange(COLUMNS // FRAME) + .5), scale * TEXT
    right = np.zeros((len(centres), 7), np.float32)
    right[:, 1:3] = UNKNOWN
    for g in gadgets:
        for role, edges in g["pieces"] if g["role"] != "label" else []:
            off, half = abs((edges[1] + edges[3]) / 2 - middle), (edges[3] - edges[1]) / 2
            if off > max(half + .3 * height, 1.1 * height):
                continue
            inside = (centres >= edges[0]) & (centres < edges[2])
            if off > .8 * height:
                right[inside & (right[:, 0] == 0), 0] = UNKNOWN
                continue
            stated = g["state"] and role != "field"
            right[inside, :3] = ROLES.index(role), STATES.index(g["state"]) if stated else UNKNOWN, not g["enabled"]
            ways = np.array(edges)[None] - np.stack([centres[inside], np.full(inside.sum(), middle)] * 2, 1)
            right[inside, 3:] = np.clip(ways / scale / WAY, -FURTHEST, FURTHEST)
    return right


def bands_of(path: Path, count: int) -> list[tuple[Bytes, Floats]]:
    image, gadgets = Image.open(path).convert("RGB"), json.loads(path.with_suffix(".json").read_text())
    luma, picture, bands = np.asarray(image.convert("L")), through_video(image), []
    for g in gadgets:
        g["pieces"] = pieces(luma, g)
    for g in choices(gadgets, k=count):
        # A caption's height is that of its capitals, or a third more with descenders.
        # Those also lower its middle, and a web page sets an indicator high.
        height, edges = g["cap"] * uniform(.88, 1.62), g["pieces"][0][1]
        off = choice([gauss(.05, .1)] * 3 + [gauss(.15, .2)] * 3 + [uniform(-.8, .8), uniform(-2.5, 2.5)])
        scale, middle = height / TEXT, (edges[1] + edges[3]) / 2 + height * off
        left = choice([edges[0], edges[2]]) - scale * COLUMNS * uniform(.05, .7)
        left = max(min(left, image.width - scale * COLUMNS * .8), -scale * COLUMNS * .2)
        bands.append((cut(picture, left, middle, scale, COLUMNS), answers(gadgets, left, middle, scale)))
    return bands
