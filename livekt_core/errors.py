"""The errors that LiveKT expects. Each message names the cause and what to do about it."""

from collections.abc import Iterable
from typing import Literal

ChoiceName = Literal[
    "columns",
    "roles",
    "rows",
    "right",
    "blanks",
    "key",
    "day_first",
    "full_marks",
    "namesakes",
    "sheet",
    "regraded",
    "pupils",
]


class LiveKTError(Exception):
    """A problem that the user can put right, shown to them without a traceback."""


class LogError(LiveKTError, ValueError):
    """A file, table or query cannot be understood."""


class ChoiceNeededError(LogError):
    """A refusal that an argument of `read_log` resolves.

    `choice` names that argument, and `options` holds what is needed to ask for it:

    - `columns`: the file's headers (answer with `columns`, and `questions` for a grid)
    - `roles`, `rows`: the header or the number in doubt
    - `right`: the values found. Those among them that are `strays` may instead be `no_answer`.
    - `blanks`, `namesakes`: the two possible answers
    - `key`, `full_marks`: the labels of the questions
    - `day_first`: a few of the dates
    - `sheet`: the names of the sheets
    - `regraded`: the name of the later file
    - `pupils`: the later file's id for a pupil, then the ids of those whom they may be
    """

    strays: tuple[str, ...] = ()

    def __init__(
        self, message: str, choice: ChoiceName, options: Iterable[str], remedy: str = ""
    ) -> None:
        """`remedy` is for those who cannot see the options."""
        super().__init__(f"{message} {remedy}".strip())
        self.cause = message
        self.choice: ChoiceName = choice
        self.options = tuple(options)


class MoodleError(LiveKTError):
    """Moodle cannot be reached, or has refused. `code` is its own, where it gave one."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class ModelError(LiveKTError):
    """A model is unknown, has no weights, or failed to run."""
