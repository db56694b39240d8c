"""Gives tests the fixture node, a report for each that fails, and an error in place of a failure when the rig breaks."""

import re
import time
from collections.abc import Generator, Iterator
from typing import Any

import pytest

from . import Broken, Error, Failed, Node, Result, Skipped, connect
from ._connection import describe

OPTIONS = {
    "node": "the node's URL",
    "on": "the node's name or label, in the lab file or at the daemon",
    "lab": "the lab file",
    "server": "the daemon to lease the node from, with the token in LOOT_TOKEN",
    "allow": "what tests may use, with commas between: power, media, commands",
    "timeout": "the seconds of a wait that names none",
    "out": "the folder for the evidence (default: a new one in loot-out)",
}

UNDER_WAY = pytest.StashKey[Node]()
RESULT = pytest.StashKey[Result]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lootrig")
    for name, meaning in OPTIONS.items():
        group.addoption(f"--loot-{name}", help=meaning)
        parser.addini(f"loot_{name}", meaning)


@pytest.fixture(scope="session")
def loot_options(pytestconfig: pytest.Config) -> dict[str, Any]:
    """The arguments of lootrig.connect. Override it to give others, such as the URL of a machine that a fixture starts."""
    options = {name: pytestconfig.getoption(f"loot_{name}") or pytestconfig.getini(f"loot_{name}") or None for name in OPTIONS}
    options["url"], options["folder"] = options.pop("node"), pytestconfig.rootpath
    options["timeout"] = options["timeout"] and float(options["timeout"])
    worker = getattr(pytestconfig, "workerinput", {}).get("workerid", "")
    options["out"] = pytestconfig.rootpath / (options["out"] or time.strftime("loot-out/%Y-%m-%d_%H-%M-%S")) / worker
    return {name: value for name, value in options.items() if value is not None}


@pytest.fixture(scope="session")
def _loot_nodes() -> Iterator[dict[str, Node]]:
    nodes: dict[str, Node] = {}
    yield nodes
    for each in nodes.values():
        each.close()


@pytest.fixture
def node(request: pytest.FixtureRequest, loot_options: dict[str, Any], _loot_nodes: dict[str, Node]) -> Iterator[Node]:
    """The machine. It stays open from test to test, and each test ends with its keys released and its handlers disarmed."""
    key = repr(loot_options)
    if key not in _loot_nodes or _loot_nodes[key].closed:
        try:
            _loot_nodes[key] = connect(**loot_options)
        except Error as error:
            # Here the flags of loot go by longer names.
            raise type(error)(re.sub(rf"--({'|'.join(OPTIONS)})(?![\w-])", r"--loot-\1", str(error))) from None
    opened, item = _loot_nodes[key], request.node
    opened.begin(item.name, item.path)
    item.stash[UNDER_WAY] = opened
    yield opened
    # For what other fixtures did as they ended. A rig that broke in the test has been reported.
    result = item.stash.get(RESULT, None)
    if result and result.verdict != "broken" and not opened.closed:
        opened.end().check()


def finish(item: pytest.Item, error: BaseException | None) -> BaseException | None:
    """Ends an item's test, and returns what it really ended with: a handler may have failed, or the rig broken."""
    opened = item.stash[UNDER_WAY]
    del item.stash[UNDER_WAY]
    told = error
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        told = Skipped(str(error))
    elif isinstance(error, pytest.fail.Exception):
        told = Failed(describe(error)).with_traceback(error.__traceback__)
    try:
        result = item.stash[RESULT] = opened.end(told)
        if error is None or result.verdict == "broken" and not isinstance(error, Broken) or isinstance(told, Skipped) and result.verdict != "skipped":
            result.check()
    except Error as found:
        found.__context__ = error
        return found
    return error


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    error = call.excinfo.value if call.excinfo else None
    if UNDER_WAY in item.stash and (call.when == "call" or error):
        found = finish(item, error)
        if found is not error:
            assert found
            error, call.excinfo = found, pytest.ExceptionInfo.from_exc_info((type(found), found, found.__traceback__))  # type: ignore[arg-type]
    report = (yield).get_result()
    if isinstance(error, Skipped):
        report.outcome, report.longrepr = "skipped", (str(item.path), (item.location[1] or 0) + 1, str(error))
    if isinstance(error, Broken):
        # pytest counts as errors only what goes wrong around a test. Nor is a broken rig the failure that xfail expects.
        report.outcome, report.when = "failed", "teardown" if call.when == "teardown" else "setup"
        vars(report).pop("wasxfail", None)
    result = item.stash.get(RESULT, None)
    if result and result.report and report.failed and call.when != "teardown":
        report.sections.append(("Lootrig report", str(result.report)))
        item.user_properties.append(("lootrig_report", str(result.report)))
