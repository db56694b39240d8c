"""For a desktop that shows a new Mousepad window: pytest test_editor.py --loot-node vnc://127.0.0.1:5902"""

import lootrig
from lootrig import text


def test_a_note_is_saved(node: lootrig.Node) -> None:
    node.screen.wait(text("Document"))
    node.keyboard.type('Dear Ada, "); Fail("no code\n')
    node.keyboard.press("Ctrl+S")

    dialog = node.dialog_box(text("Save As"))
    node.screen.wait(dialog)
    node.keyboard.press("Ctrl+A")
    node.keyboard.type("note.txt")
    dialog.accept()
    node.screen.wait(lootrig.text_matching(r"\S*note\.txt"))
