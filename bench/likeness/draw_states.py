"""Has a toolkit draw one caption in each role and state. Usage: draw_states.py gtk|qt|web FOLDER SCALE FONT THEME

A theme may end in :dark. Patterns are cut from the sheets at 100%. GTK needs an X display of 1600x1400 without a window manager.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import sheet

toolkit, folder, zoom, font, style = sys.argv[1:]
scale, (theme, _, dark) = float(zoom), style.partition(":")
stem = Path(folder, f"{Path(theme).parent.name or theme}{dark}_{zoom}")
CAPTION, OTHERS = "Encrypt", ["General", "Network", "Display"]
WIDTH, HEIGHT, ACROSS = 190, 110, 4
KINDS = [(role, state + greyed) for greyed in ("", " greyed") for role, states in (
    ("tickbox", ["on", "off", "mixed"]), ("radio", ["on", "off"]), ("button", ["off"]), ("label", ["off"]), ("field", ["off"])) for state in states]
KINDS += [("button", "on"), ("row", "on"), ("row", "off"), ("tab", "on"), ("tab", "off")]
CORNERS = [(10 + i % ACROSS * WIDTH, 10 + i // ACROSS * HEIGHT) for i in range(len(KINDS))]
SIZE = ACROSS * WIDTH + 20, CORNERS[-1][1] + HEIGHT + 10


def gtk() -> None:
    whole = 2 if scale == 2 else 1
    os.environ["GDK_SCALE"] = str(whole)
    import gi
    from PIL import ImageGrab
    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    def widget(role: str, on: bool) -> Any:
        if role == "radio":
            radio = Gtk.RadioButton(label=CAPTION, group=Gtk.RadioButton())
            radio.set_active(on)
            return radio
        if role == "row":
            rows = Gtk.ListBox(width_request=140)
            for words in OTHERS[0], CAPTION, OTHERS[1]:
                rows.add(Gtk.Label(label=words, xalign=0, margin=3))
            rows.select_row(rows.get_row_at_index(1) if on else None)
            return rows
        if role == "tab":
            book = Gtk.Notebook(height_request=80)
            for words in CAPTION, "Log":
                book.append_page(Gtk.Box(visible=True), Gtk.Label(label=words))
            book.set_current_page(not on)
            return book
        return {"tickbox": Gtk.CheckButton(label=CAPTION, active=on), "button": Gtk.ToggleButton(label=CAPTION, active=on),
                "label": Gtk.Label(label=CAPTION), "field": Gtk.Entry(text=CAPTION, width_chars=12)}[role]

    Gtk.Settings.get_default().set_properties(gtk_theme_name=theme, gtk_application_prefer_dark_theme=bool(dark), gtk_enable_animations=False,
                                              gtk_font_name=f"{font} 10", gtk_xft_dpi=int(96 * 1024 * scale / whole))
    page = Gtk.Fixed(width_request=SIZE[0] * scale / whole, height_request=SIZE[1] * scale / whole)
    for (role, state), (x, y) in zip(KINDS, CORNERS, strict=True):
        w = widget(role, state.startswith("on"))
        w.set_sensitive("greyed" not in state)
        if state.startswith("mixed"):
            w.set_inconsistent(True)
        page.put(w, (x + 10) * scale / whole, (y + 10) * scale / whole)
    window = Gtk.Window(child=page, decorated=False)
    window.show_all()
    for _ in range(10):
        window.get_window().focus(0)
        window.set_focus(None)
        while Gtk.events_pending():
            Gtk.main_iteration()
        time.sleep(.05)
    ImageGrab.grab((0, 0, int(SIZE[0] * scale), int(SIZE[1] * scale))).save(f"{stem}.png")


def qt() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=zoom)
    from PyQt5 import QtGui, QtWidgets

    def widget(role: str, on: bool) -> Any:
        if role == "row":
            rows = QtWidgets.QListWidget()
            rows.addItems([OTHERS[0], CAPTION, OTHERS[1]])
            rows.setCurrentRow(1 if on else -1)
            rows.setFixedSize(140, 85)
            return rows
        if role == "tab":
            book = QtWidgets.QTabWidget()
            for words in CAPTION, "Log":
                book.addTab(QtWidgets.QWidget(), words)
            book.setCurrentIndex(not on)
            book.setFixedSize(170, 80)
            return book
        if role in ("label", "field"):
            return {"label": QtWidgets.QLabel, "field": QtWidgets.QLineEdit}[role](CAPTION)
        w = {"tickbox": QtWidgets.QCheckBox, "radio": QtWidgets.QRadioButton, "button": QtWidgets.QPushButton}[role](CAPTION, checkable=True, autoExclusive=False)
        w.setChecked(on)
        return w

    app = QtWidgets.QApplication([])
    if app.setStyle(theme) is None:
        sys.exit(f"Qt has no style {theme}")
    app.setPalette(QtGui.QPalette(QtGui.QColor(53, 53, 53)) if dark else app.style().standardPalette())
    app.setFont(QtGui.QFont(font, 10))
    window = QtWidgets.QWidget()
    window.resize(*SIZE)
    for (role, state), (x, y) in zip(KINDS, CORNERS, strict=True):
        w = widget(role, state.startswith("on"))
        w.setEnabled("greyed" not in state)
        if state.startswith("mixed"):
            w.setCheckState(1)
        w.setParent(window)
        w.move(x + 10, y + 10)
    window.show()
    window.setFocus()
    for _ in range(5):
        app.processEvents()
    window.grab().save(f"{stem}.png")


def web() -> None:
    def element(role: str, state: str) -> str:
        on, greyed = state.startswith("on"), " disabled" * ("greyed" in state)
        active, held = " active" * on, "filter:brightness(.8)" * (on and theme == "native")
        box = f'<input class="form-check-input {state}" type={role.replace("tick", "check")}{" checked" * on}{greyed}>'
        return {"button": f'<button class="btn btn-default btn-outline-secondary{active}" style="{held}"{greyed}>{CAPTION}</button>',
                "label": f'<span style="{"opacity:.45" * bool(greyed)}">{CAPTION}</span>',
                "field": f'<input class=form-control style="width:140px" value={CAPTION}{greyed}>',
                "row": f'<select size=3 style="width:140px"><option>{OTHERS[0]}<option{" selected" * on}>{CAPTION}<option>{OTHERS[1]}</select>',
                "tab": "" if theme == "native" else f'<ul class="nav nav-tabs"><li class="nav-item{active}"><a class="nav-link{active}" href=#>{CAPTION}</a>'
                       f'<li class="nav-item{" active" * (not on)}"><a class="nav-link{" active" * (not on)}" href=#>Log</a></ul>',
                }.get(role, f'{box} <label class=form-check-label>{CAPTION}</label>')

    cells = "".join(f'<div style="position:absolute;left:{x + 10}px;top:{y + 10}px">{element(*kind)}</div>' for kind, (x, y) in zip(KINDS, CORNERS, strict=True))
    link = "" if theme == "native" else f'<link rel=stylesheet href="{Path(theme).as_uri()}">'
    with tempfile.TemporaryDirectory() as work:
        Path(work, "index.html").write_text(
            f'<!doctype html><html style="color-scheme:{dark or "light"}">{link}<style>* {{font:14px "{font}" !important}}</style>{cells}'
            "<script>for (box of document.querySelectorAll('.mixed')) box.indeterminate = true</script>")
        subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars", f"--user-data-dir={work}",
                        f"--force-device-scale-factor={zoom}", f"--window-size={SIZE[0]},{SIZE[1] + 100}", f"--screenshot={stem}.png", f"file://{work}/index.html"],
                       capture_output=True, check=True)


Path(folder).mkdir(parents=True, exist_ok=True)
{"gtk": gtk, "qt": qt, "web": web}[toolkit]()
sheet.save(stem, [
    sheet.Thing(role, state, (round(x * scale), round(y * scale), round(WIDTH * scale), round(HEIGHT * scale)), CAPTION * (role not in ("tickbox", "radio")), scale == 1)
    for (role, state), (x, y) in zip(KINDS, CORNERS, strict=True)])
