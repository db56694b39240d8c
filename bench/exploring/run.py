"""Explores a real program, scores the model against the program's accessibility tree, and runs the suite. It needs PYTHONPATH=bench/recording."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from desk import Desk, Look

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("loot", type=Path)
parser.add_argument("out", type=Path, help="a folder for the model. One that is there already is scored and run as it is")
parser.add_argument("program", nargs="+")
parser.add_argument("--budget", default="20m")
parser.add_argument("--runs", type=int, default=10)
parser.add_argument("--display", type=int, default=110)
parser.add_argument("--port", type=int, default=21000)
options = parser.parse_args()

# The set-up. The program gets a new home, and the files that it had made in the last one are noted.
RESTART = """#!/bin/sh
cd {desk} && [ -f pid ] && kill -9 "$(cat pid)" 2>/dev/null && sleep 0.3
find program -type f -not -path '*/.*' >>made 2>/dev/null
[ "$1" = stop ] && exit
rm -rf program && mkdir -m 700 program && cp -r .config program && cd program || exit
setsid env {environment} HOME="$PWD" XDG_RUNTIME_DIR="$PWD/.config" TMPDIR="$PWD/.config" {program} >/dev/null 2>&1 </dev/null &
echo $! >../pid
"""


def loot(desk: Desk, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([options.loot, *arguments, "--lab", desk.home / "lab.yaml"], stdout=subprocess.PIPE, text=True, check=False,
                          env=os.environ | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"})


def score(desk: Desk) -> None:
    left_out = re.findall(r"(?m)^left out +.* menu[^:]*: (.*) \(", (options.out / "listed.txt").read_text())
    truth = options.out / "truth.json"
    if not truth.exists():
        command = ["dbus-run-session", sys.executable, str(Path(__file__).with_name("menus.py")), str(desk.home / "restart"), str(truth), *left_out]
        subprocess.run(command, env=os.environ | {"DISPLAY": desk.env["DISPLAY"], "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}, stdout=subprocess.DEVNULL, check=True)
    graph, kept, opened = json.loads((options.out / "exploration.json").read_text()), set(), set()
    for step in graph["steps"]:
        path = (*re.findall(r'WhoIs\("(.*?)"\)', graph["states"][step["from"]].get("menu", "")), step["event"])
        if step.get("replayed"):
            kept.add(path)
        if step.get("replayed") and step["class"].endswith("focus"):
            opened.add(path)
    items = {tuple(item["path"]): item["opens"] for item in json.loads(truth.read_text())}
    allowed = [path for path in items if path in kept or not set(path) & set(left_out)]
    print(f"{len(items)} items, of which {len(items) - len(allowed)} were left out as harmful")
    for name, wanted, reached in ("items", allowed, kept), ("dialogs", [path for path in allowed if items[path]], opened):
        print(f"{name}: {sum(path in reached for path in wanted)} of {len(wanted)}; missing:", "; ".join(" > ".join(path) for path in wanted if path not in reached))


with tempfile.TemporaryDirectory() as home:
    desktop = Desk(Path(home), Look(), options.display, options.port)
    settings = [f"{name}={value}" for name, value in desktop.env.items() if name != "NO_AT_BRIDGE"]
    desktop.write("restart", RESTART.format(desk=shlex.quote(home), environment=shlex.join(settings), program=shlex.join(options.program)))
    (desktop.home / "restart").chmod(0o700)
    desktop.write("lab.yaml", json.dumps({"nodes": {"pc": {"link": f"vnc://127.0.0.1:{options.port}"}}, "commands": {"restart": [f"{home}/restart"]}}))
    try:
        if not options.out.exists():
            listed = loot(desktop, "explore", "--setup", 'Exec("restart")', "--budget", options.budget, "--out", options.out).stdout
            (options.out / "listed.txt").write_text(listed)
        for run in range(options.runs):
            print(f"run {run + 1}: status", loot(desktop, "run", options.out, "--out", options.out / f".run{run + 1}").returncode, flush=True)
        desktop.run("./restart", "stop")
        print("files made:", desktop.read("made").split())
        score(desktop)
    finally:
        desktop.run("./restart", "stop")
        desktop.close()
