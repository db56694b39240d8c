"""LOOT's values in Python, and their form in the protocol."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from ._connection import Connection

# pytest leaves this file out of its tracebacks.
__tracebackhide__ = True

T = TypeVar("T")

# A length of time. A number is in seconds.
Seconds = float | timedelta

# The default of an argument, which is then left to the session.
OMITTED: Any = object()


class Point(NamedTuple):
    """A pixel of the screen, from its top-left corner."""

    x: int
    y: int


class Region(NamedTuple):
    """A rectangle of the screen."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, order=True)
class Instant:
    """A moment, in seconds since 1970 on the clock of the session's host."""

    time: float

    def __sub__(self, earlier: Instant) -> timedelta:
        return timedelta(seconds=self.time - earlier.time)


class Call(NamedTuple):
    """A call that the session will make."""

    name: str
    on: Any
    args: tuple[Any, ...]
    named: dict[str, Any]

    def encoded(self, connection: Connection) -> dict[str, Any]:
        named = {name: encode(value, connection) for name, value in self.named.items() if value is not OMITTED}
        return {"name": self.name, "on": encode(self.on, connection), "args": encode(self.args, connection), "named": named}


@dataclass(frozen=True)
class Event(Generic[T]):
    """Something that Node.when can wait for. Its handler is given a T."""

    call: Call


class Value:
    """A value that stays in its session, or a call that any session can make, such as a pattern."""

    # The classes by their names in LOOT.
    _classes: dict[str, type[Value]] = {}

    def __init__(self, source: Call | tuple[Connection, int, str]) -> None:
        self._source = source

    def __init_subclass__(cls) -> None:
        Value._classes.setdefault(cls.__name__, cls)

    def __repr__(self) -> str:
        if not isinstance(self._source, Call):
            return self._source[2]
        name, on, args, named = self._source
        shown = ", ".join(repr(arg) for arg in (*args, *named.values()) if arg is not OMITTED)
        return f"{name}({shown})" if on is None else f"{on!r}.{name}({shown})"

    def __bool__(self) -> bool:
        if isinstance(self._source, Call):
            raise TypeError(f"{self!r} says nothing about the screen; ask with screen.has or screen.wait")
        return True

    def __del__(self) -> None:
        if not isinstance(self._source, Call):
            self._source[0].release(self._source[1])

    def _connection(self) -> Connection:
        assert not isinstance(self._source, Call)
        return self._source[0]

    def _call(self, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        return self._connection().call(Call(name, self, args, named))


class Object(Value):
    """An object of a LOOT class. call and get reach what a class of your own adds."""

    def call(self, name: str, /, *args: Any, **named: Any) -> Any:
        """Calls an operation by its name in LOOT."""
        return self._call(name, args, named)

    def get(self, name: str) -> Any:
        """Gives a gadget, a menu or an attribute."""
        return self._connection().call(Call(name, self, (), {}), "get")


class Caller:
    """A node, or one of its devices."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _call(self, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        return self._connection.call(Call(name, None, args, named))


def encode(value: Any, connection: Connection) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Value):
        if isinstance(value._source, Call):
            return {"type": "Call", **value._source.encoded(connection)}
        if value._source[0] is not connection:
            raise ValueError(f"{value!r} belongs to another session")
        return {"ref": value._source[1]}
    if isinstance(value, Point | Region):
        return {"type": type(value).__name__, **value._asdict()}
    if isinstance(value, timedelta):
        return {"type": "Duration", "seconds": value.total_seconds()}
    if isinstance(value, Instant):
        return {"type": "Instant", "time": value.time}
    if isinstance(value, list | tuple):
        return [encode(item, connection) for item in value]
    if isinstance(value, dict):
        return {"type": "Map", "entries": encode(list(value.items()), connection)}
    raise TypeError(f"LOOT has no value like a {type(value).__name__}")


def decode(value: Any, connection: Connection) -> Any:
    match value:
        case list():
            return [decode(item, connection) for item in value]
        case {"ref": ref, "type": name, "text": text}:
            known = (Value._classes[each] for each in (name, *value.get("ancestors", ())) if each in Value._classes)
            return next(known, Value)((connection, ref, text))
        case {"type": "Duration", "seconds": seconds}:
            return timedelta(seconds=seconds)
        case {"type": "Instant", "time": time}:
            return Instant(time)
        case {"type": "Point"}:
            return Point(value["x"], value["y"])
        case {"type": "Region"}:
            return Region(value["x"], value["y"], value["width"], value["height"])
        case {"type": "Map", "entries": entries}:
            return dict(decode(entries, connection))
        case {"type": "Real", "text": text}:
            return float(text)
    return value
