"""Which question each student will probably meet next."""

from collections import Counter, defaultdict

import pandas as pd

from livekt_core.log import Log

NEW_QUESTION = "(new question)"
_MOVED_ON = -1


def next_steps(log: Log) -> pd.DataFrame:
    """A query per student with answers: `student`, `question`, `skill`.

    The question is the one that classmates most often took after this student's latest one.
    Where none has gone further, it is `NEW_QUESTION`, on the skill of the latest one.
    """
    answers = log.answers[["student", "question", "skill", "correct"]]
    by_student = answers.groupby("student", sort=False)
    latest = by_student.last()
    moves = answers.assign(following=by_student["question"].shift(-1)).dropna(subset="following")
    moves = moves[moves["question"].isin(latest["question"].unique())]
    # Trying again depends on how the try went, so only a like outcome speaks for a retry.
    moves["after"] = moves["correct"].where(moves["following"] == moves["question"], _MOVED_ON)

    from_place: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    counts = moves.groupby(["question", "after", "following"], sort=False).size().reset_index()
    for question, after, following, count in counts.itertuples(index=False):
        for outcome in (0, 1) if after == _MOVED_ON else (after,):
            from_place[question, outcome][following] += count
    ranked = {place: votes.most_common() for place, votes in from_place.items()}

    place = latest.loc[moves["student"]].set_axis(moves.index)
    from_own_place = (moves["question"] == place["question"]) & (
        (moves["after"] == _MOVED_ON) | (moves["after"] == place["correct"])
    )
    own: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for student, following in moves.loc[from_own_place, ["student", "following"]].to_numpy():
        own[student][following] += 1

    questions = [
        _classmates_favourite(ranked.get((question, correct), []), own[str(student)])
        for student, question, correct in latest[["question", "correct"]].itertuples()
    ]
    steps = pd.DataFrame({"student": latest.index, "question": pd.array(questions, dtype="str")})
    skills = steps["question"].map(question_skills(log)).astype("str")
    return steps.assign(skill=skills.fillna(latest["skill"].reset_index(drop=True)))


def question_skills(log: Log) -> pd.Series:
    """Each question's most recent skill tag; empty where it never had one."""
    answers = log.answers
    tags = answers["skill"].mask(answers["skill"] == "")
    return tags.groupby(answers["question"], sort=False).last().fillna("")


def _classmates_favourite(ranked: list[tuple[str, int]], own: Counter[str]) -> str:
    """The question with most votes once the student's own are taken away."""
    favourite, most = NEW_QUESTION, 0
    for question, votes in ranked:
        if votes <= most:
            break
        if votes - own[question] > most:
            favourite, most = question, votes - own[question]
    return favourite
