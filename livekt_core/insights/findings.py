"""What is found about a student. Rules are in news.py and risk.py, and words in sentences.py."""

from dataclasses import dataclass, field
from enum import StrEnum

from livekt_core.insights.quizzes import Record


class Flag(StrEnum):
    """The most pressing first. The values are stored with the teacher's marks."""

    FALLEN = "fallen"
    GAP = "gap"
    AWAY = "inactive"
    RISEN = "risen"
    STUCK = "stuck"
    STRUGGLING = "likely_to_miss"
    TOO_LITTLE_EVIDENCE = "too_little_evidence"


NEWS = (Flag.FALLEN, Flag.GAP, Flag.AWAY, Flag.RISEN)


@dataclass(frozen=True)
class Finding:
    """The student's `own` record, and the `other` that it is set against.

    That is theirs before a change, theirs outside a gap, or classmates' on the same questions.
    `quizzes` are those since the change, or those missed. `urgency` orders findings of one flag.
    In a long term, both records are `counted_from` a recent quiz.
    """

    student: str
    flag: Flag
    topics: tuple[str, ...] = ()
    own: Record = field(default_factory=Record)
    other: Record = field(default_factory=Record)
    quizzes: tuple[str, ...] = ()
    urgency: float = 0.0
    counted_from: str = ""


@dataclass(frozen=True)
class ClassFinding:
    """A flag that fits `count` of the `students` who could have it, and so singles nobody out."""

    flag: Flag
    topic: str
    count: int
    students: int
