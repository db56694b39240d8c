"""Draws an icon theme in several looks. Usage: draw_icons.py FOLDER SIZE SVG...

Files that draw one picture count as one icon. The last two looks have only icons that are greyed or selected.
"""

import re
import sys
from pathlib import Path
from typing import Any

import gi
import sheet
from PIL import Image, ImageChops, ImageDraw, ImageFont

gi.require_version("GdkPixbuf", "2.0")
from gi.repository import GdkPixbuf  # noqa: E402

ACROSS, MOST = 20, 400
LIGHT, DARK, ACCENT = "#f6f5f4", "#303030", "#3584e4"
# The name, the scale, the stretch, the ground and the state.
LOOKS = [("100", 1, 1, LIGHT, ""), ("dark", 1, 1, DARK, ""), ("125", 1.25, 1, LIGHT, ""), ("200dark", 2, 1, DARK, ""), ("150wide", 1.5, 4 / 3, LIGHT, ""),
         ("greyed", 1, 1, LIGHT, " greyed"), ("selected", 1, 1, LIGHT, " selected")]


def render(path: Path, size: int, light_ink: bool) -> Any:
    source = path.read_text(encoding="utf-8")
    source = re.sub(r"(ColorScheme-Text\s*{\s*color:\s*)#\w+", r"\1" + ("#eeeeec" if light_ink else "#2e3436"), source)
    loader = GdkPixbuf.PixbufLoader.new_with_type("svg")
    loader.set_size(size, size)
    loader.write(source.encode())
    loader.close()
    pixels = loader.get_pixbuf()
    icon = Image.frombytes("RGBA", (size, size), pixels.get_pixels(), "raw", "RGBA", pixels.get_rowstride())
    if "symbolic" in path.name:
        icon = Image.merge("RGBA", (*Image.new("RGB", icon.size, "#eeeeec" if light_ink else "#2e3436").split(), icon.getchannel("A")))
    return icon


def distinct(paths: list[Path], size: int) -> list[Path]:
    """Drops each icon that an earlier one draws too, if at another place in its square."""
    kept: dict[Path, Any] = {}
    for path in paths:
        icon = render(path, 2 * size, False)
        flat = Image.alpha_composite(Image.new("RGBA", icon.size, LIGHT), icon).crop(icon.getbbox()).convert("RGB").resize((size, size))
        if icon.getbbox() and all(max(ImageChops.difference(flat, other).tobytes()) > 32 for other in kept.values()):
            kept[path] = flat
        if len(kept) == MOST:
            break
    return list(kept)


def main(folder: Path, size: int, paths: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    paths = distinct(paths, size)
    for name, scale, stretch, ground, state in LOOKS:
        side = round(size * scale)
        # A selection must be the exception on its screen.
        pitch, shown = 4 * side if state == " selected" else 5 * side // 2, paths[::4] if state else paths
        across = ACROSS // 2 if state else ACROSS
        page, things = Image.new("RGBA", (pitch * (across + 1), pitch * (len(shown) // across + 2) + 40), ground), []
        pen, font = ImageDraw.Draw(page), ImageFont.truetype("DejaVuSans.ttf", round(13 * scale))
        for i, word in enumerate(["File", "Edit", "View", "Tools", "Window", "Help"]):
            pen.text((10 + i * 80 * scale, 6), word, "#eeeeec" if ground == DARK else "#2e3436", font)
        for i, path in enumerate(shown):
            x, y, icon = pitch * (i % across + 1), pitch * (i // across + 1) + 20, render(path, side, ground == DARK or state == " selected")
            if state == " greyed":
                icon.putalpha(icon.getchannel("A").point(lambda alpha: alpha // 2))
            if state == " selected":
                pen.rectangle((x - 6, y - 6, x + side + 5, y + side + 5), ACCENT)
            page.alpha_composite(icon, (x, y))
            box = round((x - 4) * stretch), y - 4, round((side + 8) * stretch), side + 8
            things.append(sheet.Thing("icon", path.stem + state, box, cut=name == "100"))
        page.resize((round(page.width * stretch), page.height), Image.Resampling.BILINEAR).convert("RGB").save(folder / f"{name}.png", compress_level=1)
        sheet.save(folder / name, things)


main(Path(sys.argv[1]), int(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
