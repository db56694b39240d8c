"""Draws lines of glyphs as screens do: hinted or not, grey, LCD-smoothed or not smoothed."""

import ctypes
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import choice, uniform
from random import random as chance

import freetype as ft
import numpy as np
from numpy.typing import NDArray

import alphabet
import sources

Pixels = NDArray[np.floating]
THIRDS = 3  # glyphs are drawn at three samples to a pixel's width
SIZES = [9, 10, 10, *[11, 12, 13] * 5, *[14, 15, 16] * 3, 13.33, 14.67, 17, 18, 18, 19, 20, 21, 22, 24, 26, 28, 32]
# Filters over a pixel's thirds and their neighbours: grey, and the brightness of three kinds of LCD smoothing.
GREY = np.array([0, 0, 1, 1, 1, 0, 0]) / 3
FILTERS = [GREY, GREY, GREY, *(np.convolve([.3, .59, .11], taps) / sum(taps) for taps in ([8, 77, 86, 77, 8], [0, 1, 1, 1, 0], [1, 2, 3, 2, 1]))]
HINTING = [ft.FT_LOAD_NO_HINTING, ft.FT_LOAD_TARGET_LIGHT, ft.FT_LOAD_TARGET_LIGHT, ft.FT_LOAD_DEFAULT, ft.FT_LOAD_FORCE_AUTOHINT]
KERNED = {a + b for a in "TVWYFP" for b in "aeoAu.,"} | {"AV", "AT", "AY", "AW", "LT", "LY", "r.", "r,", "y.", "11"}


@dataclass
class Glyph:
    cover: NDArray[np.uint8]
    left: int
    top: int
    advance: float
    labels: list[int]


@dataclass
class Run:
    """Drawn text: its cover, the baseline's row in that, and each class with its left and right edge."""
    cover: Pixels
    baseline: int
    marks: list[tuple[int, float, float]]


@cache
def face(path: Path) -> ft.Face:
    return ft.Face(str(path))


def bitmap(slot: ft.GlyphSlot) -> NDArray[np.uint8]:
    raw = slot.bitmap._FT_Bitmap
    rows = np.frombuffer(ctypes.string_at(raw.buffer, raw.rows * raw.pitch), np.uint8).reshape(raw.rows, raw.pitch)
    if raw.pixel_mode == ft.FT_PIXEL_MODE_MONO:
        rows = np.unpackbits(rows, axis=1) * np.uint8(255)
    return rows[:, :raw.width]


