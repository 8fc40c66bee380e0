"""A class built up file by file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing.choices import ChoiceNeededError
from livekt_core.importing.imported import Imported
from livekt_core.importing.merging.names import unused
from livekt_core.importing.merging.overlaps import has_clock_time, pair_up
from livekt_core.importing.merging.records import (
    ANY_SITTING,
    CLASS_ANSWER,
    FILE_ANSWER,
    Asked,
    Corrections,
    Person,
    PlacedFile,
    Placement,
    question_id,
)
from livekt_core.importing.merging.sittings import are_worded, compare, is_regraded
from livekt_core.importing.merging.students import Register
from livekt_core.log import ANSWER_COLUMNS, MAX_ANSWERS, ROSTER_COLUMNS, QuestionDetails, passes

_UNGRADED = [name for name in ANSWER_COLUMNS if name != "correct"]


@dataclass(frozen=True)
class Change:
    """How many of a file's answers were `new`, `updated` or `already_there`."""

    new: int
    updated: int
    already_there: int


class _Numbering(dict[str, int]):
    """Numbers texts as they are first looked up."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]

    def numbers(self, texts: Iterable[str]) -> np.ndarray:
        return np.array([self[text] for text in texts], dtype="i4")


class Gradebook:
    """`place` makes the judgements about a file, and `include` adds its answers.

    The two are apart so that a saved class replays its judgements and never makes them again.
    `merged` maps a student to the one that the teacher says they are.
    """

    def __init__(self, merged: Mapping[str, str] | None = None) -> None:
        self.files: list[PlacedFile] = []
        self.merged = merged or {}
        self.register = Register(self.merged)
        self._answers = np.empty(0, CLASS_ANSWER)
        self._students, self._questions = _Numbering(), _Numbering()
        self._skills, self._responses = _Numbering({"": 0}), _Numbering({"": 0})
        self._quizzes = _Numbering({"": 0})
        self._answered: set[int] = set()

    def place(
        self,
        imported: Imported,
        corrections: Corrections | None = None,
        regraded: bool | None = None,
    ) -> PlacedFile:
        """A file that may or may not repeat a sitting does so only if `regraded`."""
        corrections = corrections or Corrections()
        check_size(len(imported.answers))
        file = _unplaced(imported)
        file = replace(file, students=self.register.identify(file, corrections.students))
        placement, may_repeat = corrections.placement, None
        if placement is None:
            placement, may_repeat = self._judge(file)
        if may_repeat and regraded is not None:
            placement, may_repeat = may_repeat if regraded else placement, None
        sitting = placement.sitting
        if sitting is None:
            sitting = 1 + max((earlier.sitting for earlier in self.files), default=ANY_SITTING)
        return replace(file, quiz=placement.quiz, sitting=sitting, may_repeat=may_repeat)

    def include(self, file: PlacedFile) -> Change:
        answers = self._numbered(file)
        in_class, in_file = self._overlap(answers, file.sitting)
        check_size(len(self._answers) + len(answers) - len(in_file))

        before, after = self._answers[in_class], answers[in_file]
        is_updated = is_regraded(before, after)
        self._answers["score"][in_class] = after["score"]
        for text in ("skill", "response"):  # a file that lacks one takes nothing away
            is_given = after[text] != 0
            is_updated |= is_given & (after[text] != before[text])
            self._answers[text][in_class[is_given]] = after[text][is_given]
        updated = int(is_updated.sum())
        self._answers = np.concatenate([self._answers, np.delete(answers, in_file)])

        self._answered.update(np.unique(answers["question"]).tolist())
        self.register.enrol(file)
        self.files.append(file)
        return Change(len(answers) - len(in_file), updated, len(in_file) - updated)

    def answers(self, pass_mark: float, skills: Mapping[str, str] | None = None) -> pd.DataFrame:
        """As in `Log`. `skills`, by full question id, overrule those of the files."""
        # An answer without a time follows all that were added before it.
        times = self._answers["time"]
        moments = np.where(np.isnat(times.view("M8[us]")), np.maximum.accumulate(times), times)
        rows = self._answers[np.argsort(moments, kind="stable")]

        skills = skills or {}
        tags = [self._skills[skills[text]] if text in skills else -1 for text in self._questions]
        tag = np.array(tags, dtype="i4")[rows["question"]]
        prefix = self.hidden_prefix
        questions = (question.removeprefix(prefix) for question in self._questions)
        answers = {
            "student": _texts(self._students, rows["student"]),
            "question": _texts(questions, rows["question"]),
            "skill": _texts(self._skills, np.where(tag < 0, rows["skill"], tag)),
            "time": rows["time"].astype("M8[us]"),
            "score": rows["score"],
            "response": _texts(self._responses, rows["response"]),
            "quiz": _texts(self._quizzes, rows["quiz"]),
        }
        return graded(pd.DataFrame(answers), pass_mark)

    def described(self) -> dict[str, QuestionDetails]:
        """The latest that any file has said about each question, by its id in the log."""
        found: dict[str, QuestionDetails] = {}
        prefix = self.hidden_prefix
        for file in self.files:
            for label, _, _, *details in file.questions:
                id_ = question_id(file.quiz, label).removeprefix(prefix)
                both = zip(details, found.get(id_, QuestionDetails()), strict=True)
                found[id_] = QuestionDetails._make(new or old for new, old in both)
        return found

    def roster(self) -> pd.DataFrame:
        """Each student's first known name and e-mail, and their latest section and group."""
        details: dict[str, tuple[str, ...]] = {}
        for file in self.files:
            for student, person in zip(file.students, file.people, strict=True):
                name, email, section, group = details.get(student, ("",) * 4)
                details[student] = (
                    name or person.name,
                    email or person.email,
                    person.section or section,
                    person.group or group,
                )
        for alias, student in self.merged.items():
            both = zip(details[student], details.pop(alias), strict=True)
            details[student] = tuple(own or other for own, other in both)
        students = pd.Index(list(details), dtype="str", name="student")
        return pd.DataFrame(list(details.values()), students, ROSTER_COLUMNS, dtype="str")

    @property
    def hidden_prefix(self) -> str:
        """What the log leaves off its questions: the quiz's title, while there is only one."""
        quizzes = {file.quiz for file in self.files if len(file.answers)}
        return question_id(quizzes.pop(), "") if len(quizzes) == 1 else ""

    def sittings_like(self, file: PlacedFile) -> dict[Placement, list[PlacedFile]]:
        """The sittings whose labels are mostly those of `file`, and the files of each."""
        labels = _labels([file])
        sittings: dict[Placement, list[PlacedFile]] = {}
        for earlier in self.files:
            sittings.setdefault(Placement(earlier.quiz, earlier.sitting), []).append(earlier)
        return {
            placement: files
            for placement, files in sittings.items()
            if 2 * len(labels & (theirs := _labels(files))) > min(len(labels), len(theirs))
        }

    @property
    def quizzes(self) -> set[str]:
        return {file.quiz for file in self.files}

    def _judge(self, file: PlacedFile) -> tuple[Placement, Placement | None]:
        """Where `file` belongs, unless it repeats the second, which the answers leave open."""
        labels = _labels([file])
        has_ids, worded = not file.title, are_worded(labels)
        by_clock_alone = has_ids and has_clock_time(file.answers).all()
        repeated: dict[Placement, int] = {}
        unsure: dict[Placement, int] = {}
        retaken = None
        for placement, files in self._candidates(file):
            if by_clock_alone and not placement.quiz:
                continue
            new = self._numbered(replace(file, quiz=placement.quiz))
            old = self._answers[self._in_sitting(placement.sitting)]
            old = old[np.isin(old["question"], new["question"])]
            same_title = any(file.folded_title == earlier.folded_title for earlier in files)
            likeness = compare(old, new)
            is_same = likeness.is_same_sitting(
                same_title=same_title, same_questions=worded or has_ids
            )
            if is_same is not False:
                (repeated if is_same else unsure)[placement] = likeness.agreed
            if not has_ids and files and labels == _labels(files):
                other_students = not np.isin(new["student"], old["student"]).any()
                if worded or (same_title and other_students):
                    retaken = Placement(placement.quiz)
        if repeated:
            return max(repeated, key=repeated.__getitem__), None
        apart = retaken or Placement(file.title and unused(file.title, self.quizzes))
        return apart, max(unsure, key=unsure.__getitem__, default=None)

    def _candidates(self, file: PlacedFile) -> Iterator[tuple[Placement, list[PlacedFile]]]:
        """Each sitting that `file` might repeat, and then all at once, as a term's export would."""
        sittings = self.sittings_like(file)
        yield from sittings.items()
        every = {Placement(earlier.quiz, earlier.sitting) for earlier in self.files}
        quizzes = [placement.quiz for placement in sittings]
        for quiz in dict.fromkeys([*quizzes, ""]):
            spans_class = not (quiz or file.title) and every != set(sittings)
            if quizzes.count(quiz) > 1 or spans_class:
                yield Placement(quiz, ANY_SITTING), []

    def _in_sitting(self, sitting: int | None) -> np.ndarray:
        return (self._answers["sitting"] == sitting) | (sitting == ANY_SITTING)

    def _overlap(self, answers: np.ndarray, sitting: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions, in the class and in `answers`, of the attempts that both hold."""
        if self._answered.isdisjoint(np.unique(answers["question"]).tolist()):
            return np.empty(0, int), np.empty(0, int)
        repeatable = self._in_sitting(sitting)
        if has_clock_time(answers).any():
            # Nobody gives two answers to one question at one moment, whatever the file.
            repeatable |= has_clock_time(self._answers)
        rows = np.flatnonzero(repeatable & np.isin(self._answers["question"], answers["question"]))
        in_rows, in_file = pair_up(self._answers[rows], answers)
        return rows[in_rows], in_file

    def _numbered(self, file: PlacedFile) -> np.ndarray:
        students = self._students.numbers(self.merged.get(one, one) for one in file.students)
        questions = self._questions.numbers(
            question_id(file.quiz, one.label) for one in file.questions
        )
        skills = self._skills.numbers(one.skill for one in file.questions)
        quizzes = self._quizzes.numbers(file.quiz or one.quiz for one in file.questions)
        answers = np.empty(len(file.answers), CLASS_ANSWER)
        answers["student"] = students[file.answers["student"]]
        answers["question"] = questions[file.answers["question"]]
        answers["skill"] = skills[file.answers["question"]]
        answers["quiz"] = quizzes[file.answers["question"]]
        answers["score"], answers["time"] = file.answers["score"], file.answers["time"]
        answers["response"] = self._responses.numbers(file.responses) if file.responses else 0
        answers["sitting"] = file.sitting
        return answers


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


def check_placed(file: PlacedFile) -> None:
    if file.may_repeat:
        raise ChoiceNeededError(
            f'"{file.name}" has the name of an earlier file and much the same marks, so it could '
            "be that quiz regraded or new results. Say which, leave out the older export, or give "
            "the new quiz a name of its own.",
            "regraded",
            [file.name],
        )


def check_size(answers: int) -> None:
    if answers > MAX_ANSWERS:
        raise LogError(
            f"That would make {answers:,} answers, and a class holds at most {MAX_ANSWERS:,}. "
            "Split the results into several classes, by group or by term."
        )


def people_in(imported: Imported) -> list[Person]:
    details = imported.students.reindex(columns=Person._fields[1:], fill_value="")
    return [Person(*row) for row in details.itertuples(name=None)]


def _unplaced(imported: Imported) -> PlacedFile:
    table = imported.answers
    people = people_in(imported)
    questions = table.groupby(["question", "skill", "quiz"], sort=False)
    answers = np.empty(len(table), FILE_ANSWER)
    answers["student"] = imported.students.index.get_indexer(pd.Index(table["student"]))
    answers["question"] = questions.ngroup()
    answers["score"] = table["score"]
    answers["time"] = table["time"].to_numpy("M8[us]").view("i8")
    title = imported.quiz or ""
    return PlacedFile(
        name=imported.file_name,
        layout=imported.layout,
        title=title,
        quiz=title,
        sitting=ANY_SITTING,
        people=people,
        students=[person.key for person in people],
        questions=[
            Asked(label, skill, "" if title else quiz, *imported.questions.get(label, ()))
            for label, skill, quiz in questions.size().index
        ],
        answers=answers,
        responses=table["response"].tolist() if (table["response"] != "").any() else [],
        remembered=imported.remembered,
    )


def _labels(files: Iterable[PlacedFile]) -> set[str]:
    return {one.label for file in files for one in file.questions}


def _texts(texts: Iterable[str], numbers: np.ndarray) -> pd.Series:
    return pd.Series(pd.array(list(texts), dtype="str").take(numbers))
