"""What another class has in common with this one, and so could tell the model about it."""

from dataclasses import dataclass

import pandas as pd

from livekt_core.insights.context import as_called_here
from livekt_core.insights.quizzes import Quiz, quizzes_of
from livekt_core.insights.tallies import recent_skills
from livekt_core.log import Log
from livekt_core.text import fold


@dataclass(frozen=True)
class Overlap:
    """The `questions` that both have, as this class calls them, and the quizzes it has not sat."""

    other: Log
    questions: set[str]
    ahead: list[Quiz]


def overlap(own: Log, other: Log) -> Overlap | None:
    """None if they share neither a question nor a topic."""
    called = pd.Series(as_called_here(own, other))
    is_shared = called.isin(own.questions.index)
    topics = [set(map(fold, recent_skills(log))) for log in (own, other)]
    if not (is_shared.any() or topics[0] & topics[1]):
        return None
    ahead = [quiz for quiz in quizzes_of(other) if is_shared[quiz.questions].mean() < 0.5]
    return Overlap(other, set(called[is_shared]), ahead)
