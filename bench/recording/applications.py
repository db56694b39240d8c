"""How each application is started, and what its own files say after a session."""

import gzip
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import sessions
from desk import Desk, Person, connect
from sessions import PASSWORD


@dataclass
class Session:
    start: Callable[[Desk], None]
    work: Callable[[Person], None]
    outcome: Callable[[Desk], str]


def maximise(desk: Desk, title: str) -> None:
    desk.await_window(title)
    desk.run("xdotool", "search", "--onlyvisible", "--name", title, "windowmove", "0", str(round(24 * desk.look.scale)),
             "windowsize", str(desk.size[0] - 20), str(desk.size[1] - round(60 * desk.look.scale)))
    time.sleep(3)


def start_keepass(desk: Desk) -> None:
    desk.run("keepassxc-cli", "db-create", "-p", "-t", "100", "vault.kdbx", given=f"{PASSWORD}\n{PASSWORD}\n")
    for verb, *rest in [("add", "-u", f"{name.lower()}-user", name) for name in ("Bank", "Library", "Railway", "Pharmacy")] + [("mkdir", "Archive"), ("mkdir", "Travel")]:
        desk.run("keepassxc-cli", verb, "vault.kdbx", *rest, given=PASSWORD + "\n")
    desk.write(".config/keepassxc/keepassxc.ini",
               f"[General]\nConfigVersion=2\nSingleInstance=false\nUpdateCheckMessageShown=true\n[GUI]\nApplicationTheme={'dark' if desk.look.dark else 'light'}\n")
    desk.start("keepassxc", "vault.kdbx")
    maximise(desk, "KeePassXC")


def keepass_outcome(desk: Desk) -> str:
    rows = desk.run("keepassxc-cli", "export", "-f", "csv", "vault.kdbx", given=PASSWORD + "\n")
    return re.sub(r'"\d{4}-\d\d-\d\dT[^"]*"', "", rows)


def start_editor(desk: Desk) -> None:
    words = "apples bread carrots dates eggs flour garlic honey jam kale lemons milk nuts olives pepper rice salt tea vinegar walnuts yeast".split()
    desk.write("list.txt", "".join(f"{how} {word}\n" for how in ("buy", "store", "cook") for word in words))
    desk.write(".config/glib-2.0/settings/keyfile", f"[org/gnome/TextEditor]\nstyle-variant='{'dark' if desk.look.dark else 'light'}'\nspellcheck=false\n"
               f"[org/gnome/desktop/interface]\nmonospace-font-name='{desk.look.mono} 11'\n")
    start_gtk4(desk, "list.txt", "gnome-text-editor", "--standalone", "list.txt")


def start_gtk4(desk: Desk, title: str, *command: str) -> None:
    if "GDK_SCALE" not in desk.env:
        desk.run("xrdb", "-nocpp", "-merge", given=f"Xft.dpi: {96 * desk.look.scale:.0f}\n")
    desk.start("dbus-run-session", *command)
    maximise(desk, title)


def editor_outcome(desk: Desk) -> str:
    settings = desk.read(".config/glib-2.0/settings/keyfile").splitlines()
    return desk.read("list.txt") + "\n".join(sorted(s for s in settings if s.startswith(("show-", "highlight-", "wrap-", "auto-indent", "tab-width"))))


def start_calc(desk: Desk) -> None:
    fruits = ["Pears", "Apples", "Quinces", "Cherries", "Melons", "Figs"]
    rows = [["Fruit", "Crates", "Price"]] + [[name, str(11 + 7 * i), str(20 + 3 * i)] for i, name in enumerate(fruits)]
    cell = '<table:table-cell office:value-type="{}" office:value="{text}"><text:p>{text}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(cell.format('float' if text.isdigit() else 'string', text=text) for text in row)}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text"))
    desk.write("stock.fods", f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {spaces} office:version="1.3" '
               'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>'
               f'<table:table table:name="Stock">{table}</table:table></office:spreadsheet></office:body></office:document>')
    start_office(desk, "stock.fods")


