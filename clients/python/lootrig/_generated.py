# Written by go test ./clients/python -update, from the declarations of LOOT's built-ins and class library.
# ruff: noqa: E501
# mypy: disable-error-code="override, overload-cannot-match, overload-overlap"
from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, overload

from ._values import OMITTED, Call, Caller, Event, Instant, Object, Point, Region, Seconds, Value

__tracebackhide__ = True


class CellPage(Value):
    """A menu or a form of character cells, as one picture showed it. ScreenTextual is built on it."""

    @property
    def current(self) -> str:
        """The caption of the highlighted entry, or \"\"."""
        return self._call("Current", (), {})

    @property
    def current_value(self) -> str:
        """The value of the highlighted entry, or \"\"."""
        return self._call("CurrentValue", (), {})

    @property
    def doubt(self) -> str:
        """Why it cannot be told which entry is highlighted, or \"\"."""
        return self._call("Doubt", (), {})

    def follows(self, earlier: CellPage) -> bool:
        """Whether it can be an earlier page whose highlight has moved."""
        return self._call("Follows", (), {"earlier": earlier})

    def has_more(self, key: str) -> bool:
        """Whether an arrow shows that \"Up\" or \"Down\" would scroll it."""
        return self._call("HasMore", (), {"key": key})

    def has_value(self, caption: str) -> bool:
        """Whether Value would succeed."""
        return self._call("HasValue", (), {"caption": caption})

    def is_on(self, caption: str) -> bool:
        """Whether the highlighted entry has that whole caption. It fails if two entries may have it."""
        return self._call("IsOn", (), {"caption": caption})

    def marks(self, text: str) -> bool:
        """Whether some text stands on a paper of its own, as a chosen tab or button does."""
        return self._call("Marks", (), {"text": text})

    def place(self, sideways: bool = OMITTED) -> str:
        """Text that differs for each position of the highlight. With sideways, tabs and buttons count too."""
        return self._call("Place", (), {"sideways": sideways})

    @property
    def popup(self) -> str:
        """The text of the pop-up that is open, or \"\"."""
        return self._call("Popup", (), {})

    def settings(self, *scrolled: CellPage) -> dict[str, str]:
        """The values under their captions, with those of further views of the page as it scrolled."""
        return self._call("Settings", (*scrolled,), {})

    def toward(self, caption: str) -> str:
        """\"Up\" or \"Down\", if the entry with a caption is that way from the highlight; or else \"\"."""
        return self._call("Toward", (), {"caption": caption})

    def value(self, caption: str) -> str:
        """The value beside a caption. It fails if that cannot be told."""
        return self._call("Value", (), {"caption": caption})


class Font(Value):
    """The glyphs of a character-cell screen, through which it is read exactly."""

    def learn(self, sample: Pattern | Object, text: str) -> Font:
        """The font with the glyphs of another picture added."""
        return Font(Call("Learn", self, (), {"sample": sample, "text": text}))

    def text(self, words: str) -> Pattern:
        """Like Text, but only in this font, and exactly."""
        return Pattern(Call("Text", self, (), {"words": words}))


class Match(Value):
    """A place at which a pattern was seen."""

    @property
    def center(self) -> Point:
        """The middle."""
        return self._call("Center", (), {})

    @property
    def height(self) -> int:
        """The height in pixels."""
        return self._call("Height", (), {})

    @property
    def index(self) -> int:
        """Which of the patterns of WaitAny it is, from 0."""
        return self._call("Index", (), {})

    @property
    def instant(self) -> Instant:
        """The first frame of the appearance."""
        return self._call("Instant", (), {})

    @property
    def pattern(self) -> Pattern:
        """What was looked for."""
        return self._call("Pattern", (), {})

    @property
    def point(self) -> Point:
        """Where a click on it lands."""
        return self._call("Point", (), {})

    @property
    def position(self) -> Point:
        """The top-left corner."""
        return self._call("Position", (), {})

    @property
    def region(self) -> Region:
        """The rectangle that it covers."""
        return self._call("Region", (), {})

    @property
    def score(self) -> float:
        """1 for identical pixels, and less for others."""
        return self._call("Score", (), {})

    @property
    def size(self) -> Point:
        """The width and the height."""
        return self._call("Size", (), {})

    @property
    def width(self) -> int:
        """The width in pixels."""
        return self._call("Width", (), {})

    @property
    def x(self) -> int:
        """The left edge."""
        return self._call("X", (), {})

    @property
    def y(self) -> int:
        """The top edge."""
        return self._call("Y", (), {})


class Outcome(Value):
    """How a command on a console ended."""

    @property
    def code(self) -> int:
        """The command's exit status."""
        return self._call("Code", (), {})

    @property
    def output(self) -> str:
        """What the command printed, without the line ends after it."""
        return self._call("Output", (), {})


class Pattern(Value):
    """Something to look for on the screen."""

    def among(self, row: Pattern | Object) -> Pattern:
        """An icon, also where another scale or theme has redrawn it, by a picture of its row whose click point is the icon's middle. Of several places, the one in that row."""
        return Pattern(Call("Among", self, (), {"row": row}))

    def any_case(self) -> Pattern:
        """Accepts some Text in any case."""
        return Pattern(Call("AnyCase", self, (), {}))

    def below(self, anchor: Pattern | Object) -> Pattern:
        """Only the nearest place in the anchor's column, under it."""
        return Pattern(Call("Below", self, (), {"anchor": anchor}))

    def best(self) -> Pattern:
        """Of the places of some Text, those where it is most nearly the whole caption: Save, and not Save As."""
        return Pattern(Call("Best", self, (), {}))

    def box(self) -> Pattern:
        """The closed frame around each place, such as a button's, or the place itself if it has none of its own."""
        return Pattern(Call("Box", self, (), {}))

    def button(self) -> Pattern:
        """Of the places of some Text, those that may be a button's: no label, and those in a frame if there are any."""
        return Pattern(Call("Button", self, (), {}))

    def caption(self) -> Pattern:
        """Like Whole, for a gadget, whose tick box, circle or icon may read as a letter."""
        return Pattern(Call("Caption", self, (), {}))

    def caret(self) -> Pattern:
        """The caret in each place, while it is lit."""
        return Pattern(Call("Caret", self, (), {}))

    def cell(self, heading: Pattern | Object) -> Pattern:
        """Where the row of each place crosses the column under a heading."""
        return Pattern(Call("Cell", self, (), {"heading": heading}))

    def child_of(self, parent: Pattern | Object) -> Pattern:
        """Only the places that a tree indents directly under another pattern."""
        return Pattern(Call("ChildOf", self, (), {"parent": parent}))

    def compartment(self) -> Pattern:
        """Each box up to its first divider, without the buttons at its end."""
        return Pattern(Call("Compartment", self, (), {}))

    def enabled(self) -> Pattern:
        """Only the places whose Text and gadget are not greyed out, even after OrGreyed. One that is unclear is in doubt."""
        return Pattern(Call("Enabled", self, (), {}))

    def exactly(self) -> Pattern:
        """Finds the pictures in the pattern only as they were cut, and not by likeness."""
        return Pattern(Call("Exactly", self, (), {}))

    def except_(self, other: Pattern | Object) -> Pattern:
        """Only the places that no place of another pattern overlaps."""
        return Pattern(Call("Except", self, (), {"other": other}))

    def expected(self) -> Pattern:
        """The same places, for a wait only: its failure says whether the window, the caption or the box was missing."""
        return Pattern(Call("Expected", self, (), {}))

    def field(self) -> Pattern:
        """The box that each place labels: the first on its right, or else just below. A placeholder labels the box that it is in, and a unit the one before it."""
        return Pattern(Call("Field", self, (), {}))

    def filled(self) -> Pattern:
        """The filled part of each Track."""
        return Pattern(Call("Filled", self, (), {}))

    def highlighted(self) -> Pattern:
        """Only the lines that stand on another ground than those above and below them."""
        return Pattern(Call("Highlighted", self, (), {}))

    def in_(self, region: Region | Match) -> Pattern:
        """Only the places inside a region."""
        return Pattern(Call("In", self, (), {"region": region}))

    def in_front(self) -> Pattern:
        """Of the captions of tabs, those that are selected."""
        return Pattern(Call("InFront", self, (), {}))

    def indicator(self) -> Pattern:
        """The tick box, radio button or switch of each place: just before it, or else next after it."""
        return Pattern(Call("Indicator", self, (), {}))

    def inside(self, container: Pattern | Object) -> Pattern:
        """Only the places inside a window or another pattern, and not in a window on top of it."""
        return Pattern(Call("Inside", self, (), {"container": container}))

    def knob(self) -> Pattern:
        """The knob on each Track."""
        return Pattern(Call("Knob", self, (), {}))

    def label(self) -> Pattern:
        """Only the places where some Text is a whole caption, or all of one up to a colon."""
        return Pattern(Call("Label", self, (), {}))

    def labelling(self) -> Pattern:
        """Of several places of some Text, those that have a Field and no frame of their own."""
        return Pattern(Call("Labelling", self, (), {}))

    def largest_box(self) -> Pattern:
        """The largest closed frame inside each place, such as the list of a window."""
        return Pattern(Call("LargestBox", self, (), {}))

    def likely(self) -> Pattern:
        """For some Text that is known to be due. If it is sure nowhere, the places where it is a likely reading. Other places in doubt are then left out."""
        return Pattern(Call("Likely", self, (), {}))

    def link(self) -> Pattern:
        """Only the places where some Text differs in colour or underlining from the words next to it."""
        return Pattern(Call("Link", self, (), {}))

    def mixed(self) -> Pattern:
        """Of the places of an Indicator, those that are neither on nor off."""
        return Pattern(Call("Mixed", self, (), {}))

    def nth(self, n: int) -> Pattern:
        """Only the nth place in reading order, counting from 1."""
        return Pattern(Call("Nth", self, (), {"n": n}))

    def or_greyed(self) -> Pattern:
        """Accepts any Text in the pattern when it is greyed out too, as in a window without the focus."""
        return Pattern(Call("OrGreyed", self, (), {}))

    def possible(self) -> Pattern:
        """Counts the places in doubt too. That it is there proves nothing."""
        return Pattern(Call("Possible", self, (), {}))

    def right_of(self, anchor: Pattern | Object) -> Pattern:
        """Only the nearest place on the anchor's line, to its right."""
        return Pattern(Call("RightOf", self, (), {"anchor": anchor}))

    def stands_for(self, whole: Pattern | Object) -> Pattern:
        """The same places. Given to Inside it means those of whole, as a window's title means the window."""
        return Pattern(Call("StandsFor", self, (), {"whole": whole}))

    def sure(self) -> Pattern:
        """Leaves out the places in doubt, for a search that goes on. That it is absent proves nothing."""
        return Pattern(Call("Sure", self, (), {}))

    def tab(self) -> Pattern:
        """Of several places of some Text, those that may be a tab's."""
        return Pattern(Call("Tab", self, (), {}))

    def through(self, other: Pattern | Object) -> Pattern:
        """The area from each place to the nearest place of another pattern that is straight below it or to its right."""
        return Pattern(Call("Through", self, (), {"other": other}))

    def ticked(self) -> Pattern:
        """Of the places of an Indicator, those that are on. One that is mixed or unclear cannot be told."""
        return Pattern(Call("Ticked", self, (), {}))

    def title(self) -> Pattern:
        """Of several places of some Text, those that are a window's title, if any is."""
        return Pattern(Call("Title", self, (), {}))

    def track(self) -> Pattern:
        """The slider or progress bar that each place labels."""
        return Pattern(Call("Track", self, (), {}))

    def whole(self) -> Pattern:
        """Only the places where some Text is a whole caption. A final colon, ellipsis or shortcut does not count."""
        return Pattern(Call("Whole", self, (), {}))

    def window(self, look: Pattern | Object | None = OMITTED) -> Pattern:
        """The whole window that has this pattern in it, by its edges or by a picture of it."""
        return Pattern(Call("Window", self, (), {"look": look}))

    def with_indicator(self) -> Pattern:
        """The same places of some Text, whose tick box, circle or switch then counts for Enabled."""
        return Pattern(Call("WithIndicator", self, (), {}))


