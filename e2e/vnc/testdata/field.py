"""A GTK window with a text field over a button. It prints what it is given."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def submit(field: Gtk.Entry) -> None:
    print(f"<{field.get_text()}>", flush=True)
    field.set_text("")


field, button = Gtk.Entry(), Gtk.Button(label="Apply")
field.connect("activate", submit)
button.connect("clicked", lambda _: print("clicked", flush=True))
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.pack_start(field, False, False, 0)
column.pack_start(button, True, True, 0)
window = Gtk.Window(title="field", default_width=800)
window.connect("draw", lambda *_: print("drawn", flush=True))
window.add(column)
window.show_all()
Gtk.main()
