"""Saves a program's enabled menu items, and whether each opens a window, by AT-SPI. Usage: dbus-run-session menus.py RESTART FILE.json LEFT-OUT...

RESTART starts the program afresh. Items with the captions LEFT-OUT are listed, but not chosen.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyatspi
from gi.repository import GLib


def fresh() -> Any:
    desktop = pyatspi.Registry.getDesktop(0)
    desktop.getChildCount()  # starts the bus, which Qt looks for only once
    subprocess.run([sys.argv[1]], check=True)
    while not (programs := [program for program in desktop if program and program.childCount]):
        time.sleep(.3)
    time.sleep(2)
    return programs[-1]


def items(node: Any, path: tuple[str, ...] | None = None) -> Iterator[tuple[tuple[str, ...], Any]]:
    for child in filter(None, node):
        role, state, caption = child.getRoleName(), child.getState(), child.name.strip().rstrip(".…")
        if path is None or role == "popup menu":
            yield from items(child, () if role == "menu bar" else path)
        # Qt calls all items of a closed menu invisible, and disables those that it hides.
        elif caption and state.contains(pyatspi.STATE_SENSITIVE) and (state.contains(pyatspi.STATE_VISIBLE) or node.getRoleName() == "popup menu"):
            yield (*path, caption), child
            yield from items(child, (*path, caption))


def opens_window(path: tuple[str, ...]) -> bool:
    item = next(item for at, item in items(fresh()) if at == path)
    # Qt answers only when a modal dialog has closed, so the window manager is asked.
    with suppress(GLib.GError):
        item.queryAction().doAction(0)
    time.sleep(4)
    return subprocess.check_output(["xprop", "-root", "_NET_CLIENT_LIST"]).count(b"0x") > 1


listed = [(path, item.getRoleName() == "menu item" and not item.childCount) for path, item in items(fresh())]
Path(sys.argv[2]).write_text(json.dumps([{"path": path, "opens": is_command and path[-1] not in sys.argv[3:] and opens_window(path)} for path, is_command in listed]))
