"""One prediction, taken apart for a teacher: where the model looked, and what was there."""

from dataclasses import dataclass

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom, Target
from livekt_core.insights.neighbours import chances_without, most_attended
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.insights.tallies import first_tries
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
    everyone = set(reading.log.answers["student"].unique()) - {query["student"].iloc[0]}
    absent = [*({classmate} for classmate in classmates), everyone]
    *without_each, without_any = chances_without(reading, query, absent).tolist()
    return Influence(dict(zip(classmates, without_each, strict=True)), without_any)


def first_to_explain(classroom: Classroom, student: str) -> tuple[str, Target | None]:
    """A label and a target. That is the next step, unless no classmate has tried it."""
    steps, answers = classroom.next_steps, classroom.log.answers
    own = first_tries(answers[answers["student"] == student])
    if (
        own.empty
        or steps.loc[steps["student"] == student, "question"]
        .isin(classroom.log.questions.index)
        .any()
    ):
        return "Their next question", None
    missed = own[own["correct"] == 0]
    label, latest = ("Their latest miss", missed) if len(missed) else ("Their latest answer", own)
    question = latest["question"].iloc[-1]
    return label, (question, dict(classroom.targets)[question])


def verdict(explanation: Explanation, found: Influence | None, question: str) -> str:
    """How much classmates mattered, in a sentence or two."""
    if explanation.neighbours.empty:
        untried = "" if explanation.tried_by else "No classmate has tried it. "
        return f"{untried}The model heard no classmate, so there are no neighbours."
    if question == NEW_QUESTION:
        tried = "Nobody has tried it yet, so the model went by classmates' other answers."
    elif not explanation.tried_by:
        tried = "No classmate has tried this question, so the model went by their other answers."
    else:
        others = wording.counted(explanation.tried_by, "other pupil has", "other pupils have")
        tried = f"{others} tried it."
    if found is None:
        return tried
    whole, own = wording.chance(explanation.chance), wording.chance(found.without_any)
    alone = f"With classmates the chance is {whole}, and from this pupil's answers alone {own}."
    slight = (
        "Classmates made little difference here." if found.is_slight(explanation.chance) else ""
    )
    return " ".join(filter(None, [tried, slight, alone]))
