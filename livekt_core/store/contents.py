"""One saved class, read and written inside a transaction."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd

from livekt_core.importing.day_order import check_settled
from livekt_core.importing.imported import Imported, Remembered
from livekt_core.importing.merging.gradebook import Gradebook, check_placed
from livekt_core.importing.merging.names import fold
from livekt_core.importing.merging.records import (
    FILE_ANSWER,
    Asked,
    Corrections,
    Person,
    PlacedFile,
    question_id,
    question_ids,
)
from livekt_core.importing.merging.students import Register
from livekt_core.log import SKILL_SEPARATOR, Log, split_skills
from livekt_core.store.database import NonsenseError, StoreError
from livekt_core.store.records import FileOutcome, ImportSummary, PastImport, SavedClass

_FILE_COLUMNS = (
    "name, layout, title, quiz, sitting, people, questions, answers, checksum, responses, "
    "headings, choices"
)
_FILE_VALUES = ", ".join("?" for _ in _FILE_COLUMNS.split(","))


class Contents:
    def __init__(self, database: sqlite3.Connection, class_id: int) -> None:
        self.database = database
        self.id = class_id
        found = self.rows("SELECT id, name, pass_mark, revision FROM classes WHERE id = ?")
        if not found:
            raise StoreError("That class has been deleted, perhaps in another tab. Choose another.")
        self.saved = SavedClass(*found[0])
        if not (isinstance(self.saved.name, str) and isinstance(self.saved.pass_mark, float)):
            raise NonsenseError

    def rows(self, sql: str, *values: object) -> list[tuple]:
        """Run `sql`, whose first parameter is the class's id."""
        return self.database.execute(sql, (self.id, *values)).fetchall()

    def files(self) -> dict[int, PlacedFile]:
        rows = self.rows(
            f"SELECT id, {_FILE_COLUMNS} FROM files "
            "WHERE import_id IN (SELECT id FROM imports WHERE class_id = ?) ORDER BY id"
        )
        try:
            return {file_id: _decoded(row) for file_id, *row in rows}
        except (TypeError, zlib.error):
            raise NonsenseError from None

    def imports(self) -> list[PastImport]:
        files = self.files()
        rows = self.rows(
            "SELECT imports.id, added_at, files.id FROM imports "
            "JOIN files ON import_id = imports.id WHERE class_id = ? "
            "ORDER BY imports.id DESC, files.id"
        )
        try:
            found = {row[0]: PastImport(row[0], datetime.fromisoformat(row[1]), []) for row in rows}
        except (TypeError, ValueError):
            raise NonsenseError from None
        for import_id, _, file_id in rows:
            found[import_id].files.append((files[file_id].name, len(files[file_id].answers)))
        return list(found.values())

    def students(self) -> set[str]:
        """Everyone in the class's files, merged or not."""
        return _students(self.files().values())

    def merged(self) -> dict[str, str]:
        """Each merged student, and the one at the end of their chain of merges."""
        links = dict(self.rows("SELECT student, merged_into FROM merges WHERE class_id = ?"))
        ends = {}
        for student, end in links.items():
            for _ in links:
                end = links.get(end, end)
            ends[student] = end
        return ends

    def register(self) -> Register:
        register = Register(self.merged())
        for file in self.files().values():
            register.enrol(file)
        return self._with_typed_names(register)

    def gradebook(self) -> Gradebook:
        gradebook = Gradebook(self.merged())
        for file in self.files().values():
            gradebook.include(file)
        if not {*gradebook.merged, *gradebook.merged.values()} <= _students(gradebook.files):
            raise NonsenseError
        return gradebook

    def typed_names(self) -> list[tuple]:
        return self.rows(
            "SELECT student, value FROM student_edits WHERE class_id = ? AND detail = 'name'"
        )

    def _with_typed_names(self, register: Register) -> Register:
        for student, name in self.typed_names():
            register.also_called(student, name)
        return register

    def log(self) -> Log:
        gradebook = self.gradebook()
        answers = gradebook.answers(self.saved.pass_mark, self.skill_tags())
        return Log(answers, self.roster(gradebook), self.saved.pass_mark, gradebook.described())

    def skill_tags(self) -> dict[str, str]:
        return dict(self.rows("SELECT question, skill FROM skill_tags WHERE class_id = ?"))

    def roster(self, gradebook: Gradebook) -> pd.DataFrame:
        roster = gradebook.roster()
        edits = self.rows("SELECT student, detail, value FROM student_edits WHERE class_id = ?")
        for student, detail, value in edits:
            if student in roster.index:
                roster.at[student, detail] = value
        return roster

    def outcomes(
        self, files: Sequence[Imported], corrections: Sequence[Corrections]
    ) -> list[FileOutcome]:
        """What adding `files` would do. Nothing is written."""
        gradebook = self.gradebook()
        register = self._with_typed_names(gradebook.register)
        outcomes = []
        corrections = corrections or [Corrections()] * len(files)
        for imported, corrected in zip(files, corrections, strict=True):
            file = gradebook.place(imported, corrected)
            named = self.roster(gradebook)["name"]
            names = {one: name or one for one, name in zip(named.index, named, strict=True)}
            counted_as = [gradebook.merged.get(student, student) for student in file.students]
            matches = {
                person.key: student if student in names else None
                for person, student in zip(file.people, counted_as, strict=True)
            }
            newcomers = [person for person in file.people if matches[person.key] is None]
            guesses = register.guess(newcomers, set(matches.values()))
            sittings = gradebook.sittings_like(file)
            quizzes = gradebook.quizzes
            has_news = not _details([file]) <= _details(gradebook.files)
            change = gradebook.include(file)
            outcomes.append(
                FileOutcome(
                    file=file,
                    change=change,
                    classmates=names,
                    matches=matches,
                    guesses=guesses,
                    sittings={placement: its[-1].name for placement, its in sittings.items()},
                    quizzes=quizzes,
                    adds_something=bool(change.new or change.updated or has_news),
                )
            )
        return outcomes

    def add(self, files: Sequence[Imported], corrections: Sequence[Corrections]) -> ImportSummary:
        outcomes = self.outcomes(files, corrections)
        for imported, outcome in zip(files, outcomes, strict=True):
            check_settled(imported)
            check_placed(outcome.file)
        worth_keeping = [outcome.file for outcome in outcomes if outcome.adds_something]
        if not worth_keeping:
            return ImportSummary(outcomes)
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        import_id = self.database.execute(
            "INSERT INTO imports (class_id, added_at) VALUES (?, ?)", (self.id, now)
        ).lastrowid
        self.database.executemany(
            f"INSERT INTO files (import_id, {_FILE_COLUMNS}) VALUES (?, {_FILE_VALUES})",
            ((import_id, *_encoded(file)) for file in worth_keeping),
        )
        return ImportSummary(outcomes, import_id)

    def tag(self, skills: Mapping[str, str]) -> None:
        gradebook = self.gradebook()
        prefix, known = gradebook.hidden_prefix, question_ids(gradebook.files)
        # "fractions" is the "Fractions" of other questions, and not a second skill.
        current = gradebook.answers(1, self.skill_tags())
        others = current.loc[~current["question"].isin(skills), "skill"].unique()
        spellings = {fold(one): one for cell in others for one in split_skills(cell)}
        for question, cell in skills.items():
            if prefix + question not in known:
                raise StoreError("The class's questions have changed. Reload and try again.")
            spelt = (spellings.setdefault(fold(one), one) for one in split_skills(cell))
            tag = SKILL_SEPARATOR.join(dict.fromkeys(spelt))
            self.rows("REPLACE INTO skill_tags VALUES (?, ?, ?)", prefix + question, tag)

    def quizzes(self) -> list[str]:
        """The titles that set questions apart, oldest first."""
        return list(dict.fromkeys(file.quiz for file in self.files().values() if file.quiz))

    def rename_quiz(self, quiz: str, name: str) -> None:
        files, tags = self.files(), self.skill_tags()
        own = {number: file for number, file in files.items() if file.quiz == quiz}
        labels = {one.label for file in own.values() for one in file.questions}
        renamed = {question_id(quiz, label): question_id(name, label) for label in labels}
        if not quiz or not own:
            raise StoreError("That quiz is no longer in this class. Reload the page.")
        others = [file for file in files.values() if file.quiz != quiz]
        if any(file.quiz == name for file in others) or question_ids(others) & {*renamed.values()}:
            raise StoreError("The class already has a quiz of that name. Choose another.")
        # A log may name the same questions in full, as LiveKT's own export does.
        for number, file in files.items():
            questions = [
                one._replace(label=renamed[one.label], quiz=name) if one.label in renamed else one
                for one in file.questions
            ]
            if number in own:
                self.replace_file(number, replace(file, quiz=name))
            elif not file.quiz and questions != file.questions:
                self.replace_file(number, replace(file, questions=questions))
        self.rows("DELETE FROM skill_tags WHERE class_id = ?")
        for question, tag in tags.items():
            self.rows(
                "INSERT INTO skill_tags VALUES (?, ?, ?)", renamed.get(question, question), tag
            )

    def replace_file(self, file_id: int, file: PlacedFile) -> None:
        self.database.execute(
            f"UPDATE files SET ({_FILE_COLUMNS}) = ({_FILE_VALUES}) WHERE id = ?",
            (*_encoded(file), file_id),
        )

    def drop_leftovers(self) -> None:
        """Forget students and questions that no file has, since nobody could erase them later."""
        students = self.students()
        ends = self.merged()
        for student, into in self.rows(
            "SELECT student, merged_into FROM merges WHERE class_id = ?"
        ):
            if into not in students:
                self.rows("REPLACE INTO merges VALUES (?, ?, ?)", student, ends[student])
        questions = question_ids(self.files().values())
        for table, column, kept in (
            ("student_edits", "student", students),
            ("flag_marks", "student", students),
            ("merges", "student", students),
            ("merges", "merged_into", students),
            ("skill_tags", "question", questions),
        ):
            for (value,) in self.rows(f"SELECT DISTINCT {column} FROM {table} WHERE class_id = ?"):
                if value not in kept:
                    self.rows(f"DELETE FROM {table} WHERE class_id = ? AND {column} = ?", value)
        self.rows(
            "DELETE FROM imports WHERE class_id = ? AND id NOT IN (SELECT import_id FROM files)"
        )


