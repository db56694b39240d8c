"""Shows a table that is wider and longer than its box, and a tree with long branches. Usage: ledger.py LOG"""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

MONTHS = ["January", "February", "March", "April", "June", "August", "September", "October"]
FRUITS = ["Apple", "Banana", "Cherry", "Grape", "Lemon", "Mango", "Peach", "Pear", "Plum", "Quince"]


def log(view: Gtk.TreeView, path: Gtk.TreePath, column: Gtk.TreeViewColumn) -> None:
    with open(sys.argv[1], "a") as file:
        print(column.get_title(), path, file=file)


def show(caption: str, store: Gtk.TreeModel, headings: list[str]) -> None:
    view = Gtk.TreeView(model=store, activate_on_single_click=True)
    for index, heading in enumerate(headings):
        view.append_column(Gtk.TreeViewColumn(heading, Gtk.CellRendererText(xpad=10), text=index))
    view.connect("row-activated", log)
    scroller = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN, width_request=340, height_request=170, overlay_scrolling=False)
    scroller.add(view)
    page.add(Gtk.Label(label=caption, xalign=0))
    page.add(scroller)


page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8, margin=16)
prices = Gtk.ListStore(*[str] * (1 + len(MONTHS)))
for row, fruit in enumerate(FRUITS):
    prices.append([fruit] + [str(100 * row + month + 221) for month in range(len(MONTHS))])
show("Prices", prices, ["Fruit", *MONTHS])

crates = Gtk.TreeStore(str)
for town, held in ("Dover", FRUITS), ("Leeds", [*FRUITS, "Tomato"]):
    parent = crates.append(None, [town])
    for fruit in held:
        crates.append(parent, [fruit])
show("Crates", crates, ["Place"])

window = Gtk.Window(title="Ledger")
window.add(page)
window.show_all()
Gtk.main()
