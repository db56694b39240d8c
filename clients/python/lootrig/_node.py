from __future__ import annotations

import linecache
import os
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ._connection import PACKAGE, Connection, describe
from ._errors import KINDS, Error, kind_of
from ._generated import Builtins
from ._values import Call, Event, decode

# pytest leaves this file out of its tracebacks.
__tracebackhide__ = True

PROTOCOL = 1

T = TypeVar("T")
AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """How a test ended. It has a report unless it passed or was skipped, if the session keeps evidence."""

    verdict: str
    message: str
    evidence: Path | None
    report: Path | None
    pictures: list[Path]

    def check(self) -> None:
        """Raises the error of any verdict but a pass."""
        for kind in KINDS:
            if kind.verdict == self.verdict:
                raise kind(self.message)


class Handler:
    """An armed handler. As a context manager, it is disarmed at the end of its block."""

    def __init__(self, connection: Connection, number: int) -> None:
        self._connection, self._number = connection, number

    def disarm(self) -> None:
        """Ends it, once it has seen the result of the last input."""
        self._connection.request("disarm", handler=self._number)
        self._connection.handlers.pop(self._number, None)

    def __enter__(self) -> Handler:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with suppress(*([Error] if error else [])):
            self.disarm()


class Node(Builtins):
    """One machine. Closing it, or the death of this process, releases its keys and any lease."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        hello = connection.request("hello", version=PROTOCOL)
        self.name: str = hello["node"]
        self.labels: list[str] = hello["labels"]

    def __repr__(self) -> str:
        return f"<lootrig.Node {self.name}>"

    def __enter__(self) -> Node:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            # A handler's failure must not go unseen for want of a later call.
            if error is None and not self.closed:
                self.end().check()
        finally:
            self.close()

    @property
    def closed(self) -> bool:
        return self._connection.ended

    def close(self) -> None:
        self._connection.close()

    def run(self, source: str) -> Any:
        """Runs LOOT, and gives the value of a final expression. What it declares or imports lasts. Pass data through call, and not in the source."""
        return decode(self._connection.request("run", source=source), self._connection)

    def call(self, name: str, /, *args: Any, on: Any = None, **named: Any) -> Any:
        """Calls a built-in, a routine or a constructor by its name in LOOT, or a member of the value on."""
        return self._connection.call(Call(name, on, args, named))

    def get(self, name: str) -> Any:
        """Gives a variable of run, or of an imported file."""
        return self._connection.call(Call(name, None, (), {}), "get")

    def when(self, event: Event[T], do: Callable[[T], object], *, once: bool = False, only_input: bool = False) -> Handler:
        """Arms a handler until the test ends. It runs on a thread of its own while other calls wait, and its exception fails the test.

        only_input says that it checks nothing, so that doubt about its pattern is no failure.
        """
        number = next(self._connection.numbers)
        self._connection.handlers[number] = do
        self._connection.call(event.call, "when", handler=number, once=once, only_input=only_input)
        return Handler(self._connection, number)

    def begin(self, name: str, source: AnyPath | None = None) -> None:
        """Starts a test with evidence of its own. The report shows the lines of the file source."""
        sources = {os.fspath(source): "".join(linecache.getlines(os.fspath(source)))} if source else {}
        self._connection.request("begin", name=name, sources=sources)

    def end(self, error: BaseException | None = None) -> Result:
        """Disarms the handlers, releases all keys, and judges a test that ended with that error, or with none."""
        params: dict[str, Any] = {"outcome": "passed"}
        if error is not None:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(PACKAGE) and "-packages" not in frame.filename]
            params = {
                "outcome": kind_of(error).verdict,
                "message": describe(error),
                "request": error.request if isinstance(error, Error) else None,
                "stack": [{"file": frame.filename, "line": frame.lineno, "source": frame.line} for frame in reversed(frames[-20:])],
            }
        ended = self._connection.request("end", **params)
        self._connection.handlers.clear()
        evidence, report = (Path(ended[key]) if key in ended else None for key in ("evidence", "report"))
        return Result(ended["verdict"], ended.get("message", ""), evidence, report, [Path(picture) for picture in ended.get("pictures", [])])

    @contextmanager
    def test(self, name: str) -> Iterator[None]:
        """begin and end around a block."""
        self.begin(name)
        try:
            yield
        except BaseException as error:
            with suppress(Error):
                self.end(error)
            raise
        self.end().check()


def connect(
    url: str | None = None,
    *,
    on: str | None = None,
    lab: AnyPath | None = None,
    server: str | None = None,
    allow: Iterable[str] = (),
    timeout: float | None = None,
    timeout_scale: float | None = None,
    params: Mapping[str, str] | None = None,
    folder: AnyPath | None = None,
    out: AnyPath | None = None,
    loot: AnyPath = "loot",
    flags: Iterable[str] = (),
) -> Node:
    """Opens a node: by its URL, or by its name or label (on) in a lab file or at a daemon (server), whose token is in LOOT_TOKEN.

    allow may have "power", "media" and "commands". Patterns and imports are found in folder, and evidence is kept under out.
    flags are further ones for loot session.
    """
    given = {
        "node": url and f"pc={url}",
        "on": on,
        "lab": lab,
        "server": server,
        "allow": allow if isinstance(allow, str) else ",".join(allow) or None,
        "timeout": None if timeout is None else f"{timeout:f}s",
        "timeout-scale": timeout_scale,
        "dir": folder,
        "out": out and os.path.abspath(out),
    }
    command = [os.fspath(loot), "session", *(f"--{flag}={value}" for flag, value in given.items() if value is not None)]
    connection = Connection([*command, *(f"--param={name}={value}" for name, value in (params or {}).items()), *flags])
    try:
        return Node(connection)
    except BaseException:
        connection.close()
        raise
