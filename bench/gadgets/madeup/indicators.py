"""Tick boxes, radio buttons and switches. Each function draws one from a column on, and returns its area."""

from random import Random, random

from forms import Gadget

from .canvas import Canvas, Rect, inset
from .look import BLACK, WHITE, Colour, brightness, mix, opposite


def tick(c: Canvas, r: Rect, colour: Colour, habit: Random) -> None:
    u = habit.uniform
    points = [u(.15, .28), u(.42, .56), u(.38, .47), u(.68, .8), *habit.choice([(u(.74, .86), u(.2, .36))] * 3 + [(u(.9, 1.15), u(-.15, .2))])]
    pen, kind = max(1, r[2] * u(.07, .22)), habit.random()
    if kind < .35:  # a narrow, steep one
        points = [u(.24, .34), u(.4, .58), u(.34, .48), u(.7, .8), u(.66, .76), u(.16, .28)]
    c.shape(r, points, colour, pen * (.7 if kind < .2 else 1))
    if kind < .2:  # as with a brush, one stroke is heavier
        c.shape(r, habit.choice([points[:4], points[2:]]), colour, pen * 1.2)


def cross(c: Canvas, r: Rect, colour: Colour, pen: float) -> None:
    for stroke in [0., 0, 1, 1], [0., 1, 1, 0]:
        c.shape(r, stroke, colour, pen)


def dash(c: Canvas, r: Rect, colour: Colour, habit: Random) -> None:
    width = r[2] * habit.uniform(.42, .75)
    c.box(c.centred(r[0] + (r[2] - width) / 2, r[1] + r[3] / 2, width, r[3] * habit.uniform(.08, .24)), colour)


def ground(c: Canvas, g: Gadget, x: float, middle: float, round_: bool) -> tuple[Rect, Colour, bool]:
    """Draws the box or circle, and gives the colour of its mark and whether it is filled with the accent."""
    look, habit = c.look, c.look.habits("indicator")
    side = c.cap * habit.choice([habit.uniform(1.15, 1.7), habit.uniform(.75, 2.2)])
    r, pen = c.centred(x, middle + habit.uniform(-.3, .15) * c.cap, side, side), look.pen * habit.choice([1, 1, 1, 2])
    radius = side if round_ else min(look.radius, side * .28)
    fills, accented = habit.random() < .55 and not look.bevel, habit.random() < .4
    fill, line = habit.choice([(look.base, look.line)] * 6 + [(look.face, look.line), (look.ground, look.ink), (mix(look.well, look.ink, .08), None), (look.base, look.accent),
                                                              (mix(look.ground, BLACK, .3 if look.dark else .1), mix(look.ground, look.line, .6))])
    if abs(brightness(fill) - brightness(look.ground)) > .08 and habit.random() < .25:  # its fill is enough to show it
        line = habit.choice([None, mix(look.ground, look.line, .4)])
    ink = look.accent if accented else look.ink
    if habit.random() < .3 and look.dark and (g.enabled or look.fades):
        fill, ink = WHITE, habit.choice([BLACK, look.accent]) if brightness(look.accent) < .6 else BLACK
    if random() < .1 and g.enabled:  # under the pointer
        fill, line = mix(fill, look.accent, habit.uniform(0, .35)), habit.choice([look.accent, look.ink])
        pen += look.pen * (habit.random() < .3)
        if habit.random() < .4:
            c.box(inset(r, -side * .4), mix(look.ground, ink, .1), radius=2 * side)
    if fills and g.state != "off" and (g.state == "on" or habit.random() < .75):
        c.panel(r, look.accent, habit.choice([None, mix(look.accent, BLACK, .25)]), radius, True)
        paper = look.ground if look.dark and habit.random() < .4 and brightness(look.accent) > .45 else opposite(look.accent)
        return r, paper if g.enabled or look.fades or not look.dark else mix(look.accent, paper, .5), True
    if accented and g.state != "off" and habit.random() < .6:
        fill, line = mix(fill, look.accent, habit.choice([0, 0, .3])), look.accent
    c.panel(r, fill, line, radius, habit.random() < .3 and not look.bevel, pen)
    if look.gradient > .12 and habit.random() < .6:  # a glossy one
        c.box(inset(r, pen), fill, radius=radius, gradient=look.gradient * habit.choice([-1, 2]))
    return r, ink, False


