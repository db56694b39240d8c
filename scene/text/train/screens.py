"""Makes up pieces of screens whose truth is known: paragraphs, rows of controls and tables."""

from dataclasses import dataclass, field
from random import choice, randint, randrange, uniform
from random import random as chance

import numpy as np
from PIL import Image

import alphabet
import pictures
import sources
import words
from fonts import Pixels, Run, Strike

WIDTH, HEIGHT = 320, 192
TINY_CAP = 4  # smaller text is no text
SPACE, BREAK = alphabet.INDEX[" "], alphabet.INDEX[alphabet.BREAK]
Mark = tuple[int, float, float, float, float]  # class, left, right, ink, ground


@dataclass
class Row:
    """Captions on one baseline."""
    baseline: float
    cap: float
    captions: list[list[Mark]] = field(default_factory=list)


@dataclass
class Screen:
    image: Image.Image
    rows: list[Row]
    icons: list[tuple[float, float, float]] = field(default_factory=list)  # left, middle and size


def reduced(screens: list[Screen]) -> Screen:
    """Nine screens at a third of their size, as the detector sees a screen when it looks for large text."""
    sheet, rows, blank = Image.new("L", (3 * WIDTH, 3 * HEIGHT)), [], uniform(0, .6)
    for i, screen in enumerate(screens):
        x, y = i % 3 * WIDTH, i // 3 * HEIGHT
        if chance() < blank:
            sheet.paste(int(np.median(np.asarray(screen.image)[::8, ::8])), (x, y, x + WIDTH, y + HEIGHT))
            continue
        sheet.paste(screen.image, (x, y))
        rows += [Row((row.baseline + y) / 3, row.cap / 3, [[(c, (max(a, 0) + x) / 3, (min(b, WIDTH) + x) / 3, ink, paper) for c, a, b, ink, paper in marks]
                                                           for marks in row.captions]) for row in screen.rows if row.cap > 3 * TINY_CAP]
    return Screen(sheet.reduce(3), rows)


def ground() -> float:
    return choice([255, 255, uniform(225, 255), uniform(190, 250), uniform(15, 65), uniform(0, 255), uniform(60, 150), 0])


def ink_on(paper: float) -> float:
    far = 0 if paper + uniform(-50, 50) > 140 else 255
    share = choice([1, 1, uniform(.75, 1), uniform(.75, 1), uniform(.5, .8), uniform(.15, .55)])
    return paper + (far - paper) * max(share, 20 / max(20, abs(far - paper)))


