"""A private X desktop in one of several looks, and a person who works it through the recorder."""

import os
import re
import signal
import socket
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 1280, 860


@dataclass(frozen=True)
class Look:
    scale: float = 1
    font: str = "DejaVu Sans"
    mono: str = "DejaVu Sans Mono"
    dark: bool = False


LOOKS = {"same": Look(), "font": Look(font="Liberation Sans", mono="Liberation Mono"), "125": Look(1.25), "200": Look(2), "dark": Look(dark=True)}


class Desk:
    """Xvnc on loopback with Openbox, and a home of its own. It ends all that it started."""

    def __init__(self, home: Path, look: Look, display: int, port: int) -> None:
        self.home, self.look, self.port = home, look, port
        self.size = round(WIDTH * look.scale), round(HEIGHT * look.scale)
        self.started: list[subprocess.Popen[bytes]] = []
        theme, dpi = "Adwaita-dark" if look.dark else "Adwaita", round(96 * look.scale)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "DISPLAY": f":{display}", "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1",
                    "GTK_A11Y": "none", "GSK_RENDERER": "cairo", "GSETTINGS_BACKEND": "keyfile", "XDG_RUNTIME_DIR": str(home),
                    "FONTCONFIG_FILE": str(home / "fonts.conf"), "QT_SCALE_FACTOR": str(look.scale), "QT_FONT_DPI": "96"}
        if look.scale == 2:
            self.env |= {"GDK_SCALE": "2"}
        alias = '<match><test name="family" qual="any"><string>{}</string></test><edit name="family" mode="assign" binding="strong"><string>{}</string></edit></match>'
        aliases = "".join(alias.format(name, look.font) for name in ("sans-serif", "Sans", "Sans Serif", "Arial", "Helvetica")) + alias.format("monospace", look.mono)
        self.write("fonts.conf", f"<fontconfig>{aliases}<include>{os.environ.get('FONTCONFIG_FILE', '/etc/fonts/fonts.conf')}</include></fontconfig>")
        if not self.run("fc-list", look.font):
            raise FileNotFoundError(f"the font {look.font} is not installed")
        for version in "3", "4":
            self.write(f".config/gtk-{version}.0/settings.ini", f"[Settings]\ngtk-font-name={look.font} 10\ngtk-theme-name={theme}\ngtk-icon-theme-name=Adwaita\n"
                       f"gtk-xft-dpi={1024 * (96 if look.scale == 2 else dpi)}\ngtk-application-prefer-dark-theme={int(look.dark)}\n")
        frames = Path("/etc/xdg/openbox/rc.xml").read_text().replace("Clearlooks", "Onyx" if look.dark else "Clearlooks")
        self.write("rc.xml", re.sub(r"(?s)(<font place=[^>]*>).*?</font>", rf"\1<name>{look.font}</name><size>{9 * look.scale:.0f}</size></font>", frames))
        self.start("Xvnc", f":{display}", "-rfbport", str(port), "-localhost", "-nolisten", "tcp", "-SecurityTypes", "None",
                   "-geometry", "{}x{}".format(*self.size), "-depth", "24", "-dpi", "96")
        connect(port).close()
        self.start("openbox", "--config-file", "rc.xml", "--startup", "touch .managed")
        while not (home / ".managed").exists():
            time.sleep(.1)

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.home / name).read_text() if (self.home / name).exists() else ""

    def start(self, *command: str) -> None:
        self.started.append(subprocess.Popen(command, env=self.env, cwd=self.home, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def run(self, *command: str, given: str = "") -> str:
        return subprocess.run(command, env=self.env, cwd=self.home, input=given, capture_output=True, text=True, check=False, timeout=180).stdout

    def await_window(self, title: str) -> None:
        self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title)

    def await_rest(self) -> None:
        """On a busy machine a result comes late, and a person waits for it. This waits until no program has wanted the processor for a while."""
        groups = ",".join(str(process.pid) for process in self.started)
        quiet, deadline = 0, time.monotonic() + 20
        while quiet < 3 and time.monotonic() < deadline:
            time.sleep(.15)
            quiet = 0 if re.search("[RD]", self.run("ps", "-L", "-o", "state=", "-s", groups)) else quiet + 1

    def shot(self, path: Path) -> None:
        self.run("import", "-silent", "-window", "root", "-quality", "10", str(path))

    def close(self) -> None:
        for process in reversed(self.started):
            os.killpg(process.pid, signal.SIGTERM if process is self.started[0] else signal.SIGKILL)
            process.wait()


def connect(port: int) -> socket.socket:
    for _ in range(600):
        try:
            return socket.create_connection(("127.0.0.1", port))
        except ConnectionRefusedError:
            time.sleep(.1)
    raise TimeoutError(f"nothing listens on port {port}")


KEYS = {"Enter": 0xff0d, "\n": 0xff0d, "Tab": 0xff09, "\t": 0xff09, "Esc": 0xff1b, "Up": 0xff52, "Down": 0xff54, "Home": 0xff50, "End": 0xff57, "Delete": 0xffff,
        "Insert": 0xff63, "Ctrl": 0xffe3, "Shift": 0xffe1, "Alt": 0xffe9, "Space": 0x20} | {f"F{n}": 0xffbd + n for n in range(1, 13)}
LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 4, 8, 16


class Person:
    """A VNC viewer's hands: a pointer that travels, keys at a human pace, and a look at each result."""

    def __init__(self, port: int, shots: Path | None, desk: Desk) -> None:
        self.link, self.at, self.steps, self.shots, self.desk = connect(port), (WIDTH // 2, HEIGHT // 2), 0, shots, desk
        replies = self.link.makefile("rb")
        self.link.sendall(replies.read(12))
        replies.read(replies.read(1)[0])
        self.link.sendall(b"\x01")  # no security
        replies.read(4)
        self.link.sendall(b"\x01")  # shared
        replies.read(struct.unpack(">20xI", replies.read(24))[0])
        time.sleep(2)

    def look(self, seconds: float = 1.6) -> None:
        time.sleep(seconds - .5)
        self.desk.await_rest()
        self.steps += 1
        if self.shots:
            self.desk.shot(self.shots / f"{self.steps:02}.png")

    def point(self, buttons: int, pause: float) -> None:
        self.link.sendall(struct.pack(">BBHH", 5, buttons, *self.at))
        time.sleep(pause)

    def move(self, x: int, y: int, buttons: int = 0) -> None:
        start = self.at
        for i in range(1, 9 if start != (x, y) else 1):
            self.at = start[0] + (x - start[0]) * i // 8, start[1] + (y - start[1]) * i // 8
            self.point(buttons, .03)
        time.sleep(.35)

    def click(self, x: int, y: int, buttons: int = LEFT, times: int = 1, wait: float = 1.6) -> None:
        self.move(x, y)
        for _ in range(times):
            self.point(buttons, .07)
            self.point(0, .07)
        self.look(wait)

    def scroll(self, x: int, y: int, notches: int) -> None:
        self.click(x, y, WHEEL_UP if notches > 0 else WHEEL_DOWN, abs(notches))

    def drag(self, x: int, y: int, to_x: int, to_y: int) -> None:
        self.move(x, y)
        self.point(LEFT, .2)
        self.move(to_x, to_y, LEFT)
        self.point(0, 0)
        self.look()

    def tap(self, *names: str) -> None:
        for down in True, False:
            for name in names if down else names[::-1]:
                self.link.sendall(struct.pack(">BBxxI", 4, down, KEYS.get(name) or ord(name)))
            time.sleep(.07)

    def press(self, chord: str, wait: float = 1.6) -> None:
        self.tap(*chord.split("+"))
        self.look(wait)

    def type(self, text: str, wait: float = 1.6) -> None:
        for character in text:
            self.tap(character)
        self.look(wait)
