"""A log as a teacher reads it: questions by their wording, and on a projector no names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from livekt_core.gradebook.catalogue import is_worded
from livekt_core.gradebook.mentions import ERASED, Mentions
from livekt_core.importing.cells import shortened
from livekt_core.insights.names import without_names
from livekt_core.log import Log
from livekt_core.text import unused

HIDDEN = "(name)"
_LONGEST_LABEL = 110


def by_wording(log: Log) -> Log:
    """A wording that comes again has its quiz after it. Rows keep their places."""
    labels: dict[str, str] = {}
    for question, text, quiz in log.questions[["wording", "quiz"]].itertuples():
        label = shortened(text, _LONGEST_LABEL) if is_worded([text]) else question
        labels[unused(f"{label} ({quiz})" if label in labels and quiz else label, labels)] = (
            question
        )
    return _relabelled(log, {question: label for label, question in labels.items()})


def nameless(log: Log, classes: Sequence[Log]) -> Log:
    """A title loses any word of a name from `classes`, and a question or topic a whole name."""
    mentions = _mentions(classes)

    def in_content(text: str) -> str:
        return mentions.from_content(text).replace(ERASED, HIDDEN)

    answers = log.answers
    titles = _kept_apart(
        answers["quiz"].unique(), lambda it: mentions.from_title(it).replace(ERASED, HIDDEN)
    )
    named = [title for title, shown in titles.items() if shown != title]

    def in_question(question: str) -> str:
        for title in named:
            question = question.replace(title, titles[title])
        return in_content(question)

    skills = _kept_apart(answers["skill"].unique(), in_content)
    shown = {"quiz": answers["quiz"].map(titles), "skill": answers["skill"].map(skills)}
    described = {
        one: its._replace(wording=in_content(its.wording), key=in_content(its.key))
        for one, its in log.described.items()
    }
    log = replace(
        log,
        answers=answers.assign(**{it: its.astype("str") for it, its in shown.items()}),
        described=described,
    )
    return without_names(_relabelled(log, _kept_apart(log.questions.index, in_question)), classes)


def nameless_title(title: str, log: Log) -> str:
    return _mentions([log]).from_title(title).replace(ERASED, HIDDEN)


def between(log: Log, first: date, last: date) -> Log:
    days = log.answers["time"].dt.normalize()
    kept = log.answers[days.between(pd.Timestamp(first), pd.Timestamp(last))]
    return replace(log, answers=kept.reset_index(drop=True), enrolled=log.roster)


def _mentions(classes: Sequence[Log]) -> Mentions:
    rosters = pd.concat([one.roster for one in classes])
    return Mentions(set(rosters["name"]), set(rosters["email"]), ())


def _kept_apart(texts: Iterable[str], change: Callable[[str], str]) -> dict[str, str]:
    shown: dict[str, str] = {}
    for text in texts:
        shown[unused(change(text), shown)] = text
    return {text: label for label, text in shown.items()}


def _relabelled(log: Log, labels: dict[str, str]) -> Log:
    if all(question == label for question, label in labels.items()):
        return log
    return replace(
        log,
        answers=log.answers.assign(question=log.answers["question"].map(labels).astype("str")),
        described={labels[one]: its for one, its in log.described.items() if one in labels},
        identities={labels[one]: its for one, its in log.identities.items() if one in labels},
        checked=frozenset(labels[one] for one in log.checked if one in labels),
    )
