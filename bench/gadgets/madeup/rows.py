"""Rows of a form: gadgets with captions, and what only looks like them. Each function returns the truth of its row."""

from random import choice, choices, random, randrange, sample, uniform

import forms
from forms import Gadget

from . import boxes, indicators
from .canvas import Canvas, inset
from .look import Colour, mix, tinted

DRAW = {"tickbox": indicators.tickbox, "radio": indicators.radio, "switch": indicators.switch, "button": boxes.button,
        "field": boxes.field, "dropdown": boxes.field, "slider": boxes.slider, "progressbar": boxes.progressbar}
SHARES = {"tickbox": 9, "radio": 5, "switch": 5, "button": 3.5, "field": 2.5, "dropdown": 1.5, "slider": 1.5, "progressbar": 1.5, "label": 6}
LISTED = {"tickbox": 4., "radio": 2.5, "label": 2.}
STATES = {"tickbox": ["on", "on", "off", "off", "mixed"], "radio": ["on", "off"] * 12 + ["mixed"], "switch": ["on", "off"]}
WORDS = [*forms.CAPTIONS, *forms.BUTTONS, *forms.TABS, "O", "0", "D", "Ctrl+O", "10", "100%", "x", "On", "Off", "o", "[x]", "(0)", "Q3", "©", "0.00"]


def words() -> str:
    return " ".join(sample(WORDS, choice([1, 1, 1, 2, 3])))


def sign(c: Canvas, x: float, middle: float) -> float:
    """An icon that is nearly a tick box or a radio button: a lamp, a square or a circle of ink, or one with a letter in it."""
    ink, letter = choice([c.look.ink, tinted(uniform(.55, 1), uniform(.5, 1))]), choice(["", "", "", "", "", "i", "i", "?", "!", "+", "A"])
    # On a dark page, a larger one of ink would be a browser's empty tick box.
    side, solid = c.cap * (uniform(1.4, 1.9) if letter else uniform(.8, 1.25 if c.look.dark and ink == c.look.ink else 1.8)), not letter or random() < .5
    c.box(c.centred(x, middle, side, side), ink if solid else None, ink, choice([0, 2 * c.look.pen, side, side]))
    c.text(letter, x + (side - c.width(letter)) / 2, middle, c.look.ground if solid else ink)
    return x + side


def label(c: Canvas, g: Gadget, x: float, middle: float) -> float:
    """Words alone, after an icon or a bullet, or before a rule."""
    kind, ink = random(), c.look.ink
    if kind < .17:
        x = sign(c, x, middle) + c.cap * uniform(.3, 1.2)
    elif kind < .6:
        x = c.icon(x, middle, c.cap * uniform(1.2, 2.3), ink) + c.cap * uniform(.3, 1.2)
    elif kind < .68:
        x = c.text(choice("•·–>+*▸★⚙⚠♥➜✉✎✚◆▲"), x, middle, ink) + c.cap * uniform(.3, 1.2)
    elif kind < .74:
        boxes.arrow(c, x + c.cap / 2, middle, random() < .3)
        x += 1.8 * c.cap
    x = c.text(g.caption, x, middle, ink)
    if kind > .92:
        rule = c.centred(x + c.cap * uniform(.3, 1), middle, c.cap * uniform(8, 40), c.look.pen)
        c.box(rule, c.look.line)
        return rule[0] + rule[2]
    return x


def gadget(c: Canvas, g: Gadget, x: float, middle: float, ink: Colour) -> float:
    """Draws a gadget and its caption, and returns where they end."""
    look, start = c.look, x
    if g.role == "label":
        return label(c, g, x, middle)
    follows = g.role in ("tickbox", "radio") and random() < .92 or g.role == "switch" and random() < .4
    if not follows and g.role != "button" and random() < .6:
        x = c.text(g.caption + choice(["", ":"]), x, middle, ink) + c.cap * choice([uniform(.5, 2), uniform(1, 9)])
    r = DRAW[g.role](c, g, x, middle)
    g.box, x = boxes.whole(r), r[0] + r[2]
    if follows:
        left = x + c.cap * look.habits("gap").uniform(.1, 1.3)
        x = c.text(g.caption, c.icon(left, middle, 1.5 * c.cap, look.ink) + c.cap / 2 if random() < .05 else left, middle, ink)
        if g.enabled and random() < .22:
            left = choice([left, start])
            c.focus(inset(choice([r, c.centred(left, middle, x - left, r[3])]), -2 * look.pen), look.radius)
        if random() < .1:
            c.pointer(uniform(r[0] + r[2] / 2, x), middle)
    return x


