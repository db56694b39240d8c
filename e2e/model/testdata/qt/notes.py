"""Shows notes.ui, and writes what Qt says was done in it to used.txt."""
from PyQt5 import QtWidgets, uic

app = QtWidgets.QApplication([])
window = uic.loadUi("notes.ui")
used = open("used.txt", "w", buffering=1)
window.subject.textEdited.connect(lambda text: print("subject", text, file=used))
for name in ["urgent", "train", "attach", "buttons"]:
    getattr(window, name).clicked.connect(lambda _, name=name: print(name, file=used))
window.export.triggered.connect(lambda: print("export", file=used))
window.show()
app.exec()