class Strike:
    """One font at one size, in one way of drawing."""

    def __init__(self, families: list[sources.Family], least: float = 0) -> None:
        _, package, name = random.choices(families, [family[0] for family in families])[0]
        paths = sources.files(package, name, sources.FONT_FILE)
        self.face = face(random.choices(paths, [.3 if "Italic" in path.name or "Oblique" in path.name else 1 for path in paths])[0])
        self.code_page = self.face.get_format() == b"Windows FNT"
        if self.code_page:
            self.face.set_charmap(self.face.charmaps[0])
        self.east_asian = bool(self.face.get_char_index(ord("あ")))
        self.size = max(least, choice(SIZES) + (uniform(-.5, .5) if chance() < .2 else 0))
        self.sharp = not self.face.is_scalable or (self.size > 10.5 and chance() < (.45 if package == "fonts-wine" else .07))
        self.flags = ft.FT_LOAD_TARGET_MONO if self.sharp else choice(HINTING) | ft.FT_LOAD_NO_BITMAP
        if not self.face.is_scalable:
            self.size = self.face.available_sizes[0].y_ppem / 64
        self.whole = self.sharp or chance() < .5
        self.filter = (GREY if self.sharp else choice(FILTERS)).astype(np.float32)
        self.gamma = np.float32(1.0 if self.sharp else np.exp(uniform(-.45, .3)))
        self.tracking = 0 if self.sharp or chance() < .75 else uniform(-.03, .05) * self.size
        self.stretch = 1 if chance() < .85 else uniform(.88, 1.15)
        # Changing the weight makes fonts that do not exist. Heights and widths stay, as they tell l from I and 0 from O.
        self.weight = uniform(-.015, .035) * self.size if not self.sharp and chance() < .12 else 0
        self.flags = ft.FT_LOAD_NO_HINTING | ft.FT_LOAD_NO_BITMAP if self.weight else self.flags
        self.slant = .2 if chance() < .02 else 0
        self.glyphs: dict[str, Glyph | None] = {}
        capital, space = self.glyph("H"), self.glyph(" ")
        self.cap = float(capital.cover.max(axis=1).sum() / capital.cover.max()) if capital else self.size * .72
        self.space = space.advance / THIRDS if space else self.size / 3

    def glyph(self, char: str) -> Glyph | None:
        if char not in self.glyphs:
            self.glyphs[char] = self.load(char)
        return self.glyphs[char]

    def load(self, char: str) -> Glyph | None:
        index = self.face.get_char_index(ord(char)) if char.isascii() or not self.code_page else 0
        # East Asian fonts draw Greek and Cyrillic at full width, and a currency sign for a backslash.
        if not index or (self.east_asian and (char == "\\" or "\u0370" <= char <= "\u04ff")):
            return None
        if self.face.is_scalable:
            self.face.set_char_size(0, round(self.size) * 64 if self.sharp else int(self.size * 64))
        else:
            self.face.select_size(0)
        wide = 1 if self.sharp else THIRDS * self.stretch
        matrix = (wide, 0 if self.sharp else wide * self.slant, 0, 1)
        self.face.set_transform(ft.Matrix(*(int(factor * 65536) for factor in matrix)), ft.Vector(0, 0))
        self.face.load_glyph(index, self.flags if self.weight else self.flags | ft.FT_LOAD_RENDER)
        slot = self.face.glyph
        if self.weight:
            ft.FT_Outline_EmboldenXY(ctypes.byref(slot._FT_GlyphSlot.contents.outline), ft.FT_Pos(int(self.weight * 64 * THIRDS)), ft.FT_Pos(0))
            slot.render(ft.FT_RENDER_MODE_NORMAL)
        cover, left, advance = bitmap(slot), slot.bitmap_left, slot.advance.x / 64
        if self.sharp:
            cover, left, advance = cover.repeat(THIRDS, axis=1), left * THIRDS, advance * THIRDS
        inked = np.flatnonzero(cover.any(axis=0))
        if len(inked):
            cover, left = cover[:, inked[0]:inked[-1] + 1], left + int(inked[0])
        elif not char.isspace():
            return None
        if char == " " and not self.sharp and advance < self.size * .4 * THIRDS and chance() < .4:
            advance = uniform(.18, .3) * self.size * THIRDS
        advance += (self.tracking + self.weight) * THIRDS
        return Glyph(cover, left, slot.bitmap_top, round(advance / THIRDS) * THIRDS if self.whole else advance, alphabet.labels(char))

    def draw(self, text: str, room: float) -> Run | None:
        """As much of the text as fits, or None if the font lacks a glyph."""
        if self.space < self.size * .4 and "fi" in text and chance() < .5 and self.glyph("ﬁ"):
            text = text.replace("fi", "ﬁ")
        baseline, margin = int(self.size * 1.2) + 2, THIRDS * (int(self.size / 4) + 1)
        cover = np.zeros((baseline + int(self.size * .5) + 2, THIRDS * int(room + 3 * self.size) + 2 * margin), np.uint8)
        pen, marks, previous = margin + (0 if self.whole else uniform(0, THIRDS)), [], ""
        for char in text:
            glyph = self.glyph(char)
            if glyph is None:
                return None
            if previous + char in KERNED and not self.sharp and self.space < self.size * .4:
                pen -= uniform(0, .08) * self.size * THIRDS
            (height, width), x, y = glyph.cover.shape, round(pen) + glyph.left, baseline - glyph.top
            if x + width > margin + room * THIRDS:
                break
            if char.isspace():
                marks.append((alphabet.INDEX[" "], pen / THIRDS, (pen + glyph.advance) / THIRDS))
            elif x >= 0 and 0 <= y <= len(cover) - height:
                place = cover[y:y + height, x:x + width]
                np.maximum(place, glyph.cover, out=place)
                part = width / len(glyph.labels) / THIRDS
                marks += [(label, x / THIRDS + i * part, x / THIRDS + (i + 1) * part) for i, label in enumerate(glyph.labels)]
            pen, previous = pen + glyph.advance, char
        inked = [i for i, mark in enumerate(marks) if mark[0] != alphabet.INDEX[" "]]
        if not inked:
            return None
        marks = marks[inked[0]:inked[-1] + 1]
        width = int(max(mark[2] for mark in marks)) + 2
        wide = cover[:, :(width + 3) * THIRDS].astype(np.float32)
        smooth = np.zeros((len(cover), width + 1), np.float32)
        for i, weight in enumerate(self.filter):
            if weight:
                smooth[:, 1:] += wide[:, i + 1:i + 1 + width * THIRDS:THIRDS] * (weight / 255)
        return Run(smooth ** self.gamma, baseline, marks)
