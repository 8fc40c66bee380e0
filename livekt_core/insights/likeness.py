"""Plain counts that show how like a student their neighbours are. No model is involved."""

from typing import NamedTuple

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.mistakes import Mistakes
from livekt_core.insights.tallies import first_tries
from livekt_core.log import Log, as_meant, split_skills

_MOST = 0.75  # of the class
_ENOUGH_TO_TELL, _CLOSE = 5, 0.6  # questions in common, and the share with the same result


class Cell(NamedTuple):
    """One student's first try at one question, and how any later ones ended."""

    correct: bool
    score: float
    mistake: str  # their response, if it was wrong
    tries: int
    right_at_last: bool

    def shares_mistake_with(self, other: "Cell | None") -> bool:
        return bool(other and self.mistake and as_meant(self.mistake) == as_meant(other.mistake))


class Agreement(NamedTuple):
    """Over the questions that a classmate and the student have both tried."""

    questions: int
    same_result: int
    same_mistake: int


class LineUp(NamedTuple):
    """The student and then each classmate. Only `cells` includes the question asked."""

    cells: dict[str, dict[str, Cell]]  # by student and question
    shown: list[str]  # the questions worth a column
    agreement: dict[str, Agreement]

    @property
    def has_little_to_go_on(self) -> bool:
        return all(one.questions < _ENOUGH_TO_TELL for one in self.agreement.values())

    @property
    def nobody_is_close(self) -> bool:
        """Even the nearest of a class may be far from its one very strong or weak student."""
        telling = [one for one in self.agreement.values() if one.questions >= _ENOUGH_TO_TELL]
        return bool(telling) and all(one.same_result < _CLOSE * one.questions for one in telling)


def line_up(log: Log, query: pd.DataFrame, classmates: list[str], width: int = 16) -> LineUp:
    """The columns are the student's latest questions that these classmates also tried."""
    student, question = query[["student", "question"]].iloc[0]
    answers = log.answers[log.answers["student"].isin([student, *classmates])]
    cells: dict[str, dict[str, Cell]] = {one: {} for one in [student, *classmates]}
    columns = ["student", "question", "correct", "score", "response"]
    for who, asked, correct, score, response in answers[columns].itertuples(index=False):
        first = Cell(bool(correct), score, "" if correct else response, 0, False)
        cell = cells[who].get(asked, first)
        cells[who][asked] = cell._replace(tries=cell.tries + 1, right_at_last=bool(correct))

    own = {asked: cell for asked, cell in cells[student].items() if asked != question}
    agreement = {}
    for classmate in classmates:
        pairs = [
            (cell, cells[classmate][asked])
            for asked, cell in own.items()
            if asked in cells[classmate]
        ]
        agreement[classmate] = Agreement(
            len(pairs),
            sum(mine.correct == theirs.correct for mine, theirs in pairs),
            sum(mine.shares_mistake_with(theirs) for mine, theirs in pairs),
        )
    shared = [asked for asked in own if any(asked in cells[one] for one in classmates)]
    return LineUp(cells, shared[-width:], agreement)


def what_they_did(log: Log, query: pd.DataFrame, classmates: list[str], nearest: str) -> str:
    """A sentence on `classmates` that a teacher can check. `nearest` is, say, "most like Ana"."""
    student, question, skill = query[["student", "question", "skill"]].iloc[0]
    tries = first_tries(log.answers)
    on_question = tries[tries["question"] == question]
    theirs = on_question[on_question["student"].isin(classmates)]
    others = on_question[on_question["student"] != student]
    if theirs.empty:
        elsewhere = _on_other_questions(tries[tries["student"].isin(classmates)], skill, nearest)
        return elsewhere + _by_the_rest(others)

    count, missed = len(theirs), int((theirs["correct"] == 0).sum())
    # Those who tried it are heard first, so where many have not, likelier ones may be missing.
    among = (
        "" if len(others) > _MOST * (tries["student"].nunique() - 1) else "Of those who tried it, "
    )
    did = "missed this" if 2 * missed >= count else "got this right"
    most, who = max(missed, count - missed), _the(count, nearest)
    if count > 1:
        who = f"{most} of {who}" if most < count else _all(count, nearest)
    first_time = " first time" if _had_retries(log, theirs, question) else ""
    said = f"{among}{who} {did}{first_time}{_mistake(on_question, theirs, student)}."
    return said[0].upper() + said[1:]


def _by_the_rest(tries: pd.DataFrame) -> str:
    if tries.empty:
        return ""
    right = int(tries["correct"].sum())
    return f" They have not tried this; of the {len(tries)} who did, {right} got it right."


def _mistake(on_question: pd.DataFrame, theirs: pd.DataFrame, student: str) -> str:
    """The student's own mistake if any of them made it too, or else one that several made."""
    question, made = theirs["question"].iloc[0], Mistakes(theirs)
    mistake, _ = Mistakes(on_question[on_question["student"] == student]).commonest(question)
    count = made.count(question, mistake)
    also = " also" if count else ""
    if not count:
        mistake, count = made.commonest(question)
    if count < (1 if also else 2):
        return ""
    chose, missed = f"{also} chose {wording.response(mistake)}", (theirs["correct"] == 0).sum()
    if 2 * missed >= len(theirs):
        return f", and{chose}" if count == missed else f"; {count} of them{chose}"
    if count < missed:
        return f"; {count} of the other {missed}{chose}"
    return f"; the other{f' {count}' if count > 1 else ''}{chose}"


def _had_retries(log: Log, first: pd.DataFrame, question: str) -> bool:
    answers = log.answers
    return answers["student"][answers["question"] == question].isin(
        first["student"].unique()
    ).sum() > len(first)


def _on_other_questions(tries: pd.DataFrame, skill: str, nearest: str) -> str:
    wanted = split_skills(skill)
    tags = [tag for tag in tries["skill"].unique() if set(wanted) & set(split_skills(tag))]
    on_skill = tries[tries["skill"].isin(tags)] if tags else tries
    about = f" on {wording.listed(wanted)}" if tags else " so far"
    right, count = int(on_skill["correct"].sum()), len(on_skill)
    who = _the(tries["student"].nunique(), nearest)
    share = wording.percent(right / count)
    return f"{who[0].upper()}{who[1:]} got {right} of {count} right{about} ({share})."


def _all(count: int, nearest: str) -> str:
    return f"both classmates {nearest}" if count == 2 else f"all {count} classmates {nearest}"


def _the(count: int, nearest: str) -> str:
    return f"the classmate {nearest}" if count == 1 else f"the {count} classmates {nearest}"
