"""For a machine that is starting OVMF: pytest test_firmware.py --loot-node vnc://127.0.0.1:5901 --loot-timeout 120"""

import os

import lootrig


def test_the_boot_time_out_can_be_changed(node: lootrig.Node) -> None:
    seconds = os.environ.get("TIME_OUT", "7")
    setup = node.screen_textual()
    node.keyboard.tap_until("F2", setup.words("Select Language"), interval=0.5)
    setup.select("Boot Maintenance Manager")
    setup.set("Auto Boot Time-out", seconds)
    assert seconds in setup.value("Auto Boot Time-out")

    node.keyboard.press("F10")
    setup.wait("Save configuration changes?")
    node.keyboard.press("Y")
    node.screen.wait_gone(setup.words("Save configuration changes?"))
    node.keyboard.press("Esc")
    setup.wait("Select Language")
