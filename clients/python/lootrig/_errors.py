from typing import Any


class Error(Exception):
    """Anything that a session reports."""

    code = 2
    verdict = "wrong"
    # The request that it answers, by which the end of a test finds its evidence.
    request: int | None = None


class Failed(Error, AssertionError):
    """The machine did not do what was expected. If undecided is set, the screen gave no answer."""

    code = 1
    verdict = "failed"
    undecided = False


class Wrong(Error):
    """The call was a mistake, or is not allowed."""


class Broken(Error):
    """The rig failed, which says nothing about the machine."""

    code = 3
    verdict = "broken"


class Skipped(Error):
    """LOOT code called Skip."""

    code = 4
    verdict = "skipped"


class Interrupted(Error):
    """The call was cancelled."""

    code = 130
    verdict = "interrupted"


KINDS = (Failed, Wrong, Broken, Skipped, Interrupted)


def from_answer(answer: dict[str, Any]) -> Error:
    sent = answer["error"]
    error = next((kind for kind in KINDS if kind.code == sent["code"]), Wrong)(sent["message"])
    error.request = answer["id"]
    if isinstance(error, Failed):
        error.undecided = sent.get("data", {}).get("undecided", False)
    return error


def kind_of(error: BaseException) -> type[Error]:
    """What any exception means for a test."""
    if isinstance(error, Error):
        return type(error)
    if isinstance(error, KeyboardInterrupt):
        return Interrupted
    return Failed if isinstance(error, AssertionError) else Wrong
