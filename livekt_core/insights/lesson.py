"""Things to take into the next lesson: a starter for the class, and a slip for each student."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from livekt_core.insights.questions import Missed, to_go_over
from livekt_core.insights.quizzes import Quiz
from livekt_core.insights.tallies import by_skill, right_answer
from livekt_core.log import Log, as_meant

STARTER_QUESTIONS = 5
_QUIZZES_FOR_A_STARTER, _ON_A_SLIP = 3, 3


@dataclass(frozen=True)
class Retry:
    wording: str
    response: str
    answer: str


@dataclass(frozen=True)
class Slip:
    """It holds nothing about a classmate. `blank` questions have no mark."""

    student: str
    going_well: list[str]
    retries: list[Retry]
    blank: int


def starter(log: Log, quizzes: Sequence[Quiz]) -> list[Missed]:
    """Three from the latest quiz and one from each before it, as far as they have any."""
    recent = [quiz for quiz in reversed(quizzes) if not quiz.is_aside][:_QUIZZES_FOR_A_STARTER]
    latest, *earlier = [to_go_over(log, quiz.tries, STARTER_QUESTIONS) for quiz in recent]
    in_turn = [one for turn in zip_longest(*earlier, latest[3:]) for one in turn if one]
    distinct: dict[str, Missed] = {}
    for one in (*latest[:3], *in_turn):
        distinct.setdefault(as_meant(one.wording), one)
    return list(distinct.values())[:STARTER_QUESTIONS]


def slips(log: Log, quiz: Quiz) -> list[Slip]:
    """The misses that most classmates got right come first: they are the nearest to hand."""
    by_question = quiz.tries.groupby("question", sort=False)
    answers = {question: right_answer(log, tries) for question, tries in by_question}
    easiest_first = by_question["correct"].mean().sort_values(ascending=False, kind="stable").index
    topics = by_skill(quiz.tries).groupby(["student", "skill"])["correct"].agg(["mean", "size"])
    going_well = topics[(topics["mean"] >= 0.75) & (topics["size"] > 1)].reset_index()
    well = going_well.groupby("student")["skill"].agg(list)
    wordings, found = log.questions["wording"], []
    for student, own in quiz.tries.set_index("question").groupby("student"):
        blank = int(quiz.records["blank"][str(student)])
        own = own.reindex(easiest_first if blank else easiest_first.intersection(own.index, False))
        misses = own.loc[own["correct"] != 1, "response"].fillna("").head(_ON_A_SLIP)
        retries = [
            Retry(wordings[one] or one, said, answers[one])
            for one, said in zip(misses.index, misses, strict=True)
        ]
        strengths = well.get(student, [])[:3] if 4 * blank <= len(own) else []
        found.append(Slip(str(student), strengths, retries, blank))
    return found
