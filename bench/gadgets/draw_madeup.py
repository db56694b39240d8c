"""Draws forms in made-up themes, for training. Usage: draw_madeup.py FOLDER COUNT"""

import random
import sys
from pathlib import Path

import forms
from madeup import boxes, rows, tabs
from madeup.canvas import Canvas
from madeup.look import Look
from PIL import Image

WIDTH, HEIGHT = 640, 260


def draw(stem: Path) -> None:
    random.seed(stem.name)
    look = Look()
    size = round(WIDTH * look.scale), round(HEIGHT * look.scale)
    c, truth = Canvas(look, *size), []
    column = tabs.column(c) if random.random() < .25 else []
    left = column[0].box[0] + column[0].box[2] + 2 * look.pen if column else 0
    c.pen.translate(left, 0)
    c.pen.rectangle(0, 0, *size)
    c.pen.clip()
    if random.random() < .4:  # a frame, a window's edge or another pane
        c.box((round(c.cap * random.uniform(-1, .3)), 0, size[0], size[1]), None, look.line)
    middle = 2.5 * c.cap
    while middle < size[1] - 2 * c.cap:
        kind = random.choices([rows.gadgets, tabs.row, rows.table, rows.heading], [12, 0, 0, 1] if look.dense else [12, 4.5, 1.5, 3.5])[0]
        middle += 2 * c.cap * (kind is rows.table)
        row = kind(c, middle)
        truth += row
        half = max(c.cap * .8, *(g.box[3] / 2 for g in row))
        middle += half + (half if look.dense else boxes.height_of(c) / 2) + c.cap * (random.uniform(.1, 1) + 2 * (kind is rows.table))
    for g in truth:
        g.box, g.knob = (g.box[0] + left, *g.box[1:]), g.knob and (g.knob[0] + left, *g.knob[1:])
    truth = [g for g in truth + column if g.box[0] < size[0] - 2 * c.cap]
    for g in truth:
        g.cap = c.cap
    Image.frombytes("RGB", size, bytes(c.surface.get_data()), "raw", "BGRX").save(f"{stem}.png", compress_level=1)
    forms.save(stem, truth)


for number in range(int(sys.argv[2])):
    draw(Path(sys.argv[1], f"madeup_{number}"))
