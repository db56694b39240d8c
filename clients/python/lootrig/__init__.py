"""Drive a computer through its screen, keyboard and mouse.

with lootrig.connect("sim://agenda") as pc:
    pc.keyboard.press("Ctrl+F")
    pc.screen.wait(lootrig.text("Surname"), timeout=5)
"""

from ._errors import Broken as Broken
from ._errors import Error as Error
from ._errors import Failed as Failed
from ._errors import Interrupted as Interrupted
from ._errors import Skipped as Skipped
from ._errors import Wrong as Wrong
from ._generated import *  # noqa: F403
from ._node import Handler as Handler
from ._node import Node as Node
from ._node import Result as Result
from ._node import connect as connect
from ._values import Event as Event
from ._values import Instant as Instant
from ._values import Point as Point
from ._values import Region as Region
