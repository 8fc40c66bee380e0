"""Turns ids into small numbers, so that the model learns only which ids are equal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.log import as_meant, is_mistake, split_skills

UNSEEN = 0  # the code of a question or skill that the log lacks; nothing is ever filed under it
UNTAGGED = 1  # the skill of a question that has none
NO_SKILL = -1  # pads a shorter list of skills
MAX_SKILLS = 6  # per answer; further ones are ignored
MAX_MISTAKES = 2047  # different wrong responses to one question; further ones match none

Codes = NDArray[np.int32]
Index = slice | NDArray[np.intp] | NDArray[np.bool_]


class Steps(NamedTuple):
    """Who was asked what: N answers without their outcomes, or N queries."""

    room: Codes  # (N,): which class, where several are read side by side
    student: Codes  # (N,): numbered within the room, as they first appear
    question: Codes  # (N,)
    skills: Codes  # (N, K), where K is the most that any of them has
    tagged: NDArray[np.bool_]  # (N,)

    def take(self, rows: Index) -> "Steps":
        return Steps._make(codes[rows] for codes in self)


class CodedAnswers(NamedTuple):
    steps: Steps
    correct: NDArray[np.float32]  # (N,)
    score: NDArray[np.float32]  # (N,)
    mistake: Codes  # (N,): which wrong response; 0 if right or not recorded

    def take(self, rows: Index) -> "CodedAnswers":
        return CodedAnswers(
            self.steps.take(rows), self.correct[rows], self.score[rows], self.mistake[rows]
        )


class Codebook:
    """Numbers students, questions, skills and wrong responses in order of first appearance."""

    def __init__(self) -> None:
        self.students: dict[str, int] = {}
        self._questions: dict[str, int] = {}
        self._skills = {"": UNTAGGED}
        self._mistakes: defaultdict[int, dict[str, int]] = defaultdict(dict)

    def answers(self, table: pd.DataFrame) -> CodedAnswers:
        """New ids get codes of their own."""
        steps = self._steps(table, learn=True)
        correct, score = (
            table[name].to_numpy(np.float32, copy=True) for name in ("correct", "score")
        )
        mistake = np.zeros_like(steps.question)
        if len(wrong := np.flatnonzero(is_mistake(table))):
            responses = table["response"].iloc[wrong]
            mistake[wrong] = self._number_mistakes(steps.question[wrong], responses)
        return CodedAnswers(steps, correct, score, mistake)

    def queries(self, table: pd.DataFrame) -> Steps:
        """New ids are `UNSEEN`, but a new student has the code that a first answer would get."""
        steps = self._steps(table, learn=False)
        steps.student[steps.student == UNSEEN] = len(self.students) + 1
        return steps

    def _steps(self, table: pd.DataFrame, *, learn: bool) -> Steps:
        def code(known: dict[str, int], ids: Iterable[str]) -> list[int]:
            if learn:
                return [known.setdefault(id_, len(known) + 1) for id_ in ids]
            return [known.get(id_, UNSEEN) for id_ in ids]

        def column(name: str, known: dict[str, int]) -> Codes:
            rows, ids = table[name].array.factorize()
            return np.array(code(known, ids.tolist()), np.int32)[rows]

        rows, tags = table["skill"].array.factorize()
        named = [split_skills(tag)[:MAX_SKILLS] or [""] for tag in tags.tolist()]
        skills = np.full((len(tags), max(map(len, named), default=1)), NO_SKILL, np.int32)
        for row, names in zip(skills, named, strict=True):
            row[: len(names)] = code(self._skills, names)
        students, questions = column("student", self.students), column("question", self._questions)
        tagged = (skills[:, 0] != UNTAGGED)[rows]
        return Steps(np.zeros_like(students), students, questions, skills[rows], tagged)

    def _number_mistakes(self, questions: Codes, responses: pd.Series) -> Codes:
        rows, distinct = responses.factorize()
        texts = [as_meant(str(text)) for text in distinct.tolist()]
        rows, given = pd.factorize(questions.astype(np.int64) * len(texts) + rows)
        numbers = []
        for question, text in zip(*np.divmod(given, len(texts)), strict=True):
            known = self._mistakes[question]
            numbers.append(known.setdefault(texts[text], len(known) + 1))
        return np.array([number * (number <= MAX_MISTAKES) for number in numbers])[rows]


def joined(parts: Sequence[CodedAnswers]) -> CodedAnswers:
    if len(parts) == 1:
        return parts[0]
    steps, *outcomes = zip(*parts, strict=True)
    return CodedAnswers(_joined_steps(steps), *map(np.concatenate, outcomes))


def side_by_side(classes: Sequence[tuple[CodedAnswers, Steps]]) -> tuple[CodedAnswers, Steps]:
    """Several classes' answers and queries as one log, in rooms that share nothing."""
    answers, queries, questions, skills = [], [], 0, 0
    for room, (given, asked) in enumerate(classes):
        arrivals = pd.unique(given.steps.student)
        highest = max(arrivals.max(initial=0), asked.student.max(initial=0))
        seats = np.full(highest + 1, len(arrivals) + 1, np.int32)
        seats[arrivals] = np.arange(1, len(arrivals) + 1)
        moved = [
            steps._replace(
                room=steps.room + room,
                student=seats[steps.student],
                question=steps.question + questions,
                skills=np.where(steps.skills == NO_SKILL, NO_SKILL, steps.skills + skills),
            )
            for steps in (given.steps, asked)
        ]
        answers.append(given._replace(steps=moved[0]))
        queries.append(moved[1])
        questions = 1 + max(steps.question.max(initial=questions) for steps in moved)
        skills = 1 + max(steps.skills.max(initial=skills) for steps in moved)
    return joined(answers), _joined_steps(queries)


def _joined_steps(parts: Sequence[Steps]) -> Steps:
    width = max(steps.skills.shape[1] for steps in parts)

    def widened(steps: Steps) -> Steps:
        skills = np.full((len(steps.skills), width), NO_SKILL, np.int32)
        skills[:, : steps.skills.shape[1]] = steps.skills
        return steps._replace(skills=skills)

    return Steps(*map(np.concatenate, zip(*map(widened, parts), strict=True)))
