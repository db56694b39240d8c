"""Tabs: in a row above or below their page, or in a column beside it. Each function returns the truth."""

from random import choice, randint, random, uniform

from forms import Gadget

from . import boxes
from .canvas import Canvas, Rect, inset
from .look import BLACK, WHITE, mix, opposite
from .rows import words

ACROSS = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}


def strip(r: Rect, side: str, thickness: float) -> Rect:
    left, top, width, height = r
    return {"top": (left, top, width, thickness), "bottom": (left, top + height - thickness, width, thickness),
            "left": (left, top, thickness, height), "right": (left + width - thickness, top, thickness, height)}[side]


def along(r: Rect, side: str, by: float) -> Rect:
    """Shortens an area at both ends of one of its sides."""
    return (r[0] + by, r[1], r[2] - 2 * by, r[3]) if side in ("top", "bottom") else (r[0], r[1] + by, r[2], r[3] - 2 * by)


class Style:
    """How one set of tabs is drawn. Its page lies at one side of each tab."""

    def __init__(self, c: Canvas, page_side: str, kinds: list[str]) -> None:
        look = c.look
        self.c, self.page_side, self.kind = c, page_side, choice(kinds)
        self.pad = c.cap * choice([uniform(.7, 2.6)] * 4 + [uniform(2.5, 9)])
        self.gap, self.thick, self.lower = choice([0, 0, 2, 4]) * look.pen, look.pen * randint(2, 4), choice([0, 2]) * look.pen
        self.framed, self.bold, self.marked, self.closes, self.icons, self.focused = (random() < share for share in (.65, .2, .3, .12, .2, .3))
        self.stacked = False  # whether each caption has a large icon above it
        self.dim, self.ink = choice([1, 1, uniform(.5, .9)]), choice([look.ink, look.ink, look.accent])
        self.page = choice([look.ground, look.base, mix(look.ground, WHITE, uniform(.03, .12) if look.dark else uniform(.2, .8))])
        self.behind = choice([look.ground, mix(look.ground, BLACK, uniform(.03, .3 if look.dark else .14))])
        if random() < .2:  # the tab in front is tinted, as in Swing
            self.page, self.behind = mix(look.ground, look.accent, uniform(.15, .4)), look.ground
        self.front = choice([look.accent, look.well, mix(look.ground, look.accent, .25)])
        self.line_side = choice([page_side] * 3 + [ACROSS[page_side]])

    def width(self, g: Gadget) -> float:
        self.c.weight(self.bold and g.state == "on")
        return round(self.c.width(g.caption) + 2 * self.pad + self.c.cap * (1.5 * self.closes + 2 * self.icons))

    def bar(self, r: Rect) -> None:
        """What lies behind the tabs, and the edge of the page."""
        c, side = self.c, self.page_side
        if self.kind == "folder" or random() < .7:
            c.box(along(strip(inset(r, -c.cap), side, c.cap), side, c.cap), self.page)
            c.box(r, choice([None, self.behind]) if self.kind != "fill" else choice([None, c.look.base]))
            c.box(strip(r, side, c.look.pen), c.look.line)

    def tab(self, g: Gadget, r: Rect, centred: bool) -> None:
        c, look, on, side = self.c, self.c.look, g.state == "on", self.page_side
        if self.kind == "folder" and on:
            c.box(r, self.page, look.line, min(look.radius, 3), gradient=look.gradient / 2)
            c.box(along(strip(r, side, 3 * look.pen), side, look.pen), self.page)
            c.box(strip(r, ACROSS[side], self.thick), look.accent if self.marked else None)
        elif self.kind == "folder" and self.framed:
            c.box(strip(r, side, r[2 if g.in_column else 3] - self.lower), self.behind, look.line, min(look.radius, 3), gradient=look.gradient)
        elif self.kind == "line" and on:
            c.box(r, mix(look.ground, look.ink, .08) if self.lower and self.framed else None)
            c.box(along(strip(r, self.line_side, self.thick), side, self.marked * self.pad * (not g.in_column)), look.accent)
        elif on:
            c.box(inset(r, self.gap), self.front, radius=look.radius)
        if on and self.focused:
            c.focus(inset(r, max(0, min(self.thick + 2 * look.pen, r[3] / 2 - 1.1 * c.cap))), look.radius)
        ink = self.ink if self.kind != "fill" else opposite(self.front) if self.front == look.accent else look.ink
        ink, middle = ink if on else mix(look.ground, look.ink, self.dim), r[1] + r[3] / 2
        x = r[0] + self.pad + (r[2] - self.width(g)) / 2 * centred
        if self.stacked:
            middle = r[1] + r[3] - 1.5 * c.cap
            c.icon(r[0] + r[2] / 2 - 1.3 * c.cap, middle - 2.5 * c.cap, 2.6 * c.cap, ink)
        elif self.icons:
            x = c.icon(x, middle, 1.5 * c.cap, ink) + c.cap / 2
        end = c.text(g.caption, x, middle, ink)
        if self.closes:
            c.text("×", end + c.cap * .8, middle, ink)
        c.weight(False)
        g.box = boxes.whole(c.centred(r[0], middle, r[2], 3 * c.cap) if self.stacked else r)


def row(c: Canvas, middle: float) -> list[Gadget]:
    tabs, style = [Gadget("tab", words(), state="off") for _ in range(randint(2, 5))], Style(c, choice(["bottom", "bottom", "top"]), ["folder"] * 4 + ["line"] * 3 + ["fill"] * 2)
    choice(tabs).state = "on"
    x, top, _, height = c.centred(c.cap * uniform(.3, 5), middle, 0, boxes.height_of(c))
    style.bar((choice([0, x]), top, 9999, height))
    if style.page_side == "bottom" and random() < .1:  # the back one of two rows, or one whose front tab is out of sight
        for g in tabs:
            g.state = "off"
    for g in tabs:
        width = style.width(g)
        style.tab(g, (x, top, width, height), False)
        x += width + style.gap - c.look.pen
    return tabs


def column(c: Canvas) -> list[Gadget]:
    """Tabs at the left of the picture. Several are in front, so that there are enough of those to learn from."""
    style, height = Style(c, choice(["right"] * 5 + ["left"]), ["folder"] * 3 + ["line"] * 3 + ["fill"] * 4), round(c.cap * uniform(1.7, 4.2))
    if random() < .15:
        style.stacked, style.icons, height = True, False, round(c.cap * uniform(5.5, 7))
    tops = range(round(c.cap * uniform(.3, 3)), c.surface.get_height() - height, height + style.gap - c.look.pen)
    first, centred, left = randint(0, 2), random() < .4 or style.stacked, round(c.cap * uniform(0, 2))
    tabs = [Gadget("tab", words()[:14], state="on" if i % 3 == first else "off", in_column=True) for i in range(len(tops))]
    width = max(map(style.width, tabs)) + round(c.cap * choice([0, uniform(0, 6)]))
    style.bar((left, 0, width, c.surface.get_height()))
    for g, top in zip(tabs, tops, strict=True):
        style.tab(g, (left, top, width, height), centred)
    return tabs
