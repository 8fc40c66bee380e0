"""A gradebook as the `Log` that everything above it reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from livekt_core.clock import TIME
from livekt_core.errors import LogError
from livekt_core.gradebook.attempts import as_shown, local_times
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import LEFT_OUT
from livekt_core.gradebook.entries import NO_TIME
from livekt_core.log import (
    ANSWER_COLUMNS,
    ROSTER_COLUMNS,
    Log,
    as_meant,
    passes,
    skills_spelt_alike,
)
from livekt_core.records import WITHDRAWN

_UNGRADED = [name for name in ANSWER_COLUMNS if name != "correct"]


def as_log(book: Gradebook) -> Log:
    catalogue, roster = book.catalogue, book.roster()
    names = catalogue.names()
    students = pd.Index(list(roster), dtype="str", name="student")
    return Log(
        graded(_answers(book, names), book.pass_mark),
        pd.DataFrame(list(roster.values()), students, ROSTER_COLUMNS, dtype="str"),
        book.pass_mark,
        {name: catalogue.details(one) for one, name in names.items()},
        {name: catalogue.root(one) for one, name in names.items() if catalogue.questions[one].home},
        frozenset(name for one, name in names.items() if catalogue.questions[one].verdict),
    )


def graded(answers: pd.DataFrame, pass_mark: float) -> pd.DataFrame:
    """`answers` with the columns of a log."""
    check_pass_mark(pass_mark)
    correct = passes(answers["score"].to_numpy(), pass_mark).astype(int)
    if list(answers.columns) != _UNGRADED:
        answers = answers[_UNGRADED]
    answers = answers.copy(deep=False)
    answers.insert(_UNGRADED.index("time"), "correct", correct)
    return answers


def check_pass_mark(pass_mark: float) -> None:
    if not 0 < pass_mark <= 1:
        raise LogError(
            f"The pass mark is a share of full marks, above 0 and at most 1, not {pass_mark}."
        )


def _as_corrected(book: Gradebook) -> np.ndarray:
    """Without the questions that are left out, and marked by the keys that were put right."""
    attempts, texts = as_shown(book.results.attempts), book.results.texts
    if (is_withdrawn := attempts["score"] == WITHDRAWN).any():
        attempts = attempts[~is_withdrawn]
    for identity, question in book.catalogue.questions.items():
        if identity in texts and question.verdict == LEFT_OUT:
            attempts = attempts[attempts["question"] != texts[identity]]
        elif identity in texts and question.true_key:
            is_key = np.array([as_meant(text) == as_meant(question.true_key) for text in texts])
            rows = (attempts["question"] == texts[identity]) & (attempts["response"] != 0)
            attempts = attempts.copy()
            attempts["score"][rows] = is_key[attempts["response"][rows]]
    return attempts


def _answers(book: Gradebook, names: dict[str, str]) -> pd.DataFrame:
    attempts, texts, titles = _as_corrected(book), list(book.results.texts), book.catalogue.titles
    times = local_times(attempts)
    # An answer without a time follows all that were added before it.
    order = np.argsort(
        np.where(times == NO_TIME, np.maximum.accumulate(times), times), kind="stable"
    )
    student, question, skill, response, heading, quiz, score = (
        attempts[name][order]
        for name in ("student", "question", "skill", "response", "heading", "quiz", "score")
    )
    title = pd.Index(list(titles), dtype="i8").get_indexer(pd.Index(quiz))
    columns = {
        "student": _taken(texts, student),
        "question": _taken([names.get(text, "") for text in texts], question),
        "skill": _skills(book, question, skill),
        "time": times[order].view(TIME),
        "score": score,
        "response": _taken(texts, response),
        "quiz": _taken(
            [*texts, *titles.values()], np.where(title < 0, heading, len(texts) + title)
        ),
    }
    return pd.DataFrame(columns, copy=False)


def _skills(book: Gradebook, question: np.ndarray, skill: np.ndarray) -> pd.Series:
    catalogue, texts = book.catalogue, list(book.results.texts)
    tags = catalogue.tags()
    tagged = {
        one: tags[root] for one in catalogue.questions if (root := catalogue.root(one)) in tags
    }
    tag = pd.Index(list(tagged), dtype="str").get_indexer(pd.Index(texts, dtype="str"))[question]
    numbers, used = pd.factorize(np.where(tag < 0, skill, len(texts) + tag))
    cells = [*texts, *tagged.values()]
    return _taken(skills_spelt_alike([cells[number] for number in used]), numbers)


def _taken(texts: Sequence[str], numbers: np.ndarray) -> pd.Series:
    return pd.Series(pd.array(texts, dtype="str").take(numbers))
