"""Buttons, fields, drop-downs, sliders and bars. Each function draws one from a column on, and returns its area."""

from random import choice, random, uniform

from forms import Box, Gadget

from .canvas import Canvas, Rect, inset
from .look import BLACK, WHITE, mix, opposite


def whole(r: Rect) -> Box:
    return round(r[0]), round(r[1]), round(r[2]), round(r[3])


def height_of(c: Canvas) -> float:
    return c.cap * c.look.habits("height").uniform(1.9, 3.9)


def button(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit = c.look, c.look.habits("button")
    icon = 2 * c.cap * (random() < .2)
    r = c.centred(x, middle, c.width(g.caption) + icon + c.cap * choice([uniform(1.2, 4), uniform(1.2, 9)]), height_of(c))
    radius, plain = habit.choice([look.radius] * 5 + [r[3]]), habit.choice([(look.face, look.line)] * 3 + [(look.well, None)])
    fill, line, ink = choice([(plain[0], plain[1], look.ink)] * 5 + [(look.accent, None, opposite(look.accent))] * 2 + [(look.ground, look.accent, look.accent)])
    if random() < .08:  # a dark grey one
        fill, line = mix(look.ground, look.ink, uniform(.55, .9)), None
        ink = opposite(fill)
    if not g.enabled and not look.fades:
        (fill, line), ink = plain, look.ink
    c.panel(r, fill, line, radius, True)
    left = r[0] + (r[2] - c.width(g.caption) - icon) / 2
    if icon:
        c.icon(left, middle, 1.5 * c.cap, ink)
    c.text(g.caption, left + icon, middle, ink)
    if g.enabled and random() < .15:
        c.focus(inset(r, habit.choice([0, 3]) * look.pen), radius)
    return r


def arrow(c: Canvas, x: float, middle: float, up: bool = False) -> None:
    habit = c.look.habits("arrow")
    width = c.cap * habit.uniform(.6, 1.1)
    c.shape((x - width / 2, middle - width / 4, width, width * .55), [0, up, .5, not up, 1, up], c.look.ink, habit.choice([0, c.look.pen * 1.5]))


def field(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit, drops = c.look, c.look.habits("field"), g.role == "dropdown"
    r = c.centred(x, middle, c.width(g.text) + c.cap * choice([uniform(4.5, 9), uniform(5, 30)]), height_of(c))
    kind, pad, raised = habit.random(), c.cap * habit.uniform(.3, 1.2), habit.random() < .55 and drops
    focused, end = g.enabled and random() < .15, r[0] + r[2] - c.cap * habit.uniform(.9, 1.5)
    line = look.accent if focused else look.line
    if kind < .16:
        c.box(r, look.well if kind < .07 else None)
        c.box((r[0], r[1] + r[3] - look.pen, r[2], look.pen * (1 + focused)), mix(line, look.ink, .2))
    else:
        c.panel(r, look.well if kind < .26 else look.face if raised else look.base, None if kind < .26 else line, look.radius if kind < .95 else r[3], raised)
    if focused and kind > .6:
        c.focus(r, look.radius)
    ends = c.text(g.text, r[0] + pad, middle, look.ink if drops or random() < .85 else mix(look.base, look.ink, .5))
    extra, divided = random(), habit.random() < .4
    if focused and not drops:
        c.box(c.centred(ends + 1, middle, look.pen, 1.6 * c.cap), look.ink)
    if divided and (drops or extra < .2):
        c.box((round(end - 1.1 * c.cap), r[1], look.pen, r[3]), look.line)
    if drops:
        arrow(c, end, middle)
    elif extra < .12:
        arrow(c, end, middle - c.cap / 2, True)
        arrow(c, end, middle + c.cap / 2)
    elif extra < .2:
        c.text("–   +", end - c.width("–   +") + c.cap / 3, middle, look.ink)
    elif extra < .27:
        c.icon(end - .75 * c.cap, middle, 1.4 * c.cap, look.ink)
    return r


def slider(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit = c.look, c.look.habits("slider")
    height, round_ = c.cap * habit.uniform(1.1, 2.2), habit.random() < .65
    r, width = c.centred(x, middle, c.cap * uniform(8, 34), height), height * (1 if round_ else habit.uniform(.35, 1.6))
    knob = c.centred(r[0] + (r[2] - width) * g.percent / 100, middle, width, height)
    ends = habit.choice([0, 0, width / 2])
    track = c.centred(r[0] + ends, middle, r[2] - 2 * ends, min(height * .6, c.cap * habit.uniform(.15, .8)))
    c.box(track, habit.choice([look.well, look.well, look.line, mix(look.ground, look.accent, .3)]), habit.choice([None, look.line]), look.radius)
    if habit.random() < .7:
        c.box((track[0], track[1], max(0, knob[0] + width / 2 - track[0]), track[3]), look.accent, radius=look.radius)
    if random() < .15:
        for i in range(11):
            c.box((round(r[0] + width / 2 + (r[2] - width) * i / 10), r[1] + r[3], look.pen, c.cap // 3), look.line)
    fill, line = habit.choice([(look.accent, None), (look.accent, None), (look.face, look.line), (WHITE if g.enabled else look.face, look.line), (look.base, look.accent)])
    c.panel(knob, fill, line, height if round_ else look.radius, True)
    if habit.random() < .12 and round_:
        c.box(inset(knob, height * .25), look.accent, radius=height)
    g.knob = whole(knob)
    return r


def progressbar(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit = c.look, c.look.habits("progressbar")
    r = c.centred(x, middle, c.cap * uniform(8, 34), c.cap * habit.choice([habit.uniform(.25, .9), habit.uniform(.8, 2.6)]))
    radius, margin = habit.choice([look.radius, r[3]]) * (not look.bevel), look.pen * habit.choice([0, 0, 1, 2]) * (r[3] > c.cap)
    fill, line = habit.choice([(look.well, None), (look.well, look.line), (look.base, look.line), (mix(look.ground, look.accent, .25), None)])
    c.box(r, fill, line, radius)
    left, top, width, height = inset(r, margin)
    filled, kind = round(width * g.percent / 100), habit.random()
    c.box((left, top, filled, height), look.accent, habit.choice([None, None, mix(look.accent, BLACK, .3)]) if filled > 2 else None, radius, gradient=2 * look.gradient)
    for step in range(round(c.cap), filled - round(c.cap / 2), round(c.cap)) if kind < .2 else ():
        c.box((left + step, top, 2 * look.pen if kind < .1 else c.cap // 2, height), fill if kind < .1 else mix(look.accent, WHITE, .2))
    if r[3] > 1.4 * c.cap and habit.random() < .5:
        words = f"{g.percent}%"
        c.text(words, r[0] + (r[2] - c.width(words)) / 2, middle, opposite(look.accent) if g.percent > 52 else look.ink)
    return r