def gadgets(c: Canvas, middle: float) -> list[Gadget]:
    usual, x, role = c.look, c.cap * uniform(.3, 6), ""
    row: list[Gadget] = []
    roles = LISTED if usual.dense else SHARES
    if random() < .06:
        c.look, roles = usual.highlighted(), LISTED
        c.box(c.centred(choice([0, x - c.cap / 2]), middle, 9999, c.cap * uniform(2.2, 3)), c.look.ground)
    look, width = c.look, c.surface.get_width() * choice([1, 1, random()])
    while not row or x < width - 8 * c.cap:
        role = role if role and random() < .35 else choices(list(roles), list(roles.values()))[0]
        c.weight(random() < .12)
        g = Gadget(role, words(), role == "progressbar" or random() > .25, choice(STATES.get(role, [""])), choice(forms.VALUES),
                   choice([0, 100, *[randrange(101)] * 10]), (round(x), round(middle), 0, 0))
        # A caption that is a label of its own stays strong.
        box_only = random() < {"switch": .55, "tickbox": .25, "radio": .25, "button": 0, "label": 0}.get(g.role, .5)
        c.look = look if g.enabled or look.fades else look.greyed(box_only)
        end = gadget(c, g, x, middle, look.ink if box_only else c.look.ink)
        if not g.enabled and look.fades:
            reach = max(g.box[3] / 2, c.cap) + 2 * look.pen if look is usual else 1.1 * c.cap
            left, right = (g.box[0], g.box[0] + g.box[2]) if box_only else (x, end)
            c.pen.rectangle(left - 2 * look.pen, middle - reach, right - left + 4 * look.pen, 2 * reach)
            c.pen.set_source_rgba(*look.ground, 1 - look.fade)
            c.pen.fill()
        row.append(g)
        if random() < .06:  # the side of a pane
            end += c.cap * uniform(.5, 3)
            c.box(c.centred(end, middle, look.pen, c.cap * 4), look.line)
        x = end + c.cap * choice([uniform(.7, 2.5), uniform(1, 5), uniform(2, 14)])
    c.look = usual
    c.weight(False)
    return row


def heading(c: Canvas, middle: float) -> list[Gadget]:
    """The title of a group or a pane, which is no tab."""
    x = c.cap * uniform(.3, 5)
    g = Gadget("label", choice(WORDS), box=(round(x), round(middle), 0, 0))
    if random() < .3:
        c.box((round(x - c.cap), round(middle + c.cap * choice([-1, 1]) * uniform(1, 2)), 9999, c.look.pen), c.look.line)
    c.weight(random() < .6)
    c.text(g.caption, x, middle, c.look.ink)
    c.weight(False)
    return [g, g]  # so that training looks at it as often as at a row


def table(c: Canvas, middle: float) -> list[Gadget]:
    """A row of a table with those above and below it, a menu bar, or prose."""
    look, pitch, x, kind = c.look, round(c.cap * uniform(1.6, 2.4)), round(c.cap * uniform(0, 4)), random()
    line = mix(look.ground, look.line, uniform(.4, 1))
    while x < c.surface.get_width():
        caption = words() if kind < .85 else " ".join(words().lower() for _ in range(9))
        width, pad = round(c.width(caption) + c.cap * uniform(1.5, 8 if kind < .6 else 2.5)), c.cap * uniform(.2, .7)
        for row in (0,) if .6 <= kind < .85 else (-1, 0, 1):
            r = c.centred(x, middle + row * pitch, width + look.pen, pitch + look.pen)
            c.box(r, None if kind >= .6 else look.face if row < 0 else look.base, line if kind < .45 else None)
            c.text(caption if row == 0 else choice(["", "12", "West"]) if kind < .6 else caption[randrange(20):], x + pad, middle + row * pitch, look.ink)
        x += width
    return [Gadget("label", "", box=(0, round(middle), 0, 0))]
