"""Draws forms with Qt Quick Controls 6. Usage: draw_qml.py FOLDER COUNT STYLE[:dark], with the scale in QT_SCALE_FACTOR.

It needs an X display with OpenGL. A process can have only one style.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import forms
from PyQt6.QtCore import QPointF
from PyQt6.QtGui import QFont
from PyQt6.QtQml import QQmlApplicationEngine
from PyQt6.QtQuick import QQuickItem
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

CHECK_STATES = {"off": "Unchecked", "mixed": "PartiallyChecked", "on": "Checked"}
folder, count, style = sys.argv[1:]
name, _, dark = style.partition(":")
scale, theme = float(os.environ["QT_SCALE_FACTOR"]), "Dark" if dark else "Light"
os.environ.update(QT_QPA_PLATFORM="xcb", QT_QUICK_CONTROLS_STYLE=name, QT_QUICK_CONTROLS_MATERIAL_VARIANT="Dense",
                  QT_QUICK_CONTROLS_MATERIAL_THEME=theme, QT_QUICK_CONTROLS_UNIVERSAL_THEME=theme)


def control(g: forms.Gadget) -> str:
    caption, checked, wide = f"text: {json.dumps(g.caption)}", f"checked: {json.dumps(g.state == 'on')}", "Layout.preferredWidth: 240"
    kind, properties = {
        "tab": ("TabButton", caption),
        "button": ("Button", caption),
        "label": ("Label", caption),
        "field": ("TextField", f"text: {json.dumps(g.text)}; {wide}"),
        "dropdown": ("ComboBox", f"model: {json.dumps([g.text])}; {wide}"),
        "tickbox": ("CheckBox", f"{caption}; checkState: Qt.{CHECK_STATES.get(g.state)}"),
        "radio": ("RadioButton", f"{caption}; {checked}"),
        "switch": ("Switch", f"{caption}; {checked}"),
        "slider": ("Slider", f"value: {g.percent / 100}; {wide}"),
        "progressbar": ("ProgressBar", f"value: {g.percent / 100}; {wide}")}[g.role]
    # The truth has the caption as it is written, and not in capitals.
    return f'{kind} {{ objectName: "{id(g)}"; enabled: {json.dumps(g.enabled)}; font.capitalization: Font.MixedCase; {properties} }}\n'


def row(form: forms.Form, gadgets: list[forms.Gadget]) -> str:
    first, controls = gadgets[0], "".join(map(control, gadgets))
    if first.role not in forms.LABELLED or first.role == "switch":
        return f"RowLayout {{ spacing: 16\n{controls} }}\n"
    label = f"Label {{ text: {json.dumps(first.caption + form.colon)}; Layout.preferredWidth: 140 }}"
    return f"{'Column' if form.above else 'Row'}Layout {{ {label}\n{controls} }}\n"


def source(form: forms.Form) -> str:
    front = [tab.state for tab in form.tabs].index("on")
    return f"""import QtQuick\nimport QtQuick.Controls\nimport QtQuick.Layouts
        ApplicationWindow {{ visible: true; width: 560; height: page.implicitHeight + 90
            {"footer" if form.side == "bottom" else "header"}: TabBar {{ currentIndex: {front}\n{"".join(map(control, form.tabs))} }}
            ColumnLayout {{ id: page; x: 16; y: 16; spacing: 6\n{"".join(row(form, gadgets) for gadgets in form.rows)} }} }}"""


def box_of(item: Any) -> forms.Box:
    corner = item.mapToScene(QPointF())
    return round(corner.x() * scale), round(corner.y() * scale), round(item.width() * scale), round(item.height() * scale)


def draw(form: forms.Form, stem: Path) -> None:
    app.setFont(QFont(form.font, form.points))
    engine = QQmlApplicationEngine()
    engine.loadData(source(form).encode())
    window: Any = engine.rootObjects()[0]
    items = [(g, window.findChild(QQuickItem, str(id(g)))) for g in form.gadgets()]
    window.requestActivate()
    next(item for g, item in items if g.role == "field" and g.state == "on").forceActiveFocus()
    shots: list[Any] = []
    while len(shots) < 2 or shots[-1] != shots[-2]:
        QTest.qWait(300)
        shots.append(window.grabWindow())
    for g, item in items:
        g.box, g.in_column = box_of(item), False
    shots[-1].save(f"{stem}.png")
    forms.save(stem, form.gadgets())
    window.close()


app = QApplication([])
app.setCursorFlashTime(0)
for number in range(int(count)):
    label = f"qt6_Quick{name}{dark}_{scale}_{number}"
    draw(forms.make(label), Path(folder, label))
