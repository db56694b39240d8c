"""Rows of a form: gadgets with captions, tabs, and what only looks like them. Each function returns the truth of its row."""

from random import choice, choices, randint, random, randrange, sample, uniform

import forms
from forms import Gadget

from . import boxes, indicators
from .canvas import Canvas, inset
from .look import BLACK, WHITE, mix, opposite

DRAW = {"tickbox": indicators.tickbox, "radio": indicators.radio, "switch": indicators.switch, "button": boxes.button,
        "field": boxes.field, "dropdown": boxes.field, "slider": boxes.slider, "progressbar": boxes.progressbar}
SHARES = {"tickbox": 9, "radio": 5, "switch": 3.5, "button": 3.5, "field": 2.5, "dropdown": 1.5, "slider": 1.5, "progressbar": 1.5, "label": 4.5}
LISTED = {"tickbox": 4., "radio": 2.5, "label": 2.}
STATES = {"tickbox": ["on", "on", "off", "off", "mixed"], "radio": ["on", "off"] * 12 + ["mixed"], "switch": ["on", "off"]}
WORDS = [*forms.CAPTIONS, *forms.BUTTONS, *forms.TABS, "O", "0", "D", "Ctrl+O", "10", "100%", "x", "On", "Off", "o", "[x]", "(0)", "Q3", "©", "0.00"]


def words() -> str:
    return " ".join(sample(WORDS, choice([1, 1, 1, 2, 3])))


def label(c: Canvas, g: Gadget, x: float, middle: float) -> float:
    """Words alone, after an icon or a bullet, or before a rule."""
    kind, ink = random(), c.look.ink
    if kind < .55:
        x = c.icon(x, middle, c.cap * uniform(1.2, 2.3), ink) + c.cap * uniform(.3, 1.2)
    elif kind < .65:
        x = c.text(choice("•·–>+*"), x, middle, ink) + c.cap * uniform(.3, 1.2)
    elif kind < .72:
        boxes.arrow(c, x + c.cap / 2, middle, random() < .3)
        x += 1.8 * c.cap
    x = c.text(g.caption, x, middle, ink)
    if kind > .92:
        rule = c.centred(x + c.cap * uniform(.3, 1), middle, c.cap * uniform(8, 40), c.look.pen)
        c.box(rule, c.look.line)
        return rule[0] + rule[2]
    return x


def gadget(c: Canvas, g: Gadget, x: float, middle: float) -> float:
    """Draws a gadget and its caption, and returns where they end."""
    look, start = c.look, x
    if g.role == "label":
        return label(c, g, x, middle)
    follows = g.role in ("tickbox", "radio") and random() < .92 or g.role == "switch" and random() < .4
    if not follows and g.role != "button" and random() < .6:
        x = c.text(g.caption + choice(["", ":"]), x, middle, look.ink) + c.cap * choice([uniform(.5, 2), uniform(1, 9)])
    r = DRAW[g.role](c, g, x, middle)
    g.box, x = boxes.whole(r), r[0] + r[2]
    if follows:
        left = x + c.cap * look.habits("gap").uniform(.3, 1.3)
        x = c.text(g.caption, c.icon(left, middle, 1.5 * c.cap, look.ink) + c.cap / 2 if random() < .05 else left, middle, look.ink)
        if g.enabled and random() < .15:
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
        g = Gadget(role, words(), role == "progressbar" or random() > .22, choice(STATES.get(role, [""])), choice(forms.VALUES),
                   choice([0, 100, *[randrange(101)] * 10]), (round(x), round(middle), 0, 0))
        c.look = look if g.enabled or look.fades else look.greyed()
        end = gadget(c, g, x, middle)
        if not g.enabled and look.fades:
            reach = max(g.box[3] / 2, c.cap) + 2 * look.pen if look is usual else 1.1 * c.cap
            # A web page may fade a box and not its caption.
            left, right = (g.box[0], g.box[0] + g.box[2]) if g.box[2] and random() < (.25 if g.state in ("on", "mixed") else .04) else (x, end)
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


