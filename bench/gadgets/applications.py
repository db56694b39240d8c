"""Saves dialogs of real applications, with their truth from AT-SPI. Usage: dbus-run-session applications.py FOLDER LABEL APPLICATION...

It needs an X display with a window manager, and tall enough for each dialog. LABEL names the look, which the environment sets.
Scale Qt with QT_FONT_DPI, since under QT_SCALE_FACTOR it does not give places in pixels.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import forms
import pyatspi
from PIL import ImageGrab

# Each has its toolkit, its command, and the keys that open each of some dialogs.
APPLICATIONS = {
    "calc": ("libreoffice", ["localc", "--norestore", "--nologo"], ["ctrl+1", "ctrl+h", "ctrl+p", "ctrl+k", "alt+o p"]),
    "writer": ("libreoffice", ["lowriter", "--norestore", "--nologo"], ["alt+o a", "ctrl+F12", "alt+shift+p"]),
    "pluma": ("gtk3", ["pluma"], ["ctrl+h", "alt+e Up Return"]),
    "terminal": ("gtk3", ["xfce4-terminal", "--disable-server"], ["alt+e Up Return"]),
    "mousepad": ("gtk3", ["mousepad"], ["ctrl+r", "alt+e Up Return"]),
    "geany": ("gtk3", ["geany", "--new-instance"], ["ctrl+h", "ctrl+shift+f", "ctrl+alt+p"]),
    "featherpad": ("qt5", ["featherpad", "--standalone"], ["ctrl+shift+p"]),
    "draw": ("libreoffice", ["lodraw", "--norestore", "--nologo"], ["ctrl+h", "ctrl+k"]),
    "impress": ("libreoffice", ["loimpress", "--norestore", "--nologo"], ["alt+s Up Return", "alt+f i", "alt+t a", "ctrl+p", "alt+f e e"]),
    "thunar": ("gtk3", ["thunar"], ["alt+e Up Return"]),
    "qpdfview": ("qt5", ["qpdfview"], ["alt+e Up Return"]),
}
ROLES = {"push button": "button", "check box": "tickbox", "radio button": "radio", "page tab": "tab",
         "text": "field", "spin button": "field", "combo box": "dropdown"}


def shown(node: Any) -> Iterator[Any]:
    for child in node:
        if child and child.getState().contains(pyatspi.STATE_SHOWING):
            yield child
            if "table" not in child.getRoleName() and child.getRoleName() not in ("combo box", "menu bar"):
                yield from shown(child)


def active_window() -> Any:
    return next((w for app in pyatspi.Registry.getDesktop(0) if app for w in app if w and w.getState().contains(pyatspi.STATE_ACTIVE)), None)


def box_of(node: Any) -> Any:
    return node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)


def in_view(node: Any) -> bool:
    """A gadget that is scrolled out of sight still counts as showing. GTK's pages are children of their tabs."""
    box, parent = box_of(node), node.parent
    while parent and parent.getRoleName() != "application":
        outer = box_of(parent)
        within = outer.y <= box.y + 2 <= box.y + box.height - 2 <= outer.y + outer.height and outer.x <= box.x + 2 <= box.x + box.width - 2 <= outer.x + outer.width
        if parent.getRoleName() != "page tab" and outer.height > 1 and not within:
            return False
        parent = parent.parent
    return True


def gadget_of(node: Any, origin: Any) -> forms.Gadget | None:
    if not (role := ROLES.get(node.getRoleName())):
        return None
    caption, states, box = node.name, node.getState(), box_of(node)
    if role in forms.LABELLED:
        labels = [r.getTarget(0) for r in node.getRelationSet() if r.getRelationType() == pyatspi.RELATION_LABELLED_BY]
        caption = labels[0].name if labels and labels[0].getState().contains(pyatspi.STATE_SHOWING) else ""
    # A button that is about square shows an icon in place of its name.
    if not caption or box.x < 0 or role == "button" and box.width < 1.5 * box.height:
        return None
    # Qt 5 calls the tab in front focused.
    on = any(map(states.contains, [pyatspi.STATE_SELECTED, pyatspi.STATE_FOCUSED] if role == "tab" else [pyatspi.STATE_CHECKED]))
    state = "" if role in ("button", "field", "dropdown") else "mixed" if states.contains(pyatspi.STATE_INDETERMINATE) else "on" if on else "off"
    return forms.Gadget(role, caption.strip().rstrip(":.…"), states.contains(pyatspi.STATE_SENSITIVE), state,
                        box=(box.x - origin.x, box.y - origin.y, box.width, box.height))


def save(window: Any, stem: str) -> None:
    time.sleep(1.5)
    area = box_of(window)
    gadgets = [g for node in shown(window) if (g := gadget_of(node, area)) and in_view(node)]
    ImageGrab.grab((area.x, area.y, area.x + area.width, area.y + area.height)).save(stem + ".png", compress_level=1)
    # A caption that is there twice needs an anchor, which only a script can give.
    forms.save(Path(stem), [g for g in gadgets if sum(other.caption == g.caption for other in gadgets) == 1])


def await_window(other_than: Any, seconds: int) -> Any:
    for _ in range(2 * seconds):
        if (window := active_window()) and window != other_than:
            return window
        time.sleep(.5)
    return None


def visit(name: str, stem: str) -> None:
    toolkit, command, openers = APPLICATIONS[name]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = os.environ | {"HOME": home, "SAL_USE_VCLPLUGIN": "gtk3", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        process = subprocess.Popen(command, env=environment, start_new_session=True, stderr=subprocess.DEVNULL)
        try:
            await_window(None, 90)
            time.sleep(5)
            subprocess.run(["xdotool", "key", "Escape", "sleep", "2", "mousemove", "0", "0"], check=True)
            main = await_window(None, 10)
            for i, keys in enumerate(openers):
                subprocess.run(["xdotool", "key", "--delay", "700", *keys.split()], check=True)
                if not (dialog := await_window(main, 15)):
                    subprocess.run(["xdotool", "key", "Escape"], check=True)
                    continue
                books = [node for node in shown(dialog) if node.getRoleName() == "page tab list"][:1]
                for page in range(books[0].childCount if books else 1):
                    if books:
                        # LibreOffice moves tabs between two rows.
                        if page >= books[0].childCount or (tab := box_of(books[0][page])).x < 0:
                            continue
                        subprocess.run(["xdotool", "mousemove", str(tab.x + tab.width // 2), str(tab.y + tab.height // 2), "click", "1", "mousemove", "0", "0"], check=True)
                    save(dialog, stem.format(toolkit=toolkit) + f"_{i}{page}")
                subprocess.run(["xdotool", "key", "Escape"], check=True)
                await_window(dialog, 10)
        finally:
            os.killpg(process.pid, 15)


folder, label, *names = sys.argv[1:]
for application in names:
    visit(application, f"{folder}/{{toolkit}}_{application}_{label}")
