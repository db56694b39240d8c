"""The session protocol, spoken to a loot process."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from types import FrameType
from typing import Any

from ._errors import Broken, Error, Wrong, from_answer, kind_of
from ._values import Call, decode

# pytest leaves this file out of its tracebacks.
__tracebackhide__ = True

PACKAGE = os.path.dirname(__file__) + os.sep


class Connection:
    """One thread reads the answers, and another runs each handler, so that a handler need not wait for the test's next call."""

    def __init__(self, command: list[str]) -> None:
        self.handlers: dict[int, Callable[[Any], object]] = {}
        self.numbers = itertools.count(1)
        self._waiting: dict[int, SimpleQueue[dict[str, Any] | None]] = {}
        self._released: deque[int] = deque()
        self._writing = threading.Lock()
        self._thread = threading.local()
        self._ended: Error | None = None
        self._log = tempfile.TemporaryFile()
        try:
            # In a session of its own, Ctrl-C cancels only the call under way.
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, start_new_session=True)
        except FileNotFoundError:
            self._log.close()
            raise Wrong(f"the program {command[0]} is not on the PATH; install Lootrig, or give its path as loot") from None
        self._reader = threading.Thread(target=self._read, name="lootrig", daemon=True)
        self._reader.start()

    def call(self, call: Call, method: str = "call", **params: Any) -> Any:
        return decode(self.request(method, **call.encoded(self), **params), self)

    def release(self, ref: int) -> None:
        """Lets a value go with the next request. The collector may call it anywhere, so it takes no lock."""
        self._released.append(ref)

    def request(self, method: str, **params: Any) -> Any:
        number = next(self.numbers)
        params["at"], params["in"], params["release"] = caller(), getattr(self._thread, "event", 0), []
        with suppress(IndexError):
            while self._released:
                params["release"].append(self._released.popleft())
        inbox = self._waiting[number] = SimpleQueue()
        try:
            self._send({"id": number, "method": method, "params": params})
            answer = None if self._ended else inbox.get()
        except BaseException:
            self._send({"method": "cancel", "params": {"request": number}})
            raise
        finally:
            del self._waiting[number]
        if answer is None:
            assert self._ended
            raise type(self._ended)(str(self._ended))
        if "error" in answer:
            raise from_answer(answer)
        return answer["result"]

    @property
    def ended(self) -> bool:
        return self._ended is not None

    def close(self) -> None:
        for number in list(self._waiting):
            self._send({"method": "cancel", "params": {"request": number}})
        assert self._process.stdin
        with self._writing, suppress(OSError):
            self._process.stdin.close()
        self._reader.join()

    def _send(self, message: dict[str, Any]) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False).encode() + b"\n"
        assert self._process.stdin
        # The reader finds out that the process has gone.
        with self._writing, suppress(OSError, ValueError):
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def _read(self) -> None:
        assert self._process.stdout
        try:
            for line in self._process.stdout:
                self._receive(json.loads(line))
        finally:
            self._process.stdout.close()
            status = self._process.wait()
            with self._log:
                self._log.seek(0)
                why = self._log.read()[-4000:].decode(errors="replace").strip()
            self._ended = (Wrong if status in (0, Wrong.code) else Broken)(why or f"the session has ended, with status {status}")
            for inbox in list(self._waiting.values()):
                inbox.put(None)

    def _receive(self, message: dict[str, Any]) -> None:
        match message.get("method"):
            case None:
                if inbox := self._waiting.get(message["id"]):
                    inbox.put(message)
            case "event":
                threading.Thread(target=self._handle, args=(message["id"], message["params"]), name="lootrig handler", daemon=True).start()
            case "print":
                with suppress(OSError, ValueError):
                    print(message["params"]["line"])

    def _handle(self, number: int, event: dict[str, Any]) -> None:
        self._thread.event = number
        try:
            self.handlers[event["handler"]](decode(event["value"], self))
        except BaseException as error:
            self._send({"id": number, "error": {"code": kind_of(error).code, "message": describe(error)}})
        else:
            self._send({"id": number, "result": None})


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"


def caller() -> dict[str, Any]:
    """The nearest place outside this package, for the report."""
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    return {"file": frame.f_code.co_filename, "line": frame.f_lineno} if frame else {}
