"""How each application is started, what a person does in it (in pixels of the first look), and what its own files then say."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from desk import RIGHT, Desk, Person

PASSWORD = "k7Qw-zebra"


@dataclass
class Session:
    start: Callable[[Desk], None]
    work: Callable[[Person], None]
    outcome: Callable[[Desk], str]


def maximise(desk: Desk, title: str) -> None:
    desk.await_window(title)
    desk.run("xdotool", "search", "--onlyvisible", "--name", title, "windowmove", "0", str(round(24 * desk.look.scale)), "windowsize", str(desk.size[0] - 20), str(desk.size[1] - round(60 * desk.look.scale)))
    time.sleep(3)


def start_keepass(desk: Desk) -> None:
    desk.run("keepassxc-cli", "db-create", "-p", "-t", "100", "vault.kdbx", given=f"{PASSWORD}\n{PASSWORD}\n")
    for verb, *rest in [("add", "-u", f"{name.lower()}-user", name) for name in ("Bank", "Library", "Railway", "Pharmacy")] + [("mkdir", "Archive"), ("mkdir", "Travel")]:
        desk.run("keepassxc-cli", verb, "vault.kdbx", *rest, given=PASSWORD + "\n")
    desk.write(".config/keepassxc/keepassxc.ini", f"[General]\nConfigVersion=2\nSingleInstance=false\nUpdateCheckMessageShown=true\n[GUI]\nApplicationTheme={'dark' if desk.look.dark else 'light'}\n")
    desk.start("keepassxc", "vault.kdbx")
    maximise(desk, "KeePassXC")


def keepass(p: Person) -> None:
    p.type(PASSWORD + "\n", 3)
    p.click(178, 80)  # the Add icon
    p.type("Forum")
    p.click(700, 198)  # Username
    p.type("gardener")
    p.click(800, 277)  # URL
    p.type("forum.example")
    p.click(600, 520)  # Notes
    p.type("Joined in spring")
    p.click(1085, 779, wait=2.5)  # OK
    p.click(900, 220, RIGHT)  # the empty part of a row
    p.click(1000, 392)  # Edit Entry
    p.click(900, 161)  # after the title
    p.type(" card")
    p.click(990, 776, wait=2.5)
    p.drag(510, 250, 95, 162)  # an entry into a group
    p.click(155, 36)  # Groups
    p.move(158, 62)
    p.click(215, 62)  # New Group
    p.type("Hobbies\n", 2.5)
    p.click(250, 162)  # the empty part of a group's row
    p.click(541, 77)  # the Settings icon
    p.scroll(900, 380, -15)
    p.click(1200, 776)  # Cancel
    p.click(505, 160)
    p.click(217, 77)  # the Edit icon
    p.click(700, 520)
    p.type("Closed in May")
    p.click(990, 776, wait=2.5)


def keepass_outcome(desk: Desk) -> str:
    rows = desk.run("keepassxc-cli", "export", "-f", "csv", "vault.kdbx", given=PASSWORD + "\n")
    return re.sub(r'"\d{4}-\d\d-\d\dT[^"]*"', "", rows)


def start_editor(desk: Desk) -> None:
    words = "apples bread carrots dates eggs flour garlic honey jam kale lemons milk nuts olives pepper rice salt tea vinegar walnuts yeast".split()
    desk.write("list.txt", "".join(f"{how} {word}\n" for how in ("buy", "store", "cook") for word in words))
    desk.write(".config/glib-2.0/settings/keyfile", f"[org/gnome/TextEditor]\nstyle-variant='{'dark' if desk.look.dark else 'light'}'\nspellcheck=false\n"
               f"[org/gnome/desktop/interface]\nmonospace-font-name='{desk.look.mono} 11'\n")
    desk.start("dbus-run-session", "gnome-text-editor", "--standalone", "list.txt")
    maximise(desk, "list.txt")


def editor(p: Person) -> None:
    p.click(400, 178)  # after a line
    p.type(" and ham")
    p.click(1077, 52)  # the View icon
    p.click(1090, 159)  # Right Margin
    p.click(1117, 52)  # the menu icon
    p.click(1075, 381)  # Find/Replace
    p.type("garlic")
    p.click(1130, 99)  # the Replace icon
    p.click(900, 143)
    p.type("onions")
    p.click(1172, 143)  # Replace All
    p.click(1213, 99)  # the Close icon
    p.click(72, 298, times=2)  # a word
    p.type("limes")
    p.drag(50, 378, 400, 378)  # the rest of a line
    p.click(70, 378, RIGHT)
    p.click(140, 403)  # Cut
    p.scroll(600, 500, -12)
    p.click(400, 700)
    p.type(" slowly\n")
    p.click(1117, 52)
    p.click(1090, 272, wait=2.5)  # Save


def editor_outcome(desk: Desk) -> str:
    settings = desk.read(".config/glib-2.0/settings/keyfile").splitlines()
    return desk.read("list.txt") + "\n".join(sorted(s for s in settings if s.startswith(("show-", "highlight-", "wrap-", "auto-indent", "tab-width"))))


def start_calc(desk: Desk) -> None:
    desk.write("stock.csv", "Fruit,Crates,Price\n" + "".join(f"{name},{11 + 7 * i},{20 + 3 * i}\n" for i, name in enumerate(["Pears", "Apples", "Quinces", "Cherries", "Melons", "Figs"])))
    desk.write("stock.fods", '<?xml version="1.0" encoding="UTF-8"?>\n<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" '
               'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">'
               '<office:body><office:spreadsheet><table:table table:name="Stock">'
               + "".join("<table:table-row>" + "".join(f'<table:table-cell office:value-type="{"float" if cell.isdigit() else "string"}" office:value="{cell}"><text:p>{cell}</text:p></table:table-cell>'
                                                       for cell in row.split(",")) + "</table:table-row>" for row in desk.read("stock.csv").splitlines())
               + "</table:table></office:spreadsheet></office:body></office:document>")
    settings = [("Common/Misc", "ShowTipOfTheDay", "false"), ("Common/Misc", "FirstRun", "false"),
                ("Common/Misc", "SymbolStyle", "colibre_dark" if desk.look.dark else "colibre"), ("Setup/Product", "ooSetupLastVersion", "99.9")]
    desk.write(".config/libreoffice/4/user/registrymodifications.xcu", '<oor:items xmlns:oor="http://openoffice.org/2001/registry">' + "".join(
        f'<item oor:path="/org.openoffice.{"" if "Setup" in path else "Office."}{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>' for path, name, value in settings) + "</oor:items>")
    desk.env["SAL_USE_VCLPLUGIN"] = "gtk3"
    desk.start("localc", "--norestore", "--nologo", "stock.fods")
    desk.await_window("stock.fods")
    time.sleep(4)


def calc(p: Person) -> None:
    p.click(330, 190)  # an empty cell
    p.type("Value\n")
    p.type("=B2*C2\n")
    p.click(100, 292)  # the empty part of a cell
    p.type("Grapes\n")
    p.drag(60, 190, 330, 190)
    p.click(378, 102)  # the Italic icon
    p.click(586, 102)  # the Centre icon
    p.click(80, 258, RIGHT)
    p.click(150, 402, wait=2.5)  # Delete
    p.click(620, 459)  # entire rows
    p.press("Enter")
    p.click(325, 31)  # Sheet
    p.click(400, 512, wait=2.5)  # Rename Sheet
    p.type("Autumn\n")
    p.scroll(600, 500, -4)
    p.click(165, 360)
    p.type("checked\n")
    p.scroll(600, 500, 6)
    p.click(68, 224)
    p.press("Delete")
    p.click(107, 63, wait=3)  # the Save icon


def calc_outcome(desk: Desk) -> str:
    sheet = desk.read("stock.fods")
    return "\n".join(re.findall(r'<text:p>[^<]*|<table:table-(?:cell|row)[^>]*>|<table:table table:name="[^"]*"|fo:text-align="center"|fo:font-style="italic"', sheet[sheet.find("<office:automatic-styles"):]))


def start_shop(desk: Desk) -> None:
    desk.write("index.html", (Path(__file__).parent / "shop.html").read_text())
    port = str(desk.port + 2)
    desk.start("sh", "-c", 'exec python3 -m http.server --bind 127.0.0.1 "$0" 2>requests.log', port)
    desk.env.pop("GDK_SCALE", None)
    desk.start("chromium", "--no-sandbox", "--test-type", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--force-device-scale-factor={desk.look.scale}", *["--force-dark-mode"] * desk.look.dark, f"--app=http://127.0.0.1:{port}/")
    desk.await_window("Garden order")
    time.sleep(2)


def shop(p: Person) -> None:
    p.click(300, 94)
    p.type("Mira Holt")
    p.click(380, 130)
    p.type("12 Mill Lane")
    p.click(350, 166)
    p.type("SPRING")
    p.click(330, 201)  # the drop-down
    p.click(300, 277)  # Saturday
    p.click(167, 234)  # a tick box
    p.click(240, 299)  # a circle's caption
    p.click(700, 207)  # the empty part of a row
    p.click(262, 53)  # the Add icon
    p.click(535, 150, times=2)
    p.scroll(530, 207, -2)
    p.click(530, 207)  # without moving
    p.click(258, 49)
    p.drag(540, 150, 700, 470)  # a row into the basket
    p.click(297, 51)  # the Sort icon
    p.click(720, 371, RIGHT)
    p.click(840, 388)  # Order two
    p.click(300, 360)
    p.type("Ring twice")
    p.click(400, 422)  # Place order
    p.click(565, 465)  # Confirm


def start_commander(desk: Desk) -> None:
    for name in "budget diary essay letter memo recipe speech".split():
        desk.write(f"papers/{name}.txt", f"This is the {name}.\n")
    desk.write("shelf/readme.txt", "Keep this.\n")
    desk.write(".config/mc/ini", "[Layout]\nmessage_visible=false\nfree_space=false\n")  # both differ from run to run
    colours = ("black", "white") if desk.look.dark else ("white", "black")
    desk.start("xterm", "-T", "files", "-fa", desk.look.mono, "-fs", str(11 * desk.look.scale), "-geometry", "110x34+20+20", "-bg", colours[0], "-fg", colours[1],
               "-e", "env", "TERM=xterm-256color", "mc", "--nosubshell", "--skin", "dark" if desk.look.dark else "default", "papers", "shelf")
    desk.await_window("files|mc")
    time.sleep(2)


def commander(p: Person) -> None:
    p.click(100, 141)
    p.press("F5")
    p.press("Enter")
    p.click(140, 51)  # File
    p.click(150, 339)  # Mkdir
    p.type("drafts\n")
    p.click(220, 195)  # the empty part of a row
    p.press("F6")
    p.type("drafts/\n")
    p.scroll(200, 350, -1)
    p.click(90, 213)
    p.press("F8")
    p.press("Enter")
    p.click(80, 141, RIGHT)  # marks a file
    p.click(80, 177, RIGHT)
    p.click(470, 645)  # Copy, in the key bar
    p.click(403, 393)  # OK
    p.click(75, 123, times=2)  # into the folder
    p.press("Down")
    p.press("F6")
    p.type("final.txt\n")


def commander_outcome(desk: Desk) -> str:
    return "".join(f"{path.relative_to(desk.home)} {path.is_file() and path.read_text()}\n" for top in ("papers", "shelf") for path in sorted((desk.home / top).rglob("*")))


def start_settings(desk: Desk) -> None:
    desk.start("dbus-run-session", "xfce4-terminal", "--preferences")
    desk.await_window("Preferences")
    time.sleep(3)


def settings(p: Person) -> None:
    p.click(800, 197)  # after the text of a field
    p.type(" window")
    p.click(347, 300)  # a tick box
    p.click(700, 527)  # a drop-down
    p.click(650, 502)
    p.click(603, 567)  # the plus of a number
    p.click(555, 132)  # Appearance
    p.click(440, 232)  # a tick box's caption
    p.click(347, 465)
    p.click(490, 528, times=2)  # a number
    p.type("96\t")
    p.click(600, 374)  # Background
    p.click(600, 400)
    p.drag(665, 495, 940, 495)  # a slider, to its end
    p.click(742, 132)  # Compatibility
    p.scroll(800, 283, -1)  # over a drop-down
    p.click(850, 132)  # Advanced
    p.click(420, 571)
    p.click(780, 206, RIGHT)
    p.press("Esc")
    p.drag(700, 95, 560, 60)  # the window
    p.click(310, 97)  # Drop-down
    p.click(215, 97)  # General
    p.click(796, 762)  # Close


SESSIONS = {
    "keepass": Session(start_keepass, keepass, keepass_outcome),
    "editor": Session(start_editor, editor, editor_outcome),
    "calc": Session(start_calc, calc, calc_outcome),
    "shop": Session(start_shop, shop, lambda desk: "\n".join(re.findall(r"ordered\?\S*", desk.read("requests.log")))),
    "commander": Session(start_commander, commander, commander_outcome),
    "settings": Session(start_settings, settings, lambda desk: "\n".join(sorted(desk.read(".config/xfce4/terminal/terminalrc").splitlines()))),
}
