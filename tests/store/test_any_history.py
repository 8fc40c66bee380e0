"""Whatever is done, in whatever order, the store agrees with a plain model of each class."""

import random
import shutil
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from livekt_core.gradebook.placing import Corrections, Placement
from livekt_core.importing import export_csv
from livekt_core.store import Store
from livekt_core.store.backups import back_up, restore
from tests.gradebook.files import forms, read, rows

PUPILS = ["Ana Ruiz", "Bo Li", "Cy Marsh", "Di Oke", "Eli Gill", "Fay Wu"]
NICKNAMES = {"Speedy": "Ana Ruiz", "Otter": "Bo Li"}
dice = st.integers(0, 999).map(random.Random)


@dataclass
class Quiz:
    """As its tool has it now."""

    number: int
    file_name: str
    is_timed: bool
    marks: dict

    @property
    def labels(self):
        return [
            f"What is {self.number} times {n}?" if self.is_timed else f"Q{n}" for n in (1, 2, 3)
        ]

    def file(self, name):
        if self.is_timed:
            return forms(name, self.labels, self.marks, day=self.number)
        lines = [",".join([pupil, *marks]) for pupil, marks in self.marks.items()]
        return read("\n".join([",".join(["Pupil", *self.labels]), *lines]), f"{name}.csv")

    def cells(self):
        return {
            (pupil, self.number, label): int(mark)
            for pupil, marks in self.marks.items()
            for label, mark in zip(self.labels, marks, strict=True)
        }


@dataclass
class Expected:
    """A class is its imports laid over each other, oldest first."""

    imports: dict = field(default_factory=dict)
    titles: dict = field(default_factory=dict)
    merges: dict = field(default_factory=dict)
    is_copy: bool = False

    def cells(self):
        return {
            (self.merges.get(pupil, pupil), *question): mark
            for cells in self.imports.values()
            for (pupil, *question), mark in cells.items()
        }

    def pupils(self):
        return {pupil for cells in self.imports.values() for pupil, *_ in cells}

    def tidy(self):
        self.imports = {id_: cells for id_, cells in self.imports.items() if cells}
        self.merges = {a: b for a, b in self.merges.items() if {a, b} <= self.pupils()}
        self.titles = {quiz: self.titles[quiz] for _, quiz, _ in self.cells()}


