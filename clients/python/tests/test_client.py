"""Run by go test -tags e2e ./e2e/clients, from an installed wheel and with loot on the PATH."""

import json
import socket
import subprocess
import threading
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import pytest

import lootrig
from lootrig import text

pytest_plugins = ["pytester"]

SIM = "sim://agenda?clock=off&blink=off&repeat=off"


@pytest.fixture
def pc() -> Iterator[lootrig.Node]:
    node = lootrig.connect(SIM, timeout=120)
    yield node
    node.close()


def test_a_miss_is_an_assertion_and_the_session_goes_on(pc: lootrig.Node) -> None:
    with pytest.raises(AssertionError, match="Surname") as miss:
        pc.screen.wait(text("Surname"), timeout=0.1)
    assert isinstance(miss.value, lootrig.Failed)
    with pytest.raises(lootrig.Wrong, match="--allow power"):
        pc.power.reset()
    pressed = pc.keyboard.press("Ctrl+F")
    found = pc.screen.wait(text("Surname"), timeout=120)
    assert found.instant - pressed > timedelta(0)
    assert found.region == lootrig.Region(found.x, found.y, found.width, found.height)
    dialog = pc.dialog_box(text("Search"))
    assert isinstance(dialog.add_gadget(pc.push_button(text("Find"))), lootrig.PushButton)
    dialog.dismiss()
    assert pc.screen.find(text("Surname")) is None


def test_values_keep_their_types_and_own_classes_are_reached(pc: lootrig.Node) -> None:
    pc.run("function Map of String to Real Halves(n: Real...) { return [Str(Len(n)): n[0] / 2] }\nClass Own specialization Window Attributes: n: Integer = 3 end")
    halves = pc.call("Halves", 4, 1.5)
    assert halves == {"2": 2.0} and isinstance(halves["2"], float)
    own = pc.call("Own")
    assert isinstance(own, lootrig.Window) and own.get("n") == 3
    with pytest.raises(TypeError, match="nothing about the screen"):
        assert text("OK")


def test_text_is_data_and_secrets_stay_unread(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PW", "hunter22")
    with lootrig.connect(f"{SIM}&state={tmp_path}/state.json", timeout=120) as pc:
        pc.keyboard.type('"); Fail("' + lootrig.secret("PW"))
        assert pc.call("+", "hunter", "22") == "[secret]"
    assert json.loads((tmp_path / "state.json").read_text())["Typed"] == '"); Fail("hunter22'


def test_a_handler_runs_while_python_does_something_else(pc: lootrig.Node) -> None:
    done = threading.Event()

    def dismiss(_: lootrig.Match) -> None:
        pc.keyboard.press("Esc")
        done.set()

    with pc.when(pc.screen.appear(text("Surname")), dismiss, once=True):
        pc.keyboard.press("Ctrl+F")
        assert done.wait(120)
    pc.screen.wait_gone(text("Surname"))


def test_a_handlers_failure_cannot_be_caught_for_good(pc: lootrig.Node) -> None:
    def fail(_: lootrig.Instant) -> None:
        raise AssertionError("never")

    with pytest.raises(lootrig.Failed, match="never"), pc.test("guarded"):
        with pytest.raises(lootrig.Failed, match="never"):
            pc.when(pc.time.after(0.01), fail)
            pc.time.sleep(120)


SUITE = """
import os, signal, lootrig, pytest

def test_passes(node):
    assert node.screen.size().x > 0

def test_misses(node):
    node.screen.wait(lootrig.text("Nowhere"), timeout=0.1)

def test_swallows_a_guard(node):
    try:
        node.run('When once Time.After(1ms) do Fail("guard") endwhen; Time.Sleep(2m)')
    except lootrig.Failed:
        pass

@pytest.mark.xfail
def test_loses_its_rig(node):
    os.kill(int(os.environ["SERVER"]), signal.SIGTERM)
    node.screen.wait(lootrig.text("Nowhere"), timeout=120)
"""


def test_the_plugin_keeps_failures_and_broken_rigs_apart(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"127.0.0.1:{port}"
    command = f"Xvnc -displayfd 1 -interface 127.0.0.1 -rfbport {port} -nolisten tcp -SecurityTypes None -geometry 640x480"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()
            monkeypatch.setenv("SERVER", str(server.pid))
            pytester.makepyfile(SUITE)
            pytester.runpytest_subprocess(f"--loot-node=vnc://{address}", "--loot-out=out", "--junitxml=junit.xml").assert_outcomes(passed=1, failed=2, errors=1)
        finally:
            server.terminate()
    suite = ElementTree.parse(pytester.path / "junit.xml").find("testsuite")
    assert suite is not None and (suite.get("failures"), suite.get("errors")) == ("2", "1")
    assert [report.parent.name[:3] for report in sorted(pytester.path.glob("out/*/report.html"))] == ["002", "003", "004"]


def test_a_mistake_names_the_options_of_pytest(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("def test_it(node): pass")
    result = pytester.runpytest_subprocess(f"--loot-node={SIM}", "--loot-server=http://127.0.0.1:1")
    result.stdout.fnmatch_lines(["*--loot-node and --loot-server cannot be used together*"])


def test_labgrid_gives_the_node_and_its_power(tmp_path: Path) -> None:
    from labgrid import Environment

    (tmp_path / "env.yaml").write_text(f"""
imports: [lootrig.labgrid]
targets:
  main:
    resources:
      LootrigNode: {{url: "{SIM}", allow: [power]}}
    drivers:
      LootrigDriver: {{}}
      LootrigPowerDriver: {{}}
""")
    target = Environment(str(tmp_path / "env.yaml")).get_target()
    node = target.get_driver("LootrigDriver").get_node()
    assert node.screen.size() == (1024, 768)
    target.get_driver("PowerProtocol").off()
    node.run("Eventually(not Screen.HasSignal(), 2m)")
    target.deactivate_all_drivers()
    assert node.closed