class Painter:
    """Drawing a font's glyphs is slow, so a pool of strikes is kept and slowly renewed."""

    def __init__(self, families: list[sources.Family]) -> None:
        self.families = families
        self.pool = [Strike(families) for _ in range(200)]
        self.others = [self.other_script() for _ in range(30)]
        self.canvas: Pixels = np.zeros((0, 0), np.float32)
        self.rows: list[Row] = []
        self.icons: list[tuple[float, float, float]] = []
        self.least_cap = 0.

    def other_script(self) -> tuple[str, Strike]:
        language = choice(list(sources.OTHER_SCRIPTS))
        return language, Strike(sources.OTHER_SCRIPTS[language], 12)

    def screen(self) -> Screen:
        self.pool[randrange(len(self.pool))] = Strike(self.families)
        if chance() < .05:
            self.others[randrange(len(self.others))] = self.other_script()
        down = choice([uniform(.66, 1), uniform(1, 1.6), uniform(1, 2.4)]) if chance() < .15 else 1
        across = down * (uniform(.8, 1.36) if down != 1 and chance() < .4 else 1)
        height, width = round(HEIGHT / down), round(WIDTH / across)
        self.canvas, self.rows, self.least_cap = np.zeros((height, width), np.float32), [], 5.8 / min(1, down, across) ** 1.5
        self.icons = []
        cut = randint(height // 5, height * 4 // 5) if chance() < .5 else height
        self.panel(0, cut)
        if cut < height:
            self.panel(cut, height)
        across, down = WIDTH / width, HEIGHT / height
        rows = [Row(row.baseline * down, row.cap * down, [[(c, a * across, b * across, i, g) for c, a, b, i, g in marks] for marks in row.captions])
                for row in self.rows if row.captions]
        return Screen(pictures.grab(self.canvas, (WIDTH, HEIGHT)), rows, [(x * across, y * down, size * down) for x, y, size in self.icons])

    def paint(self, cover: Pixels, x: int, y: int, ink: Pixels | float) -> None:
        left, top = max(0, -x), max(0, -y)
        place = self.canvas[y + top:max(0, y + cover.shape[0]), x + left:max(0, x + cover.shape[1])]
        part = np.s_[top:top + place.shape[0], left:left + place.shape[1]]
        place += cover[part] * ((ink[part] if isinstance(ink, np.ndarray) else ink) - place)

    def fill(self, left: float, top: float, right: float, bottom: float, shade: float) -> None:
        self.canvas[max(0, int(top)):max(0, int(bottom)), max(0, int(left)):max(0, int(right))] = shade

    def frame(self, left: int, top: int, right: int, bottom: int, shade: float, pen: int = 1, corner: int = 0) -> None:
        for y in (top, bottom - pen):
            self.fill(left + corner, y, right - corner, y + pen, shade)
        for x in (left, right - pen):
            self.fill(x, top + corner, x + pen, bottom - corner, shade)
        for step in range(1, corner):
            inset = round(corner - (corner ** 2 - (corner - step) ** 2) ** .5)
            for x in (left + inset, right - inset - pen):
                for y in (top + step, bottom - step - 1):
                    self.fill(x, y, x + pen, y + 1, shade)

    def panel(self, top: int, bottom: int) -> None:
        place, paper, kind = self.canvas[top:bottom], ground(), chance()
        height, width = place.shape
        place[:] = paper
        ink = ink_on(paper)
        if kind < .16:
            y, x, bare = randint(0, 512 - height), randint(0, max(0, 512 - width)), kind < .04
            ink = 0 if paper > 128 else 255
            place[:, :512] += pictures.texture(randrange(48))[y:y + height, x:x + width] * (uniform(40, 160) if bare else abs(ink - paper) * uniform(.05, .5))
            if bare:
                return
        elif kind < .28:
            slope = np.linspace(-1, 1, width)[None] if chance() < .5 else np.linspace(-1, 1, height)[:, None]
            place += slope * abs(ink - paper) * uniform(-.4, .4)
        np.clip(place, 0, 255, out=place)
        if chance() < .3:
            self.fill(0, top, width, top + randint(1, 2), ink_on(paper))
        y = top + randint(1, 10)
        while y < bottom - 8:
            language, strike = choice(self.others) if chance() < .06 else ("", choice(self.pool))
            if strike.cap >= self.least_cap and y + strike.size * 1.3 < bottom:
                y = choice([self.paragraph, self.controls, self.controls, self.table] * 2 + [self.keys])(Style(strike, language, paper, ink), y, bottom)
            y += choice([1, 2, 4, 8, randint(1, 30), randint(1, 50)])

    def write(self, style: "Style", run: Run, x: int, baseline: int, ink: float) -> list[Mark]:
        """Draws a run with its first glyph at x, and perhaps what editors and links put on it."""
        x -= int(run.marks[0][1])
        top, size, kind = baseline - run.baseline, style.strike.size, chance()
        inked = [mark for mark in run.marks if mark[0] != SPACE]  # an underlined space alone would be an underscore
        first = randrange(len(inked))
        start, end = round(x + inked[first][1]), round(x + choice(inked[first:])[2])
        left, right, pen = x + run.marks[0][1], x + run.marks[-1][2] + 1, max(1, round(size / 16))
        inks, below = np.full(run.cover.shape, ink, np.float32), baseline + randint(1, 1 + int(size / 9)) - (chance() < .1)
        if kind < .04:  # a selection, or a block cursor
            start, end = choice([(start, end), (int(left) - 1, int(right) + 1)])
            shade = ink if chance() < .3 else ground()
            self.fill(start, baseline - size * .95, end, baseline + size * .25, shade)
            inks[:, max(0, start - x):end - x] = 0 if shade > 150 else 255
        elif kind < .07:  # another colour from a space on
            spaces = [int(a) for c, a, _ in run.marks if c == SPACE]
            inks[:, choice(spaces or [0]):] = style.paper + (ink - style.paper) * uniform(.4, 1)
        line = self.canvas[min(len(self.canvas) - 1, baseline - int(size / 3))].tolist()
        marks = [(c, x + a, x + b, float(inks[0, int((a + b) / 2)]), line[min(len(line) - 1, max(0, int(x + (a + b) / 2)))]) for c, a, b in run.marks]
        if .07 < kind < .11:  # a shadow, or an engraved look
            self.paint(run.cover * uniform(.4, 1), x + randint(0, 1), top + 1, 255 if ink < style.paper else 0)
        self.paint(run.cover, x, top, inks)
        if .11 < kind < .18:
            self.fill(*choice([(left, below, right), (left, below, right), (start, below, end)]), below + pen, ink)
        elif .18 < kind < .23:
            self.fill(start, below, x + inked[first][2] + 1, below + pen, ink)
        elif .23 < kind < .25:
            self.fill(left, baseline - int(size * .33), right, baseline - int(size * .33) + pen, ink)
        elif .25 < kind < .30:
            at = choice([int(right) + randint(-1, 1), int(right), start - 1, int(left) - randint(1, 2)])
            self.fill(at, baseline - size * uniform(.88, 1.05), at + choice([1, 1, 1, 2]), baseline + size * uniform(.2, .32) + 1, ink)
        elif .30 < kind < .31:
            for dot in range(int(left), int(right), 2):
                self.fill(dot, below + dot // 2 % 2, dot + 1, below + dot // 2 % 2 + 1, ink)
        if chance() < .03:  # a pointer that touches the line, and hides none of it
            cover, shades = pictures.pointer(randint(16, 24))
            self.paint(cover, *choice([(int(right) + randint(0, 8), baseline - randint(0, 16)), (start, baseline + randint(-1, 2))]), shades)
        return marks

    def paragraph(self, style: "Style", y: int, bottom: int) -> int:
        size, width = style.strike.size, self.canvas.shape[1]
        pitch, left = round(size * choice([uniform(1, 1.25), uniform(1.15, 1.7)])), choice([0, 1, randint(-20, 10), randint(0, width // 2)])
        for _ in range(randint(1, 5)):
            if y + size * 1.2 > bottom:
                break
            row = Row(y + round(size * .92), style.strike.cap)
            run = style.run(choice([1, 2, 4, 6]), width - left + choice([-2, 20]))
            row.captions.append(self.write(style, run, left, int(row.baseline), style.ink))
            self.rows.append(row)
            y += pitch
        return y + max(0, round(size * 1.2) - pitch)

    def icon(self, x: int, middle: float, size: float, ink: float) -> int:
        cover, shade = pictures.icon(max(8, round(size)), ink)
        self.paint(cover, x, round(middle - len(cover) / 2), shade)
        self.icons.append((x, middle, max(8, *cover.shape)))
        return x + cover.shape[1]

    def controls(self, style: "Style", y: int, bottom: int) -> int:
        size, width = style.strike.size, self.canvas.shape[1]
        height = min(bottom - y, round(size * choice([uniform(1.3, 2.5), uniform(1.3, 3.6)])))
        row = Row(y + round((height + style.strike.cap) / 2), style.strike.cap)
        x, icons, gap = randint(0, 40), choice([0, .3, .3, .9]), max(size * .85, style.strike.space * 2.2)
        while x < width - size:
            if chance() < icons * .7:
                x = self.icon(x, y + height / 2, min(height, size * uniform(1, 2)), style.ink) + randint(3, 16)
                continue
            run, boxed = style.run(1, min(width - x + 10, size * uniform(4, 16))), chance() < .4
            pad, inner = (choice([2, 3, randint(3, 20)]) if boxed else 0), style
            icon = round(min(height - 2, size * uniform(.9, 1.5))) if chance() < icons else 0
            between = round(size * uniform(.2, .7)) if icon else 0
            right = x + 2 * pad + int(run.marks[-1][2] - run.marks[0][1]) + 1 + icon + between + (randint(0, 50) if boxed and chance() < .3 else 0)
            if boxed:
                paper = choice([ground(), min(255, max(0, style.paper + uniform(-25, 25)))])
                inner = Style(style.strike, style.language, paper, ink_on(paper))
                corner = choice([0, 0, 2, 3, min(pad, height // 2)])
                self.fill(x + corner // 3, y + 1, right - corner // 3, y + height - 1, paper)
                if chance() < .8:
                    self.frame(x, y, right, y + height, ink_on(style.paper), choice([1, 1, 1, 2]), corner)
            ink, before = inner.ink if chance() < .8 else ink_on(inner.paper), chance() < .75
            if icon:
                self.icon(x + pad if before else right - pad - icon, y + height / 2, icon, ink)
            row.captions.append(self.write(inner, run, x + pad + (icon + between) * before, int(row.baseline), ink))
            x = right + (randint(2, 14) if boxed and chance() < .6 else round(gap * choice([1, uniform(1, 2), uniform(1, 7)])))
            x += round(gap) if boxed and abs(inner.paper - style.paper) < 12 else 0
        self.rows.append(row)
        return y + height

    def keys(self, style: "Style", y: int, bottom: int) -> int:
        """Roomy buttons or tiles, each with a few characters of its own size."""
        width, height = self.canvas.shape[1], min(bottom - y, round(style.strike.size * uniform(2, 4.5)))
        x, kind = randint(0, 30), chance()
        while x < width - height:
            strike = style.strike if style.language or chance() < .5 else choice(self.pool)
            strike = strike if strike.cap >= self.least_cap and strike.size * 1.4 < height else style.strike
            paper = choice([ground(), min(255, max(0, style.paper + uniform(-30, 30)))]) if kind < .8 else style.paper
            run = strike.draw(choice([words.some("0123456789", 1, 1), words.some("0123456789", 1, 2), words.some(words.PRINTABLE, 1, 2)]), height * 2)
            inner = Style(strike, style.language, paper, ink_on(paper))
            run = run if run and chance() < .7 else inner.run(1, height * 2)
            wide = run.marks[-1][2] - run.marks[0][1]
            room = round(max(height * choice([1, uniform(1, 2)]), wide + strike.size * 2))
            if kind < .8:
                self.paint(pictures.rounded(room, height, choice([0, 4, 6, height // 2])), x, y, paper)
            else:
                inner.ink = style.ink
            row = Row(y + round((height + strike.cap) / 2), strike.cap)
            row.captions.append(self.write(inner, run, x + round((room - wide) / 2), int(row.baseline), inner.ink))
            self.rows.append(row)
            x += room + randint(2, 14)
        return y + height

    def table(self, style: "Style", y: int, bottom: int) -> int:
        size, width = style.strike.size, self.canvas.shape[1]
        pitch, rule = round(size * uniform(1.2, 1.8)), style.paper + (style.ink - style.paper) * choice([uniform(.12, .4), uniform(.3, 1)])
        edges = [randint(-10, 20)]
        while edges[-1] < width:
            edges.append(edges[-1] + round(size * uniform(2.2, 8)))
        numbers, pad, align = chance() < .55, choice([1, 2, 2, 3, 6]), choice([0, 1, 1, .5, -1, -1])
        for _ in range(randint(1, 5)):
            if y + pitch > bottom:
                break
            row = Row(y + round((pitch + style.strike.cap) / 2), style.strike.cap)
            for left, right in zip(edges, edges[1:], strict=False):
                self.frame(left, y, right + 1, y + pitch + 1, rule)
                if chance() < .85:
                    run = style.run(0 if numbers else 1, max(right - left - 2 * pad - 1, size * 1.5))
                    slack = right - left - 2 * pad - 1 - (run.marks[-1][2] - run.marks[0][1])
                    if slack >= -1:
                        x = left + 1 + pad + int(slack * (randint(0, 1) if align < 0 else align))
                        row.captions.append(self.write(style, run, x, int(row.baseline), style.ink))
                if chance() < .1:  # the active cell, whose frame may touch its text
                    self.frame(left - 1, y - 1, right + 2, y + pitch + 2, ink_on(style.paper), randint(2, 3))
                    self.fill(right - 2, y + pitch - 2, right + 3, y + pitch + 3, style.ink)
            self.rows.append(row)
            y += pitch
        return y + 2


@dataclass
class Style:
    strike: Strike
    language: str  # of another script, or empty
    paper: float
    ink: float

    def run(self, captions: int, room: float) -> Run:
        """So many captions run together, or for none a number."""
        room = max(room, self.strike.size * 2)
        while True:
            if self.language:
                text = words.other_script(self.language) + (" " + words.caption() if chance() < .15 else "")
            else:
                text = words.number() if captions == 0 else " ".join(words.caption() for _ in range(captions))
                captions -= captions > 2
            run = self.strike.draw(text, room)
            if run:
                return run