class Teacher(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.numbers = Path(mkdtemp()), count()
        self.store = Store(self.folder / "home")
        self.quizzes, self.classes, self.backups = {}, {}, []

    def teardown(self):
        shutil.rmtree(self.folder)

    def any_class(self, dice):
        return dice.choice(list(self.classes.items()))

    def add(self, class_id, quiz):
        """Whatever LiveKT asks is answered truthfully, and nothing else is."""
        expected = self.classes[class_id]
        title = expected.titles.get(quiz.number)
        file = quiz.file(title if title and expected.is_copy else quiz.file_name)
        [outcome] = self.store.preview(class_id, [file]).files
        decided = Corrections(regraded=True if outcome.held_back else None)
        if outcome.placed.may_repeat:
            assert not quiz.is_timed
            numbers = {its: number for number, its in outcome.titles.items()}
            decided = (
                Corrections(Placement(numbers[title])) if title else Corrections(regraded=False)
            )
        summary = self.store.add(class_id, [file], [decided])
        expected.titles.setdefault(quiz.number, summary.files[0].placed.placement.title)
        before = expected.cells()
        expected.imports[summary.import_id] = quiz.cells()
        assert summary.new == len(expected.cells()) - len(before)
        if summary.import_id is None:
            assert expected.cells() == before
            del expected.imports[None]

    @initialize()
    def first_class(self):
        self.classes[self.store.create_class("8B").id] = Expected()

    @rule(dice=dice, is_timed=st.booleans(), is_named=st.booleans(), has_nicknames=st.booleans())
    def new_quiz(self, dice, is_timed, is_named, has_nicknames):
        number = next(self.numbers)
        marks = random.Random(number)
        present = [*(NICKNAMES if has_nicknames else PUPILS[:2]), *PUPILS[2:5]]
        quiz = self.quizzes[number] = Quiz(
            number,
            f"Week {number}" if is_named else "quiz",
            is_timed,
            {pupil: marks.choices("01", k=3) for pupil in present},
        )
        self.add(self.any_class(dice)[0], quiz)

    @rule(dice=dice, regrades=st.integers(0, 6), has_latecomer=st.booleans())
    def export_again(self, dice, regrades, has_latecomer):
        class_id, expected = self.any_class(dice)
        if expected.titles:
            quiz = self.quizzes[dice.choice(list(expected.titles))]
            if has_latecomer:
                quiz.marks[PUPILS[5]] = dice.choices("01", k=3)
            for _ in range(regrades):
                dice.choice(list(quiz.marks.values()))[dice.randrange(3)] = dice.choice("01")
            self.add(class_id, quiz)

    @rule(dice=dice)
    def undo(self, dice):
        class_id, expected = self.any_class(dice)
        if expected.imports:
            import_id = dice.choice(list(expected.imports))
            self.store.undo(class_id, import_id)
            del expected.imports[import_id]
            expected.tidy()

    @rule(dice=dice, nickname=st.sampled_from(list(NICKNAMES)))
    def merge_or_separate(self, dice, nickname):
        (class_id, expected), pupil = self.any_class(dice), NICKNAMES[nickname]
        if expected.merges.pop(nickname, None):
            self.store.unmerge_student(class_id, nickname)
        elif {nickname, pupil} <= expected.pupils() and not expected.is_copy:
            self.store.merge_students(class_id, nickname, pupil)
            expected.merges[nickname] = pupil

    @rule(dice=dice)
    def rename(self, dice):
        class_id, expected = self.any_class(dice)
        if expected.titles:
            number, title = dice.choice(list(expected.titles)), f"Topic {next(self.numbers)}"
            self.store.rename_quiz(class_id, expected.titles[number], title)
            expected.titles[number] = title

    @rule(dice=dice)
    def export_and_import(self, dice):
        class_id, expected = self.any_class(dice)
        if expected.imports:
            export = read(export_csv(self.store.load(class_id)), "class-export.csv")
            assert self.store.add(class_id, [export]).import_id is None
            copy, summary = self.store.add_as_class(f"Copy {next(self.numbers)}", [export])
            imports = {summary.import_id: expected.cells()}
            self.classes[copy.id] = Expected(imports, dict(expected.titles), is_copy=True)

    @rule(dice=dice, pupil=st.sampled_from(PUPILS[:3]))
    def erase(self, dice, pupil):
        class_id, expected = self.any_class(dice)
        if pupil in expected.pupils():
            self.store.erase_student(class_id, pupil)
            for cells in expected.imports.values():
                for cell in [it for it in cells if expected.merges.get(it[0], it[0]) == pupil]:
                    del cells[cell]
            expected.tidy()
        if not any(pupil in one.pupils() for one in self.classes.values()):
            assert pupil.encode() not in self.store.path.read_bytes()

    @rule()
    def back_up(self):
        path = back_up(self.store, self.folder / f"backup {next(self.numbers)}").path
        then = {one.revision: deepcopy(self.classes[one.id]) for one in self.store.classes()}
        self.backups.append((path, then))

    @rule(dice=dice)
    def restore(self, dice):
        if self.backups:
            path, then = dice.choice(self.backups)
            restore(self.store, path)
            now = {one.revision: one.id for one in self.store.classes()}
            for revision, expected in then.items():
                self.classes.setdefault(now[revision], deepcopy(expected))

    @invariant()
    def agrees(self):
        assert {one.id for one in self.store.classes()} == set(self.classes)
        for class_id, expected in self.classes.items():
            log, titles = self.store.load(class_id), expected.titles
            prefix = {number: f"{title}: " * (len(titles) > 1) for number, title in titles.items()}
            assert sorted(rows(log, "student", "quiz", "question", "correct")) == sorted(
                (pupil, titles[number], prefix[number] + label, mark)
                for (pupil, number, label), mark in expected.cells().items()
            )
            assert set(log.roster.index) == expected.pupils() - set(expected.merges)
            assert [one.id for one in self.store.imports(class_id)] == list(expected.imports)[::-1]


TestTeacher = Teacher.TestCase
TestTeacher.settings = settings(max_examples=25, stateful_step_count=30)
