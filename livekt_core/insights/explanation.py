"""One prediction, taken apart for a teacher: where the model looked, and what was there."""

from dataclasses import dataclass

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.neighbours import effects, most_attended
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.log import Log, split_skills
from livekt_core.models import Reading

LITTLE = 0.03  # a change of chance too small to act on
_NEGLIGIBLE = 0.05  # of the nearest neighbour's attention: with less, a classmate is no neighbour


@dataclass(frozen=True)
class Explanation:
    """The three shares of attention add up to 1: the `neighbours`', `to_others` and `to_nobody`."""

    chance: float
    neighbours: pd.DataFrame  # as from `most_attended`
    to_others: float
    others: int
    to_nobody: float
    tried_by: int  # classmates who have answered the question
    own_answers: pd.DataFrame  # the student's most attended answers, each with its `attention`


@dataclass(frozen=True)
class Influence:
    """The chance that the model gives when it is run again without some classmates' answers."""

    without_each: dict[str, float]
    without_any: float

    def is_slight(self, chance: float) -> bool:
        changed = [self.without_any, *self.without_each.values()]
        return all(abs(other - chance) < LITTLE for other in changed)


def explain(reading: Reading, query: pd.DataFrame, k: int = 5) -> Explanation:
    """Explain a one-row query."""
    student, question = query[["student", "question"]].iloc[0]
    answers = reading.log.answers
    attention = reading.attention(query)[0]
    neighbours = most_attended(reading, query, k)
    neighbours = neighbours[neighbours["attention"] >= _NEGLIGIBLE * attention.classmates.max()]
    rest = attention.classmates.drop(neighbours["student"])
    own = attention.own_answers[attention.own_answers > 0].nlargest(k)
    tried = answers.loc[answers["question"] == question, "student"]
    return Explanation(
        chance=float(reading.predict(query)[0]),
        neighbours=neighbours,
        to_others=float(rest.sum()),
        others=int((rest > 0).sum()),
        to_nobody=max(0.0, 1 - float(attention.classmates.sum())),
        tried_by=tried[tried != student].nunique(),
        own_answers=answers.loc[own.index].assign(attention=own),
    )


def influence(reading: Reading, query: pd.DataFrame, classmates: list[str]) -> Influence:
    """Run the model again without each of `classmates`, and then with no classmate at all."""
    without_each = reading.predict(query)[0] - effects(reading, query, classmates)
    answers = reading.log.answers
    alone = Log(answers[answers["student"] == query["student"].iloc[0]].reset_index(drop=True))
    return Influence(
        dict(zip(classmates, without_each.tolist(), strict=True)),
        float(reading.model.read(alone).predict(query)[0]),
    )


def latest_miss(log: Log, student: str) -> tuple[str, str] | None:
    """The question and skill of the student's latest wrong answer."""
    answers = log.answers
    missed = answers[(answers["student"] == student) & (answers["correct"] == 0)]
    return None if missed.empty else (missed["question"].iloc[-1], missed["skill"].iloc[-1])


def line_up(log: Log, query: pd.DataFrame, classmates: list[str], width: int = 16) -> pd.DataFrame:
    """The student's and the classmates' outcomes, a tuple of tries per cell, a row each.

    The columns are the student's latest questions that these classmates also tried, those on the
    query's skill by preference, and last the query's own question if any of them has tried it.
    """
    student, question, skill = query[["student", "question", "skill"]].iloc[0]
    students = [student, *classmates]
    answers = log.answers[log.answers["student"].isin(students)]
    is_own = answers["student"] == student
    own = answers[is_own & (answers["question"] != question)].drop_duplicates("question")
    wanted = set(split_skills(skill))
    preference = own.assign(
        shared=own["question"].isin(answers.loc[~is_own, "question"]),
        related=[not wanted.isdisjoint(split_skills(tag)) for tag in own["skill"]],
    ).sort_values(["shared", "related"], kind="stable")
    columns = preference.tail(width).sort_index()["question"].tolist()
    if (answers["question"] == question).any():
        columns.append(question)

    tries: dict[tuple[str, str], tuple[int, ...]] = {}
    shown = answers.loc[answers["question"].isin(columns), ["student", "question", "correct"]]
    for who, asked, correct in shown.itertuples(index=False):
        tries[who, asked] = (*tries.get((who, asked), ()), correct)
    cells = [[tries.get((who, asked), ()) for asked in columns] for who in students]
    return pd.DataFrame(cells, index=students, columns=columns, dtype=object)


def agreement(lined_up: pd.DataFrame) -> dict[str, tuple[int, int]]:
    """For each classmate in a `line_up`: first tries that match the student's, out of how many."""
    own, *others = lined_up.to_numpy()
    found = {}
    for classmate, theirs in zip(lined_up.index[1:], others, strict=True):
        same = [a[0] == b[0] for a, b in zip(own, theirs, strict=True) if a and b]
        found[classmate] = (sum(same), len(same))
    return found


def verdict(explanation: Explanation, found: Influence | None, question: str) -> str:
    """How much classmates mattered, in a sentence or two."""
    if explanation.neighbours.empty:
        untried = "" if explanation.tried_by else "No classmate has tried it. "
        return f"{untried}The model looked at no classmate, so there are no neighbours."
    if question == NEW_QUESTION:
        tried = "Nobody has tried it yet, so the model went by classmates' other answers."
    elif not explanation.tried_by:
        tried = "No classmate has tried this question, so the model went by their other answers."
    else:
        tried = (
            f"{wording.counted(explanation.tried_by, 'classmate has', 'classmates have')} tried it."
        )
    if found is None:
        return tried
    alone = f"From this pupil's answers alone it would be {wording.chance(found.without_any)}."
    slight = (
        "Classmates made little difference here." if found.is_slight(explanation.chance) else ""
    )
    return " ".join(filter(None, [tried, slight, alone]))