def tickbox(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    habit = c.look.habits("tickbox")
    on, mixed, margin = habit.random(), habit.random(), habit.uniform(.18, .32)
    if g.state == "on" and on > .95:  # in a menu it needs no box
        r = c.centred(x, middle, 1.4 * c.cap, 1.4 * c.cap)
        tick(c, r, c.look.ink, habit)
        return r
    r, ink, filled = ground(c, g, x, middle, habit.random() < .06)
    if g.state == "on" and c.look.bevel and on > .5:  # Motif and Tk colour all of a sunken box
        c.box(inset(r, 2 * c.look.pen), c.look.accent)
        return r
    inner = inset(r, round(r[2] * margin))
    # A coloured block is on in some themes and mixed in others, so the network must learn to doubt it.
    block = not filled and ink == c.look.accent and on < .25 if g.state == "on" else .6 < mixed < .88
    if g.state == "off":
        return r
    if block:
        c.box(inner, ink if g.state == "on" else mix(ink, c.look.base, habit.choice([0, 0, .5]) * (not filled)), radius=habit.choice([0, 0, 1, 2]))
    elif g.state == "on" and .25 < on < .36:
        cross(c, inner, ink, max(1, r[2] * (on - .17)))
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
    kind, margin = habit.random(), habit.uniform(.24, .38) if filled else habit.uniform(.12, .35)
    if g.state == "mixed":
        dash(c, r, ink, habit)
    elif g.state == "on" and kind < .06:
        tick(c, inset(r, r[2] * .1), ink, habit)
    elif g.state == "on":
        c.box(inset(r, r[2] * margin), ink, radius=r[2], gradient=c.look.gradient * 2)
        if kind > .85:  # a glint
            c.box((r[0] + r[2] * .38, r[1] + r[3] * .36, r[2] * .14, r[3] * .14), mix(ink, WHITE, .6), radius=r[2])
    return r


def switch_mark(c: Canvas, r: Rect, on: bool, colour: Colour, habit: Random) -> None:
    """What a switch shows of its state in some area: a word, a bar or a ring, or a tick or a cross."""
    kind, side = habit.random(), min(r[2], r[3]) * habit.uniform(.3, .55)
    square, words = c.centred(r[0] + (r[2] - side) / 2, r[1] + r[3] / 2, side, side), "ON" if on else "OFF"
    if kind < .4 and r[2] > c.width("OFF") + 2:
        c.text(words, r[0] + (r[2] - c.width(words)) / 2, r[1] + r[3] / 2, colour)
    elif kind < .85:
        pen = c.look.pen * habit.choice([1, 2])
        c.box((round(square[0] + side / 2), square[1], pen, square[3]) if on else square, colour if on else None, None if on else colour, side * (not on), pen)
    elif on:
        tick(c, inset(square, -side * .2), colour, habit)
    else:
        cross(c, square, colour, c.look.pen * 1.5)


def switch_knob(c: Canvas, r: Rect, on: bool, fill: Colour, line: Colour | None, radius: float, habit: Random) -> None:
    kind, faint = habit.random(), mix(fill, opposite(fill), habit.uniform(.15, .6))
    c.panel(r, fill, line, radius, True)
    if kind < .15:  # a grip
        for step in -3, 0, 3:
            c.box(c.centred(r[0] + r[2] / 2 + step * c.look.pen, r[1] + r[3] / 2, c.look.pen, r[3] * .35), faint)
    elif kind < .22:
        c.box(c.centred(r[0] + r[2] / 2 - r[3] * .2, r[1] + r[3] / 2, r[3] * .4, r[3] * .4), faint, radius=r[3])
    elif kind < .3:
        switch_mark(c, r, on, faint, habit)


def switch(c: Canvas, g: Gadget, x: float, middle: float) -> Rect:
    look, habit, on = c.look, c.look.habits("switch"), g.state == "on"
    height = c.cap * habit.uniform(1.25, 3)
    radius, thin, hollow = habit.choice([height, height, height, look.radius, min(look.radius, 3)]), habit.random() < .22, habit.random() < .25
    r = c.centred(x, middle, height * habit.choice([habit.uniform(1.6, 2.1), habit.uniform(1.7, 2.5 if radius == height else 3.7)]), height)
    margin = 0 if thin else round(height * habit.choice([0, 0, .06, .1, .15, .2]))
    width = r[3] if radius == height else round(r[2] * habit.choice([.5, .5, habit.uniform(.3, .5)]))
    knob = inset((r[0] + on * (r[2] - width), r[1], width, r[3]), margin)
    light = habit.choice([WHITE, WHITE, look.face, look.face, mix(look.ground, WHITE, .75)])
    light = light if g.enabled or look.fades else mix(look.face, light, .3)
    faint, sunk = mix(look.ground, look.ink, habit.uniform(.02, .15)), mix(look.ground, BLACK, habit.uniform(.1, .6) if look.dark else habit.uniform(0, .12))
    fill, line = habit.choice([mix(look.well, look.ink, habit.uniform(0, .35))] * 2 + [faint, sunk]), habit.choice([None, look.line])
    if thin and habit.random() < .3 or look.dark and habit.random() < .15:
        light = mix(look.ground, look.ink, habit.uniform(.2, .8) if thin else habit.uniform(0, .1))
    shade, marked, shine = habit.uniform(.2, .6), habit.random() < (.15 if radius == height else .7), look.gradient * habit.uniform(-2, 2)
    colouring, marks, knobs = habit.random(), Random(habit.random()), Random(habit.random())
    if on and (thin or colouring < .12):
        fill, light = mix(look.ground, look.accent, shade), look.accent
    elif on and marked and colouring > .75:  # only the mark and the knob's place tell
        fill = mix(fill, look.ink, .6 * (colouring > .9))
    elif on:
        fill, light = look.accent, mix(look.accent, WHITE, shade) if .12 < colouring < .2 else light
    elif hollow and not thin:
        fill, line, light = look.base, mix(look.line, look.ink, .3), mix(look.line, look.ink, .4)
        knob = inset(knob, height * .1 * (colouring < .4))
    c.box(inset(r, round(height * habit.uniform(.12, .3))) if thin else r, fill, None if thin else line, radius, gradient=shine)
    if marked and not thin:
        switch_mark(c, (r[0] + (not on) * width, r[1], r[2] - width, r[3]), on, mix(fill, opposite(fill), .4 + shade) if g.enabled else look.ink, marks)
    switch_knob(c, knob, on, light, look.line if margin == 0 and light != look.accent else None, radius, knobs)
    return r
