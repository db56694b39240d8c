"""Draws forms in made-up themes, for training. Usage: draw_madeup.py FOLDER COUNT"""

import random
import sys
from pathlib import Path

import forms
from madeup import boxes, rows
from madeup.canvas import Canvas
from madeup.look import Look
from PIL import Image

WIDTH, HEIGHT = 640, 260


def draw(stem: Path) -> None:
    random.seed(stem.name)
    look = Look()
    size = round(WIDTH * look.scale), round(HEIGHT * look.scale)
    c, truth = Canvas(look, *size), []
    if random.random() < .4:  # a frame, a window's edge or another pane
        c.box((round(c.cap * random.uniform(-1, .3)), 0, size[0], size[1]), None, look.line)
    middle = 2.5 * c.cap
    while middle < size[1] - 2 * c.cap:
        kind = random.choices([rows.gadgets, rows.tabs, rows.table], [12, 0, 0] if look.dense else [12, 3.5, 1])[0]
        middle += 2 * c.cap * (kind is rows.table)
        row = kind(c, middle)
        truth += row
        half = max(c.cap * .8, *(g.box[3] / 2 for g in row))
        middle += half + (half if look.dense else boxes.height_of(c) / 2) + c.cap * (random.uniform(.1, 1) + 2 * (kind is rows.table))
    for g in truth:
        g.cap = c.cap
    Image.frombytes("RGB", size, bytes(c.surface.get_data()), "raw", "BGRX").save(f"{stem}.png", compress_level=1)
    forms.save(stem, truth)


for number in range(int(sys.argv[2])):
    draw(Path(sys.argv[1], f"madeup_{number}"))
