"""What became of each question: how hard it was, the wrong answers, and who gave them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from livekt_core.insights.ability import strength_elsewhere
from livekt_core.insights.keys import ENOUGH_STUDENTS
from livekt_core.insights.next_step import question_skills
from livekt_core.insights.quizzes import Quiz, Record
from livekt_core.insights.tallies import first_tries, right_answer
from livekt_core.log import Log, as_meant, is_mistake

_WORTH_GOING_OVER_BELOW = 0.8


@dataclass(frozen=True)
class WrongAnswer:
    response: str
    students: list[str]


@dataclass(frozen=True)
class Missed:
    """A question in one quiz. `wrong` has the answers that it drew, the commonest first."""

    question: str
    wording: str
    answer: str
    record: Record
    missed_by: list[str]
    wrong: list[WrongAnswer]

    @property
    def worth(self) -> float:
        """Many misses, and better still one mistake that can be put right for them all at once."""
        alike = len(self.wrong[0].students) if self.wrong else 0
        return len(self.missed_by) + alike / 2


@dataclass(frozen=True)
class Repeat:
    """One wording in two quizzes, for the students who answered it in both."""

    wording: str
    quizzes: tuple[str, str]
    before: Record
    after: Record
    still_wrong: list[str]


def to_go_over(log: Log, tries: pd.DataFrame, count: int = 3) -> list[Missed]:
    """The questions of `tries` that are most worth a minute in the lesson."""
    outcomes = tries.groupby("question", sort=False)["correct"].agg(["mean", "sum", "size"])
    hard = outcomes[outcomes["mean"] < _WORTH_GOING_OVER_BELOW]
    likely = (hard["size"] - hard["sum"]).nlargest(4 * count).index
    found = (missed(log, tries[tries["question"] == question]) for question in likely)
    return sorted(found, key=lambda one: -one.worth)[:count]


def missed(log: Log, tries: pd.DataFrame) -> Missed:
    """`tries` are of one question."""
    question = tries["question"].iloc[0]
    given: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for student, response in tries.loc[is_mistake(tries), ["student", "response"]].to_numpy():
        given[as_meant(response)].append((student, response))
    wrong = [WrongAnswer(its[0][1], [student for student, _ in its]) for its in given.values()]
    wrong.sort(key=lambda one: -len(one.students))
    missed_by = tries.loc[tries["correct"] == 0, "student"].tolist()
    text = log.questions["wording"][question] or question
    return Missed(question, text, right_answer(log, tries), Record.of(tries), missed_by, wrong)


def repeats(log: Log, quizzes: Sequence[Quiz]) -> list[Repeat]:
    """The latest first. A question is repeated if it has an earlier one's id or wording."""
    wordings = log.questions["wording"]
    texts = wordings.mask(wordings.str.count(" ") < 2, wordings.index.to_series())
    seen: dict[str, tuple[str, pd.DataFrame]] = {}
    found = []
    for quiz in quizzes:
        this = {
            as_meant(texts[str(question)]): quiz.tries.iloc[rows]
            for question, rows in quiz.tries.groupby("question", sort=False).indices.items()
        }
        for meant in (meant for meant in this if meant in seen):
            (title, before), after = seen[meant], this[meant]
            before, after = (
                one[one["student"].isin(other["student"])]
                for one, other in ((before, after), (after, before))
            )
            if len(after):
                twice = set(before.loc[before["correct"] == 0, "student"])
                still = [one for one in after.loc[after["correct"] == 0, "student"] if one in twice]
                text = texts[after["question"].iloc[0]]
                found.append(
                    Repeat(text, (title, quiz.title), Record.of(before), Record.of(after), still)
                )
        seen |= {meant: (quiz.title, tries) for meant, tries in this.items()}
    return found[::-1]


def question_report(log: Log, students: pd.Index | None = None) -> pd.DataFrame:
    """A row per question, from the first tries of `students` or everyone, the hardest first.

    It has its `skill`, the `students` who tried it, and the share who were `right`; and with
    `ENOUGH_STUDENTS`, that share among the `strong` and `weak` thirds on other questions.
    """
    tries = first_tries(log.answers)[["student", "question", "correct"]]
    if students is not None:
        tries = tries[tries["student"].isin(students)]
    outcomes = tries.groupby("question", sort=False)["correct"]
    report = pd.DataFrame({"students": outcomes.size(), "right": outcomes.mean()})
    report.insert(0, "skill", question_skills(log))
    place = strength_elsewhere(tries).groupby(tries["question"]).rank(pct=True)
    place = place.where(outcomes.transform("size") >= ENOUGH_STUDENTS)
    report["strong"] = tries[place > 2 / 3].groupby("question")["correct"].mean()
    report["weak"] = tries[place <= 1 / 3].groupby("question")["correct"].mean()
    order = report.assign(few=report["students"] < ENOUGH_STUDENTS).sort_values(["few", "right"])
    return report.reindex(order.index)
