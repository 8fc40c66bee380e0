"""Where each student stands, and who has long needed help. Each rule is one a teacher can check."""

from collections.abc import Collection, Iterable, Sequence
from math import sqrt

import pandas as pd

from livekt_core.insights.findings import NEWS, ClassFinding, Finding, Flag
from livekt_core.insights.next_step import question_skills
from livekt_core.insights.quizzes import Record
from livekt_core.insights.tallies import by_skill, every_pair, first_tries, skill_records
from livekt_core.log import Log
from livekt_core.models import Reading

ENOUGH_ANSWERS = 5
STUCK_TRIES = 10
COMMON_QUESTIONS = 12
LATELY = 25  # answers
_BEHIND_BY, _BEYOND_LUCK = 0.10, 1.3  # in the share right, and in standard errors
_ONE_IN = 5  # students, at most, are called strugglers
_MOST_OF_A_KIND, _FEWEST_FOR_A_CLASS = 2, 4


def common_questions(log: Log) -> pd.DataFrame:
    """The `question` and `skill` of the latest questions that much of the class has tried.

    Every student is ranked on these same ones, whatever they happen to be working on.
    """
    tries = first_tries(log.answers).rename_axis("row").reset_index()
    seen = tries.groupby("question", sort=False)["row"].agg(students="size", when="median")
    widespread = seen[2 * seen["students"] >= seen["students"].max()]
    skills = question_skills(log)[widespread.sort_values("when").index[-COMMON_QUESTIONS:]]
    return skills.rename("skill").rename_axis("question").reset_index()


def assess(log: Log, reading: Reading, common: pd.DataFrame) -> pd.DataFrame:
    """A row for each student of the roster, by id, from the lowest `chance` to the highest.

    - `chance`: the mean over the `common` questions
    - `answers`, `right`: counts
    - `concern`: how far behind the class they are, as the mean of three gaps: in that chance,
      in their latest answers, and in all their answers
    """
    students = log.roster.index
    chances = reading.predict(every_pair(students, common)).reshape(len(students), len(common))
    table = pd.DataFrame({"chance": chances.mean(axis=1)}, index=students)
    counts = log.answers.groupby("student")["correct"].agg(answers="size", right="sum")
    table = table.join(counts.reindex(students, fill_value=0).astype(int))
    tries = _beside_classmates(log)
    gaps = [_shortfall(some).reindex(students, fill_value=0) for some in (tries, _latest(tries))]
    concern = (middle(table) - table["chance"] + gaps[0] + gaps[1]) / 3
    table["concern"] = concern.where(table["answers"] >= ENOUGH_ANSWERS, 0.0)
    return table.sort_values("chance", kind="stable")


def middle(assessed: pd.DataFrame) -> float:
    """The median chance of those who have enough answers, or else of those who have any."""
    enough = max(min(ENOUGH_ANSWERS, assessed["answers"].max()), 1)
    return assessed.loc[assessed["answers"] >= enough, "chance"].median()


