"""Whether a file is a newer export of results that the class has, a retake, or a new quiz.

Only a tool's own ids, its times or the file's very bytes settle that it repeats answers. File
names prove little, since every download may be "quiz.csv", and marks prove nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from livekt_core.gradebook import attempts
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import is_worded
from livekt_core.gradebook.entries import ANY_QUIZ, Asked, PlacedFile
from livekt_core.gradebook.likeness import Agreement, compare
from livekt_core.gradebook.lookup import Lookup, asking
from livekt_core.gradebook.rewording import Rewording, rewordings
from livekt_core.gradebook.titles import fold_title, is_related
from livekt_core.text import fold, plain_words


class Verdict(Enum):
    OTHER_RESULTS = auto()
    UNSURE = auto()
    SAME_BYTES = auto()
    SAME_RESULTS = auto()


@dataclass(frozen=True)
class Candidate:
    """An earlier quiz that has most of a file's questions, by label in `questions`."""

    quiz: int
    file_name: str
    questions: dict[str, str]
    reworded: Sequence[Rewording]
    verdict: Verdict
    likeness: Agreement
    has_same_questions: bool  # and not merely the same labels
    is_other_group: bool


class _Earlier(NamedTuple):
    """What a class has of one."""

    title: str
    files: list[PlacedFile]
    asked: dict[str, Asked]  # the latest, by question

    @property
    def titles(self) -> set[str]:
        return {self.title, *(file.own_title for file in self.files)}

    def is_named_like(self, file: PlacedFile) -> bool:
        return any(is_related(file.own_title, title) for title in self.titles)

    def is_reported_like(self, file: PlacedFile) -> bool:
        return any(_is_report_of(file, one) or _is_report_of(one, file) for one in self.files)


def candidates(book: Gradebook, file: PlacedFile) -> list[Candidate]:
    """The likeliest first."""
    quizzes = _quizzes(book)
    for number, quiz in quizzes.items():
        if file.origin.id and any(one.origin.id == file.origin.id for one in quiz.files):
            questions = Lookup(book.catalogue, quiz.asked.values()).all_of(file.asked)
            same = Verdict.SAME_RESULTS, Agreement()
            return [Candidate(number, file.name, questions, (), *same, True, False)]
    rows, texts, leaders = (
        attempts.shifted(book.results.attempts),
        book.results.texts,
        book.catalogue.leaders(),
    )
    by_quiz = pd.Series(rows["quiz"]).groupby(rows["quiz"]).indices
    unnumbered = attempts.shifted(book.numbered(file))

    def as_asking(questions: dict[str, str]) -> np.ndarray:
        new, known = unnumbered.copy(), (questions.get(one.label, "") for one in file.asked)
        new["question"] = texts.numbers(leaders.get(it, "") for it in known)[file.answers["asked"]]
        return new

    matched = {
        number: Lookup(book.catalogue, quiz.asked.values()).all_of(file.asked)
        for number, quiz in quizzes.items()
    }
    submitted = _quizzes_submitted_at_once(book, file) if file.title else set()
    by_id = {} if file.title else Lookup.of_class(book).all_of(file.asked)
    if by_id and (ANY_QUIZ in quizzes or sum(map(bool, matched.values())) > 1):
        asked = {one: its for quiz in quizzes.values() for one, its in quiz.asked.items()}
        quizzes[ANY_QUIZ], matched[ANY_QUIZ] = (
            _Earlier("", book.files, asked),
            by_id,
        )  # as a term's log

    labels, found = {one.label for one in file.asked}, []
    for number, quiz in quizzes.items():
        questions, fewest = matched[number], min(len(labels), len(quiz.asked))
        if len(questions) < len(labels) == len(quiz.asked) and quiz.is_reported_like(file):
            # The teacher may have renumbered the questions since.
            known = sorted(quiz.asked, key=lambda one: _by_number(quiz.asked[one].label))
            in_order = dict(zip(sorted(labels, key=_by_number), known, strict=True))
            pairs = attempts.pair_up(
                old := rows[by_quiz.get(number, [])], new := as_asking(in_order)
            )
            likeness = compare(old[pairs[0]], new[pairs[1]])
            questions = in_order if likeness.shared and not likeness.changed else questions
        may_be_reworded = number in submitted or (file.title and quiz.is_named_like(file))
        if 2 * len(questions) < fewest and not may_be_reworded and number != ANY_QUIZ:
            continue
        old = rows if number == ANY_QUIZ else rows[by_quiz.get(number, [])]
        new = as_asking(questions)
        reworded = rewordings(file, questions, quiz.asked, old, new, texts)
        as_if = questions | {one.label: one.question for one in reworded}
        if 2 * len(as_if) <= fewest and not (number == ANY_QUIZ and questions):
            continue
        new = as_asking(as_if) if reworded else new
        are_ids = bool(questions) and questions.items() <= by_id.items()
        signs = _compare_labels(file, quiz, questions, are_ids)
        is_other_group = (
            signs.same_title
            and not signs.other_wording
            and len(questions) == len(quiz.asked) == len(labels)
            and not np.isin(new["student"], old["student"]).any()
        )
        verdict, likeness = _weigh(old, new, signs, is_quiz=bool(file.title))
        name, is_same = quiz.files[-1].name, signs.same_questions
        found.append(
            Candidate(number, name, questions, reworded, verdict, likeness, is_same, is_other_group)
        )
    return sorted(found, key=_rank, reverse=True)


