"""The colours, sizes and habits of one made-up theme."""

import colorsys
import copy
from random import Random, choice, random, uniform

import forms

Colour = tuple[float, ...]
WHITE, BLACK = (1., 1., 1.), (0., 0., 0.)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(x + (y - x) * share for x, y in zip(a, b, strict=True))


def brightness(c: Colour) -> float:
    return .3 * c[0] + .59 * c[1] + .11 * c[2]


def opposite(c: Colour) -> Colour:
    return BLACK if brightness(c) > .66 else WHITE


def tinted(value: float, saturation: float) -> Colour:
    return colorsys.hsv_to_rgb(choice([random(), uniform(.54, .66)]), saturation, value)


class Look:
    def __init__(self) -> None:
        self.seed, self.scale, self.dark = random(), choice([1, 1, 1, 1, 1.25, 1.5, 2]), random() < .38
        self.font = choice([*forms.FONTS, "Liberation Serif", "DejaVu Sans Mono"])
        self.size = uniform(11, 17) * self.scale
        self.pen = max(1, int(self.scale + choice([0, 0, .5])))
        if self.dark:
            self.ground = tinted(choice([uniform(0, .3), uniform(.1, .25), uniform(.2, .42)]), choice([0, 0, uniform(0, .3), uniform(0, .7)]))
        else:
            self.ground = tinted(choice([1, 1, uniform(.92, 1), uniform(.92, 1), uniform(.74, .95)]), choice([0, 0, uniform(0, .04), uniform(0, .15)]))
        far = WHITE if self.dark else BLACK
        self.ink = mix(self.ground, far, choice([1, uniform(.75, 1), uniform(.66, .9)] * 3 + [uniform(.5, .66)]))
        self.accent = tinted(uniform(.55, 1), uniform(.4, 1)) if random() < .85 else mix(self.ground, far, uniform(.45, 1))
        while abs(brightness(self.accent) - brightness(self.ground)) < .12:
            self.accent = mix(self.accent, far, .15)
        self.line = mix(self.ground, far, choice([uniform(.1, .3), uniform(.15, .45), uniform(.35, .9)]))
        self.base = choice([self.ground, mix(self.ground, WHITE, uniform(0, .15)), mix(self.ground, BLACK, uniform(0, .5))]) if self.dark else choice([WHITE, WHITE, self.ground])
        self.face = mix(self.ground, WHITE, uniform(.03, .2)) if self.dark else choice([self.ground, mix(self.ground, WHITE, random()), mix(self.ground, BLACK, uniform(.03, .14))])
        if self.dark and random() < .25 and brightness(self.ground) > .18:
            self.line = mix(self.ground, BLACK, uniform(.4, .9))
        self.well = mix(self.ground, far, choice([uniform(.05, .15), uniform(.1, .35)]))
        self.bevel, self.dense = random() < .13, random() < .25
        self.radius = 0 if self.bevel else choice([0, 2, 3, 4, 6, uniform(0, 9)]) * self.scale
        self.gradient, self.shadow = choice([0, 0, 0, uniform(0, .14), uniform(.05, .28)]), random() < .2
        # A disabled gadget either fades as a whole, or has colours of its own.
        self.fades, self.fade = random() < .55, uniform(.24, .66)

    def habits(self, gadget: str) -> Random:
        """Gives the same choices for each gadget of one kind."""
        return Random(f"{self.seed}{gadget}")

    def greyed(self, box_only: bool) -> "Look":
        look, habit = copy.copy(self), self.habits("greyed")
        look.ink, look.line = mix(self.ground, self.ink, self.fade), mix(self.ground, self.line, habit.uniform(.4, .7 if box_only else 1))
        look.accent = habit.choice([mix(self.ground, self.ink, habit.uniform(.2, .4)), mix(self.ground, self.accent, self.fade)])
        look.base = look.face = habit.choice([self.ground, mix(self.ground, self.well, .4), mix(self.ground, self.base, .4)])
        look.well = mix(self.ground, self.well, habit.uniform(.4, 1))
        if habit.random() < .35 and not box_only:  # only the ink changes
            look.base, look.face, look.line = self.base, self.face, self.line
        else:
            look.gradient, look.shadow = 0, False
        return look

    def highlighted(self) -> "Look":
        """The look within a list's selected row."""
        look = copy.copy(self)
        look.ground = choice([self.accent, mix(self.ground, self.accent, uniform(.15, .35))])
        if look.ground == self.accent:
            look.ink = look.line = look.accent = opposite(self.accent)
            look.base = look.face = look.ground
        return look