def start_office(desk: Desk, document: str) -> None:
    settings = [("Office.Common/Misc", "ShowTipOfTheDay", "false"), ("Office.Common/Misc", "FirstRun", "false"), ("Setup/Product", "ooSetupLastVersion", "99.9"),
                ("Office.Common/Misc", "SymbolStyle", "colibre_dark" if desk.look.dark else "colibre")]
    items = "".join(f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>' for path, name, value in settings)
    desk.write(".config/libreoffice/4/user/registrymodifications.xcu", f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>')
    desk.env["SAL_USE_VCLPLUGIN"] = "gtk3"
    desk.start("soffice", "--norestore", "--nologo", document)
    desk.await_window(document)
    time.sleep(4)


def calc_outcome(desk: Desk) -> str:
    sheet = desk.read("stock.fods")
    kept = r'<text:p>[^<]*|<table:table-(?:cell|row)[^>]*>|<table:table table:name="[^"]*"|fo:text-align="center"|fo:font-style="italic"'
    return "\n".join(re.findall(kept, sheet[sheet.find("<office:automatic-styles"):]))


def start_shop(desk: Desk) -> None:
    desk.write("index.html", (Path(__file__).parent / "shop.html").read_text())
    desk.start("sh", "-c", 'exec python3 -m http.server --bind 127.0.0.1 "$0" 2>requests.log', str(desk.port + 2))
    start_browser(desk, "Garden order")


def start_browser(desk: Desk, title: str) -> None:
    port = desk.port + 2
    connect(port).close()
    desk.env.pop("GDK_SCALE", None)
    desk.start("chromium", "--no-sandbox", "--test-type", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--force-device-scale-factor={desk.look.scale}",
               *["--force-dark-mode"] * desk.look.dark, f"--app=http://127.0.0.1:{port}/")
    desk.await_window(title)
    time.sleep(2)


def start_commander(desk: Desk) -> None:
    for name in "budget diary essay letter memo recipe speech".split():
        desk.write(f"papers/{name}.txt", f"This is the {name}.\n")
    desk.write("shelf/readme.txt", "Keep this.\n")
    desk.write(".config/mc/ini", "[Layout]\nmessage_visible=false\nfree_space=false\n")  # both differ from run to run
    start_terminal(desk, "mc", "--nosubshell", "--skin", "dark" if desk.look.dark else "default", "papers", "shelf")


def start_terminal(desk: Desk, *command: str) -> None:
    colours = ("black", "white") if desk.look.dark else ("white", "black")
    desk.start("xterm", "-T", "files", "-fa", desk.look.mono, "-fs", str(11 * desk.look.scale), "-geometry", "110x34+20+20", "-bg", colours[0], "-fg", colours[1],
               "-e", "env", "TERM=xterm-256color", *command)
    desk.await_window("files|mc")
    time.sleep(2)


def files_outcome(desk: Desk) -> str:
    return "".join(f"{path.relative_to(desk.home)} {path.is_file() and path.read_text()}\n" for top in ("papers", "shelf") for path in sorted((desk.home / top).rglob("*")))


def start_settings(desk: Desk) -> None:
    desk.start("dbus-run-session", "xfce4-terminal", "--preferences")
    desk.await_window("Preferences")
    time.sleep(3)


def start_files(desk: Desk) -> None:
    for name in "agenda budget contract diary essay invoice letter memo notes poem recipe report review speech story summary ticket voucher warranty".split():
        desk.write(f"papers/{name}.txt", f"This is the {name}.\n")
    desk.write("papers/Archive/readme.txt", "Keep this.\n")
    desk.write(".config/glib-2.0/settings/keyfile", "[org/gnome/nautilus/preferences]\nmigrated-gtk-settings=true\n")
    if desk.look.dark:
        desk.env["ADW_DEBUG_COLOR_SCHEME"] = "prefer-dark"
    start_gtk4(desk, "papers", "nautilus", "papers")


def start_database(desk: Desk) -> None:
    with closing(sqlite3.connect(desk.home / "club.db")) as database, database:
        database.execute("CREATE TABLE members (name TEXT, town TEXT, fee INTEGER)")
        names, towns = "Alma Boris Carla Dmitri Elena Farid Greta Hugo Karin Lars Marta Nils".split(), "Bergen Porto Graz Turku".split()
        members = [(f"{name} {family}", towns[i % 4], 20 + 3 * i) for family in ("Berg", "Novak", "Weber") for i, name in enumerate(names)]
        database.executemany("INSERT INTO members VALUES (?, ?, ?)", members)
    desk.write(".config/sqlitebrowser/sqlitebrowser.conf", f"[%General]\nappStyle={int(desk.look.dark)}\n[checkversion]\nenabled=false\n")
    desk.start("sqlitebrowser", "club.db")
    maximise(desk, "club.db")


def database_outcome(desk: Desk) -> str:
    with closing(sqlite3.connect(f"file:{desk.home}/club.db?immutable=1", uri=True)) as database:
        return "\n".join(database.iterdump())


def start_writer(desk: Desk) -> None:
    lines = ["Spring fair", "The fair opens on Saturday", "Bring cakes and jam", "Parking is behind the school", "Dogs must stay outside", "Tickets are sold at the gate"]
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    desk.write("fair.fodt", f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {spaces} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">'
               f'<office:body><office:text>{"".join(f"<text:p>{line}</text:p>" for line in lines)}</office:text></office:body></office:document>')
    start_office(desk, "fair.fodt")


def writer_outcome(desk: Desk) -> str:
    document = desk.read("fair.fodt")
    styles = re.findall(r'fo:text-align="\w+"|fo:font-weight="bold"|text-underline-style="solid"', document[document.find("<office:automatic-styles"):])
    body = document[document.find("<office:body"):]
    return "\n".join(sorted(set(styles)) + re.findall(r"<table:table-(?:cell|row)|<text:list-item", body)) + re.sub("<[^>]*>", "", body)


def start_wiki(desk: Desk) -> None:
    desk.run("tiddlywiki", "wiki", "--init", "server")
    for title, text in {"$:/palette": "$:/palettes/" + ("CupertinoDark" if desk.look.dark else "Vanilla"), "$:/DefaultTiddlers": "Roses Tulips Compost",
                        "$:/SiteTitle": "Allotment", "Roses": "Prune in March.", "Tulips": "Plant in October.", "Compost": "Turn every month.",
                        "Hedges": "Trim twice a year."}.items():
        desk.write(f"wiki/tiddlers/{title.strip('$:/')}.tid", f"title: {title}\n\n{text}")
    desk.start("tiddlywiki", "wiki", "--listen", "host=127.0.0.1", f"port={desk.port + 2}")
    start_browser(desk, "Allotment")


def wiki_outcome(desk: Desk) -> str:
    notes = sorted(path.read_text() for path in (desk.home / "wiki/tiddlers").glob("[A-Z]*.tid"))
    return re.sub(r"(created|modified): .*\n", "", "\n".join(notes))


def start_nano(desk: Desk) -> None:
    places = "attic balcony cellar garage garden hall kitchen office pantry porch shed stairs study terrace".split()
    desk.write("papers/chores.txt", "".join(f"{how} the {place}\n" for how in ("sweep", "paint", "empty") for place in places))
    start_terminal(desk, "nano", "--ignorercfiles", "--mouse", "papers/chores.txt")


def start_geany(desk: Desk) -> None:
    desk.write("papers/notes.txt", "first line\nsecond line\n")
    desk.start("geany", "--new-instance", "--no-terminal", "papers/notes.txt")
    desk.await_window("Geany")
    time.sleep(3)


def geany_outcome(desk: Desk) -> str:
    return "\n".join(line for line in desk.read(".config/geany/geany.conf").splitlines() if not re.search("position|geometry|socket", line))


def start_gnumeric(desk: Desk) -> None:
    trips = [("Lisbon", 4, 310), ("Vienna", 2, 145), ("Krakow", 6, 280), ("Dublin", 3, 420), ("Geneva", 5, 515)]
    desk.write("trips.csv", "City,Nights,Cost\n" + "".join(f"{city},{nights},{cost}\n" for city, nights, cost in trips))
    desk.run("ssconvert", "trips.csv", "trips.gnumeric")
    desk.start("gnumeric", "--no-splash", "trips.gnumeric")
    maximise(desk, "trips.gnumeric")


def gnumeric_outcome(desk: Desk) -> str:
    book = gzip.decompress((desk.home / "trips.gnumeric").read_bytes()).decode()
    return "\n".join(re.findall(r'<gnm:Cell .*|<gnm:Name>.*|<gnm:StyleRegion[^>]*>|Bold="1"|Italic="1"|HAlign="\w+"', book))


def start_manager(desk: Desk) -> None:
    for name in "almanac ballad catalogue dossier epilogue fable gazette handbook".split():
        desk.write(f"papers/{name}.txt", f"This is the {name}.\n")
    desk.write("papers/Shelved/readme.txt", "Keep this.\n")
    desk.write(".config/pcmanfm-qt/default/settings.conf", "[System]\nFallbackIconThemeName=Adwaita\n")
    desk.env["QT_STYLE_OVERRIDE"] = "adwaita-dark" if desk.look.dark else "adwaita"
    desk.start("dbus-run-session", "pcmanfm-qt", "papers")
    maximise(desk, "papers")


def start_thunar(desk: Desk) -> None:
    for name in "atlas brochure chronicle digest envelope flyer glossary herbal".split():
        desk.write(f"papers/{name}.txt", f"This is the {name}.\n")
    desk.write("papers/Stored/readme.txt", "Keep this.\n")
    desk.start("dbus-run-session", "thunar", "papers")
    maximise(desk, "papers")


def start_featherpad(desk: Desk) -> None:
    birds = "avocet bittern curlew dunlin egret fulmar gannet heron jackdaw kestrel lapwing merlin nuthatch osprey puffin raven swift tern".split()
    desk.write("papers/birds.txt", "".join(f"{how} {bird}\n" for how in ("saw", "heard", "ringed", "drew") for bird in birds))
    desk.env["QT_STYLE_OVERRIDE"] = "adwaita-dark" if desk.look.dark else "adwaita"
    desk.start("featherpad", "--standalone", "papers/birds.txt")
    maximise(desk, "birds.txt")


def start_archiver(desk: Desk) -> None:
    for name in "anchor barrel compass dinghy ensign fathom galley harbour jetty keel lantern mast".split():
        desk.write(f"boat/{name}.txt", f"This is the {name}.\n")
    desk.write("boat/cabin/bunk.txt", "This is the bunk.\n")
    desk.write("papers/readme.txt", "Keep this.\n")
    desk.run("tar", "--mtime=2020-02-02", "--sort=name", "-cf", "boat.tar", "boat")
    desk.start("xarchiver", "boat.tar")
    maximise(desk, "boat.tar")


def start_poedit(desk: Desk) -> None:
    words = "Breakfast Luggage Platform Ticket Window Delay Harbour Airport Bicycle Passport Suitcase Timetable Entrance Ferry".split()
    desk.write("travel.po", 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n' + "".join(f'\nmsgid "{word}"\nmsgstr ""\n' for word in words))
    desk.start("dbus-run-session", "poedit", "travel.po")
    maximise(desk, "travel.po")


def start_pluma(desk: Desk) -> None:
    trees = "alder birch cedar damson elder fig ginkgo hazel juniper larch maple oak poplar quince rowan spruce teak walnut willow yew".split()
    desk.write("papers/trees.txt", "".join(f"{how} {tree}\n" for how in ("plant", "water", "prune") for tree in trees))
    desk.start("dbus-run-session", "pluma", "papers/trees.txt")
    maximise(desk, "trees.txt")


def start_qterminal(desk: Desk) -> None:
    desk.env["QT_STYLE_OVERRIDE"] = "adwaita-dark" if desk.look.dark else "adwaita"
    desk.start("dbus-run-session", "qterminal", "-e", "cat")
    maximise(desk, "Shell|cat|QTerminal")


def qterminal_outcome(desk: Desk) -> str:
    return "\n".join(line for line in desk.read(".config/qterminal.org/qterminal.ini").splitlines() if not re.search("@|File|(?i:font)", line))


def start_impress(desk: Desk) -> None:
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "presentation"))
    spaces += ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"'
    box = '<draw:frame svg:x="3cm" svg:y="{}cm" svg:width="14cm" svg:height="2cm"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>'
    slides = [("Welcome aboard", "Doors open at noon"), ("Safety first", "Wear a helmet"), ("Lunch break", "Soup is served"), ("Farewell", "Come back soon")]
    pages = "".join(f"<draw:page>{box.format(3, title)}{box.format(8, line)}</draw:page>" for title, line in slides)
    desk.write("talk.fodp", f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {spaces} office:version="1.3" '
               f'office:mimetype="application/vnd.oasis.opendocument.presentation"><office:body><office:presentation>{pages}</office:presentation></office:body></office:document>')
    start_office(desk, "talk.fodp")


def impress_outcome(desk: Desk) -> str:
    document = desk.read("talk.fodp")
    return "\n".join(re.findall(r'<draw:page draw:name="[^"]*"|<text:(?:p|span)[^>]*>[^<]*|presentation:visibility="\w+"', document[document.find("<office:body"):]))


def start_qt6ct(desk: Desk) -> None:
    desk.env["QT_QPA_PLATFORMTHEME"] = "qt6ct"
    palette = "custom_palette=true\ncolor_scheme_path=/usr/share/qt6ct/colors/darker.conf\n" * desk.look.dark
    desk.write(".config/qt6ct/qt6ct.conf", f"[Appearance]\nstyle=Fusion\n{palette}")
    desk.start("qt6ct")
    desk.await_window("Qt6")
    time.sleep(2)


def qt6ct_outcome(desk: Desk) -> str:
    return desk.read(".config/qt6ct/qt6ct.conf").partition("[Interface]")[2].partition("[")[0]


SESSIONS = {
    "keepass": Session(start_keepass, sessions.keepass, keepass_outcome),
    "editor": Session(start_editor, sessions.editor, editor_outcome),
    "calc": Session(start_calc, sessions.calc, calc_outcome),
    "shop": Session(start_shop, sessions.shop, lambda desk: "\n".join(re.findall(r"ordered\?\S*", desk.read("requests.log")))),
    "commander": Session(start_commander, sessions.commander, files_outcome),
    "settings": Session(start_settings, sessions.settings, lambda desk: "\n".join(sorted(desk.read(".config/xfce4/terminal/terminalrc").splitlines()))),
    "files": Session(start_files, sessions.files, files_outcome),
    "database": Session(start_database, sessions.database, database_outcome),
    "writer": Session(start_writer, sessions.writer, writer_outcome),
    "wiki": Session(start_wiki, sessions.wiki, wiki_outcome),
    "nano": Session(start_nano, sessions.nano, files_outcome),
    "geany": Session(start_geany, sessions.geany, geany_outcome),
    "gnumeric": Session(start_gnumeric, sessions.gnumeric, gnumeric_outcome),
    "manager": Session(start_manager, sessions.manager, files_outcome),
    "thunar": Session(start_thunar, sessions.thunar, files_outcome),
    "featherpad": Session(start_featherpad, sessions.featherpad, files_outcome),
    "archiver": Session(start_archiver, sessions.archiver, lambda desk: files_outcome(desk) + desk.run("tar", "-tf", "boat.tar")),
    "poedit": Session(start_poedit, sessions.poedit, lambda desk: re.sub('"P.*-Date.*', "", desk.read("travel.po"))),
    "pluma": Session(start_pluma, sessions.pluma, files_outcome),
    "qterminal": Session(start_qterminal, sessions.qterminal, qterminal_outcome),
    "impress": Session(start_impress, sessions.impress, impress_outcome),
    "qt6ct": Session(start_qt6ct, sessions.qt6ct, qt6ct_outcome),
}
