"""Each student's standing on each skill, and what follows: reteaching, groups and practice."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import ceil

import pandas as pd

from livekt_core.insights.next_step import NEW_QUESTION, question_skills
from livekt_core.insights.tallies import by_skill, every_pair, skill_records
from livekt_core.log import Log
from livekt_core.models import Reading

NEEDS_HELP_BELOW = 0.5
CAN_HELP_FROM = 0.7
GROUP_SIZE = 4
DEFAULT_TARGET = 0.7

_TRIES_FOR_A_RECORD = 4
_WEAKEST_SKILLS = 3
_CANDIDATES = 200


@dataclass(frozen=True)
class Group:
    section: str
    students: list[str]
    helper: str | None


@dataclass(frozen=True)
class Reteach:
    skill: str
    chance: float  # the mean of those who have tried it
    tried: int
    in_need: int
    groups: list[Group]


def skill_chances(log: Log, reading: Reading, skills: Sequence[str]) -> pd.DataFrame:
    """`student`, `skill`, the `chance` on a new question, and the `tries` and `right` so far."""
    asked = pd.DataFrame({"question": NEW_QUESTION, "skill": list(skills)})
    queries = every_pair(log.roster.index, asked)
    table = queries[["student", "skill"]].assign(chance=reading.predict(queries) if skills else 0.0)
    table = table.join(skill_records(log)[["tries", "right"]], on=["student", "skill"])
    return table.fillna({"tries": 0, "right": 0}).astype({"tries": int, "right": int})


def what_to_reteach(chances: pd.DataFrame, sections: pd.Series) -> list[Reteach]:
    """The skills of `skill_chances` on which someone needs help, the widest need first.

    Need is a low chance, or a middling one after missing most tries.
    Groups stay within a section. A helper has a good chance, and has been right most of the time.
    """
    tried = chances[chances["tries"] > 0].sort_values("chance", kind="stable")
    tried = tried.assign(section=tried["student"].map(sections))
    lessons = []
    for skill, rows in tried.groupby("skill"):
        groups = [group for _, part in rows.groupby("section") for group in _groups(part)]
        if in_need := sum(len(group.students) for group in groups):
            lessons.append(Reteach(str(skill), rows["chance"].mean(), len(rows), in_need, groups))
    return sorted(lessons, key=lambda lesson: (-lesson.in_need, lesson.chance))


def _groups(section: pd.DataFrame) -> list[Group]:
    chance, tries, right = section["chance"], section["tries"], section["right"]
    # One miss says little of a student, unless it is most of the class's too.
    is_widespread = len(section) >= GROUP_SIZE and 3 * right.sum() < tries.sum()
    has_record = (tries >= _TRIES_FOR_A_RECORD) & (chance < CAN_HELP_FROM)
    mostly_missed = (2 * right < tries) & (has_record | is_widespread)
    is_low = (chance < NEEDS_HELP_BELOW) & (tries > 1) & (right < tries)
    in_need = section.loc[is_low | mostly_missed, "student"].tolist()
    able = (chance >= CAN_HELP_FROM) & (2 * right > tries)
    helpers = section.loc[able, "student"].tolist()  # the strongest comes last
    count = ceil(len(in_need) / GROUP_SIZE)
    return [
        Group(
            section["section"].iloc[0],
            in_need[number * len(in_need) // count : (number + 1) * len(in_need) // count],
            helpers.pop() if helpers else None,
        )
        for number in range(count)
    ]


def weakest_skills(chances: pd.DataFrame, student: str) -> list[str]:
    """The student's weakest skills in `skill_chances`, among those they have tried."""
    own = chances[(chances["student"] == student) & (chances["tries"] > 0)]
    return own.nsmallest(min(_WEAKEST_SKILLS, ceil(len(own) / 2)), "chance")["skill"].tolist()


def practice_candidates(
    log: Log,
    reading: Reading,
    student: str,
    skills: Collection[str],
    leave_out: Collection[str] = (),
) -> pd.DataFrame:
    """What a student could practise on `skills`: `question`, `skill`, `chance` and `tried`.

    With no skills, any question will do. One that the student last got right is not suggested.
    """
    answers = log.answers
    latest = answers[answers["student"] == student].groupby("question")["correct"].last()
    pool = question_skills(log)[answers["question"].value_counts().index]
    pool = pool.drop([*latest.index[latest == 1], *leave_out], errors="ignore")
    asked = pool.rename("skill").rename_axis("question").reset_index()
    if skills:
        tagged = by_skill(asked)
        asked = asked.loc[tagged.index[tagged["skill"].isin(skills)].unique()]
    queries = every_pair([student], asked.head(_CANDIDATES))
    return queries[["question", "skill"]].assign(
        chance=reading.predict(queries) if len(queries) else 0.0,
        tried=queries["question"].isin(latest.index),
    )


def nearest(
    candidates: pd.DataFrame, target: float = DEFAULT_TARGET, count: int = 5
) -> pd.DataFrame:
    """The candidates nearest the `target`, nearest first, with every skill's nearest among them."""
    ranked = candidates.loc[(candidates["chance"] - target).abs().sort_values(kind="stable").index]
    chosen = ranked.duplicated("skill").sort_values(kind="stable").index[:count]
    return ranked[ranked.index.isin(chosen)]
