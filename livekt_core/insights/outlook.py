"""A whole quiz forecast for every student, as a range of scores, and how such a forecast did."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Flag
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.insights.quizzes import Quiz
from livekt_core.insights.tallies import every_pair

COVERAGE = 0.8
TOPIC_QUESTIONS = 10
MOST_QUESTIONS = 60
# A student's answers on one day rise and fall together, the more so if the quiz is unknown.
_FORM = {True: 0.45, False: 0.65}  # standard deviations of log-odds, by whether it is known
_FORMS = ndtri((np.arange(15) + 0.5) / 15)


@dataclass(frozen=True)
class Outlook:
    """`scores` has, by student, the `likely` number right and the range from `low` to `high`.

    Of the `questions`, the model has seen someone try those that are `known`.
    """

    scores: pd.DataFrame
    questions: int
    known: int
    changed: Mapping[str, Flag]


@dataclass(frozen=True)
class Review:
    """Of the `students` who answered it all, how many scored `within` their range."""

    students: int
    within: int
    typical_miss: float
    outlook: Outlook


def paper_of(quiz: Quiz) -> pd.DataFrame:
    """The `question` and `skill` of each."""
    skills = quiz.tries.groupby("question")["skill"].last()
    return skills[quiz.questions[:MOST_QUESTIONS]].reset_index()


def paper_on(topic: str) -> pd.DataFrame:
    return pd.DataFrame({"question": [NEW_QUESTION] * TOPIC_QUESTIONS, "skill": topic})


def outlook(classroom: Classroom, paper: pd.DataFrame, students: pd.Index) -> Outlook:
    """The model weighs a whole record, so a range stretches to where a changed student now is."""
    queries = every_pair(students, paper)
    chances = classroom.reading.predict(queries).reshape(len(students), len(paper))
    known = int(paper["question"].isin(classroom.all_answers.answers["question"].unique()).sum())
    odds, form = logit(np.clip(chances, 0.01, 0.99)), _FORM[2 * known > len(paper)]
    changed = {it.student: it for it in classroom.news if it.flag in (Flag.FALLEN, Flag.RISEN)}
    lately = odds.copy()
    for row in np.flatnonzero(students.isin(list(changed))).tolist():
        right, total = changed[students[row]].own
        lately[row] += logit((right + 0.5) / (total + 1)) - odds[row].mean()

    likely = chances.sum(axis=1).round().astype(int)
    ends = np.array([likely, *_range(odds, form), *_range(lately, form)])
    scores = pd.DataFrame({"likely": likely, "low": ends.min(0), "high": ends.max(0)}, students)
    return Outlook(scores, len(paper), known, {one: it.flag for one, it in changed.items()})


def _range(odds: np.ndarray, form: float) -> tuple[np.ndarray, np.ndarray]:
    """For each row of log-odds, the fewest and most right answers that are not unlikely."""
    on_the_day = expit(odds[:, None] + form * _FORMS[:, None])
    spread = np.zeros((len(odds), len(_FORMS), odds.shape[1] + 1))  # over the number right
    spread[..., 0] = 1
    for chance in np.moveaxis(on_the_day, -1, 0)[..., None]:
        spread = spread * (1 - chance) + np.roll(spread, 1, axis=-1) * chance
    mass = spread.mean(axis=1)
    midpoints, tail = mass.cumsum(axis=1) - mass / 2, (1 - COVERAGE) / 2
    return (midpoints < tail).sum(axis=1), (midpoints <= 1 - tail).sum(axis=1) - 1


def review(classroom: Classroom, quiz: Quiz, students: pd.Index | None = None) -> Review | None:
    """The forecast from only the answers before `quiz`. None if there were too few to make one."""
    paper, start = paper_of(quiz), int(quiz.tries.index[0])
    sat = quiz.records[quiz.records["total"] - quiz.records["blank"] == len(paper)]
    if students is not None:
        sat = sat[sat.index.isin(students)]
    if not start or sat.empty or len(paper) < len(quiz.questions):
        return None
    forecast = outlook(classroom.before(start), paper, sat.index)
    scores = forecast.scores
    within = int(sat["right"].between(scores["low"], scores["high"]).sum())
    return Review(len(sat), within, float((sat["right"] - scores["likely"]).abs().mean()), forecast)
