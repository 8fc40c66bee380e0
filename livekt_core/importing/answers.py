"""What each row says about one of a plan's questions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.cells import Distinct, number, shortened, without_markup, words_in
from livekt_core.importing.labels import Labels
from livekt_core.importing.plan import LABEL_LENGTH, Fold, Item, Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, combinations, joined, repeats
from livekt_core.log import DEFAULT_PASS_MARK, SKILL_SEPARATOR, QuestionDetails, passes


@dataclass(frozen=True)
class Answers:
    """A value for each row. A score of NaN is no answer."""

    question: Labels
    quiz: Labels
    skill: Labels
    response: Labels
    score: np.ndarray
    is_extra: np.ndarray  # a further row of an earlier row's answer
    details: Mapping[str, QuestionDetails]
    pass_mark: float | None  # where the rows' own outcomes are not those of the default


def read_answers(plan: Plan, question: Item, occasions: Sequence[np.ndarray]) -> Answers:
    """`occasions` are equal on the rows that are of one pupil at one known moment."""
    ids = question_ids(plan, question)
    response = _texts(plan, Role.RESPONSE, question)
    if tick := plan.column(Role.TICK, question):
        response = response.blanked(tick.test(lambda text: text == plan.unticked))
    key = _texts(plan, Role.KEY, question, question.key)
    key = ids.map(lambda label: plan.keys.get(label, "")).or_else(key) if plan.keys else key
    maximum = maxima(plan, question, ids)
    score, pass_mark = _scores(plan, question, response, key, maximum)

    skill = _skills(plan).or_else(Labels.same(question.skill, len(score)))
    first = _first_rows(plan, occasions, ids, skill, score)
    if (is_extra := first != np.arange(len(first))).any():
        skill, response = skill.gathered(first, SKILL_SEPARATOR), response.gathered(first, "; ")
        skill = Labels.skills(skill.codes, list(skill.texts))
    if plan.blanks_are_wrong:
        score = marks.blanks_as_wrong(plan.answering(question)[0], score)
    else:
        score = np.where(_is_skipped(plan, question, ids, response, score, is_extra), np.nan, score)

    if plan.no_answer:
        is_away = plan.answering(question)[0].test(
            lambda text: marks.symbol(text) in plan.no_answer
        )
        score = np.where(is_away, np.nan, score)

    wording = _texts(plan, Role.WORDING, question, question.wording)
    quiz = _texts(plan, Role.QUIZ, None, plan.quiz or plan.title)
    details = _details(ids, wording, maximum, key)
    return Answers(ids, quiz, skill, response, score, is_extra, details, pass_mark)


def question_ids(plan: Plan, question: Item) -> Labels:
    """Where a table holds several quizzes or parts, "Q1" alone would not say which question."""
    named, ids = plan.columns(Role.QUESTION), Labels.same(question.label, len(plan.body))
    if named and not question.label:
        column = joined(named, ": ")
        is_exact = plan.is_exact or len(named) > 1  # the steps "x" and "X" of a problem differ
        ids = Labels(column.codes, column.values) if is_exact else Labels.of(column)
        ids = ids.map(lambda text: plan.renamed.get(text, text)) if plan.renamed else ids
    if plan.draws_questions:
        ids = _by_wording(ids, _texts(plan, Role.WORDING, question))
        wording, place = (plan.column(role, question) for role in (Role.WORDING, Role.PART))
        if not (wording and place):
            return ids
        places = Labels(
            place.codes, [f"({text.split()[-1]})" if text else "" for text in place.values]
        )
        return ids.joined(places.blanked(~wording.test(plan.asked_twice.__contains__)), " ")
    if not (named or question.label):
        return _skills(plan)
    quiz, part = plan.column(Role.QUIZ), plan.column(Role.PART)
    if quiz and not plan.is_exact and (question.label or is_numbered(named[0])):
        ids = Labels.of(quiz).joined(ids, ": ").blanked(ids.missing)
    return ids.joined(Labels.of(part), " ").blanked(ids.missing) if part else ids


def is_numbered(questions: Column) -> bool:
    return questions.mostly(lambda text: len(text) == 1 or words.is_label(text))


def _by_wording(places: Labels, wording: Labels) -> Labels:
    """Questions drawn at random go by their wording, in which options may be shuffled."""
    firsts: dict[tuple[str, ...], str] = {}
    wording = wording.map(lambda text: firsts.setdefault(tuple(sorted(_terms(text))), text))
    place = places.numbers
    drawn = combinations(place, wording.numbers)[1]
    varies = np.bincount(place[drawn], ~wording.missing[drawn])[place] > 1
    labels = Distinct()
    short = {text: text and labels.add(shortened(text, LABEL_LENGTH)) for text in firsts.values()}
    return places.blanked(varies).or_else(wording.map(short.__getitem__))


def _terms(wording: str) -> list[str]:
    stem, _, options = wording.rpartition(": ")
    return [stem, *options.split("; ")] if words_in(stem) else [wording]


def _texts(plan: Plan, role: Role, question: Item | None, otherwise: str = "") -> Labels:
    usual = Labels.same(otherwise, len(plan.body))
    if not (column := plan.column(role, question)):
        return usual
    texts = Labels(column.codes, column.values)
    if not plan.is_exact:
        texts = texts.map(lambda text: "" if text in plan.nothing else text)
    return (texts.map(without_markup) if plan.has_markup else texts).or_else(usual)


def _skills(plan: Plan) -> Labels:
    skills = Labels.same("", len(plan.body))
    for column in plan.columns(Role.SKILL):
        texts = column.values
        if not (plan.is_typed or plan.is_exact):
            texts = ["" if text == "NA" else text for text in texts]
        skills = skills.or_else((Labels if plan.is_exact else Labels.skills)(column.codes, texts))
    return skills


def maxima(plan: Plan, question: Item, ids: Labels) -> np.ndarray:
    """The teacher's, else the row's own, else that of the whole column. NaN where there is none."""
    found = np.full(len(ids.codes), question.maximum, float)
    if column := plan.column(Role.MAXIMUM, question):
        found = np.where(np.isnan(stated := column.map(number)), found, stated)
    if plan.maxima:
        chosen = np.array([plan.maxima.get(label, math.nan) for label in ids.texts])[ids.codes]
        found = np.where(np.isnan(chosen), found, chosen)
    return found


def _scores(
    plan: Plan, question: Item, response: Labels, key: Labels, maximum: np.ndarray
) -> tuple[np.ndarray, float | None]:
    if plan.is_keyed(question):
        pairs, first = combinations(response.codes, key.codes)
        given = zip(response.at(first), key.at(first), strict=True)
        return np.array([marks.against_key(*pair) for pair in given], float)[pairs], None
    legend, score = question.legend or {}, np.full(len(maximum), math.nan)
    for column in plan.columns(Role.MARK, question):
        shares = marks.shares(
            column, legend, np.where(np.isnan(maximum) | question.is_share, 1, maximum)
        )
        score = np.where(np.isnan(score), shares, score)
    if not (outcome := plan.column(Role.OUTCOME, question)):
        return score, None
    correct = marks.shares(outcome, legend, 1)
    return _behind(correct, score) if plan.columns(Role.MARK, question) else (correct, None)


def _behind(correct: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, float | None]:
    """The scores and the pass mark behind `correct`, which wins where someone has edited it."""
    partial = (score > 0) & (score < 1)
    best_wrong = score[partial & (correct == 0)].max(initial=0)
    passing = partial & (correct == 1) & (score > best_wrong)
    agrees = passing | (partial & (correct == 0))
    fits_default = (passes(score, DEFAULT_PASS_MARK) == correct)[agrees].all()
    pass_mark = None if fits_default else float(score[passing].min(initial=1))
    return np.where(agrees, score, correct), pass_mark


def _first_rows(
    plan: Plan, occasions: Sequence[np.ndarray], ids: Labels, skill: Labels, score: np.ndarray
) -> np.ndarray:
    """For each row, the first of those that make one answer with it."""
    if not occasions:
        return np.arange(len(score))
    codes, first = combinations(*occasions, ids.numbers)
    if plan.fold is Fold.SKILLS and len(first) < len(codes):
        codes = combinations(codes, np.nan_to_num(score, nan=-1))[0]
        codes, first = combinations(codes, repeats(codes, skill.numbers))
    return first[codes]


def _is_skipped(
    plan: Plan,
    question: Item,
    ids: Labels,
    response: Labels,
    score: np.ndarray,
    is_extra: np.ndarray,
) -> np.ndarray:
    """Tools give 0 for a question that was skipped, but that is no wrong answer."""
    statuses = [one.test(question.idle.__contains__) for one in plan.columns(Role.STATUS, question)]
    is_idle = np.all(statuses, axis=0) if statuses else False
    if not (plan.zero_when_skipped and plan.columns(Role.RESPONSE, question)):
        return is_idle & (score <= 0)
    is_blank, numbers = response.missing & ~is_extra, ids.numbers
    # Options that are pictures leave no text, whether they were right or wrong.
    has_pictures = np.isin(numbers, numbers[is_blank & (score > 0)])
    return (is_idle | (is_blank & ~has_pictures)) & (score <= 0)


def _details(
    ids: Labels, wording: Labels, maximum: np.ndarray, key: Labels
) -> dict[str, QuestionDetails]:
    if not (any(wording.texts) or any(key.texts)) and np.isnan(maximum).all():
        return {}
    rows = np.lexsort((np.isnan(maximum), key.missing, wording.missing))  # the fullest first
    rows = rows[combinations(ids.numbers[rows])[1]]
    return {
        id_: QuestionDetails(text, None if math.isnan(worth) else float(worth), right)
        for id_, text, worth, right in zip(
            ids.at(rows), wording.at(rows), maximum[rows], key.at(rows), strict=True
        )
    }
