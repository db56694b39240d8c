"""Seeded forms for each toolkit to draw, and the format in which a screen's truth is saved."""

import json
import random
from dataclasses import asdict, dataclass
from pathlib import Path

CAPTIONS = """Name|Surname|Host|Port|User name|Password hint|Folder|Language|Country|Paper size|Quality|Volume|Brightness|Copies|Title|Author|
Encrypt|Encrypt backups|Remember me|Show grid|Show hidden files|Wrap lines|Start at login|Use proxy|Notify|Landscape|Portrait|Daily|Weekly|Monthly|
Spacing|Margin|Timeout|Address|Subject|Keep history|Autosave|Download|Upload|Format|Zoom|Region|Owner|Group|Priority|Category""".replace("\n", "").split("|")
BUTTONS = ["Save", "Don't Save", "Save As", "Delete", "Delete All", "OK", "Cancel", "Apply", "Next", "Back", "Help", "Close", "Reset"]
TABS = ["General", "Network", "Display", "Advanced", "Privacy", "Fonts"]
VALUES = ["", "", "alpha", "little hill", "192.168.1.20", "Quarterly report", "Illinois"]
FONTS = ["DejaVu Sans", "Liberation Sans", "Cantarell", "Open Sans", "Carlito"]
# A label with an icon before it is no tick box.
ICONS = ["folder", "dialog-information", "document-save", "edit-find", "media-record", "media-playback-stop", "window-close", "text-x-generic"]
Box = tuple[int, int, int, int]


@dataclass
class Gadget:
    role: str
    caption: str
    enabled: bool = True
    state: str = ""  # on, off or mixed; a field that has the focus is on
    text: str = ""
    percent: int = 0
    box: Box = (0, 0, 0, 0)
    # Training needs more: the tick box, circle or track alone, a slider's knob, and the height of a capital.
    part: Box | None = None
    knob: Box | None = None
    cap: float = 0
    in_column: bool = False  # of a tab


@dataclass
class Form:
    tabs: list[Gadget]
    rows: list[list[Gadget]]
    above: bool  # whether captions stand above their boxes
    colon: str
    font: str
    points: int
    hovered: Gadget
    side: str  # of the page, on which its tabs are

    def gadgets(self) -> list[Gadget]:
        return self.tabs + [gadget for row in self.rows for gadget in row]


LABELLED = {"field", "dropdown", "switch", "slider", "progressbar"}


def make(seed: str, switches: bool = True) -> Form:
    rng = random.Random(seed)
    captions = rng.sample(CAPTIONS, len(CAPTIONS))

    def one(role: str, state: str = "", text: str = "") -> Gadget:
        return Gadget(role, captions.pop(), role == "progressbar" or rng.random() > .2, state, text, rng.randrange(101))

    rows = [[one("field", "off", rng.choice(VALUES))] for _ in range(3)]
    rows += [[one("dropdown", text=rng.choice(VALUES[2:]))], [one("slider")], [one("progressbar")]]
    rows += [[one("tickbox", rng.choice(["on", "on", "off", "off", "mixed"])) for _ in range(2)] for _ in range(2)]
    rows += [[one("radio", state) for state in rng.sample(["on", "off", "off"], 3)]]
    rows += [[one("switch", rng.choice(["on", "off"]))] for _ in range(2 * switches)]
    rows += [[one("label", text=icon) for icon in rng.sample(ICONS, 2)]]
    hovered = rng.choice(rng.choice(rows[6:9]))
    rows[0][0].enabled, rows[0][0].state = True, "on"
    rng.shuffle(rows)
    rows += [[Gadget("button", caption, rng.random() > .3) for caption in rng.sample(BUTTONS, 4)]]
    tabs = [Gadget("tab", caption, state="off") for caption in rng.sample(TABS, rng.randint(2, 4))]
    rng.choice(tabs).state = "on"
    form = Form(tabs, rows, rng.random() < .3, rng.choice(["", ":"]), rng.choice(FONTS), rng.randint(9, 11), hovered, rng.choice(["top", "top", "bottom", "left"]))
    for tab in tabs:
        tab.in_column = form.side == "left"
    return form


def save(stem: Path, gadgets: list[Gadget]) -> None:
    """Writes the truth that belongs to the picture stem.png. A box is left, top, width and height."""
    Path(f"{stem}.json").write_text(json.dumps([asdict(gadget) for gadget in gadgets]) + "\n", encoding="utf-8")
