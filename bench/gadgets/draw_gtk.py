"""Draws forms with GTK, on a display without a window manager. Usage: draw_gtk.py 3|4 FOLDER COUNT SCALE THEME[:dark]..."""

import importlib
import os
import sys
import time
from pathlib import Path
from typing import Any

import forms
import gi
from PIL import ImageGrab

version, folder, count, scale, *themes = sys.argv[1:]
# GTK scales its gadgets by whole numbers only; desktops make up the rest with larger text.
whole = int(float(scale))
os.environ.update(GDK_SCALE=str(whole), GSK_RENDERER="cairo", GTK_A11Y="none", NO_AT_BRIDGE="1")
gi.require_version("Gtk", f"{version}.0")
Gtk, GLib = (importlib.import_module(f"gi.repository.{name}") for name in ("Gtk", "GLib"))
old = version == "3"


def widget_of(g: forms.Gadget) -> Any:
    if g.role == "field":
        return Gtk.Entry(text=g.text)
    if g.role == "button":
        w = Gtk.Button(label=g.caption)
        w.get_style_context().add_class({"Save": "suggested-action", "OK": "suggested-action", "Delete": "destructive-action"}.get(g.caption, "text-button"))
        return w
    if g.role == "label":
        w = Gtk.Box(spacing=6)
        for child in Gtk.Image(icon_name=g.text + "-symbolic"), Gtk.Label(label=g.caption):
            (w.add if old else w.append)(child)
        return w
    if g.role == "switch":
        return Gtk.Switch(active=g.state == "on", halign=Gtk.Align.START, valign=Gtk.Align.CENTER)
    if g.role == "progressbar":
        return Gtk.ProgressBar(fraction=g.percent / 100, valign=Gtk.Align.CENTER)
    if g.role == "slider":
        return Gtk.Scale(adjustment=Gtk.Adjustment(upper=100, value=g.percent), draw_value=False)
    if g.role == "dropdown":
        w = Gtk.ComboBoxText()
        w.append_text(g.text)
        w.set_active(0)
        return w
    w = (Gtk.RadioButton if old and g.role == "radio" else Gtk.CheckButton)(label=g.caption, inconsistent=g.state == "mixed")
    if g.role == "radio":
        w.other = type(w)()
        (w.join_group if old else w.set_group)(w.other)
    w.set_active(g.state == "on")
    return w


def settle() -> None:
    loop = GLib.MainLoop()
    GLib.timeout_add(150, loop.quit, priority=GLib.PRIORITY_LOW)
    loop.run()


def box_of(w: Any, window: Any) -> forms.Box:
    if old:
        (x, y), width, height = w.translate_coordinates(window, 0, 0), w.get_allocated_width(), w.get_allocated_height()
    else:
        r = w.compute_bounds(window)[1]
        x, y, width, height = r.get_x(), r.get_y(), r.get_width(), r.get_height()
    return int(x * whole), int(y * whole), int(width * whole), int(height * whole)


def measure(g: forms.Gadget, w: Any, window: Any) -> None:
    x, y, _, height = g.box = box_of(w, window)
    g.cap = window.create_pango_layout("H").get_pixel_extents()[0].height * whole
    if g.role in ("tickbox", "radio"):
        g.part = (x, y, box_of(w.get_child(), window)[0] - x - 1, height) if old else box_of(w.get_first_child(), window)
    if g.role == "slider" and old:
        start, end = w.get_slider_range()
        g.knob = x + start * whole, y, (end - start) * whole, height
    elif g.role == "slider":
        g.knob = box_of(next(part for part in w.get_last_child() if part.get_css_name() == "slider"), window)


def draw(form: forms.Form, stem: Path) -> None:
    Gtk.Settings.get_default().set_properties(gtk_font_name=f"{form.font} {form.points}")
    margins = {f"margin_{side}": 12 for side in ("top", "bottom", "start", "end")}
    book, grid = Gtk.Notebook(tab_pos=getattr(Gtk.PositionType, form.side.upper()), **margins), Gtk.Grid(row_spacing=6, column_spacing=12, **margins)
    window, widgets = Gtk.Window(child=book, decorated=False), []
    for tab in form.tabs:
        widgets.append((tab, Gtk.Label(label=tab.caption)))
        book.append_page(grid if tab.state == "on" else Gtk.Box(), widgets[-1][1])
    for y, row in enumerate(form.rows):
        line = Gtk.Box(spacing=10, homogeneous=True, hexpand=True)
        for g in row:
            widgets.append((g, widget_of(g)))
            widgets[-1][1].set_sensitive(g.enabled)
            (line.add if old else line.append)(widgets[-1][1])
        labelled, above = row[0].role in forms.LABELLED, form.above and row[0].role != "switch"
        if labelled:
            grid.attach(Gtk.Label(label=row[0].caption + form.colon, xalign=0), 0, 2 * y + (not above), 1, 1)
        beside = labelled and not above
        grid.attach(line, beside, 2 * y + 1, 2 - beside, 1)
    (window.show_all if old else window.present)()
    book.set_current_page(book.page_num(grid))
    settle()
    if old:
        window.get_window().focus(0)
    next(w for g, w in widgets if g.role == "field" and g.state == "on").grab_focus_without_selecting()
    next(w for g, w in widgets if g is form.hovered).set_state_flags(Gtk.StateFlags.PRELIGHT, False)
    area = 0, 0, window.get_allocated_width() * whole, window.get_allocated_height() * whole
    shots: list[Any] = []
    while len(shots) < 2 or shots[-1].tobytes() != shots[-2].tobytes():
        settle()
        time.sleep(.05)
        shots.append(ImageGrab.grab(area))
    for g, w in widgets:
        measure(g, w, window)
    shots[-1].save(f"{stem}.png", compress_level=1)
    forms.save(stem, form.gadgets())
    window.destroy()


for theme in themes:
    name, _, dark = theme.partition(":")
    if name == "libadwaita":  # it replaces the theme for good, so it must come last
        gi.require_version("Adw", "1")
        Adw = importlib.import_module("gi.repository.Adw")
        Adw.init()
        Adw.StyleManager.get_default().set_color_scheme(Adw.ColorScheme.FORCE_DARK if dark else Adw.ColorScheme.FORCE_LIGHT)
    else:
        Gtk.Settings.get_default().set_properties(gtk_theme_name=name, gtk_application_prefer_dark_theme=bool(dark))
    Gtk.Settings.get_default().set_properties(gtk_enable_animations=False, gtk_cursor_blink=False, gtk_xft_dpi=int(96 * 1024 * float(scale) / whole))
    for number in range(int(count)):
        label = f"gtk{version}_{name}{dark}_{scale}_{number}"
        draw(forms.make(label), Path(folder, label))
