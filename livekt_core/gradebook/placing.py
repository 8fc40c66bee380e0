"""Putting a file in its quiz, and its questions in the catalogue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from livekt_core.errors import LogError
from livekt_core.gradebook import attempts, which_quiz
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import NO_HOME, Question, new_identity
from livekt_core.gradebook.drawing import with_drawn
from livekt_core.gradebook.entries import PlacedFile
from livekt_core.gradebook.lookup import Lookup, asking
from livekt_core.gradebook.rewording import Rewording
from livekt_core.gradebook.which_quiz import Candidate, Verdict
from livekt_core.text import unused


class Placement(NamedTuple):
    """What a file is to its class.

    - `repeats`: the quiz of which it is a newer export, or `ANY_QUIZ`. None makes a new quiz.
    - `retakes`: the quiz whose questions a new one asks again
    - `title`: of a new quiz. With none, its labels are ids in their own right.
    """

    repeats: int | None = None
    retakes: int | None = None
    title: str = ""


@dataclass(frozen=True)
class Corrections:
    """What the teacher has decided about one file.

    - `regraded`: whether it is a newer export, should that be open. `placement` says it outright.
    - `students`: from the file's id for a person to the class's, or to None for a newcomer
    - `reworded`: whether each label is the earlier question that it seems to be
    - `merges`: students of the class whom the file shows to be others
    - `shared`: whether it is the quiz of another class that it seems to be
    """

    placement: Placement | None = None
    regraded: bool | None = None
    students: Mapping[str, str | None] = field(default_factory=dict)
    reworded: Mapping[str, bool] = field(default_factory=dict)
    merges: Mapping[str, str] = field(default_factory=dict)
    shared: bool | None = None


@dataclass(frozen=True)
class Placed:
    """Where a file went, and what else it could have been.

    - `candidates`: the quizzes that it could repeat; `may_repeat` is the likeliest, if open
    - `reworded`: those of its labels that may be earlier questions, and whether; None if open
    """

    placement: Placement
    candidates: Sequence[Candidate] = ()
    may_repeat: Candidate | None = None
    reworded: Mapping[Rewording, bool | None] = field(default_factory=dict)

    @property
    def open_rewordings(self) -> list[Rewording]:
        return [one for one, is_same in self.reworded.items() if is_same is None]


def place(book: Gradebook, file: PlacedFile, corrections: Corrections) -> tuple[PlacedFile, Placed]:
    placement, may_repeat = corrections.placement, None
    is_plain = not (len(file.answers) and book.files) or which_quiz.is_marked_out(book, file)
    candidates = [] if is_plain else which_quiz.candidates(book, file)
    if not placement:
        placement, may_repeat = _judge(book, file, candidates, corrections.regraded)
    quiz = placement.retakes if placement.repeats is None else placement.repeats
    basis = next((one for one in candidates if one.quiz == quiz), None)
    if quiz and not basis:
        raise LogError(f'The quiz that "{file.name}" was to join has gone. Add the file again.')

    reworded: dict[Rewording, bool | None] = {}
    for one in basis.reworded if basis and placement.repeats is not None else ():
        reworded[one] = corrections.reworded.get(one.label, one.is_sure or corrections.regraded)
    same_as = {one.label: one.question for one, is_same in reworded.items() if is_same}
    file = _catalogued(book, file, placement, basis.questions if basis else {}, same_as)
    file = with_drawn(book, file)
    if basis and placement.repeats:
        file = _spread(book, file, [one for one in candidates if one is not basis])
    return file, Placed(placement, candidates, may_repeat, reworded)


def _spread(book: Gradebook, file: PlacedFile, others: Sequence[Candidate]) -> PlacedFile:
    """A whole year's export may also hold the answers of a catch-up or another set."""
    rows = attempts.shifted(book.results.attempts)

    def repeated(quiz: int, as_asked: PlacedFile, among: np.ndarray) -> np.ndarray:
        new = attempts.shifted(book.numbered(as_asked))[among]
        return among[attempts.pair_up(rows[rows["quiz"] == quiz], new)[1]]

    [own_quiz], everything = file.quizzes, np.arange(len(file.answers))
    left = np.setdiff1d(everything, repeated(own_quiz, file, everything))
    asked, answers = list(file.asked), file.answers.copy()
    for other in others:
        is_identical = other.likeness.suggests_a_repeat and not other.likeness.changed
        if other.quiz and (other.verdict is Verdict.SAME_RESULTS or is_identical):
            there = asking(file, other.questions)
            moved = repeated(other.quiz, there, left)
            entries, places = np.unique(answers["asked"][moved], return_inverse=True)
            answers["asked"][moved], left = len(asked) + places, np.setdiff1d(left, moved)
            asked += [there.asked[entry]._replace(quiz=other.quiz) for entry in entries]
    return replace(file, asked=asked, answers=answers)


def _judge(
    book: Gradebook, file: PlacedFile, candidates: Sequence[Candidate], regraded: bool | None
) -> tuple[Placement, Candidate | None]:
    """Where the file belongs, and the quiz that it may instead repeat."""
    verdict = candidates[0].verdict if candidates else Verdict.OTHER_RESULTS
    is_repeat = {
        Verdict.SAME_RESULTS: True,
        Verdict.SAME_BYTES: regraded is not False,
        Verdict.UNSURE: regraded,
        Verdict.OTHER_RESULTS: False,
    }[verdict]
    if is_repeat:
        return Placement(repeats=candidates[0].quiz), None
    may_repeat = candidates[0] if is_repeat is None else None
    if not file.title:
        return Placement(), may_repeat
    groups = [one.quiz for one in candidates if one.is_other_group]
    if verdict is Verdict.OTHER_RESULTS and len(groups) == 1:
        return Placement(repeats=groups[0]), None
    retakes = next((one.quiz for one in candidates if one.has_same_questions), None)
    title = unused(file.title, book.catalogue.titles.values())
    return Placement(retakes=retakes, title=title), may_repeat


def _catalogued(
    book: Gradebook,
    file: PlacedFile,
    placement: Placement,
    known: Mapping[str, str],
    same_as: Mapping[str, str],
) -> PlacedFile:
    catalogue = book.catalogue
    quiz = book.next_quiz() if placement.repeats is None else placement.repeats
    if placement.repeats is None and placement.title and file.asked:
        catalogue.titles[quiz] = unused(placement.title, catalogue.titles.values())
    home = quiz if quiz in catalogue.titles else NO_HOME
    identities = dict(known if home else {**Lookup.of_class(book).all_of(file.asked), **known})
    for one in file.asked:
        if one.label not in identities:
            # A tool's id is the same in every class, so they share such a question unasked.
            identity = identities[one.label] = (not home and one.tool_id) or new_identity()
            catalogue.questions[identity] = Question(one.label, home, same_as.get(one.label, ""))
    asked = [one._replace(question=identities[one.label], quiz=quiz) for one in file.asked]
    return replace(file, asked=asked)
