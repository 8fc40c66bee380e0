"""The lesson that is going on: who needs the teacher, and what the class is missing right now."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import pandas as pd
from propcache import cached_property

from livekt_core.insights.next_step import NEW_QUESTION, next_steps
from livekt_core.insights.questions import Missed, missed
from livekt_core.insights.tallies import first_tries
from livekt_core.log import BREAK_BETWEEN_LESSONS, Log

RULE = (
    "A pupil joins after missing three of four answers in this lesson, "
    "and leaves after two right in a row. Whoever has waited longest is first."
)
_LATEST_EACH = 3  # answers of a student, which are what they are doing right now

# A student's answers in this lesson when the teacher came. A count would outlast the lesson.
Visit = Counter[tuple[str, int]]


class Waiting(NamedTuple):
    student: str
    question: str  # their latest
    recent: list[int]


@dataclass(frozen=True, eq=False)
class Lesson:
    """`heard` is when each answer of `log` came. Without it, and `now`, the lesson is a replay."""

    log: Log
    heard: pd.Series | None = None
    now: pd.Timestamp | None = None

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Those since the class last paused for an hour. There are none during such a pause."""
        answers = self.log.answers
        heard = answers["time"].ffill() if self.heard is None else self.heard
        if self.heard is None and heard.isna().all():
            return answers
        moments = pd.concat(
            [heard.dropna().sort_values(), pd.Series([self.now], dtype=heard.dtype)]
        )
        starts = moments[~(moments.diff() < BREAK_BETWEEN_LESSONS)]
        return answers[heard >= starts.max()]

    def visit(self, student: str) -> Visit:
        own = self.answers.loc[self.answers["student"] == student, ["question", "correct"]]
        return Counter(starmap(_mark, own.to_numpy()))

    def helped(self, visits: Mapping[str, Visit]) -> dict[str, Visit]:
        """The `visits` that were in this lesson."""
        return {student: its for student, its in visits.items() if its <= self.visit(student)}

    def queue(self, visits: Mapping[str, Visit] | None = None) -> list[Waiting]:
        """A visit wipes the slate. Nothing else is remembered, so every tab has the same queue."""
        wiped = {student: its.copy() for student, its in self.helped(visits or {}).items()}
        outcomes: defaultdict[str, list[int]] = defaultdict(list)
        waiting: dict[str, str] = {}
        for student, question, correct in self.answers[
            ["student", "question", "correct"]
        ].to_numpy():
            if student in wiped and wiped[student][mark := _mark(question, correct)]:
                wiped[student][mark] -= 1
                continue
            recent = outcomes[student]
            recent.append(correct)
            if recent[-2:] == [1, 1]:
                waiting.pop(student, None)
            elif student in waiting or (not correct and recent[-4:].count(0) >= 3):
                waiting[student] = question
        return [Waiting(one, question, outcomes[one][-5:]) for one, question in waiting.items()]

    def steps_in_the_quiz(self) -> pd.DataFrame:
        """Every student's query, where the lesson is one quiz. Some have yet to begin it."""
        starts = self.answers.drop_duplicates("student")[["question", "skill"]].value_counts()
        question, skill = next(iter(starts.index), (NEW_QUESTION, ""))
        steps = next_steps(Log(self.answers)).set_index("student").reindex(self.log.roster.index)
        return steps.fillna({"question": question, "skill": skill}).reset_index()

    @cached_property
    def most_missed(self) -> Missed | None:
        """Among students' latest answers. Its figures are of first tries in the whole lesson."""
        tries = first_tries(self.answers)
        latest = tries.groupby("student").tail(_LATEST_EACH)
        misses = latest.loc[latest["correct"] == 0, "question"].iloc[::-1].value_counts(sort=False)
        if misses.empty or misses.max() < 2:
            return None
        return missed(self.log, tries[tries["question"] == misses.idxmax()])


def _mark(question: str, correct: int) -> tuple[str, int]:
    return question.rpartition(": ")[2], correct  # a second file puts a title before each question


def can_be_replayed(log: Log) -> bool:
    """A finished quiz has one time for a whole paper, or none, so its order is not the lesson's."""
    answers = log.answers
    if answers["time"].isna().all():
        return not answers["quiz"].any()
    return 2 * answers.duplicated(["student", "time"]).mean() < 1