class Printed(Value):
    """What a wait found in a console's output."""

    @property
    def at(self) -> Instant:
        """When the text had come."""
        return self._call("At", (), {})

    def group(self, number: int) -> str:
        """What a group of the regular expression matched, counted from 1; \"\" if it took no part."""
        return self._call("Group", (), {"number": number})

    @property
    def index(self) -> int:
        """Which of the texts or expressions it is, from 0."""
        return self._call("Index", (), {})

    @property
    def output(self) -> str:
        """All output since the last wait, up to the end of the text."""
        return self._call("Output", (), {})

    @property
    def text(self) -> str:
        """The text that matched."""
        return self._call("Text", (), {})


class Secret(Value):
    """Text that can be typed and never read. A String may stand for one."""

    def __add__(self, more: str | Secret) -> Secret:
        return Secret(Call("+", None, (self, more), {}))

    def __radd__(self, start: str) -> Secret:
        return Secret(Call("+", None, (start, self), {}))


class Timer(Value):
    """A countdown."""

    @property
    def elapsed(self) -> timedelta:
        """How long it has run."""
        return self._call("Elapsed", (), {})

    @property
    def expired(self) -> bool:
        """Whether it has run out."""
        return self._call("Expired", (), {})

    @property
    def remaining(self) -> timedelta:
        """How long it has still to run."""
        return self._call("Remaining", (), {})

    def restart(self) -> None:
        """Begins the countdown again."""
        self._call("Restart", (), {})

    def stop(self) -> None:
        """Halts it where it is."""
        self._call("Stop", (), {})


class TypedCommand(Value):
    """A command that is followed on a console of character cells. ScrollTextual is built on it."""

    @property
    def code(self) -> int:
        """Its exit code."""
        return self._call("Code", (), {})

    @property
    def code_query(self) -> str:
        """The line that makes this shell print the last exit code."""
        return self._call("CodeQuery", (), {})

    def drop_messages(self, uptime: str, since: Seconds) -> None:
        """Takes out the lines that the kernel logged meanwhile, given /proc/uptime as it was some time after the command's start."""
        self._call("DropMessages", (), {"uptime": uptime, "since": since})

    @property
    def has_messages(self) -> bool:
        """Whether the kernel may have printed some of the output's lines."""
        return self._call("HasMessages", (), {})

    @property
    def next_keys(self) -> str:
        """The next piece of the line to type, or \"\" once there is no more."""
        return self._call("NextKeys", (), {})

    @property
    def output(self) -> str:
        """What it printed. It fails, and says why, if that cannot be told."""
        return self._call("Output", (), {})

    @property
    def prompt(self) -> str:
        """The latest prompt."""
        return self._call("Prompt", (), {})

    @property
    def refused(self) -> bool:
        """Whether the shell waits for the rest of the line, or for a correction."""
        return self._call("Refused", (), {})

    def set_code(self, printed: str) -> None:
        """Keeps what the shell printed for CodeQuery as the exit code."""
        self._call("SetCode", (), {"printed": printed})


class Console(Caller):
    """The node's serial line."""

    def appear(self, text: str) -> Event[str]:
        """Each time that the console prints a text. Event is its line, as far as that has come."""
        return Event(Call("Console.Appear", None, (), {"text": text}))

    def appear_match(self, regexp: str) -> Event[str]:
        """Each time that the console prints a match of a regular expression. Event is its line."""
        return Event(Call("Console.AppearMatch", None, (), {"regexp": regexp}))

    def run(self, command: str | Secret, timeout: Seconds | None = OMITTED) -> Outcome:
        """Has the shell on the console run a command, a String or a Secret, and waits for its end."""
        return self._call("Console.Run", (), {"command": command, "timeout": timeout})

    def wait(self, text: str, timeout: Seconds | None = OMITTED) -> str:
        """Waits for text, and returns the output up to its end, which no later wait sees again."""
        return self._call("Console.Wait", (), {"text": text, "timeout": timeout})

    def wait_any(self, *texts: str, timeout: Seconds | None = OMITTED) -> Printed:
        """Waits for the first of several texts."""
        return self._call("Console.WaitAny", (*texts,), {"timeout": timeout})

    def wait_match(self, *regexps: str, timeout: Seconds | None = OMITTED) -> Printed:
        """Waits for the first match of one or more regular expressions, in Go's syntax, in which ^ and $ are the ends of a line."""
        return self._call("Console.WaitMatch", (*regexps,), {"timeout": timeout})

    def write(self, text: str | Secret) -> Instant:
        """Sends a String or a Secret down the serial line."""
        return self._call("Console.Write", (), {"text": text})


