"""All that there is to say after one quiz, for the page and for the sheet that is printed."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from propcache import cached_property

from livekt_core.insights.classroom import Classroom
from livekt_core.insights.keys import KeyDoubt
from livekt_core.insights.mistake_groups import MistakeGroup
from livekt_core.insights.questions import Missed, to_go_over
from livekt_core.insights.quizzes import Quiz, Record

MOST_COLUMNS = 40


@dataclass(frozen=True)
class QuizSheet:
    """`whole` is the quiz, and `students` the part of the class that the sheet is for."""

    classroom: Classroom
    whole: Quiz
    students: pd.Index

    @cached_property
    def quiz(self) -> Quiz:
        return self.whole.only(self.whole.tries["student"].isin(self.students))

    @cached_property
    def sound(self) -> Quiz:
        """Without the questions whose key is probably wrong."""
        return self.quiz.only(~self.quiz.tries["question"].isin(self.classroom.suspect_questions))

    @property
    def is_latest(self) -> bool:
        return self.whole is self.classroom.latest_quiz

    @property
    def record(self) -> Record:
        return Record.of(self.quiz.tries)

    @cached_property
    def absentees(self) -> list[str]:
        away = (one for one in self.whole.absentees if one not in self._one_offs)
        return [one for one in away if one in self.students]

    @property
    def may_have_nicknames(self) -> bool:
        """Whether names that are in no other quiz could be those of its absentees."""
        return bool(self.absentees) and not self._one_offs.isdisjoint(self.quiz.students)

    @cached_property
    def _one_offs(self) -> set[str]:
        """Names with no e-mail that came in a single quiz after the first, as nicknames do."""
        quizzes = self.classroom.quizzes
        sat = Counter(student for quiz in quizzes for student in quiz.students)
        emails = self.classroom.log.roster["email"]
        once = {one for one, count in sat.items() if count == 1 and not emails[one]}
        return once - quizzes[0].students

    @cached_property
    def key_doubts(self) -> list[KeyDoubt]:
        return [one for one in self.classroom.key_doubts if one.question in self.whole.questions]

    @cached_property
    def go_over(self) -> list[Missed]:
        return to_go_over(self.classroom.log, self.sound.tries)

    @cached_property
    def groups(self) -> list[MistakeGroup]:
        """Those with a member here. One that this quiz shows again comes first."""
        groups = [
            it for it in self.classroom.mistake_groups if self.students.isin(it.students).any()
        ]
        return sorted(
            groups,
            key=lambda it: all(one.question not in self.whole.questions for one in it.mistakes),
        )

    @cached_property
    def questions(self) -> list[str]:
        """Of a long stretch of practice, those that most students tried."""
        counts = self.quiz.tries["question"].value_counts().head(MOST_COLUMNS)
        return [question for question in self.whole.questions if question in counts.index]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """By student and question: `correct`, `score` and `response`."""
        tries = self.quiz.tries
        shown = tries[tries["question"].isin(self.questions)]
        return shown.set_index(["student", "question"])[["correct", "score", "response"]]
