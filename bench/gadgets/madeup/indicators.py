"""Tick boxes, radio buttons and switches. Each function draws one from a column on, and returns its area."""

from random import Random, random

from forms import Gadget

from .canvas import Canvas, Rect, inset
from .look import BLACK, WHITE, Colour, brightness, mix, opposite


def tick(c: Canvas, r: Rect, colour: Colour, habit: Random) -> None:
    u = habit.uniform
    points = [u(.15, .28), u(.42, .56), u(.38, .47), u(.68, .8), *habit.choice([(u(.74, .86), u(.2, .36))] * 5 + [(u(.95, 1.1), u(-.05, .2))])]
    c.shape(r, points, colour, max(1, r[2] * u(.07, .18)))


def dash(c: Canvas, r: Rect, colour: Colour, habit: Random) -> None:
    width = r[2] * habit.uniform(.42, .75)
    c.box(c.centred(r[0] + (r[2] - width) / 2, r[1] + r[3] / 2, width, r[3] * habit.uniform(.08, .24)), colour)


def ground(c: Canvas, g: Gadget, x: float, middle: float, round_: bool) -> tuple[Rect, Colour, bool]:
    """Draws the box or circle, and gives the colour of its mark and whether it is filled with the accent."""
    look, habit = c.look, c.look.habits("indicator")
    side = c.cap * habit.choice([habit.uniform(1.15, 1.7), habit.uniform(.9, 2.1)])
    r, pen = c.centred(x, middle + habit.uniform(-.3, .15) * c.cap, side, side), look.pen * habit.choice([1, 1, 1, 2])
    radius = side if round_ else min(look.radius, side * .28)
    fills, accented = habit.random() < .55 and not look.bevel, habit.random() < .4
    fill, line = habit.choice([(look.base, look.line)] * 6 + [(look.face, look.line), (look.ground, look.ink), (mix(look.well, look.ink, .08), None), (look.base, look.accent)])
    if abs(brightness(fill) - brightness(look.ground)) > .08 and habit.random() < .25:  # its fill is enough to show it
        line = habit.choice([None, mix(look.ground, look.line, .4)])
    ink = look.accent if accented else look.ink
    if habit.random() < .3 and look.dark and (g.enabled or look.fades):
        fill, ink = WHITE, habit.choice([BLACK, look.accent]) if brightness(look.accent) < .6 else BLACK
    if random() < .1 and g.enabled:  # under the pointer
        fill, line = mix(fill, look.accent, habit.uniform(0, .2)), habit.choice([look.accent, look.ink])
        if habit.random() < .4:
            c.box(inset(r, -side * .4), mix(look.ground, ink, .1), radius=2 * side)
    if fills and g.state != "off" and (g.state == "on" or habit.random() < .75):
        c.panel(r, look.accent, habit.choice([None, mix(look.accent, BLACK, .25)]), radius, True)
        paper = look.ground if look.dark and habit.random() < .4 and brightness(look.accent) > .45 else opposite(look.accent)
        return r, paper if g.enabled or look.fades or not look.dark else mix(look.accent, paper, .5), True
    if accented and g.state != "off" and habit.random() < .6:
        fill, line = mix(fill, look.accent, habit.choice([0, 0, .3])), look.accent
    c.panel(r, fill, line, radius, habit.random() < .3 and not look.bevel, pen)
    return r, ink, False


