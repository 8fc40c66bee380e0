"""What a parent is told about one student: their own work, with no rank, flag or classmate."""

from dataclasses import dataclass, replace

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.names import without_names
from livekt_core.insights.quizzes import Record, quizzes_of
from livekt_core.insights.tallies import skill_records
from livekt_core.log import Log

_SKILLS_ON_A_PAGE = _QUIZZES_ON_A_PAGE = 8
_ENOUGH_TRIES = 3
_GOING_WELL_FROM = 0.7


@dataclass(frozen=True)
class Report:
    period: str  # empty where the answers have no dates
    answers: int
    right: int
    pass_rule: str  # empty where there are no part marks
    mean_score: float
    skills: pd.DataFrame  # `tries` and `right` by skill, for the latest skills, oldest first
    going_well: list[str]
    to_practise: list[str]
    quizzes: dict[str, Record]  # the latest, oldest first


def only(log: Log, student: str, alias: str | None = None) -> Log:
    """The log of one student. An `alias` takes the place of their id, name and e-mail."""
    answers = log.answers[log.answers["student"] == student].reset_index(drop=True)
    details = log.roster.loc[[student]]
    if alias is None:
        return replace(log, answers=answers, enrolled=details)
    answers = without_names(Log(answers), [log]).answers
    enrolled = details[["section"]].set_axis([alias])
    return replace(log, answers=answers.assign(student=alias), enrolled=enrolled)


def parents_report(log: Log, student: str) -> Report:
    """It is made from the student's own answers alone, so it can give away no one else's."""
    own = only(log, student)
    answers = own.answers
    times = answers["time"].dropna()
    days = [wording.day(times.min()), wording.day(times.max())] if len(times) else []
    skills = skill_records(own).droplevel("student")
    skills = skills.sort_values("latest").tail(_SKILLS_ON_A_PAGE)[["tries", "right"]]
    shares = (skills["right"] / skills["tries"])[skills["tries"] >= _ENOUGH_TRIES]
    return Report(
        period=" to ".join(dict.fromkeys(days)),
        answers=len(answers),
        right=int(answers["correct"].sum()),
        pass_rule=wording.pass_rule(own),
        mean_score=float(answers["score"].mean()),
        skills=skills,
        going_well=shares[shares >= _GOING_WELL_FROM].nlargest(3).index.tolist(),
        to_practise=shares[shares < _GOING_WELL_FROM].nsmallest(2).index.tolist(),
        quizzes={one.title: Record.of(one.tries) for one in quizzes_of(own)[-_QUIZZES_ON_A_PAGE:]},
    )