def _students(files: Iterable[PlacedFile]) -> set[str]:
    return {student for file in files for student in file.students}


def _details(files: Sequence[PlacedFile]) -> set[tuple[str, str]]:
    described = {
        (one.label, repr(one[3:])) for file in files for one in file.questions if any(one[3:])
    }
    return described | {
        (student, detail)
        for file in files
        for student, person in zip(file.students, file.people, strict=True)
        for detail in ("", *person)
    }


def _encoded(file: PlacedFile) -> tuple:
    entries = [(student, *one) for student, one in zip(file.students, file.people, strict=True)]
    people, questions = (json.dumps(part, ensure_ascii=False) for part in (entries, file.questions))
    responses = json.dumps(file.responses, ensure_ascii=False) if file.responses else ""
    return (
        *(file.name, file.layout, file.title, file.quiz, file.sitting),
        people,
        questions,
        zlib.compress(file.answers.tobytes(), level=1),
        zlib.crc32((people + questions + responses).encode()),
        responses,
        *file.remembered,
    )


def _decoded(row: Sequence) -> PlacedFile:
    name, layout, title, quiz, sitting, people, questions, answers, checksum, responses = row[:-2]
    if checksum != zlib.crc32((people + questions + responses).encode()):
        raise NonsenseError
    people = json.loads(people)
    return PlacedFile(
        name=name,
        layout=layout,
        title=title,
        quiz=quiz,
        sitting=sitting,
        people=[Person(*person[1:]) for person in people],
        students=[person[0] for person in people],
        questions=[Asked(*question) for question in json.loads(questions)],
        answers=np.frombuffer(zlib.decompress(answers), FILE_ANSWER),
        responses=json.loads(responses or "[]"),
        remembered=Remembered(*row[-2:]),
    )
