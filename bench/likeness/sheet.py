"""The format in which a sheet's truth is saved."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass
class Thing:
    role: str
    state: str
    box: tuple[int, int, int, int]  # left, top, width and height of a cell that holds nothing else
    words: str = ""  # if set, these alone are cut as a second pattern
    cut: bool = False  # whether a pattern is cut from it


def save(stem: Path, things: list[Thing]) -> None:
    """Writes the truth that belongs to the picture stem.png."""
    Path(f"{stem}.json").write_text(json.dumps([asdict(thing) for thing in things]) + "\n", encoding="utf-8")
