"""Fetching what has changed in a Moodle course since a class last had it. Nothing is saved here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from livekt_core.connections import as_records, course
from livekt_core.connections.course import Answer, Attempt, Member, MoodleQuiz
from livekt_core.connections.moodle import Moodle
from livekt_core.errors import MoodleError
from livekt_core.progress import Progress
from livekt_core.records import Imported, Link
from livekt_core.store.records import Fetched

T = TypeVar("T")


@dataclass(frozen=True)
class Changes:
    """The class list and then each quiz, oldest first. `withheld` attempts may not be reviewed."""

    files: list[Imported]
    withheld: int = 0

    @property
    def caveat(self) -> str:
        return f"Moodle would not show {self.withheld:,} of the attempts." * bool(self.withheld)


def changes(
    moodle: Moodle, link: Link, known: Fetched, progress: Progress = lambda _: None
) -> Changes:
    students, quizzes = members(moodle, link, known), course.quizzes(moodle, link.course)
    lists = course.attempts(moodle, quizzes, students)
    lists = _reporting(lists, len(quizzes) * len(students), lambda share: progress(share / 2))
    due = needing_review((one for its in lists for one in its), known.versions)
    reviews = _reporting(course.answers(moodle, due), len(due), lambda it: progress((1 + it) / 2))
    by_quiz: defaultdict[MoodleQuiz, dict[Attempt, Sequence[Answer]]] = defaultdict(dict)
    withheld = 0
    for attempt, answers in zip(due, reviews, strict=True):
        withheld += answers is None
        if answers is not None:
            by_quiz[attempt.quiz][attempt] = answers
    files = [as_records.results(link.site, quiz, its) for quiz, its in by_quiz.items()]
    files.sort(
        key=lambda file: file.answers["utc"].astype("i8").median() if len(file.answers) else 0
    )
    return Changes([as_records.roster(link.site, students), *files], withheld)


def members(moodle: Moodle, link: Link, known: Fetched) -> list[Member]:
    if not (listed := course.students(moodle, link.course, link.group)):
        raise MoodleError("Moodle lists no pupils in that course or group.")
    return [one for one in listed if one.id not in known.erased]


def needing_review(attempts: Iterable[Attempt], versions: Mapping[str, str]) -> list[Attempt]:
    return [
        one
        for one in attempts
        if versions.get(one.id) != one.version and (one.handed_in or one.quiz.shows_marks_at_once)
    ]


def _reporting(items: Iterable[T], count: int, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        progress(done / count)
        yield item