def is_marked_out(book: Gradebook, file: PlacedFile) -> bool:
    """Whether a log's own ids or times settle which of its answers the class has."""
    if file.title or not len(book.results.attempts):
        return False
    new = book.numbered(asking(file, Lookup.of_class(book).all_of(file.asked)))
    old = book.results.attempts[book.results.repeatable(new, ANY_QUIZ)]
    if len(old) and new["source_id"].all() and old["source_id"].all():
        return True
    if not (len(old) and attempts.has_clock_time(new).all() and attempts.has_clock_time(old).all()):
        return False
    return not attempts.zone_shift(attempts.shifted(old), attempts.shifted(new))


def _quizzes(book: Gradebook) -> dict[int, _Earlier]:
    quizzes: dict[int, _Earlier] = {}
    for file in book.files:
        for number in file.quizzes:
            title = book.catalogue.titles.get(number, "")
            quizzes.setdefault(number, _Earlier(title, [], {})).files.append(file)
        for one in file.asked:
            quizzes[one.quiz].asked[one.question] = one
    return quizzes


def _quizzes_submitted_at_once(book: Gradebook, file: PlacedFile) -> set[int]:
    """Those that share times of day with `file`, though its questions may all be reworded."""
    times = attempts.local_times(file.answers[attempts.has_clock_time(file.answers)])
    rows = book.results.attempts
    return set(rows["quiz"][np.isin(attempts.local_times(rows), times)].tolist())


class _Signs(NamedTuple):
    """What the titles, labels and wording of a file and a quiz say about each other."""

    same_title: bool
    like_title: bool
    same_questions: bool
    other_wording: bool
    same_bytes: bool


def _compare_labels(
    file: PlacedFile, quiz: _Earlier, questions: dict[str, str], are_ids: bool
) -> _Signs:
    matched = [one for one in file.asked if one.label in questions]
    wordings = [(one.wording, quiz.asked[questions[one.label]].wording) for one in matched]
    conflicts = sum(map(_differ, *zip(*wordings, strict=True))) if wordings else 0
    keys = [(one.key, quiz.asked[questions[one.label]].key) for one in matched]
    other_keys = sum(bool(own and other) and fold(own) != fold(other) for own, other in keys)
    # "Spell the word that you hear" is another question each week.
    is_rekeyed = other_keys > (0 if file.origin.id else len(matched) / 2)
    other_wording = bool(file.title) and 2 * conflicts > len(matched)
    is_spelt_out = is_worded([one.label for one in matched]) or is_worded(
        [own if other else "" for own, other in wordings]
    )
    return _Signs(
        same_title=fold_title(file.own_title) in map(fold_title, quiz.titles)
        or quiz.is_reported_like(file),
        like_title=quiz.is_named_like(file),
        same_questions=are_ids or (is_spelt_out and not (other_wording or is_rekeyed)),
        other_wording=other_wording,
        same_bytes=any(file.digest and file.digest == earlier.digest for earlier in quiz.files),
    )


def _differ(wording: str, other: str) -> bool:
    """Moodle's Responses report has a question's options after its text."""
    short, long = sorted(map(fold, (wording, other)), key=len)
    return bool(short) and short != long and not long.startswith(f"{short}: ")


def _is_report_of(file: PlacedFile, fetched: PlacedFile) -> bool:
    """Moodle calls it "Course-Quiz-grades"."""
    report, quiz = (" ".join(plain_words(one.title)) for one in (file, fetched))
    return bool(fetched.origin.id) and not file.origin.id and f" {quiz} " in report


def _by_number(label: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), label)


def _weigh(
    old: np.ndarray, new: np.ndarray, labels: _Signs, is_quiz: bool
) -> tuple[Verdict, Agreement]:
    """The rows of the table in docs/saved-classes.md, in order."""
    in_old, in_new = attempts.pair_up(old, new)
    if shift := 0 if len(in_old) else attempts.zone_shift(old, new):
        in_old, in_new = attempts.pair_up(old, attempts.shifted(new, shift))
    before, after = old[in_old], new[in_new]
    likeness, cells = compare(before, after), len(attempts.pair_in_order(old, new)[0])
    clocked = attempts.has_clock_time(before) & attempts.has_clock_time(after)
    # Unlike "09:00" for everyone.
    is_personal = min(len(np.unique(side["time"][clocked])) for side in (before, after)) > 1
    is_named_alike = labels.same_title or labels.same_questions

    def either(is_so: bool, verdict: Verdict, otherwise: Verdict) -> tuple[Verdict, Agreement]:
        return (verdict if is_so else otherwise), likeness

    if not len(after):
        return Verdict.OTHER_RESULTS, likeness
    if ((before["source_id"] == after["source_id"]) & (after["source_id"] != 0)).any():
        return Verdict.SAME_RESULTS, likeness
    if shift:
        is_close = likeness.suggests_a_repeat or (is_personal and likeness.kappa >= 0.8)
        return either(is_close, Verdict.UNSURE, Verdict.OTHER_RESULTS)
    if 2 * clocked.sum() >= cells and (is_named_alike or is_personal):
        return either(labels.other_wording, Verdict.UNSURE, Verdict.SAME_RESULTS)
    if labels.same_bytes:  # two easy quizzes can come to that, though hardly under one name
        return either(
            labels.same_title or likeness.suggests_a_repeat, Verdict.SAME_BYTES, Verdict.UNSURE
        )
    # A week's log of practice may well touch a few of last week's questions.
    is_whole = is_quiz or cells >= 0.8 * min(len(old), len(new))
    is_alike = (
        labels.same_title
        or labels.like_title
        or likeness.suggests_a_repeat
        or (labels.same_questions and is_whole)
    )
    return either(is_alike and not labels.other_wording, Verdict.UNSURE, Verdict.OTHER_RESULTS)


def _rank(candidate: Candidate) -> tuple:
    likeness = candidate.likeness
    is_one_quiz = candidate.quiz != ANY_QUIZ
    return candidate.verdict.value, likeness.agreed - likeness.changed, is_one_quiz, candidate.quiz
