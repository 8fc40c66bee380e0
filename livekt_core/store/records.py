"""What the store tells its callers."""

from dataclasses import dataclass, field
from datetime import datetime

from livekt_core.gradebook.adding import Outcome
from livekt_core.gradebook.parallel import Twin


@dataclass(frozen=True)
class SavedClass:
    """`revision` changes with every write, and never comes back with other content."""

    id: int
    name: str
    pass_mark: float
    revision: int


@dataclass(frozen=True)
class MergedStudent:
    """Someone, known as `name`, whose answers now count as those of `merged_into`."""

    student: str
    name: str
    merged_into: str


@dataclass(frozen=True)
class Namesake:
    """A `student` of another class who may be the same child."""

    saved: SavedClass
    student: str
    name: str
    email: str


@dataclass(frozen=True)
class PastImport:
    """`files` holds each file's name and how many answers it had, and `quizzes` their titles."""

    id: int
    added_at: datetime
    files: list[tuple[str, int]]
    quizzes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Fetched:
    """The `versions` that a class has had from a site, and the site's ids for those `erased`."""

    versions: dict[str, str] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class ImportSummary:
    """`import_id` is what `Store.undo` takes; None where nothing was saved.

    `twins` has, for some of `files` by place, the quiz of another class that it may be.
    """

    files: list[Outcome]
    twins: dict[int, Twin] = field(default_factory=dict)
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