class Keyboard(Caller):
    """The node's keyboard."""

    def confirm(self, on: bool = OMITTED) -> None:
        """Makes Type wait for each character to change the screen, and fail if one does not."""
        self._call("Keyboard.Confirm", (), {"on": on})

    def down(self, keys: str) -> Instant:
        """Holds keys until Up, or the end of the test."""
        return self._call("Keyboard.Down", (), {"keys": keys})

    def layout(self, name: str) -> None:
        """Says which layout the machine has active: us, gb, de, fr, it, es, se, fi, no, dk, ch, ch(fr), be, pt, br, pl, cz, ru, jp."""
        self._call("Keyboard.Layout", (), {"name": name})

    def led_change(self, name: str) -> Event[bool]:
        """Each time that the lamp \"Num\", \"Caps\" or \"Scroll\" goes on or off. Event says whether it is lit."""
        return Event(Call("Keyboard.Led", None, (), {"name": name}))

    def led(self, name: str) -> bool:
        """Outside When and Where, whether the lamp is lit."""
        return self._call("Keyboard.Led", (), {"name": name})

    @overload
    def pace(self, name: str) -> None: ...
    @overload
    def pace(self, hold: Seconds, gap: Seconds | None = OMITTED) -> None: ...
    def pace(self, *args: Any, **named: Any) -> Any:
        """Sets how fast keys are pressed: fast, normal, slow, firmware; or how long each is held and the gap after it, which is by default as long."""
        return self._call("Keyboard.Pace", args, named)

    def press(self, keys: str) -> Instant:
        """Presses and releases keys together: \"F2\", \"Ctrl+Alt+Del\"."""
        return self._call("Keyboard.Press", (), {"keys": keys})

    def press_until(self, keys: str, p: Pattern | Object, timeout: Seconds | None = OMITTED) -> Match:
        """Walks a menu: looks, presses once and lets the screen settle, until p is there."""
        return self._call("Keyboard.PressUntil", (), {"keys": keys, "p": p, "timeout": timeout})

    def tap_until(self, keys: str, p: Pattern | Object, interval: Seconds = OMITTED, timeout: Seconds | None = OMITTED) -> Match:
        """Hammers keys until p is there, through loss of signal and of USB."""
        return self._call("Keyboard.TapUntil", (), {"keys": keys, "p": p, "interval": interval, "timeout": timeout})

    def type(self, text: str | Secret) -> Instant:
        """Types a String or a Secret; \"\\n\" is Enter and \"\\t\" is Tab. Caps Lock is turned off first. If the layout lacks a character, no key is sent."""
        return self._call("Keyboard.Type", (), {"text": text})

    def up(self, keys: str) -> Instant:
        """Releases keys that Down holds."""
        return self._call("Keyboard.Up", (), {"keys": keys})


class Media(Caller):
    """The node's virtual drive."""

    def eject(self) -> Instant:
        """Empties the drive."""
        return self._call("Media.Eject", (), {})

    def insert(self, image: str) -> Instant:
        """Puts one of the lab file's images in the drive."""
        return self._call("Media.Insert", (), {"image": image})


