"""Draws forms with Qt. Usage: draw_qt.py 5|6 FOLDER COUNT STYLE[:dark]..., with the scale in QT_SCALE_FACTOR.

The style kvantum:THEME needs an XDG_CONFIG_HOME of its own, in which the theme is chosen.
"""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

import forms

version, folder, count, *styles = sys.argv[1:]
Core, Gui, Q = (importlib.import_module(f"PyQt{version}.Qt{name}") for name in ("Core", "Gui", "Widgets"))
scale = float(os.environ["QT_SCALE_FACTOR"])


def widget_of(g: forms.Gadget) -> Any:
    if g.role == "field":
        return Q.QLineEdit(g.text)
    if g.role == "button":
        return Q.QPushButton(g.caption)
    if g.role == "label":
        return Q.QToolButton(text=g.caption, icon=Gui.QIcon.fromTheme(g.text), autoRaise=True, toolButtonStyle=Core.Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if g.role == "dropdown":
        w = Q.QComboBox()
        w.addItem(g.text)
    elif g.role == "tickbox":
        w = Q.QCheckBox(g.caption)
        w.setCheckState(Core.Qt.CheckState(["off", "mixed", "on"].index(g.state)))
    elif g.role == "radio":
        w = Q.QRadioButton(g.caption, checked=g.state == "on")
    else:
        w = Q.QSlider(Core.Qt.Orientation.Horizontal) if g.role == "slider" else Q.QProgressBar()
        w.setRange(0, 100)
        w.setValue(g.percent)
    return w


def box_of(w: Any, rect: Any) -> forms.Box:
    corner = w.mapTo(w.window(), rect.topLeft())
    return round(corner.x() * scale), round(corner.y() * scale), round(rect.width() * scale), round(rect.height() * scale)


def measure(g: forms.Gadget, w: Any) -> None:
    element = {"tickbox": "SE_CheckBoxIndicator", "radio": "SE_RadioButtonIndicator", "progressbar": "SE_ProgressBarGroove"}.get(g.role)
    if not element and g.role != "slider":
        return
    option = {"slider": Q.QStyleOptionSlider, "progressbar": Q.QStyleOptionProgressBar}.get(g.role, Q.QStyleOptionButton)()
    w.initStyleOption(option)
    if element:
        g.part = box_of(w, w.style().subElementRect(getattr(Q.QStyle.SubElement, element), option, w))
    else:
        g.knob = box_of(w, w.style().subControlRect(Q.QStyle.ComplexControl.CC_Slider, option, Q.QStyle.SubControl.SC_SliderHandle, w))


def draw(form: forms.Form, stem: Path) -> None:
    app.setFont(Gui.QFont(form.font, form.points))
    window, tabs, page = Q.QWidget(), Q.QTabWidget(), Q.QWidget()
    # Qt turns the captions of tabs in a column on their side, so programs use a list there.
    column, both, layout, widgets = Q.QListWidget(maximumWidth=130, spacing=2), Q.QHBoxLayout(window), Q.QFormLayout(page), []
    if form.side == "left":
        both.addWidget(column)
        tabs.tabBar().hide()
    elif form.side == "bottom":
        tabs.setTabPosition(Q.QTabWidget.TabPosition.South)
    both.addWidget(tabs)
    if form.above:
        layout.setRowWrapPolicy(Q.QFormLayout.RowWrapPolicy.WrapAllRows)
    for tab in form.tabs:
        tabs.addTab(page if tab.state == "on" else Q.QWidget(), tab.caption)
        column.addItem(tab.caption)
    tabs.setCurrentWidget(page)
    column.setCurrentRow(tabs.currentIndex())
    for row in form.rows:
        line = Q.QHBoxLayout()
        for g in row:
            w = widget_of(g)
            w.setEnabled(g.enabled)
            w.setAttribute(Core.Qt.WidgetAttribute.WA_UnderMouse, g is form.hovered)
            line.addWidget(w)
            widgets.append((g, w))
        layout.addRow(*[row[0].caption + form.colon] * (row[0].role in forms.LABELLED), line)
    window.resize(480 + 130 * (form.side == "left"), 300)
    window.show()
    window.activateWindow()
    next(w for g, w in widgets if g.role == "field" and g.state == "on").setFocus()
    for _ in range(5):
        app.processEvents()
    bar, rect_of = (column.viewport(), lambda i: column.visualItemRect(column.item(i))) if form.side == "left" else (tabs.tabBar(), tabs.tabBar().tabRect)
    for g, w, rect in [(g, w, w.rect()) for g, w in widgets] + [(g, bar, rect_of(i)) for i, g in enumerate(form.tabs)]:
        g.box, g.cap = box_of(w, rect), w.fontMetrics().capHeight() * scale
        measure(g, w)
    window.grab().save(f"{stem}.png")
    forms.save(stem, form.gadgets())
    window.close()


app = Q.QApplication([])
app.setCursorFlashTime(0)
Gui.QIcon.setThemeSearchPaths(["/usr/share/icons"])
Gui.QIcon.setThemeName("Adwaita")
for style in styles:
    name, _, variant = style.partition(":")
    dark = variant == "dark"
    if name == "kvantum":
        settings = Path(os.environ["XDG_CONFIG_HOME"], "Kvantum", "kvantum.kvconfig")
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(f"theme={variant}\n")
    if app.setStyle(name) is None:
        sys.exit(f"Qt {version} has no style {name}")
    app.setPalette(Gui.QPalette(Gui.QColor(53, 53, 53)) if dark else app.style().standardPalette())
    for number in range(int(count)):
        label = f"qt{version}_{name}{variant}_{scale}_{number}"
        draw(forms.make(label, switches=False), Path(folder, label))