def struggling(log: Log, assessed: pd.DataFrame) -> list[Finding]:
    """The forecast and the record must agree, so that the evidence can be recounted."""
    behind = assessed.index[assessed["concern"] >= _BEHIND_BY]
    tries = _latest(_beside_classmates(log))
    tries = tries[tries["student"].isin(behind)]
    misses = by_skill(tries[tries["correct"] == 0]).groupby(["student", "skill"]).size()
    weakest = dict(misses.sort_values(kind="stable").index.tolist())
    sums = (
        tries.assign(total=1)
        .groupby("student")[["correct", "total", "others_right", "others"]]
        .sum()
    )
    found = []
    for student, right, total, others_right, others in sums.itertuples():
        own, other = Record(right, total), Record(others_right, others)
        luck = _BEYOND_LUCK * sqrt(other.share * (1 - other.share) / total)
        if total >= ENOUGH_ANSWERS and other.share - own.share >= max(_BEHIND_BY, luck):
            topics = (weakest[student],) if student in weakest else ()
            concern = float(assessed["concern"][student])
            found.append(Finding(student, Flag.STRUGGLING, topics, own, other, urgency=concern))
    return in_order(found)[: max(len(assessed) // _ONE_IN, _MOST_OF_A_KIND)]


def too_new(assessed: pd.DataFrame) -> list[Finding]:
    few = assessed.loc[assessed["answers"] < ENOUGH_ANSWERS, ["right", "answers"]]
    return [
        Finding(one, Flag.TOO_LITTLE_EVIDENCE, own=Record(*its)) for one, *its in few.itertuples()
    ]


def stuck(log: Log) -> tuple[list[Finding], list[ClassFinding]]:
    """On a recent skill, or an untagged question. If most who tried it are, the class is."""
    skills = skill_records(log)
    skills["is_stuck"] = ~skills["had_run"] & (2 * skills["right"] < skills["tries"])
    untagged = log.answers[log.answers["skill"] == ""].rename_axis("row").reset_index()
    questions = untagged.groupby(["student", "question"]).agg(
        tries=("correct", "size"), right=("correct", "sum"), latest=("row", "max")
    )
    questions = questions.assign(is_stuck=questions["right"] == 0).rename_axis(skills.index.names)
    records = pd.concat([skills, questions]).reset_index()
    # A skill left behind weeks ago is a matter for reteaching, not for today's lesson.
    is_current = records["latest"].isin(_latest(log.answers).index)
    cases = records[
        records["is_stuck"].astype(bool) & (records["tries"] >= STUCK_TRIES) & is_current
    ]
    tried = records["skill"].value_counts()
    widespread = [
        ClassFinding(Flag.STUCK, str(skill), count, int(tried[str(skill)]))
        for skill, count in cases["skill"].value_counts().items()
        if count >= _FEWEST_FOR_A_CLASS and 2 * count > tried[str(skill)]
    ]
    cases = cases[~cases["skill"].isin([one.topic for one in widespread])].sort_values("latest")
    rows = cases.drop_duplicates("student", keep="last")[["student", "skill", "right", "tries"]]
    found = [
        Finding(student, Flag.STUCK, (skill,), Record(right, tries), urgency=1 - right / tries)
        for student, skill, right, tries in rows.itertuples(index=False)
    ]
    return found, widespread


def see_first(
    findings: Iterable[Finding], dealt_with: Collection[tuple[str, str]] = (), places: int = 5
) -> tuple[list[Finding], list[Finding]]:
    """A few students under their most pressing flag, and then the other strugglers.

    News leads, with each kind in turn. Beside any news, strugglers take no more than two places.
    """
    pressing: dict[str, Finding] = {}
    for one in in_order(findings):
        if one.flag is not Flag.TOO_LITTLE_EVIDENCE and (one.student, one.flag) not in dealt_with:
            pressing.setdefault(one.student, one)
    by_flag = [[one for one in pressing.values() if one.flag is flag] for flag in NEWS]
    turns = sorted((turn, place) for place, its in enumerate(by_flag) for turn in range(len(its)))
    news = [by_flag[place][turn] for turn, place in turns]
    old = [one for one in pressing.values() if one.flag not in NEWS]
    left = max(min(places - len(news), _MOST_OF_A_KIND if news else places), 0)
    return in_order(news[:places]) + old[:left], in_order(news[places:]) + old[left:]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    flags: Sequence[Flag] = list(Flag)
    return sorted(findings, key=lambda one: (flags.index(one.flag), -one.urgency))


def _beside_classmates(log: Log) -> pd.DataFrame:
    """First tries at questions that classmates have tried too, with how those did."""
    tries = first_tries(log.answers)[["student", "question", "skill", "correct"]]
    outcomes = tries.groupby("question", sort=False)["correct"]
    tries = tries.assign(
        others=outcomes.transform("size") - 1,
        others_right=outcomes.transform("sum") - tries["correct"],
    )
    return tries[tries["others"] > 0]


def _latest(answers: pd.DataFrame) -> pd.DataFrame:
    return answers.groupby("student").tail(LATELY)


def _shortfall(tries: pd.DataFrame) -> pd.Series:
    usual = (tries["others_right"] + 0.5) / (tries["others"] + 1)
    gaps = (usual - tries["correct"]).groupby(tries["student"])
    # A few imagined ordinary answers keep a short unlucky run from outranking a long record.
    return gaps.sum() / (gaps.size() + 3)
