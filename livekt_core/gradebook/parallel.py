"""Quizzes that two classes both sat. They then share their questions, and with them their tags."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from livekt_core.gradebook.catalogue import NO_HOME, Catalogue, Question, is_worded
from livekt_core.gradebook.titles import fold_title
from livekt_core.text import fold, plain_words


class Sign(IntEnum):
    LABELS = 1  # "Q1" to "Q10" in both, which says little
    TITLE = 2
    WORDING = 3


class Class(NamedTuple):
    name: str
    catalogue: Catalogue
    is_context: bool = False  # the teacher has said that the two classes do the same work


class Twin(NamedTuple):
    """Another class's quiz. `questions` go from this class's identities to the shared ones."""

    quiz: int
    class_name: str
    title: str
    questions: dict[str, str]
    sign: Sign
    is_sure: bool


def twins(own: Class, quizzes: Iterable[int], others: Iterable[Class]) -> list[Twin]:
    """Those that any of `quizzes` could be and is not yet, the likeliest first."""
    homes = own.catalogue.by_home()
    quizzes = [quiz for quiz in quizzes if quiz != NO_HOME and quiz in homes]
    found = []
    for other in others:
        for quiz in quizzes:
            alike = list(_twins(own, quiz, homes[quiz], other))
            is_only = sum(twin.sign is Sign.TITLE for twin in alike) == 1
            is_vouched_for = other.is_context and is_only
            found += [
                twin._replace(is_sure=twin.sign > Sign.TITLE - is_vouched_for) for twin in alike
            ]
    return sorted(found, key=lambda twin: (twin.is_sure, twin.sign), reverse=True)


def _twins(own: Class, quiz: int, identities: list[str], other: Class) -> Iterator[Twin]:
    ours, theirs = own.catalogue, other.catalogue
    shared = {ours.root(one) for one in ours.questions}
    mine = _by_text(ours, identities)
    class_names = set(plain_words(f"{own.name} {other.name}"))
    for home, its_identities in theirs.by_home().items():
        if home == NO_HOME or any(theirs.root(one) in shared for one in its_identities):
            continue
        its = _by_text(theirs, its_identities)
        pairs = {
            one: its[text]
            for text, one in mine.items()
            if text in its and not _conflict(ours.questions[one], theirs.questions[its[text]])
        }
        if is_worded(mine) and 2 * len(pairs) > max(len(mine), len(its)):
            sign = Sign.WORDING
        elif len(pairs) == len(mine) == len(its):
            titles = (ours.titles[quiz], theirs.titles[home])
            one, another = ([*_without(title, class_names)] for title in titles)
            sign = Sign.TITLE if one == another else Sign.LABELS
        else:
            continue
        roots = {one: theirs.root(its_own) for one, its_own in pairs.items()}
        yield Twin(quiz, other.name, theirs.titles[home], roots, sign, False)


def _by_text(catalogue: Catalogue, identities: list[str]) -> dict[str, str]:
    questions = {
        one: catalogue.questions[one] for one in identities if not _is_joined(catalogue, one)
    }
    by_wording = {fold(it.wording or it.label): one for one, it in questions.items()}
    if len(by_wording) == len(questions):
        return by_wording
    return {fold(f"{it.label} {it.wording}"): one for one, it in questions.items()}


def _is_joined(catalogue: Catalogue, identity: str) -> bool:
    return catalogue.questions[identity].same_as in catalogue.questions


def _conflict(one: Question, other: Question) -> bool:
    facts = ((one.full_marks, other.full_marks), (fold(one.key), fold(other.key)))
    return any(own and its and own != its for own, its in facts)


def _without(title: str, words: set[str]) -> Iterator[str]:
    return (word for word in plain_words(fold_title(title)) if word not in words)