def tabs(c: Canvas, middle: float) -> list[Gadget]:
    look, row, x = c.look, [Gadget("tab", words(), state="off") for _ in range(randint(2, 5))], round(c.cap * uniform(.3, 5))
    choice(row).state = "on"
    kind, pad, gap, height = choice(["folder"] * 4 + ["line"] * 3 + ["fill", "fill"]), c.cap * uniform(.7, 2.6), choice([0, 0, 2, 4]) * look.pen, boxes.height_of(c)
    framed, dim, bold, marked, thick = random() < .65, choice([1, 1, uniform(.5, .9)]), random() < .2, random() < .3, look.pen * randint(2, 4)
    page = choice([look.ground, look.base, mix(look.ground, WHITE, .08 if look.dark else .6)])
    behind = choice([look.ground, mix(look.ground, BLACK, uniform(.03, .3 if look.dark else .14))])
    front, ink = choice([look.accent, look.well, mix(look.ground, look.accent, .25)]), choice([look.ink, look.ink, look.accent])
    _, top, _, height = c.centred(0, middle, 0, height)
    if kind == "folder" or random() < .7:
        c.box((choice([0, x]), top, 9999, height), choice([None, behind]) if kind != "fill" else None)
        c.box((choice([0, x]), top + height - look.pen, 9999, c.cap), page)
        c.box((choice([0, x]), top + height - look.pen, 9999, look.pen), look.line)
    lower, closes = choice([0, 2]) * look.pen, random() < .12
    for g in row:
        on = g.state == "on"
        c.weight(bold and on)
        r = x, top, round(c.width(g.caption) + 2 * pad + closes * 1.5 * c.cap), height
        if kind == "folder" and (on or framed):
            c.box((x, top + lower * (not on), r[2], height - lower * (not on)), page if on else behind, look.line, min(look.radius, 3), gradient=look.gradient * (not on))
        if on and kind == "folder":
            c.box((x + look.pen, top + height - 3 * look.pen, r[2] - 2 * look.pen, 3 * look.pen), page)
            c.box((x, top, r[2], thick), look.accent if marked else None)
        elif on and kind == "line":
            c.box((x + marked * pad, top + height - thick, r[2] - 2 * marked * pad, thick), look.accent)
        elif on:
            c.box(inset(r, gap), front, radius=look.radius)
        colour = mix(look.ground, look.ink, dim) if not on else ink if kind != "fill" else opposite(front) if front == look.accent else look.ink
        end = c.text(g.caption, x + pad, middle, colour)
        if closes:
            c.text("×", end + c.cap * .8, middle, colour)
        g.box, x = boxes.whole(r), x + r[2] + gap - look.pen
    c.weight(False)
    return row


def table(c: Canvas, middle: float) -> list[Gadget]:
    """A row of a table with those above and below it, a menu bar, or prose."""
    look, pitch, x, kind = c.look, round(c.cap * uniform(1.6, 2.4)), round(c.cap * uniform(0, 4)), random()
    line = mix(look.ground, look.line, uniform(.4, 1))
    while x < c.surface.get_width():
        caption = words() if kind < .85 else " ".join(words().lower() for _ in range(9))
        width, pad = round(c.width(caption) + c.cap * uniform(1.5, 8 if kind < .6 else 2.5)), c.cap * uniform(.2, .7)
        for row in (-1, 0, 1) if kind < .6 else (0,):
            r = c.centred(x, middle + row * pitch, width + look.pen, pitch + look.pen)
            c.box(r, look.face if row < 0 else look.base if kind < .6 else None, line if kind < .45 else None)
            c.text(caption if row == 0 else choice(["", "12", "West"]), x + pad, middle + row * pitch, look.ink)
        x += width
    return [Gadget("label", "", box=(0, round(middle), 0, 0))]
