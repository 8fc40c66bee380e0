"""One saved class, read and written inside a transaction."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterable
from dataclasses import fields
from datetime import datetime
from typing import Self

import numpy as np
from propcache import cached_property

from livekt_core.gradebook.book import Details, Gradebook
from livekt_core.gradebook.catalogue import Catalogue, Question
from livekt_core.gradebook.entries import (
    FILE_ANSWER,
    Asked,
    FlagVerdict,
    Import,
    Person,
    PlacedFile,
)
from livekt_core.gradebook.results import Results, Texts
from livekt_core.records import Link, Origin, Remembered
from livekt_core.store.errors import StoreError
from livekt_core.store.lists import Lists, UnsoundError, checksum
from livekt_core.store.records import PastImport, SavedClass

PARTS = [*(part.name for part in fields(Gradebook)), "context", "links", "erased"]


class Contents(Gradebook):
    """A gradebook whose parts are read when they are first used. `save` writes those back."""

    def __init__(self, database: sqlite3.Connection, class_id: int, is_new: bool = False) -> None:
        self.database, self.id = database, class_id
        self._lists = Lists(database, class_id, is_new)
        self._file_rows: dict[PlacedFile, tuple] = {}
        row = database.execute("SELECT * FROM classes WHERE id = ?", (class_id,)).fetchone()
        if not row:
            raise StoreError("That class has been deleted, perhaps in another tab. Choose another.")
        if not is_new and checksum(row[:-1]) != row[-1]:
            raise UnsoundError
        _, self.name, self.pass_mark, self.revision, self.imports_made, _ = row

    @classmethod
    def create(
        cls, database: sqlite3.Connection, name: str, book: Gradebook, class_id: int | None = None
    ) -> Self:
        """A new class with all that `book` holds. It is not whole until it is saved."""
        cursor = database.execute("INSERT INTO classes VALUES (?, ?, 1, 0, 0, 0)", (class_id, name))
        new = cls(database, cursor.lastrowid or 0, is_new=True)
        vars(new).update({part: getattr(book, part, []) for part in PARTS})
        made = getattr(book, "imports_made", 0)
        new.imports_made = max([made, *(one.id for one in book.imports)])
        return new

    @property
    def saved(self) -> SavedClass:
        return SavedClass(self.id, self.name, self.pass_mark, self.revision)

    @cached_property
    def imports(self) -> list[Import]:  # type: ignore[override]
        return [Import(*row) for row in self._lists.read("imports")]

    @cached_property
    def files(self) -> list[PlacedFile]:  # type: ignore[override]
        self._file_rows = {_decoded(row): row for row in self._lists.read("files")}
        return list(self._file_rows)

    @cached_property
    def catalogue(self) -> Catalogue:  # type: ignore[override]
        questions = {one: Question(*rest) for one, *rest in self._lists.read("questions")}
        return Catalogue(dict(self._lists.read("quizzes")), questions)

    @cached_property
    def merges(self) -> dict[str, str]:  # type: ignore[override]
        return dict(self._lists.read("merges"))

    @cached_property
    def edits(self) -> dict[tuple[str, str], str]:  # type: ignore[override]
        return {(one, detail): its for one, detail, its in self._lists.read("student_edits")}

    @cached_property
    def flag_verdicts(self) -> list[FlagVerdict]:  # type: ignore[override]
        return [FlagVerdict(*row) for row in self._lists.read("flag_verdicts")]

    @cached_property
    def students(self) -> dict[str, Details]:  # type: ignore[override]
        return {student: Details(*rest) for student, *rest in self._lists.read("students")}

    @cached_property
    def results(self) -> Results:  # type: ignore[override]
        texts = Texts(text for (text,) in self._lists.read("texts"))
        return Results(self._lists.read_attempts(), texts)

    @cached_property
    def context(self) -> list[int]:
        return [other for (other,) in self._lists.read("context_classes")]

    @cached_property
    def links(self) -> list[Link]:
        return [Link(*row) for row in self._lists.read("links")]

    @cached_property
    def erased(self) -> list[str]:
        return [id_ for (id_,) in self._lists.read("erased")]

    def past_imports(self) -> list[PastImport]:
        """Newest first. Like `remembered`, it unpacks no file."""
        found = {
            one.id: PastImport(one.id, datetime.fromisoformat(one.added_at), [])
            for one in reversed(self.imports)
        }
        titles = self.catalogue.titles
        for import_id, name, *_, asked, _, answer_count, _ in self._lists.read("files"):
            quizzes = dict.fromkeys(Asked(*one).quiz for one in json.loads(asked))
            found[import_id].files.append((name, answer_count))
            found[import_id].quizzes.extend(titles[quiz] for quiz in quizzes if quiz in titles)
        return list(found.values())

    def remembered(self) -> list[tuple[datetime, Remembered]]:
        added = {one.id: datetime.fromisoformat(one.added_at) for one in self.imports}
        return [(added[row[0]], Remembered(*row[5:7])) for row in self._lists.read("files")]

    def save(self, revision: int | None = None) -> None:
        """Revisions are random: a counter could repeat after a restore, and revive an old log."""
        write, used = self._lists.write, vars(self)
        if "files" in used:
            write("files", (self._file_rows.get(file) or _encoded(file) for file in self.files))
        if "catalogue" in used:
            write("quizzes", self.catalogue.titles.items())
            write("questions", ((one, *its) for one, its in self.catalogue.questions.items()))
        if "results" in used:
            write("texts", zip(self.results.texts))
            self._lists.write_attempts(self.results.attempts)
        if "students" in used:
            write("students", ((student, *its) for student, its in self.students.items()))
        if "edits" in used:
            write("student_edits", ((*key, value) for key, value in self.edits.items()))
        if "merges" in used:
            write("merges", self.merges.items())
        if "context" in used:
            write("context_classes", zip(self.context))
        if "erased" in used:
            write("erased", zip(self.erased))
        for part in used.keys() & {"imports", "flag_verdicts", "links"}:
            write(part, used[part])

        self.revision = secrets.randbits(63) if revision is None else revision
        row = (self.id, self.name, float(self.pass_mark), self.revision, self.imports_made)
        columns = "name, pass_mark, revision, imports_made, checksum"
        update = f"UPDATE classes SET ({columns}) = (?, ?, ?, ?, ?) WHERE id = ?"
        self.database.execute(update, (*row[1:], checksum(row), self.id))


def _encoded(file: PlacedFile) -> tuple:
    people = [(student, *one) for student, one in zip(file.students, file.people, strict=True)]
    parts = file.origin, people, file.asked, file.responses
    return (
        *(file.import_id, file.name, file.layout, file.title, file.digest, *file.remembered),
        *(json.dumps(part, ensure_ascii=False) for part in parts),
        len(file.answers),
        zlib.compress(file.answers.tobytes(), level=1),
    )


def _decoded(row: Iterable) -> PlacedFile:
    import_id, name, layout, title, digest, headings, choices, *parts, _, answers = row
    origin, people, asked, responses = map(json.loads, parts)
    return PlacedFile(
        name=name,
        layout=layout,
        title=title,
        digest=digest,
        people=[Person(*person[1:]) for person in people],
        students=[person[0] for person in people],
        asked=[Asked(*one) for one in asked],
        answers=np.frombuffer(zlib.decompress(answers), FILE_ANSWER),
        responses=responses,
        remembered=Remembered(headings, choices),
        import_id=import_id,
        origin=Origin(*origin),
    )