class Mouse(Caller):
    """The node's mouse."""

    @overload
    def click(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def click(self, x: int, y: int) -> Instant: ...
    def click(self, *args: Any, **named: Any) -> Any:
        """Clicks the left button on a place, or where the pointer is."""
        return self._call("Mouse.Click", args, named)

    @overload
    def click_left(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def click_left(self, x: int, y: int) -> Instant: ...
    def click_left(self, *args: Any, **named: Any) -> Any:
        """The same as Click."""
        return self._call("Mouse.ClickLeft", args, named)

    @overload
    def click_middle(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def click_middle(self, x: int, y: int) -> Instant: ...
    def click_middle(self, *args: Any, **named: Any) -> Any:
        """Clicks the middle button."""
        return self._call("Mouse.ClickMiddle", args, named)

    @overload
    def click_right(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def click_right(self, x: int, y: int) -> Instant: ...
    def click_right(self, *args: Any, **named: Any) -> Any:
        """Clicks the right button."""
        return self._call("Mouse.ClickRight", args, named)

    @overload
    def double_click(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def double_click(self, x: int, y: int) -> Instant: ...
    def double_click(self, *args: Any, **named: Any) -> Any:
        """Clicks the left button twice."""
        return self._call("Mouse.DoubleClick", args, named)

    @overload
    def drag(self, from_: Point | Match | Pattern | Object, to: Point | Match | Pattern | Object, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def drag(self, x1: int, y1: int, x2: int, y2: int) -> Instant: ...
    def drag(self, *args: Any, **named: Any) -> Any:
        """Holds the left button from one place to another."""
        return self._call("Mouse.Drag", args, named)

    def enter(self, region: Region | Match) -> Event[Point]:
        """Each time that the script moves the pointer into a region."""
        return Event(Call("Mouse.Enter", None, (), {"region": region}))

    @overload
    def move(self, at: Point | Match | Pattern | Object, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def move(self, x: int, y: int) -> Instant: ...
    def move(self, *args: Any, **named: Any) -> Any:
        """Puts the pointer on a place."""
        return self._call("Mouse.Move", args, named)

    def position(self) -> Point:
        """Where the script last put the pointer."""
        return self._call("Mouse.Position", (), {})

    @overload
    def scroll(self, notches: int) -> Instant: ...
    @overload
    def scroll(self, at: Point | Match | Pattern | Object, notches: int, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def scroll(self, x: int, y: int, notches: int) -> Instant: ...
    def scroll(self, *args: Any, **named: Any) -> Any:
        """Turns the wheel, where the pointer is or over a place. Positive notches scroll up."""
        return self._call("Mouse.Scroll", args, named)

    @overload
    def triple_click(self, at: Point | Match | Pattern | Object | None = OMITTED, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def triple_click(self, x: int, y: int) -> Instant: ...
    def triple_click(self, *args: Any, **named: Any) -> Any:
        """Clicks the left button three times, which mostly selects a line."""
        return self._call("Mouse.TripleClick", args, named)


class Lab(Caller):
    """What the lab file says of the node."""

    def has(self, label: str) -> bool:
        """Whether the node has a label."""
        return self._call("Node.Has", (), {"label": label})

    def name(self) -> str:
        """The node's name."""
        return self._call("Node.Name", (), {})

    def var(self, name: str, default: str | None = OMITTED) -> str:
        """One of the node's vars in the lab file."""
        return self._call("Node.Var", (), {"name": name, "default": default})


class Power(Caller):
    """The node's power control."""

    def cycle(self, off_time: Seconds | None = OMITTED) -> Instant:
        """Cuts the power, and turns it on again after offTime, or 2s."""
        return self._call("Power.Cycle", (), {"offTime": off_time})

    def load_snapshot(self, name: str) -> Instant:
        """Takes a virtual machine back to a snapshot, and lets it run from there."""
        return self._call("Power.LoadSnapshot", (), {"name": name})

    def off(self) -> Instant:
        """Cuts the power."""
        return self._call("Power.Off", (), {})

    def on(self) -> Instant:
        """Turns the machine on."""
        return self._call("Power.On", (), {})

    def reset(self) -> Instant:
        """Resets the machine."""
        return self._call("Power.Reset", (), {})

    def save_snapshot(self, name: str) -> Instant:
        """Saves a virtual machine's memory and disks under a name, in place of any snapshot that has it."""
        return self._call("Power.SaveSnapshot", (), {"name": name})

    def shutdown(self) -> Instant:
        """Asks the system to shut down, through ACPI."""
        return self._call("Power.Shutdown", (), {})


class Screen(Caller):
    """The node's video."""

    def appear(self, p: Pattern | Object) -> Event[Match]:
        """If p is there when the handler is armed, and then once for each appearance."""
        return Event(Call("Screen.Appear", None, (), {"p": p}))

    def change(self, region: Region | Match | None = OMITTED) -> Event[Match]:
        """When something other than noise or a caret changes. Event covers what changed."""
        return Event(Call("Screen.Change", None, (), {"region": region}))

    def compare(self, id: Pattern | Object, look: Pattern | Object, names: Sequence[str], parts: Sequence[Pattern | Object]) -> None:
        """Fails unless the window with that id differs from its picture only in where things are. The parts may also differ in what they show. Window.Verify uses it."""
        self._call("Screen.Compare", (), {"id": id, "look": look, "names": names, "parts": parts})

    def cursor(self, font: Font) -> Region:
        """The cell with the underline cursor, or an empty region if not exactly one shows now."""
        return self._call("Screen.Cursor", (), {"font": font})

    def disappear(self, p: Pattern | Object) -> Event[Match]:
        """Each time that p has been there and has really gone."""
        return Event(Call("Screen.Disappear", None, (), {"p": p}))

    def echoes(self, font: Font, command: TypedCommand) -> bool:
        """Whether the screen ends with what has been typed of a command."""
        return self._call("Screen.Echoes", (), {"font": font, "command": command})

    def ends(self, font: Font, command: TypedCommand) -> bool:
        """Adds what shows now to a command's output, and says whether a prompt has come back."""
        return self._call("Screen.Ends", (), {"font": font, "command": command})

    def find(self, p: Pattern | Object) -> Match | None:
        """Where p is now, the first place if there are several, or nil."""
        return self._call("Screen.Find", (), {"p": p})

    def find_all(self, p: Pattern | Object) -> list[Match]:
        """Every place where p is now, in reading order."""
        return self._call("Screen.FindAll", (), {"p": p})

    def has(self, p: Pattern | Object, timeout: Seconds = OMITTED) -> bool:
        """Whether p is there now, or comes within the timeout."""
        return self._call("Screen.Has", (), {"p": p, "timeout": timeout})

    def has_signal(self) -> bool:
        """Whether the machine shows a picture now."""
        return self._call("Screen.HasSignal", (), {})

    def ink(self, font: Font, at: Point) -> str:
        """The colour of the character in the cell at a point, as \"#rrggbb\". A blank cell has that of its paper."""
        return self._call("Screen.Ink", (), {"font": font, "at": at})

    def learn(self, font: Font, area: Region | Match, text: str) -> Font:
        """A font with the glyphs of a region of whole cells added."""
        return self._call("Screen.Learn", (), {"font": font, "area": area, "text": text})

    def next(self, p: Pattern | Object | None = OMITTED) -> Pattern:
        """The places of p, or else any lines of text, that do not look as they do now: those in the list that a click will open."""
        return self._call("Screen.Next", (), {"p": p})

    def next_look(self, area: Region | Match) -> Pattern:
        """A region, once it has another ground or other shapes than now: the row that a click will select."""
        return self._call("Screen.NextLook", (), {"area": area})

    def next_menu(self, anchor: Region | Match) -> Pattern:
        """Any frame that touches a region and is not there now: the menu that a click on it will open."""
        return self._call("Screen.NextMenu", (), {"anchor": anchor})

    def only(self, p: Pattern | Object, timeout: Seconds | None = OMITTED) -> Match:
        """Waits until p is in exactly one place and has stopped moving, as the mouse does."""
        return self._call("Screen.Only", (), {"p": p, "timeout": timeout})

    def page(self, font: Font) -> CellPage:
        """The menu or the form that has the keyboard now: a pop-up, if one is open."""
        return self._call("Screen.Page", (), {"font": font})

    def paper(self, font: Font, at: Point) -> str:
        """The colour behind the character in the cell at a point, as \"#rrggbb\"."""
        return self._call("Screen.Paper", (), {"font": font, "at": at})

    @overload
    def read(self, area: Region | Match | None = OMITTED) -> str: ...
    @overload
    def read(self, font: Font, area: Region | Match | None = OMITTED) -> str: ...
    def read(self, *args: Any, **named: Any) -> Any:
        """The text in a region, or on the whole screen, with \"\\n\" between its rows. A doubtful character of a number or a code is \"\\uFFFD\"."""
        return self._call("Screen.Read", args, named)

    def read_value(self, area: Region | Match) -> str:
        """The first words in a region, up to a gap or to a caption that ends with a colon."""
        return self._call("Screen.ReadValue", (), {"area": area})

    def remember(self, p: Pattern | Object) -> Pattern:
        """The places that p has now, whatever shows later: those of a heading that is about to scroll away."""
        return self._call("Screen.Remember", (), {"p": p})

    def shot(self, name: str = OMITTED) -> None:
        """Keeps a picture of the screen with the test's evidence."""
        self._call("Screen.Shot", (), {"name": name})

    def signal_lost(self) -> Event[Instant]:
        """Each time that the video had a signal and loses it."""
        return Event(Call("Screen.SignalLost", None, (), {}))

    def size(self) -> Point:
        """The width and the height of the picture."""
        return self._call("Screen.Size", (), {})

    def thumb(self, track: Region | Match) -> Region:
        """The thumb in the track of a scroll bar, or an empty region."""
        return self._call("Screen.Thumb", (), {"track": track})

    def wait(self, p: Pattern | Object, timeout: Seconds | None = OMITTED) -> Match:
        """Waits until p is there."""
        return self._call("Screen.Wait", (), {"p": p, "timeout": timeout})

    def wait_any(self, *patterns: Pattern | Object, timeout: Seconds | None = OMITTED) -> Match:
        """Waits for one of the patterns. The Index and Pattern of the match say which came."""
        return self._call("Screen.WaitAny", (*patterns,), {"timeout": timeout})

    def wait_gone(self, p: Pattern | Object, timeout: Seconds | None = OMITTED) -> Instant:
        """Waits until p has really gone, and returns the first frame without it."""
        return self._call("Screen.WaitGone", (), {"p": p, "timeout": timeout})

    def wait_new(self, p: Pattern | Object, timeout: Seconds | None = OMITTED) -> Match:
        """Waits for an appearance of p that began after the last press."""
        return self._call("Screen.WaitNew", (), {"p": p, "timeout": timeout})

    @overload
    def wait_still(self, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def wait_still(self, region: Region | Match, timeout: Seconds | None = OMITTED) -> Instant: ...
    @overload
    def wait_still(self, quiet: Seconds, timeout: Seconds) -> Instant: ...
    @overload
    def wait_still(self, region: Region | Match, quiet: Seconds, timeout: Seconds) -> Instant: ...
    def wait_still(self, *args: Any, **named: Any) -> Any:
        """Waits until the screen, or a region, has shown no change but a caret's for the quiet time, or 1.2s. Returns the frame of the last change."""
        return self._call("Screen.WaitStill", args, named)


class Time(Caller):
    """Clocks, timers and waits. It needs no node."""

    def after(self, d: Seconds) -> Event[Instant]:
        """Once, d after the handler is armed."""
        return Event(Call("Time.After", None, (), {"d": d}))

    def await_(self, timeout: Seconds | None = OMITTED) -> None:
        """Waits until one of the armed handlers has run."""
        self._call("Time.Await", (), {"timeout": timeout})

    def every(self, d: Seconds) -> Event[Instant]:
        """Each time that d has passed."""
        return Event(Call("Time.Every", None, (), {"d": d}))

    def expired(self, timer: Timer) -> Event[Instant]:
        """When the timer runs out, or at once if it has."""
        return Event(Call("Time.Expired", None, (), {"timer": timer}))

    def now(self) -> Instant:
        """The present moment."""
        return self._call("Time.Now", (), {})

    def sleep(self, d: Seconds) -> None:
        """Lets time pass, while handlers go on."""
        self._call("Time.Sleep", (), {"d": d})

    def timeout(self, timeout: Seconds | None = OMITTED) -> Timer:
        """Starts a countdown that lasts as long as a wait with that timeout would, so --timeout-scale stretches it."""
        return self._call("Time.Timeout", (), {"timeout": timeout})

    def timer(self, d: Seconds) -> Timer:
        """Starts a countdown."""
        return self._call("Time.Timer", (), {"d": d})


class Application(Object):
    """A program on the machine, found by a pattern."""

    def as_pattern(self) -> Pattern:
        """Lets it stand wherever a pattern may."""
        return self._call("AsPattern", (), {})

    def get_dimension(self) -> Point:
        """The width and the height of the screen."""
        return self._call("GetDimension", (), {})

    def get_id(self) -> Pattern:
        """The pattern by which it is found."""
        return self._call("GetId", (), {})

    def is_shown(self, timeout: Seconds = OMITTED) -> bool:
        """Whether it is there now, or comes within the timeout."""
        return self._call("IsShown", (), {"timeout": timeout})

    def open(self) -> None:
        """Sets off its opener, unless it shows already, and waits for it."""
        self._call("Open", (), {})

    def set_id(self, pattern: Pattern | Object) -> None:
        """Sets the pattern by which it is found: for a window, its title."""
        self._call("SetId", (), {"pattern": pattern})

    def set_opener(self, part: Part) -> None:
        """Names the icon, button or menu item that opens it."""
        self._call("SetOpener", (), {"part": part})

    def wait_gone(self) -> Instant:
        """Waits until it has gone."""
        return self._call("WaitGone", (), {})


class Part(Object):
    """What gadgets and menus share: something that is found by a pattern, inside its owner."""

    def activate(self) -> Instant:
        """Does what a user does to set it off."""
        return self._call("Activate", (), {})

    def as_pattern(self) -> Pattern:
        """Its id, as a whole caption inside its own window. It lets the object stand for a pattern."""
        return self._call("AsPattern", (), {})

    def confine(self, pattern: Pattern | Object) -> Pattern:
        """Narrows a pattern to the places inside the owner, apart from the owner's own id."""
        return self._call("Confine", (), {"pattern": pattern})

    def from_window(self, on_screen: Point) -> Point:
        """A point of the screen, counted from the top-left corner of its window."""
        return self._call("FromWindow", (), {"onScreen": on_screen})

    def get_id(self) -> Pattern:
        """The pattern by which it is found."""
        return self._call("GetId", (), {})

    def get_position(self) -> Point:
        """Its top-left corner, counted from that of its window."""
        return self._call("GetPosition", (), {})

    def get_window(self) -> Window | None:
        """The window that it belongs to, or nil."""
        return self._call("GetWindow", (), {})

    def is_enabled(self) -> bool:
        """Waits for it, and reports whether it can be used."""
        return self._call("IsEnabled", (), {})

    def is_shown(self, timeout: Seconds = OMITTED) -> bool:
        """Whether it is there now, or comes within the timeout."""
        return self._call("IsShown", (), {"timeout": timeout})

    def localize(self) -> Region:
        """Waits for it, and returns the region of the screen that it covers."""
        return self._call("Localize", (), {})

    def masks(self) -> list[Pattern]:
        """The areas that Verify leaves out."""
        return self._call("Masks", (), {})

    def outline(self) -> Pattern:
        """The whole of it, as a pattern."""
        return self._call("Outline", (), {})

    def set_id(self, pattern: Pattern | Object) -> None:
        """Sets the pattern by which it is found."""
        self._call("SetId", (), {"pattern": pattern})


class Gadget(Part):
    """A part of a window. It is searched for inside the window each time that it is used."""

    def click(self) -> Instant:
        """Clicks it with the left button."""
        return self._call("Click", (), {})

    def click_right(self) -> Instant:
        """Clicks it with the right button."""
        return self._call("ClickRight", (), {})

    def double_click(self) -> Instant:
        """Clicks it twice."""
        return self._call("DoubleClick", (), {})

    def hover(self) -> Instant:
        """Puts the pointer on it."""
        return self._call("Hover", (), {})


class Menu(Part):
    """Something that has items. They may be declared under Menus, or just named by their text."""

    def add_item(self, name: str, pattern: Pattern | Object | None = OMITTED) -> ItemMenu:
        """Adds an item, found by its text unless it is given a pattern."""
        return self._call("AddItem", (), {"name": name, "pattern": pattern})

    def close(self) -> None:
        """Closes it with Esc, and any menus that it came from."""
        self._call("Close", (), {})

    def forget(self) -> None:
        """Notes that an item was chosen, which closes this menu and those that it came from."""
        self._call("Forget", (), {})

    def has(self, name: str) -> bool:
        """Opens the menu, and reports whether it shows an item."""
        return self._call("Has", (), {"name": name})

    def holding(self, item: Pattern | Object) -> Pattern:
        """Narrows an item's id to the place where this menu shows it."""
        return self._call("Holding", (), {"item": item})

    def is_open(self) -> bool:
        """Whether it was opened through this object and still shows."""
        return self._call("IsOpen", (), {})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def new_item(self) -> ItemMenu:
        """Makes an item of the kind that this menu holds."""
        return self._call("NewItem", (), {})

    def open(self) -> None:
        """Brings its items into view."""
        self._call("Open", (), {})

    def select(self, name: str, *below: str) -> Instant:
        """Chooses an item by its path: Select(\"File\", \"Open\")."""
        return self._call("Select", (name, *below,), {})

    def where_is(self, name: str) -> Point:
        """Opens the menu, and returns the middle of an item, counted from the window's top-left corner."""
        return self._call("WhereIs", (), {"name": name})

    def who_is(self, name: str) -> ItemMenu:
        """The item of that name, which is added if it was not declared."""
        return self._call("WhoIs", (), {"name": name})


class ScreenTextual(Application):
    """A screen of character cells, such as firmware set-up, read exactly through a font."""

    def answered(self, from_: CellPage) -> CellPage:
        """The page once Enter has opened a pop-up or changed the highlighted value, or as it is if that does not happen."""
        return self._call("Answered", (), {"from": from_})

    def current(self) -> str:
        """The caption of the highlighted entry."""
        return self._call("Current", (), {})

    def cursor_row(self, before: Region | Match, limit: Timer) -> Region:
        """Waits for the cursor to show on another row than before."""
        return self._call("CursorRow", (), {"before": before, "limit": limit})

    def drawn(self, page: CellPage, quiet: Seconds = OMITTED) -> CellPage:
        """The page once it has stayed the same for a while, and so is no longer being drawn. One with a running figure is taken as it is."""
        return self._call("Drawn", (), {"page": page, "quiet": quiet})

    def edit(self, page: CellPage, value: str) -> None:
        """What Set does with the highlighted option of a page, by what Enter brings: a list, a field, or the next value."""
        self._call("Edit", (), {"page": page, "value": value})

    def has(self, words: str, timeout: Seconds = OMITTED) -> bool:
        """Whether some words are there now, or come within the timeout."""
        return self._call("Has", (), {"words": words, "timeout": timeout})

    def highlight(self, caption: str, key: str = OMITTED) -> None:
        """Moves the highlight to the entry with a whole caption. It finds the way by itself, unless it is given a key to press."""
        self._call("Highlight", (), {"caption": caption, "key": key})

    def learn(self, sample: Pattern | Object, text: str) -> None:
        """Adds the glyphs of a picture of whole cells, given the text in them."""
        self._call("Learn", (), {"sample": sample, "text": text})

    def lines(self) -> list[str]:
        """Its rows, up to the last that is not blank."""
        return self._call("Lines", (), {})

    def look_again(self) -> CellPage:
        """The page, a moment later."""
        return self._call("LookAgain", (), {})

    def move_cursor_to(self, words: str, key: str = OMITTED) -> None:
        """Presses a key until the cursor is on a row with some words, as in GRUB's editor."""
        self._call("MoveCursorTo", (), {"words": words, "key": key})

    def moved(self, from_: CellPage, sideways: bool = OMITTED) -> CellPage:
        """The page once its highlight has moved and is steady, or as it is if that does not happen."""
        return self._call("Moved", (), {"from": from_, "sideways": sideways})

    def next_page(self) -> CellPage:
        """The page, once the one on which Select pressed Enter has had time to go."""
        return self._call("NextPage", (), {})

    def page_with(self, caption: str, sideways: bool) -> CellPage:
        """Waits for a page that has an entry, or that scrolls. In the end any menu will do, as not all show that they scroll."""
        return self._call("PageWith", (), {"caption": caption, "sideways": sideways})

    def read(self) -> str:
        """All its text, with \"\\n\" between rows."""
        return self._call("Read", (), {})

    def select(self, caption: str, key: str = OMITTED) -> Instant:
        """Highlights an entry and presses Enter."""
        return self._call("Select", (), {"caption": caption, "key": key})

    @overload
    def set(self, option: str, value: str) -> None: ...
    @overload
    def set(self, option: str, ticked: bool) -> None: ...
    def set(self, *args: Any, **named: Any) -> Any:
        """Gives an option a value from its list, a number or a text, and reads it back. A tick is \"X\" or \"\"."""
        return self._call("Set", args, named)

    def set_font(self, glyphs: Font) -> None:
        """Sets its font, which is otherwise the PC's own."""
        self._call("SetFont", (), {"glyphs": glyphs})

    def settings(self) -> dict[str, str]:
        """The values of all options of the page, under their captions. A page that scrolls is walked from end to end."""
        return self._call("Settings", (), {})

    def steady_page(self, limit: Timer, sought: str = OMITTED) -> CellPage:
        """Waits for a page that has a highlight, and is the same twice or shows the way to an entry."""
        return self._call("SteadyPage", (), {"limit": limit, "sought": sought})

    def value(self, caption: str) -> str:
        """The value of an option as it is shown, or what follows a caption such as \"Memory:\". It waits for the caption."""
        return self._call("Value", (), {"caption": caption})

    def views_to_end(self, page: CellPage, key: str) -> list[CellPage]:
        """The views of a page that scrolls, from one to the end that a key leads to."""
        return self._call("ViewsToEnd", (), {"page": page, "key": key})

    @overload
    def wait(self, words: str) -> Match: ...
    @overload
    def wait(self, words: str, timeout: Seconds) -> Match: ...
    def wait(self, *args: Any, **named: Any) -> Any:
        """Waits for some words."""
        return self._call("Wait", args, named)

    def words(self, words: str) -> Pattern:
        """Some whole words on one row, as a pattern."""
        return self._call("Words", (), {"words": words})


class Window(Application):
    """A window, with its gadgets and menus."""

    def activate(self) -> Instant:
        """Brings it to the front with a click on its title bar."""
        return self._call("Activate", (), {})

    def add_gadget(self, gadget: Gadget) -> Gadget:
        """Makes a gadget its own, and returns it. One that has an owner is copied."""
        return self._call("AddGadget", (), {"gadget": gadget})

    def add_menu(self, menu: Menu) -> Menu:
        """Makes a menu its own, and returns it."""
        return self._call("AddMenu", (), {"menu": menu})

    def as_pattern(self) -> Pattern:
        """Its id, which means all of the window to Inside."""
        return self._call("AsPattern", (), {})

    def close(self) -> None:
        """Closes it with Alt+F4, and waits until it has gone."""
        self._call("Close", (), {})

    def get_id(self) -> Pattern:
        return self._call("GetId", (), {})

    def get_position(self) -> Point:
        """Its top-left corner."""
        return self._call("GetPosition", (), {})

    def get_size(self) -> Point:
        """Its width and height."""
        return self._call("GetSize", (), {})

    def localize(self) -> Region:
        """Waits for it, and returns the region of the screen that it covers."""
        return self._call("Localize", (), {})

    def move(self, x: int, y: int) -> None:
        """Drags it by its title bar until its top-left corner is at a point."""
        self._call("Move", (), {"x": x, "y": y})

    def outline(self) -> Pattern:
        """The whole window, as a pattern."""
        return self._call("Outline", (), {})

    def read(self) -> str:
        """All the text that it shows."""
        return self._call("Read", (), {})

    def remove_gadget(self, gadget: Gadget) -> None:
        """Takes one of its gadgets away."""
        self._call("RemoveGadget", (), {"gadget": gadget})

    def remove_menu(self, menu: Menu) -> None:
        """Takes one of its menus away."""
        self._call("RemoveMenu", (), {"menu": menu})

    def set_look(self, picture: Pattern | Object) -> None:
        """Sets a picture of the whole window, which gives its extent and is what Verify compares with."""
        self._call("SetLook", (), {"picture": picture})

    def size(self, width: int, height: int) -> None:
        """Drags its bottom-right corner until it has that size."""
        self._call("Size", (), {"width": width, "height": height})

    def title_point(self, across: int) -> Point:
        """A point of its title bar, some way from the left of its id."""
        return self._call("TitlePoint", (), {"across": across})

    def verify(self) -> None:
        """Fails, showing where, if a gadget is missing or anything differs from its look other than by having moved."""
        self._call("Verify", (), {})


class Box(Gadget):
    """A framed area. Its id is the caption to its left, or just above it."""

    def activate(self) -> Instant:
        return self._call("Activate", (), {})

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def click(self) -> Instant:
        """Clicks in the box."""
        return self._call("Click", (), {})

    def margin(self, box: Region | Match) -> Point:
        """A point in a box that is clear of short text, and of any button or bar at its end."""
        return self._call("Margin", (), {"box": box})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def read(self) -> str:
        """The text that it shows."""
        return self._call("Read", (), {})


class Button(Gadget):
    """A gadget that is clicked. Its id is its caption or its picture."""


class ChildWindow(Window):
    """A window that belongs to another."""

    def get_parent(self) -> Window:
        """The window that it belongs to: the one that was named, or else its owner."""
        return self._call("GetParent", (), {})

    def open(self) -> None:
        """Opens its parent first."""
        self._call("Open", (), {})

    def set_parent(self, father: Window) -> None:
        """Names the window that it belongs to."""
        self._call("SetParent", (), {"father": father})


class ComplexGadget(Gadget):
    """A group of gadgets. With an id, they are searched for inside the frame around it."""

    def add_gadget(self, gadget: Gadget) -> Gadget:
        """Makes a gadget one of the group."""
        return self._call("AddGadget", (), {"gadget": gadget})

    def holding(self, pattern: Pattern | Object) -> Pattern:
        """Narrows a pattern to the places where its gadgets may be."""
        return self._call("Holding", (), {"pattern": pattern})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def remove_gadget(self, gadget: Gadget) -> None:
        """Takes a gadget out of the group."""
        self._call("RemoveGadget", (), {"gadget": gadget})


class DialogBox(Window):
    """A window that asks something."""

    def accept(self) -> None:
        """Presses Enter in it, and waits until it has gone."""
        self._call("Accept", (), {})

    def answer(self, keys: str) -> None:
        """Presses keys in it, and waits until it has gone."""
        self._call("Answer", (), {"keys": keys})

    def dismiss(self) -> None:
        """Presses Esc in it, and waits until it has gone."""
        self._call("Dismiss", (), {})


class Icon(Gadget):
    """A picture that a double click opens."""

    def activate(self) -> Instant:
        return self._call("Activate", (), {})

    def drag_to(self, target: Point | Match | Pattern | Object) -> Instant:
        """Drags it onto a place."""
        return self._call("DragTo", (), {"target": target})

    def open(self) -> Instant:
        """Opens it with a double click."""
        return self._call("Open", (), {})


class ItemMenu(Menu):
    """An item of a menu bar, which may have items of its own."""

    def activate(self) -> Instant:
        return self._call("Activate", (), {})

    def anchor(self, item: Region | Match) -> Region:
        """What its own menu will touch."""
        return self._call("Anchor", (), {"item": item})

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def choose(self) -> Instant:
        """Opens the menus that lead to it and clicks it."""
        return self._call("Choose", (), {})

    def get_id(self) -> Pattern:
        return self._call("GetId", (), {})

    def get_menu(self) -> Menu:
        """The menu that it is in."""
        return self._call("GetMenu", (), {})

    def get_name(self) -> str:
        """Its text."""
        return self._call("GetName", (), {})

    def get_opens(self) -> Window | None:
        """The window that it opens, or nil."""
        return self._call("GetOpens", (), {})

    def has_sub_item(self) -> bool:
        """Whether it leads to further items, as those of a menu bar do."""
        return self._call("HasSubItem", (), {})

    def is_enabled(self) -> bool:
        """Opens the menus that lead to it, and reports whether it can be chosen."""
        return self._call("IsEnabled", (), {})

    def open(self) -> None:
        self._call("Open", (), {})

    def set_name(self, name: str) -> None:
        """Sets its text, which is otherwise the name under which it is declared."""
        self._call("SetName", (), {"name": name})

    def set_opens(self, window: Window) -> None:
        """Names the window that it opens. Choose then waits for it, and the window's Open chooses this item."""
        self._call("SetOpens", (), {"window": window})


class Label(Gadget):
    """Text that the user cannot change."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def read(self) -> str:
        """Its own text."""
        return self._call("Read", (), {})

    def value(self) -> str:
        """The value of a caption: the words that follow it, up to the next gap or caption."""
        return self._call("Value", (), {})


class Link(Gadget):
    """Words that lead somewhere. They may stand within a sentence."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})


class PopUpMenu(Menu):
    """The menu that a right click opens. Its id is what to click on."""

    def open(self) -> None:
        self._call("Open", (), {})

    def open_at(self, target: Pattern | Object) -> None:
        """Opens it with a right click on something else."""
        self._call("OpenAt", (), {"target": target})


class ProgressBar(Gadget):
    """A bar that fills from the left. Its id is the caption to its left, or just above it."""

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def value(self) -> int:
        """How full it is, from 0 to 100. It need not stand still."""
        return self._call("Value", (), {})


class ScrollBar(Gadget):
    """A scroll bar with an arrow at each end. Its id is the arrow at its start."""

    def direction(self) -> Point:
        """One pixel along the bar."""
        return self._call("Direction", (), {})

    def last_arrow(self) -> Pattern:
        """The arrow at its end."""
        return self._call("LastArrow", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def set_arrows(self, first: Pattern | Object, last: Pattern | Object) -> None:
        """Sets the pictures of the arrows at its start and its end."""
        self._call("SetArrows", (), {"first": first, "last": last})

    def set_value(self, percent: int) -> None:
        """Drags the thumb to a position from 0 to 100."""
        self._call("SetValue", (), {"percent": percent})

    def step(self, steps: int) -> None:
        """Clicks an arrow, that at the end for positive steps."""
        self._call("Step", (), {"steps": steps})

    def thumb(self) -> Region:
        """The thumb. The pointer is first moved off the bar."""
        return self._call("Thumb", (), {})

    def track(self) -> Region:
        """The part between the arrows."""
        return self._call("Track", (), {})

    def value(self) -> int:
        """How far it has scrolled, from 0 to 100."""
        return self._call("Value", (), {})


class ScrollTextual(ScreenTextual):
    """A screen of character cells that scrolls, such as a console."""

    def await_prompt(self, command: str, timeout: Seconds) -> TypedCommand:
        """Types a line, presses Enter once it shows, and follows the screen to the next prompt."""
        return self._call("AwaitPrompt", (), {"command": command, "timeout": timeout})

    def execute(self, command: str, timeout: Seconds = OMITTED) -> TypedCommand:
        """Like Run, and then asks the shell for the exit code. The result has Code and Output, of which only Output needs to be readable."""
        return self._call("Execute", (), {"command": command, "timeout": timeout})

    def last_line(self) -> str:
        """Its last row that is not blank: at a console, the prompt."""
        return self._call("LastLine", (), {})

    def run(self, command: str, timeout: Seconds = OMITTED) -> str:
        """Types a command at the prompt, waits for the next prompt, and gives the output. It fails if that cannot be told."""
        return self._call("Run", (), {"command": command, "timeout": timeout})

    def run_alone(self, command: str, timeout: Seconds) -> TypedCommand:
        """Runs a command, and takes the kernel's messages out of its output."""
        return self._call("RunAlone", (), {"command": command, "timeout": timeout})

    def scroll_to(self, words: str, key: str = OMITTED) -> Match:
        """Presses a key until some words have scrolled into view."""
        return self._call("ScrollTo", (), {"words": words, "key": key})

    def type_line(self, typed: TypedCommand, command: str, timeout: Seconds) -> None:
        """Types a line piece by piece, each once the last one shows."""
        self._call("TypeLine", (), {"typed": typed, "command": command, "timeout": timeout})


class Slider(Gadget):
    """A knob on a level track. Its id is the caption to its left, or just above it."""

    def is_enabled(self) -> bool:
        """Whether neither its caption nor its knob is greyed out."""
        return self._call("IsEnabled", (), {})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def set_value(self, percent: int) -> None:
        """Drags its knob to a place from 0 to 100, and waits until it stands within 3 of that."""
        self._call("SetValue", (), {"percent": percent})

    def value(self) -> int:
        """Where its knob stands, from 0 to 100."""
        return self._call("Value", (), {})


class Tabs(Gadget):
    """A row or a column of tabs. It needs no id."""

    def is_selected(self, name: str) -> bool:
        """Whether a tab is the one in front."""
        return self._call("IsSelected", (), {"name": name})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def select(self, name: str) -> None:
        """Clicks a tab, and waits until it is in front. Many themes grey out all the others, so that is no ground for refusal."""
        self._call("Select", (), {"name": name})

    def tab(self, name: str) -> Pattern:
        """A tab's caption, as a pattern."""
        return self._call("Tab", (), {"name": name})


class TopMenu(Menu):
    """The menu bar of a window. It needs no id."""

    def holding(self, item: Pattern | Object) -> Pattern:
        return self._call("Holding", (), {"item": item})

    def new_item(self) -> ItemMenu:
        return self._call("NewItem", (), {})


class DropDown(Box):
    """A box that shows one of several values, and opens a list of them."""

    def is_enabled(self) -> bool:
        """Whether its caption and its value are not greyed out."""
        return self._call("IsEnabled", (), {})

    def margin(self, box: Region | Match) -> Point:
        return self._call("Margin", (), {"box": box})

    def select(self, name: str) -> None:
        """Opens it, chooses a value, and waits until that shows. A long list is searched with the wheel."""
        self._call("Select", (), {"name": name})

    def value(self) -> str:
        """The value that it shows."""
        return self._call("Value", (), {})


class HorScrollBar(ScrollBar):
    """A scroll bar that runs from left to right."""

    def direction(self) -> Point:
        return self._call("Direction", (), {})


class ListBox(Box):
    """A list that may scroll. Without an id it is the largest box of its window."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def has(self, name: str) -> bool:
        """Scrolls through the list until an item is in view, and reports whether it ever is."""
        return self._call("Has", (), {"name": name})

    def is_enabled(self) -> bool:
        """Whether its first row is not greyed out."""
        return self._call("IsEnabled", (), {})

    def is_selected(self, name: str) -> bool:
        """Whether an item is in view and highlighted."""
        return self._call("IsSelected", (), {"name": name})

    def item(self, name: str) -> Pattern:
        """An item, as a pattern, while it is in view."""
        return self._call("Item", (), {"name": name})

    def items(self) -> list[str]:
        """The rows that are in view."""
        return self._call("Items", (), {})

    def open(self, name: str) -> Instant:
        """Scrolls to an item and double-clicks it."""
        return self._call("Open", (), {"name": name})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def scroll(self, notches: int) -> bool:
        """Turns the wheel over it, upwards for positive notches. Reports whether it moved."""
        return self._call("Scroll", (), {"notches": notches})

    def scroll_to(self, name: str) -> None:
        """Scrolls until an item is in view, and fails if there is none."""
        self._call("ScrollTo", (), {"name": name})

    def select(self, name: str) -> Instant:
        """Scrolls to an item and clicks it."""
        return self._call("Select", (), {"name": name})


class OnOffButton(Button):
    """A tick box or a switch. Its id is its caption."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def is_on(self) -> bool:
        """Whether it is ticked. It fails if that is mixed or unclear."""
        return self._call("IsOn", (), {})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def set(self, on: bool = OMITTED) -> None:
        """Clicks it until it is as wanted."""
        self._call("Set", (), {"on": on})

    def toggle(self) -> None:
        """Changes it to the other state."""
        self._call("Toggle", (), {})


class PushButton(Button):
    """A button that does something."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})


class RadioButton(Button):
    """One of several choices. Its id is the caption to the right of the circle."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def is_on(self) -> bool:
        """Whether it is the chosen one."""
        return self._call("IsOn", (), {})

    def masks(self) -> list[Pattern]:
        return self._call("Masks", (), {})

    def select(self) -> None:
        """Chooses it, and waits until that shows."""
        self._call("Select", (), {})


class SubItemMenu(ItemMenu):
    """An item of a menu that has dropped down or popped up."""

    def anchor(self, item: Region | Match) -> Region:
        return self._call("Anchor", (), {"item": item})

    def has_sub_item(self) -> bool:
        """Whether it has items: declared ones, or ones that show when the pointer rests on it."""
        return self._call("HasSubItem", (), {})


class Table(Box):
    """Rows and columns, named by their headings. Without an id it is searched for in all of its window."""

    def as_pattern(self) -> Pattern:
        return self._call("AsPattern", (), {})

    def cell(self, row: str, column: str) -> Pattern:
        """Scrolls to a row and a column's heading, and gives the cell where they cross as a pattern."""
        return self._call("Cell", (), {"row": row, "column": column})

    def find_heading(self, row: str, column: str) -> bool:
        """Reports whether a heading shows, if need be at the table's top left. It waits if the table cannot be found without it."""
        return self._call("FindHeading", (), {"row": row, "column": column})

    def has(self, row: str, column: str) -> bool:
        """Turns the wheel until a row is in view under a column's heading, and reports whether it ever is."""
        return self._call("Has", (), {"row": row, "column": column})

    def has_further_right(self, row: str, column: str) -> bool:
        """Has, for a column that is out of view to the right."""
        return self._call("HasFurtherRight", (), {"row": row, "column": column})

    def heading(self, name: str) -> Pattern:
        """A heading, or any other whole cell, while it is in view."""
        return self._call("Heading", (), {"name": name})

    def open(self, row: str, column: str) -> Instant:
        """Double-clicks a cell, which mostly edits it."""
        return self._call("Open", (), {"row": row, "column": column})

    def outline(self) -> Pattern:
        return self._call("Outline", (), {})

    def pan_to_start(self, frame: Region | Match) -> bool:
        """Pans to the first column, and reports whether that was out of view."""
        return self._call("PanToStart", (), {"frame": frame})

    def pans(self, notches: int, frame: Region | Match) -> bool:
        """Turns the wheel with Shift held, to the left for positive notches. Reports whether the table moved."""
        return self._call("Pans", (), {"notches": notches, "frame": frame})

    def scroll_to(self, row: str, column: str) -> None:
        """Scrolls until a row is in view, and fails if there is none."""
        self._call("ScrollTo", (), {"row": row, "column": column})

    def select(self, row: str, column: str) -> Instant:
        """Clicks a cell."""
        return self._call("Select", (), {"row": row, "column": column})

    def value(self, row: str, column: str) -> str:
        """The text in a cell."""
        return self._call("Value", (), {"row": row, "column": column})


class TextBox(Box):
    """A line of text that the user edits. Its id may also be its placeholder."""

    def append(self, text: str | Secret) -> Instant:
        """Types after the text that it has."""
        return self._call("Append", (), {"text": text})

    def caret(self) -> Pattern:
        """What shows that it has the focus."""
        return self._call("Caret", (), {})

    def clear(self) -> Instant:
        """Empties it."""
        return self._call("Clear", (), {})

    def click(self) -> Instant:
        """Clicks in it, and waits for the caret which shows that it will get the keys."""
        return self._call("Click", (), {})

    def is_enabled(self) -> bool:
        """Whether it takes the focus. It is clicked, since an empty box may look the same either way."""
        return self._call("IsEnabled", (), {})

    def margin(self, box: Region | Match) -> Point:
        return self._call("Margin", (), {"box": box})

    def read(self) -> str:
        return self._call("Read", (), {})

    def write(self, text: str | Secret) -> Instant:
        """Replaces its text with a String or a Secret."""
        return self._call("Write", (), {"text": text})


class VertScrollBar(ScrollBar):
    """A scroll bar that runs from top to bottom."""

    def direction(self) -> Point:
        return self._call("Direction", (), {})


class Tree(ListBox):
    """A list whose items hold others. An item is named by its path from the top."""

    def choose(self, name: str, *below: str) -> Instant:
        """Opens the items on a path, and clicks the last."""
        return self._call("Choose", (name, *below,), {})

    def node(self, name: str, *below: str) -> Pattern:
        """Opens the items on a path, and gives the last as a pattern."""
        return self._call("Node", (name, *below,), {})


class Builtins(Caller):
    """A node's devices, and a function that makes an object of each class."""

    @property
    def console(self) -> Console:
        return Console(self._connection)

    @property
    def keyboard(self) -> Keyboard:
        return Keyboard(self._connection)

    @property
    def media(self) -> Media:
        return Media(self._connection)

    @property
    def mouse(self) -> Mouse:
        return Mouse(self._connection)

    @property
    def lab(self) -> Lab:
        return Lab(self._connection)

    @property
    def power(self) -> Power:
        return Power(self._connection)

    @property
    def screen(self) -> Screen:
        return Screen(self._connection)

    @property
    def time(self) -> Time:
        return Time(self._connection)

    def attach(self, name: str, text: str) -> None:
        """Keeps a text with the test's evidence, in a file whose name ends in name. Secrets are masked."""
        self._call("Attach", (), {"name": name, "text": text})

    def attach_files(self, command: str, *args: Any) -> None:
        """Runs a command as Exec does, with an empty folder as its last argument, and keeps the files that it leaves there with the test's evidence."""
        self._call("AttachFiles", (command, *args,), {})

    def exec(self, command: str, *args: Any) -> str:
        """Runs a command that the lab file names, with no shell, and returns its output without the last line end."""
        return self._call("Exec", (command, *args,), {})

    @overload
    def metric(self, name: str, value: Seconds) -> None: ...
    @overload
    def metric(self, name: str, value: float) -> None: ...
    def metric(self, *args: Any, **named: Any) -> Any:
        """Keeps a figure in the report and the history."""
        return self._call("Metric", args, named)

    def note(self, text: str) -> None:
        """Adds a step that does nothing to the trace and the report, to mark how far a test has come."""
        self._call("Note", (), {"text": text})

    @overload
    def param(self, name: str) -> str: ...
    @overload
    def param(self, name: str, default: str) -> str: ...
    def param(self, *args: Any, **named: Any) -> Any:
        """A value given to the run. Without a default, the run does not start unless it is given."""
        return self._call("Param", args, named)

    def application(self, pattern: Pattern | Object | None = OMITTED) -> Application:
        """A program on the machine, found by a pattern."""
        return self._call("Application", (), {"pattern": pattern})

    def part(self, pattern: Pattern | Object | None = OMITTED) -> Part:
        """What gadgets and menus share: something that is found by a pattern, inside its owner."""
        return self._call("Part", (), {"pattern": pattern})

    def gadget(self, pattern: Pattern | Object | None = OMITTED) -> Gadget:
        """A part of a window. It is searched for inside the window each time that it is used."""
        return self._call("Gadget", (), {"pattern": pattern})

    def menu(self, pattern: Pattern | Object | None = OMITTED) -> Menu:
        """Something that has items. They may be declared under Menus, or just named by their text."""
        return self._call("Menu", (), {"pattern": pattern})

    def screen_textual(self, pattern: Pattern | Object | None = OMITTED) -> ScreenTextual:
        """A screen of character cells, such as firmware set-up, read exactly through a font."""
        return self._call("ScreenTextual", (), {"pattern": pattern})

    def window(self, pattern: Pattern | Object | None = OMITTED) -> Window:
        """A window, with its gadgets and menus."""
        return self._call("Window", (), {"pattern": pattern})

    def box(self, pattern: Pattern | Object | None = OMITTED) -> Box:
        """A framed area. Its id is the caption to its left, or just above it."""
        return self._call("Box", (), {"pattern": pattern})

    def button(self, pattern: Pattern | Object | None = OMITTED) -> Button:
        """A gadget that is clicked. Its id is its caption or its picture."""
        return self._call("Button", (), {"pattern": pattern})

    def child_window(self, pattern: Pattern | Object | None = OMITTED, father: Window | None = OMITTED) -> ChildWindow:
        """A window that belongs to another."""
        return self._call("ChildWindow", (), {"pattern": pattern, "father": father})

    def complex_gadget(self, pattern: Pattern | Object | None = OMITTED) -> ComplexGadget:
        """A group of gadgets. With an id, they are searched for inside the frame around it."""
        return self._call("ComplexGadget", (), {"pattern": pattern})

    def dialog_box(self, pattern: Pattern | Object | None = OMITTED) -> DialogBox:
        """A window that asks something."""
        return self._call("DialogBox", (), {"pattern": pattern})

    def icon(self, pattern: Pattern | Object | None = OMITTED) -> Icon:
        """A picture that a double click opens."""
        return self._call("Icon", (), {"pattern": pattern})

    def item_menu(self, pattern: Pattern | Object | None = OMITTED) -> ItemMenu:
        """An item of a menu bar, which may have items of its own."""
        return self._call("ItemMenu", (), {"pattern": pattern})

    def label(self, pattern: Pattern | Object | None = OMITTED) -> Label:
        """Text that the user cannot change."""
        return self._call("Label", (), {"pattern": pattern})

    def link(self, pattern: Pattern | Object | None = OMITTED) -> Link:
        """Words that lead somewhere. They may stand within a sentence."""
        return self._call("Link", (), {"pattern": pattern})

    def pop_up_menu(self, pattern: Pattern | Object | None = OMITTED) -> PopUpMenu:
        """The menu that a right click opens. Its id is what to click on."""
        return self._call("PopUpMenu", (), {"pattern": pattern})

    def progress_bar(self, pattern: Pattern | Object | None = OMITTED) -> ProgressBar:
        """A bar that fills from the left. Its id is the caption to its left, or just above it."""
        return self._call("ProgressBar", (), {"pattern": pattern})

    def scroll_bar(self, first: Pattern | Object | None = OMITTED, last: Pattern | Object | None = OMITTED) -> ScrollBar:
        """A scroll bar with an arrow at each end. Its id is the arrow at its start."""
        return self._call("ScrollBar", (), {"first": first, "last": last})

    def scroll_textual(self, pattern: Pattern | Object | None = OMITTED) -> ScrollTextual:
        """A screen of character cells that scrolls, such as a console."""
        return self._call("ScrollTextual", (), {"pattern": pattern})

    def slider(self, pattern: Pattern | Object | None = OMITTED) -> Slider:
        """A knob on a level track. Its id is the caption to its left, or just above it."""
        return self._call("Slider", (), {"pattern": pattern})

    def tabs(self, pattern: Pattern | Object | None = OMITTED) -> Tabs:
        """A row or a column of tabs. It needs no id."""
        return self._call("Tabs", (), {"pattern": pattern})

    def top_menu(self, pattern: Pattern | Object | None = OMITTED) -> TopMenu:
        """The menu bar of a window. It needs no id."""
        return self._call("TopMenu", (), {"pattern": pattern})

    def drop_down(self, pattern: Pattern | Object | None = OMITTED) -> DropDown:
        """A box that shows one of several values, and opens a list of them."""
        return self._call("DropDown", (), {"pattern": pattern})

    def hor_scroll_bar(self, first: Pattern | Object | None = OMITTED, last: Pattern | Object | None = OMITTED) -> HorScrollBar:
        """A scroll bar that runs from left to right."""
        return self._call("HorScrollBar", (), {"first": first, "last": last})

    def list_box(self, pattern: Pattern | Object | None = OMITTED) -> ListBox:
        """A list that may scroll. Without an id it is the largest box of its window."""
        return self._call("ListBox", (), {"pattern": pattern})

    def on_off_button(self, pattern: Pattern | Object | None = OMITTED) -> OnOffButton:
        """A tick box or a switch. Its id is its caption."""
        return self._call("OnOffButton", (), {"pattern": pattern})

    def push_button(self, pattern: Pattern | Object | None = OMITTED) -> PushButton:
        """A button that does something."""
        return self._call("PushButton", (), {"pattern": pattern})

    def radio_button(self, pattern: Pattern | Object | None = OMITTED) -> RadioButton:
        """One of several choices. Its id is the caption to the right of the circle."""
        return self._call("RadioButton", (), {"pattern": pattern})

    def sub_item_menu(self, pattern: Pattern | Object | None = OMITTED) -> SubItemMenu:
        """An item of a menu that has dropped down or popped up."""
        return self._call("SubItemMenu", (), {"pattern": pattern})

    def table(self, pattern: Pattern | Object | None = OMITTED) -> Table:
        """Rows and columns, named by their headings. Without an id it is searched for in all of its window."""
        return self._call("Table", (), {"pattern": pattern})

    def text_box(self, pattern: Pattern | Object | None = OMITTED) -> TextBox:
        """A line of text that the user edits. Its id may also be its placeholder."""
        return self._call("TextBox", (), {"pattern": pattern})

    def vert_scroll_bar(self, first: Pattern | Object | None = OMITTED, last: Pattern | Object | None = OMITTED) -> VertScrollBar:
        """A scroll bar that runs from top to bottom."""
        return self._call("VertScrollBar", (), {"first": first, "last": last})

    def tree(self, pattern: Pattern | Object | None = OMITTED) -> Tree:
        """A list whose items hold others. An item is named by its path from the top."""
        return self._call("Tree", (), {"pattern": pattern})


@overload
def font() -> Font: ...
@overload
def font(sample: Pattern | Object, text: str) -> Font: ...
def font(*args: Any, **named: Any) -> Any:
    """The fonts of PC text mode, the Linux console and UEFI firmware."""
    return Font(Call("Font", None, args, named))


def pattern(name: str) -> Pattern:
    """The picture patterns/NAME.png, beside the script or in a folder above it."""
    return Pattern(Call("Pattern", None, (), {"name": name}))


def secret(name: str) -> Secret:
    """A secret of the lab file or, in a local run, of the environment."""
    return Secret(Call("Secret", None, (), {"name": name}))


def text(words: str) -> Pattern:
    """Those whole words on one line, in the same case, in any font and colour."""
    return Pattern(Call("Text", None, (), {"words": words}))


def text_matching(expression: str) -> Pattern:
    """Whole words on one line that fit a regular expression."""
    return Pattern(Call("TextMatching", None, (), {"expression": expression}))


__all__ = ["Application", "Box", "Builtins", "Button", "CellPage", "ChildWindow", "ComplexGadget", "Console", "DialogBox", "DropDown", "Font", "Gadget", "HorScrollBar", "Icon", "ItemMenu", "Keyboard", "Lab", "Label", "Link", "ListBox", "Match", "Media", "Menu", "Mouse", "OnOffButton", "Outcome", "Part", "Pattern", "PopUpMenu", "Power", "Printed", "ProgressBar", "PushButton", "RadioButton", "Screen", "ScreenTextual", "ScrollBar", "ScrollTextual", "Secret", "Slider", "SubItemMenu", "Table", "Tabs", "TextBox", "Time", "Timer", "TopMenu", "Tree", "TypedCommand", "VertScrollBar", "Window", "font", "pattern", "secret", "text", "text_matching"]
