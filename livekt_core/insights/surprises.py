"""Answers that the model, with each hidden from it, would have bet against."""

from dataclasses import dataclass

from livekt_core.insights.classroom import Classroom
from livekt_core.insights.context import own_rows
from livekt_core.insights.expected import hidden_in_turn
from livekt_core.insights.quizzes import Quiz

SURE_FROM = 0.9
FEWEST_READINGS = 5


@dataclass(frozen=True)
class Surprise:
    student: str
    question: str
    is_right: bool
    response: str
    chance: float  # of a right answer


def surprises(classroom: Classroom, quiz: Quiz) -> list[Surprise]:
    """The greatest first. They are as `expected` finds them, but only this quiz is ever hidden."""
    everyone = classroom.all_answers
    readings = classroom.model.answers_in_a_moment // (5 * len(everyone.answers))
    wanted = own_rows(everyone)[quiz.tries.index]
    tries = quiz.tries.assign(
        chance=hidden_in_turn(classroom.reading, wanted, max(readings, FEWEST_READINGS))
    )
    tries = tries.assign(odds=(tries["correct"] - tries["chance"]).abs().round(2))
    is_surprise = (tries["odds"] >= SURE_FROM) & ~tries["question"].isin(
        classroom.suspect_questions
    )
    found = tries[is_surprise].sort_values("odds", ascending=False, kind="stable")
    rows = found[["student", "question", "correct", "response", "chance"]].itertuples(index=False)
    return [Surprise(one, asked, bool(right), *rest) for one, asked, right, *rest in rows]
