"""What has changed: who has fallen, who has risen, who was away, and a strong student's one gap.

Each answer counts against how the class did on that question, so a hard week is nobody's fall.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations

import numpy as np
import pandas as pd
from scipy.special import log_expit

from livekt_core.insights.ability import ease, log_sum
from livekt_core.insights.findings import Finding, Flag
from livekt_core.insights.quizzes import Quiz, Record
from livekt_core.insights.tallies import by_skill
from livekt_core.log import split_skills

LOOK_BACK, LATELY = 10, 3  # quizzes
FEWEST_ANSWERS = 4
STRONG_FROM, _WEAK_UP_TO = 0.75, 0.6
_FEW_TOPICS = 5

_LEADS = np.linspace(-4.5, 4.5, 37)  # over the class, in log-odds
_PRIOR = -0.5 * (_LEADS / 1.6) ** 2 - log_sum(-0.5 * (_LEADS / 1.6) ** 2)
_FOR_A_CHANGE, _FOR_A_GAP = 3.2, 2.4  # the log-odds by which two levels must beat one
_LEAST_CHANGE = 0.25  # in the share right


def news(quizzes: Sequence[Quiz], likely: Mapping[str, str]) -> list[Finding]:
    """`likely` has the topic that the wording of some questions suggests, in place of their own."""
    quizzes = [quiz for quiz in quizzes if not quiz.is_aside]
    counted_from = quizzes[-LOOK_BACK].title if len(quizzes) > LOOK_BACK else ""
    quizzes = quizzes[-LOOK_BACK:]
    tries = pd.concat([quiz.tries.assign(week=n) for n, quiz in enumerate(quizzes)])
    sat = tries.assign(question=tries.groupby(["week", "question"]).ngroup())
    about = tries["question"].map(likely).astype("str").fillna(tries["skill"])
    taught = tries["week"].groupby(about.to_numpy()).transform("min").to_numpy()
    tries = tries.assign(ease=ease(sat), about=about, taught=taught)
    tries = tries[sat.groupby("question")["student"].transform("size") >= FEWEST_ANSWERS]
    # A row per try and a column per lead: the log-likelihood of what happened.
    signs = 2 * tries["correct"].to_numpy()[:, None] - 1
    fits = log_expit(signs * (tries["ease"].to_numpy()[:, None] + _LEADS))
    columns = {
        name: tries[name].to_numpy() for name in ("week", "correct", "skill", "about", "taught")
    }
    found = list(_away(quizzes))
    for student, rows in tries.groupby("student", sort=False).indices.items():
        own = _OwnTries(
            str(student), fits[rows], **{name: its[rows] for name, its in columns.items()}
        )
        if own.week.max() >= len(quizzes) - 2 and (finding := own.finding(quizzes)):
            found.append(replace(finding, counted_from=counted_from))
    return found


class _OwnTries:
    def __init__(
        self,
        student: str,
        fits: np.ndarray,
        week: np.ndarray,
        correct: np.ndarray,
        skill: np.ndarray,
        about: np.ndarray,
        taught: np.ndarray,
    ) -> None:
        self.student, self.fits, self.week, self.correct = student, fits, week, correct
        self.about, self.taught = about, taught  # the likely topic, and the week it first came
        tags, places = np.unique(skill, return_inverse=True)
        skills = list(map(split_skills, tags))
        self.topics = {
            topic: np.array([topic in its for its in skills])[places]
            for topic in dict.fromkeys(chain.from_iterable(skills))
        }

    def finding(self, quizzes: Sequence[Quiz]) -> Finding | None:
        weeks = np.unique(self.week)
        changes = [(self._difference(self.week >= week), week) for week in weeks[1:][-LATELY:]]
        evidence, since = max(changes, key=lambda pair: abs(pair[0]), default=(0.0, 0))
        lately = self.week >= since
        gap = self._gap(self.week > len(quizzes) - 1 - LATELY)
        if abs(evidence) < _FOR_A_CHANGE:
            return gap
        # One bad quiz is as likely its topic, and so are two if what they revise still goes well.
        revised = self._record(lately & (self.taught < since))
        is_narrow = since == weeks[-1] or (revised.total > 2 and revised.share >= STRONG_FROM)
        if gap and (evidence > 0 or is_narrow or gap.urgency > 1 - evidence):
            return gap
        titles = tuple(quizzes[week].title for week in weeks[weeks >= since])
        is_counted = lately & (self.correct == (evidence > 0))
        counts = Counter(topic for tag in self.about[is_counted] for topic in split_skills(tag))
        topics = tuple(topic for topic, _ in counts.most_common(1))
        flag = Flag.RISEN if evidence > 0 else Flag.FALLEN
        records = self._record(lately), self._record(~lately)
        return Finding(self.student, flag, topics, *records, titles, abs(evidence))

    def _gap(self, lately: np.ndarray) -> Finding | None:
        """One recent topic, or two, that went badly beside a strong record on all the rest."""
        weak = [
            topic
            for topic, rows in self.topics.items()
            if (rows & lately).any()
            and rows.sum() >= FEWEST_ANSWERS
            and max(self._record(rows).share, self._record(rows & lately).share) <= _WEAK_UP_TO
        ]
        # Among many topics, one goes badly by luck.
        luck = np.log(max(len(self.topics) / _FEW_TOPICS, 1))
        found = []
        for topics in (*combinations(weak, 1), *combinations(weak, 2)):
            rows = np.any([self.topics[topic] for topic in topics], axis=0)
            rest, evidence = self._record(~rows), -self._difference(rows)
            is_strong = rest.share >= STRONG_FROM and rest.total >= rows.sum()
            if is_strong and evidence >= _FOR_A_GAP + luck * len(topics):
                found.append(
                    Finding(self.student, Flag.GAP, topics, self._record(rows), rest, (), evidence)
                )
        return max(found, key=lambda one: one.urgency, default=None)

    def _difference(self, some: np.ndarray) -> float:
        """The evidence that `some` tries are of another level, negative if lower; else 0."""
        records = self._record(some), self._record(~some)
        change = records[0].share - records[1].share
        if min(one.total for one in records) < FEWEST_ANSWERS or abs(change) < _LEAST_CHANGE:
            return 0.0
        one, other = self.fits[some].sum(axis=0), self.fits[~some].sum(axis=0)
        apart = log_sum(_PRIOR + one) + log_sum(_PRIOR + other)
        together = log_sum(_PRIOR + one + other)
        direction = np.sign(one.argmax() - other.argmax())
        return float(direction * max(apart - together, 0) * (direction == np.sign(change)))

    def _record(self, some: np.ndarray) -> Record:
        return Record(int(self.correct[some].sum()), int(some.sum()))


def _away(quizzes: Sequence[Quiz]) -> Iterator[Finding]:
    """Regulars who missed the latest quizzes of their section. Today's date plays no part."""
    absentees = [set(quiz.absentees) for quiz in quizzes]
    for student in sorted(set().union(*absentees)):
        sat = [n for n, quiz in enumerate(quizzes) if student in quiz.students]
        absences = [n for n, away in enumerate(absentees) if student in away]
        missed = [quizzes[n] for n in absences if sat and n > sat[-1]]
        if missed and len(sat) > len(absences) - len(missed) and (len(sat) > 1 or sat[0] == 0):
            topics = by_skill(missed[-1].tries)["skill"].value_counts().index[:1]
            titles = tuple(quiz.title for quiz in missed)
            yield Finding(student, Flag.AWAY, tuple(topics), quizzes=titles, urgency=len(missed))
