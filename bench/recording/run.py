"""Records a session in each of some applications, replays it unedited in each look, and judges it by the application's own files."""

import argparse
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from applications import SESSIONS, Session
from desk import LOOKS, Desk, Person
from sessions import PASSWORD

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("loot", type=Path)
parser.add_argument("out", type=Path, help="a folder for the scripts, the evidence and each failure's last screen")
parser.add_argument("applications", nargs="*", default=list(SESSIONS))
parser.add_argument("--looks", default=",".join(LOOKS), help="a look may be named several times")
parser.add_argument("--keep", action="store_true", help="replay the recording that is there")
parser.add_argument("--shots", action="store_true", help="keep a screenshot of each recorded step")
parser.add_argument("--classes", action="store_true")
parser.add_argument("--timeout", default="30s")
parser.add_argument("--display", type=int, default=110)
parser.add_argument("--port", type=int, default=21000, help="this and the next are used, on loopback")
options = parser.parse_args()
NODE = f"pc=vnc://127.0.0.1:{options.port}"


@contextmanager
def started(session: Session, look: str) -> Iterator[Desk]:
    # A program may show its file's path, so that is the same each time.
    home = Path(tempfile.gettempdir()) / f"desk{options.display}"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(mode=0o700)
    desk = Desk(home, LOOKS[look], options.display, options.port)
    try:
        session.start(desk)
        desk.await_rest()
        yield desk
    finally:
        desk.close()


def record(session: Session, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with started(session, "same") as desk:
        command = [options.loot, "record", "--node", NODE, "--listen", f"127.0.0.1:{options.port + 1}", "--out", folder, *["--classes"] * options.classes]
        with subprocess.Popen(command) as loot:
            try:
                session.work(Person(options.port + 1, folder if options.shots else None, desk))
            finally:
                loot.send_signal(signal.SIGINT)
        (folder / "outcome.txt").write_text(session.outcome(desk))


def replay(session: Session, folder: Path, look: str) -> str:
    with started(session, look) as desk:
        command = [options.loot, "run", "--node", NODE, "--timeout", options.timeout, "--out", folder / f"run-{look}", folder / "recording.loot"]
        run = subprocess.run(command, env=os.environ | {"PASSWORD": PASSWORD}, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            desk.shot(folder / f"failed-{look}.png")
            return "FAILED " + " ".join((run.stdout + run.stderr).split())[:400]
        outcome = session.outcome(desk)
        (folder / f"outcome-{look}.txt").write_text(outcome)
        return "passed" if outcome == (folder / "outcome.txt").read_text() else "WRONG: it passed, and left other files than the session did"


for name in options.applications:
    if not options.keep:
        record(SESSIONS[name], options.out.resolve() / name)
    for one in filter(None, options.looks.split(",")):
        print(name, one, replay(SESSIONS[name], options.out.resolve() / name, one), flush=True)
