"""Shapes, words and icons in a look's colours."""

import math
import re
from functools import cache
from pathlib import Path
from random import choice, random

import cairo

from .look import BLACK, WHITE, Colour, Look, mix

Rect = tuple[float, float, float, float]  # left, top, width, height


def inset(r: Rect, by: float) -> Rect:
    return r[0] + by, r[1] + by, r[2] - 2 * by, r[3] - 2 * by


@cache
def icons(symbolic: bool) -> list[Path]:
    """Those of some themes, without the ones that show a tick box or a radio button."""
    folders = [f"{theme}/{size}x{size}" for theme in ("Adwaita", "Tango", "gnome") for size in (16, 24, 32)] + ["silk/16x16"]
    return sorted(path for folder in folders for path in Path("/usr/share/icons", folder).rglob("*.png")
                  if not re.search("check|radio|select|tick|accept|emblem-(ok|default)", path.name) and not path.is_symlink() and symbolic == ("symbolic" in path.name))


class Canvas:
    def __init__(self, look: Look, width: int, height: int) -> None:
        self.look, self.surface = look, cairo.ImageSurface(cairo.FORMAT_RGB24, width, height)
        self.pen = cairo.Context(self.surface)
        options = cairo.FontOptions()
        options.set_antialias(choice([cairo.ANTIALIAS_GRAY] * 4 + [cairo.ANTIALIAS_SUBPIXEL] * 3 + [cairo.ANTIALIAS_NONE]))
        options.set_hint_style(choice([cairo.HINT_STYLE_NONE, cairo.HINT_STYLE_SLIGHT, cairo.HINT_STYLE_FULL]))
        self.pen.set_font_options(options)
        self.pen.set_font_size(round(look.size))
        self.weight(False)
        self.cap = self.pen.text_extents("H").height
        self.box((0, 0, width, height), look.ground)

    def weight(self, bold: bool) -> None:
        self.pen.select_font_face(self.look.font, cairo.FONT_SLANT_NORMAL, cairo.FONT_WEIGHT_BOLD if bold else cairo.FONT_WEIGHT_NORMAL)

    def centred(self, x: float, middle: float, width: float, height: float) -> Rect:
        return round(x), round(middle - round(height) / 2), round(width), max(1, round(height))

    def outline(self, r: Rect, radius: float) -> None:
        x, y, width, height = r
        radius = max(0, min(radius, width / 2, height / 2))
        for i, (across, down) in enumerate([(width - radius, height - radius), (radius, height - radius), (radius, radius), (width - radius, radius)]):
            self.pen.arc(x + across, y + down, radius, i * math.pi / 2, (i + 1) * math.pi / 2)
        self.pen.close_path()

    def box(self, r: Rect, fill: Colour | None, line: Colour | None = None, radius: float = 0, pen: float = 0, gradient: float = 0) -> None:
        if fill:
            shades = cairo.LinearGradient(0, r[1], 0, r[1] + r[3])
            shades.add_color_stop_rgb(gradient < 0, *mix(fill, WHITE, abs(gradient)))
            shades.add_color_stop_rgb(gradient > 0, *mix(fill, BLACK, max(gradient, -2 * gradient)))
            self.pen.set_source(shades if gradient else cairo.SolidPattern(*fill))
            self.outline(r, radius)
            self.pen.fill()
        if line:
            pen = pen or self.look.pen
            self.outline(inset(r, pen / 2), radius - pen / 2)
            self.pen.set_source_rgb(*line)
            self.pen.set_line_width(pen)
            self.pen.stroke()

    def panel(self, r: Rect, fill: Colour, line: Colour | None, radius: float, raised: bool, pen: float = 0) -> None:
        """A box with the look's bevel, shadow and gradient."""
        look = self.look
        if look.shadow and raised:
            for spread in (1.5, .7):
                self.outline(inset((r[0], r[1] + look.scale, r[2], r[3]), -spread * look.scale), radius + spread)
                self.pen.set_source_rgba(0, 0, 0, .09)
                self.pen.fill()
        self.box(r, fill, line, radius, pen, look.gradient if raised else -look.gradient * (r[2] < 2 * r[3]))
        if look.bevel:
            light, dark = mix(look.ground, WHITE, .3 if look.dark else .9), mix(look.ground, BLACK, .55)
            self.box(r, None, light if raised else dark, radius, 2 * look.pen)
            self.pen.save()
            self.polygon(r, [1, 0, 1, 1, 0, 1, .01, .5, .99, .5] if r[2] > 2 * r[3] else [1, 0, 1, 1, 0, 1])
            self.pen.clip()
            self.box(r, None, dark if raised else light, radius, 2 * look.pen)
            self.pen.restore()

    def polygon(self, r: Rect, shares: list[float]) -> None:
        for across, down in zip(shares[::2], shares[1::2], strict=True):
            self.pen.line_to(r[0] + across * r[2], r[1] + down * r[3])

    def shape(self, r: Rect, shares: list[float], colour: Colour, pen: float = 0) -> None:
        """Joins points that are given as shares of r. Without a pen it is filled."""
        self.polygon(r, shares)
        self.pen.set_source_rgb(*colour)
        self.pen.set_line_width(pen)
        (self.pen.stroke if pen else self.pen.fill)()

    def width(self, words: str) -> float:
        return self.pen.text_extents(words).x_advance

    def text(self, words: str, x: float, middle: float, colour: Colour) -> float:
        """Returns where the words end."""
        self.pen.set_source_rgb(*colour)
        self.pen.move_to(round(x), round(middle + self.cap / 2))
        self.pen.show_text(words)
        self.pen.new_path()
        if random() < .1:
            self.box((round(x), round(middle + self.cap / 2) + 1, round(self.width(words[:choice([1, 1, 99])])), self.look.pen), colour)
        return x + self.width(words)

    def icon(self, x: float, middle: float, size: float, ink: Colour) -> float:
        path = choice(icons(random() < .5))
        picture = cairo.ImageSurface.create_from_png(str(path))
        self.pen.save()
        self.pen.translate(round(x), round(middle - size / 2))
        self.pen.scale(round(size) / picture.get_width(), round(size) / picture.get_width())
        if "symbolic" in path.name:
            self.pen.set_source_rgb(*ink)
            self.pen.mask_surface(picture, 0, 0)
        else:
            self.pen.set_source_surface(picture)
            self.pen.paint()
        self.pen.restore()
        return x + size

    def focus(self, r: Rect, radius: float) -> None:
        look, habit = self.look, self.look.habits("focus")
        if habit.random() < .45:
            self.pen.set_dash([look.pen * habit.choice([1, 2])])
            self.box(r, None, mix(look.ground, look.ink, habit.uniform(.3, 1)), radius)
            self.pen.set_dash([])
        else:
            self.box(inset(r, -look.pen), None, mix(look.ground, look.accent, habit.uniform(.3, 1)), radius + look.pen, look.pen * habit.choice([1, 2, 2, 3]))

    def pointer(self, x: float, y: float) -> None:
        r = round(x), round(y), 19 * self.look.scale, 19 * self.look.scale
        arrow, (fill, line) = [0, 0, 0, .85, .2, .67, .34, 1, .48, .94, .35, .63, .62, .62, 0, 0], choice([(WHITE, BLACK), (BLACK, WHITE)])
        self.shape(r, arrow, fill)
        self.shape(r, arrow, line, self.look.pen)
