"""Keywords for Robot Framework, imported as lootrig.robot.Lootrig."""

import os
from datetime import timedelta
from typing import Any

from robot.api import SkipExecution
from robot.libraries.BuiltIn import BuiltIn

import lootrig

BROKEN_TAG = "lootrig:broken"


def sought(target: Any) -> Any:
    """Plain words stand for that text on the screen."""
    return lootrig.text(target) if isinstance(target, str) else target


class Tests:
    """A listener that gives each test evidence of its own."""

    ROBOT_LISTENER_API_VERSION = 3

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self.node: lootrig.Node | None = None
        self.name: str | None = None
        self.begun = False
        self.error: lootrig.Error | None = None

    def call(self, name: str, /, *args: Any, **named: Any) -> Any:
        return self.use(lambda node: node.call(name, *args, **named))

    def use(self, action: Any) -> Any:
        try:
            if self.node is None or self.node.closed:
                out = os.path.join(BuiltIn().get_variable_value("${OUTPUT DIR}"), "lootrig", BuiltIn().get_variable_value("${SUITE NAME}"))
                self.node, self.begun = lootrig.connect(**{"out": out, **self.options}), False
            if self.name and not self.begun:
                self.node.begin(self.name)
                self.begun = True
            return action(self.node)
        except lootrig.Skipped as error:
            raise SkipExecution(str(error)) from None
        except lootrig.Error as error:
            self.error = error
            raise

    def start_test(self, test: Any, result: Any) -> None:
        self.name, self.error = test.name, None

    def end_test(self, test: Any, result: Any) -> None:
        error = self.error
        if result.passed:
            error = None
        elif result.skipped:
            error = lootrig.Skipped(result.message)
        elif error is None or str(error) not in result.message:
            error = lootrig.Failed(result.message)
        verdict, message, report = error.verdict if error else "passed", "", None
        if self.begun and self.node:
            try:
                ended = self.node.end(error)
                verdict, message, report = ended.verdict, ended.message, ended.report
            except lootrig.Error as lost:
                verdict, message = lost.verdict, str(lost)
        self.name, self.begun = None, False
        if verdict not in ("passed", "skipped") and not result.failed:
            result.status, result.message = "FAIL", message
        if verdict == "broken":
            result.tags.add(BROKEN_TAG)
        if report:
            result.message += f"\nReport: {report}"

    def close(self) -> None:
        if self.node:
            self.node.close()


class Lootrig:
    """Drives one machine. The arguments are those of ``lootrig.connect``, such as ``url``, ``on``, ``server`` and ``allow``.

    A target is some words, or what `Pattern` or `Call` gave. A test whose rig broke gets the tag ``lootrig:broken``.
    """

    ROBOT_LIBRARY_SCOPE = "SUITE"

    def __init__(self, url: str | None = None, timeout: timedelta | None = None, **options: Any) -> None:
        self._tests = self.ROBOT_LIBRARY_LISTENER = Tests({"url": url, "timeout": timeout.total_seconds() if timeout else None, **options})

    def press_keys(self, *keys: str) -> None:
        """Presses each key or chord in turn, such as ``Ctrl+S``."""
        for chord in keys:
            self._tests.call("Keyboard.Press", chord)

    def type_text(self, text: str) -> None:
        """Types text where the focus is."""
        self._tests.call("Keyboard.Type", text)

    def type_secret(self, name: str) -> None:
        """Types the secret of that name. Its value never reaches Robot Framework or its log."""
        self._tests.call("Keyboard.Type", lootrig.secret(name))

    def click(self, target: Any) -> None:
        """Clicks a target, once it is in exactly one place."""
        self._tests.call("Mouse.Click", sought(target))

    def double_click(self, target: Any) -> None:
        """Clicks a target twice."""
        self._tests.call("Mouse.DoubleClick", sought(target))

    def right_click(self, target: Any) -> None:
        """Clicks a target with the right button."""
        self._tests.call("Mouse.ClickRight", sought(target))

    def click_button(self, caption: Any) -> None:
        """Clicks the button with that whole caption, once it is enabled."""
        self._tests.call("Click", on=self._tests.call("PushButton", sought(caption)))

    def write_in_box(self, caption: Any, text: str) -> None:
        """Replaces the text of the box that has that caption."""
        self._tests.call("Write", text, on=self._tests.call("TextBox", sought(caption)))

    def set_tick_box(self, caption: Any, on: bool = True) -> None:
        """Turns a tick box or a switch on or off."""
        self._tests.call("Set", on, on=self._tests.call("OnOffButton", sought(caption)))

    def wait_for(self, target: Any, timeout: timedelta | None = None) -> Any:
        """Waits until a target shows, and gives its match."""
        return self._tests.call("Screen.Wait", sought(target), timeout)

    def wait_until_gone(self, target: Any, timeout: timedelta | None = None) -> None:
        """Waits until a target has really gone."""
        self._tests.call("Screen.WaitGone", sought(target), timeout)

    def tap_until(self, keys: str, target: Any, timeout: timedelta | None = None) -> None:
        """Presses keys again and again until a target shows, as for firmware set-up."""
        self._tests.call("Keyboard.TapUntil", keys, sought(target), timeout=timeout)

    def press_until(self, keys: str, target: Any, timeout: timedelta | None = None) -> None:
        """Walks a menu until a target shows."""
        self._tests.call("Keyboard.PressUntil", keys, sought(target), timeout)

    def read_screen(self) -> str:
        """Gives all the text of the screen."""
        return str(self._tests.call("Screen.Read"))

    def pattern(self, name: str) -> lootrig.Pattern:
        """Gives the picture ``patterns/NAME.png`` as a target."""
        return lootrig.pattern(name)

    def call(self, name: str, /, *args: Any, on: Any = None, **named: Any) -> Any:
        """Calls any built-in, class or routine by its name in LOOT, such as ``Power.Reset``, or a member of the value ``on``. Write numbers as ``${5}``."""
        return self._tests.call(name, *args, on=on, **named)

    def run_loot(self, *lines: str) -> Any:
        """Runs lines of LOOT, and gives the value of a final expression. Pass data through `Call`, and not in the lines."""
        return self._tests.use(lambda node: node.run("\n".join(lines)))