def tickbox(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    habit = c.look.habits("tickbox")
    on, mixed, margin = habit.random(), habit.random(), habit.uniform(.18, .32)
    if g.state == "on" and on > .95:  # in a menu it needs no box
        r = c.centred(x, middle, 1.4 * c.cap, 1.4 * c.cap)
        tick(c, r, c.look.ink, habit)
        return r
    r, ink, filled = ground(c, g, x, middle, habit.random() < .06)
    inner = inset(r, round(r[2] * margin))
    # A coloured block is on in some themes and mixed in others, so the network must learn to doubt it.
    block = not filled and ink == c.look.accent and on < .25 if g.state == "on" else .6 < mixed < .88
    if g.state == "off":
        return r
    if block:
        c.box(inner, ink if g.state == "on" else mix(ink, c.look.base, habit.choice([0, 0, .5]) * (not filled)), radius=habit.choice([0, 0, 1, 2]))
    elif g.state == "on" and .25 < on < .36:
        for stroke in [0, 0, 1, 1], [0, 1, 1, 0]:
            c.shape(inner, list(stroke), ink, max(1, r[2] * (on - .17)))
    elif g.state == "on":
        tick(c, r, ink, habit)
    elif mixed < .05:
        c.pen.set_dash([r[2] * .2, r[2] * .12])
        tick(c, r, ink, habit)
        c.pen.set_dash([])
    elif mixed > .97:
        c.shape(inner, [0, 1, 1, 0, *habit.choice([(0, 0), (1, 1)])], ink)
    elif mixed > .88 and not filled:
        left, top, side, _ = map(int, inset(r, 2 * c.look.pen))
        for i in range(side * side):
            if (i % side + i // side) % 2:
                c.box((left + i % side, top + i // side, 1, 1), mix(c.look.base, ink, .25))
        tick(c, r, mix(c.look.base, ink, .55), habit)
    else:
        dash(c, r, ink, habit)
    return r


def radio(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    habit = c.look.habits("radio")
    r, ink, filled = ground(c, g, x, middle, True)
    kind, margin = habit.random(), habit.uniform(.24, .38) if filled else habit.uniform(.17, .35)
    if g.state == "mixed":
        dash(c, r, ink, habit)
    elif g.state == "on" and kind < .06:
        tick(c, inset(r, r[2] * .1), ink, habit)
    elif g.state == "on":
        c.box(inset(r, r[2] * margin), ink, radius=r[2], gradient=c.look.gradient * 2)
    return r


def switch(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit, on = c.look, c.look.habits("switch"), g.state == "on"
    height = c.cap * habit.uniform(1.35, 2.8)
    r = c.centred(x, middle, height * habit.choice([habit.uniform(1.6, 2.1), habit.uniform(1.7, 3.2)]), height)
    radius, thin, hollow = habit.choice([height, height, height, look.radius]), habit.random() < .25, habit.random() < .25
    margin = 0 if thin else round(height * habit.choice([0, .06, .1, .15, .2]))
    width = r[3] if radius == height else r[2] // 2
    knob = inset((r[0] + on * (r[2] - width), r[1], width, r[3]), margin)
    light = habit.choice([WHITE, WHITE, look.face, mix(look.ground, WHITE, .75)])
    light = light if g.enabled or look.fades else mix(look.face, light, .3)
    faint = mix(look.ground, look.ink, habit.uniform(.02, .15))
    fill, line = habit.choice([mix(look.well, look.ink, habit.uniform(0, .35))] * 2 + [faint]), habit.choice([None, look.line])
    if thin and habit.random() < .3 or look.dark and habit.random() < .15:
        light = mix(look.ground, look.ink, habit.uniform(.2, .8) if thin else habit.uniform(0, .1))
    shade, marked = habit.uniform(.2, .6), habit.random() < .3
    if on and (thin or not marked or habit.random() < .6):  # or else only the mark and the knob's place tell
        fill, light = (mix(look.ground, look.accent, shade), look.accent) if thin else (look.accent, light)
    elif hollow and not thin and not on:
        fill, line, light = look.base, mix(look.line, look.ink, .3), mix(look.line, look.ink, .4)
    c.box(inset(r, round(height * habit.uniform(.12, .3))) if thin else r, fill, None if thin else line, radius)
    if marked and not thin:
        words = ("ON" if on else "OFF") if r[2] - width > c.width("OFF") + 2 else "I" if on else "o"
        c.text(words, r[0] + (not on) * width + (r[2] - width - c.width(words)) / 2, middle, opposite(fill) if g.enabled else look.ink)
    c.panel(knob, light, look.line if margin == 0 and light != look.accent else None, radius, True)
    return r
