"""Draws forms with Chromium. Usage: draw_web.py FOLDER COUNT SCALE STYLE..., where a style is a class of web.css or a style sheet's path."""

import html
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import forms
from PIL import Image

WIDTH, HEIGHT, ACROSS = 700, 900, 4
CAP, KNOB = .7, 16  # a capital's share of the font's size, and the width of a slider's knob, which the DOM does not give
# Each form is a frame of its own, which gives the page the boxes of its gadgets.
MEASURE = """<script>onload = () => {
  for (const e of document.querySelectorAll("[data-state=mixed]")) (e.control || e).indeterminate = true
  const box = e => (r => [r.x, r.y, r.width, r.height])(e.getBoundingClientRect())
  parent.boxes[name] = [...document.querySelectorAll("[data-state]")].map(e => [box(e), box(e.control || e), parseFloat(getComputedStyle(e).fontSize)])
}</script>"""


def element(g: forms.Gadget, colon: str) -> str:
    mark, off, caption = f'data-state="{g.state}"', "" if g.enabled else "disabled", html.escape(g.caption)
    if g.role == "button":
        kind = "btn-primary" if forms.BUTTONS.index(g.caption) % 2 else "btn-default btn-secondary"
        return f'<button class="btn {kind}" {mark} {off}>{caption}</button>'
    if g.role == "label":
        return f"<span {mark}>{'•▸★'[forms.ICONS.index(g.text) % 3]} <span>{caption}</span></span>"
    if g.role == "tab":
        active = "active" * (g.state == "on")
        return f'<li class="nav-item tab-item {active}"><a class="nav-link {active}" {mark}>{caption}</a></li>'
    if g.role not in forms.LABELLED or g.role == "switch":
        kind, checked = "radio" if g.role == "radio" else "checkbox", "checked" * (g.state == "on")
        return (f'<label class="form-check form-{"switch" if g.role == "switch" else kind}" {mark}>'
                f'<input class=form-check-input type={kind} {checked} {off}><i class=form-icon></i> <span class=form-check-label>{caption}</span></label>')
    return f"<span class=caption>{caption}{colon}</span>" + {
        "field": f'<input type=text class="form-control form-input" value="{g.text}" {mark} {off}>',
        "dropdown": f"<select class=form-select {mark} {off}><option>{g.text}</select>",
        "slider": f"<input type=range class=form-range value={g.percent} {mark} {off}>",
        "progressbar": f"<progress max=100 value={g.percent} {mark}></progress>"}[g.role]


def page(form: forms.Form, style: str) -> str:
    sheets = [Path(__file__).with_name("web.css")] + [Path(style)] * style.endswith(".css")
    rows = "".join(f'<div class="line {"above" * (form.above and row[0].role in forms.LABELLED)}">{"".join(element(g, form.colon) for g in row)}</div>' for row in form.rows)
    links = "".join(f'<link rel=stylesheet href="{sheet.resolve().as_uri()}">' for sheet in sheets)
    kind = {"top": "nav-tabs tab", "bottom": "nav-pills", "left": "nav-pills nav-stacked flex-column"}[form.side]
    tabs, font = "".join(element(g, "") for g in form.tabs), f"font: {2 * form.points - 5}px {form.font}" * ("native" in style)
    return f'<!doctype html><html class="{style}" style="{font}">{links}<body class="tabs-{form.side}"><ul class="nav {kind}">{tabs}</ul><div>{rows}</div>{MEASURE}'


def name_of(style: str) -> str:
    """A style sheet is named after its folder."""
    return Path(style.replace("/css/", "/")).parent.name or style


def zoomed(box: list[float], zoom: float) -> forms.Box:
    left, top, width, height = (round(length * zoom) for length in box)
    return left, top, width, height


def main(folder: str, count: str, scale: str, *styles: str) -> None:
    drawn, zoom = [], float(scale)
    for style in styles:
        for number in range(int(count)):
            label = f"web_{name_of(style)}_{scale}_{number}"
            form = forms.make(label, switches=not re.search("native|bootswatch|bootstrap4", style))
            for g in form.gadgets():
                g.state = "off" if g.role == "field" else g.state  # only one frame could have the focus
            drawn.append((label, form, style))
    frames = "".join(f'<iframe name="{label}" style="float:left;border:0" width={WIDTH} height={HEIGHT} srcdoc="{html.escape(page(form, style))}"></iframe>'
                     for label, form, style in drawn)
    with tempfile.TemporaryDirectory() as work:
        script = "<script>boxes = {}; onload = () => document.title = JSON.stringify(boxes)</script>"
        Path(work, "index.html").write_text(f"<body style='margin:0;width:{ACROSS * WIDTH}px'>{script}{frames}")
        dom = subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars", f"--user-data-dir={work}",
                              f"--force-device-scale-factor={scale}", f"--window-size={ACROSS * WIDTH},{-(-len(drawn) // ACROSS) * HEIGHT + 200}",
                              f"--screenshot={work}/all.png", "--dump-dom", f"file://{work}/index.html"], capture_output=True, text=True, check=True).stdout
        boxes, sheet = json.loads(re.findall("<title>(.*?)</title>", dom)[0]), Image.open(f"{work}/all.png")
        for i, (label, form, _) in enumerate(drawn):
            x, y = i % ACROSS * WIDTH * zoom, i // ACROSS * HEIGHT * zoom
            for g, (box, part, size) in zip(form.gadgets(), boxes[label], strict=True):
                g.box, g.part, g.cap = zoomed(box, zoom), zoomed(part, zoom), size * zoom * CAP
                if g.role == "slider":
                    g.knob = zoomed([box[0] + (box[2] - KNOB) * g.percent / 100, box[1], KNOB, box[3]], zoom)
            bottom = min(max(g.box[1] + g.box[3] for g in form.gadgets()) + 20, HEIGHT * zoom)
            sheet.crop((x, y, x + WIDTH * zoom, y + bottom)).save(Path(folder, label + ".png"), compress_level=1)
            forms.save(Path(folder, label), form.gadgets())


main(*sys.argv[1:])
