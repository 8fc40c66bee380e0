"""What the store tells its callers."""

from dataclasses import dataclass
from datetime import datetime

from livekt_core.importing.merging.gradebook import Change
from livekt_core.importing.merging.records import PlacedFile, Placement


@dataclass(frozen=True)
class SavedClass:
    """`revision` changes with every write, and never comes back with other content."""

    id: int
    name: str
    pass_mark: float
    revision: int


@dataclass(frozen=True)
class FlagMark:
    """The teacher's `verdict` on a flag, given when the student had `answers_seen` answers."""

    student: str
    flag: str
    verdict: str
    answers_seen: int


@dataclass(frozen=True)
class MergedStudent:
    """Someone, known as `name`, whose answers now count as those of `merged_into`."""

    student: str
    name: str
    merged_into: str


@dataclass(frozen=True)
class PastImport:
    """`files` holds each file's name and how many answers it had."""

    id: int
    added_at: datetime
    files: list[tuple[str, int]]


@dataclass(frozen=True)
class FileOutcome:
    """What one file does to a class.

    - `classmates`: the names, by id, of those who were in the class before it
    - `matches`: which of them each of the file's students is, by the file's id; None if new
    - `guesses`: which of them the names of the new ones suggest
    - `sittings`: those it could be a newer export of, with the name of each one's latest file
    - `quizzes`: the titles that were already taken
    """

    file: PlacedFile
    change: Change
    classmates: dict[str, str]
    matches: dict[str, str | None]
    guesses: dict[str, str]
    sittings: dict[Placement, str]
    quizzes: set[str]
    adds_something: bool


@dataclass(frozen=True)
class ImportSummary:
    """`import_id` is what `Store.undo` takes; None where nothing was saved."""

    files: list[FileOutcome]
    import_id: int | None = None

    @property
    def new(self) -> int:
        return sum(outcome.change.new for outcome in self.files)

    @property
    def updated(self) -> int:
        return sum(outcome.change.updated for outcome in self.files)

    @property
    def already_there(self) -> int:
        return sum(outcome.change.already_there for outcome in self.files)
