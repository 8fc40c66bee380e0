"""Reads the store of release 0.1, which kept each class as its files and replayed them to open it.

Its tables are in tests/store/version-1.sqlite3. A question went by its quiz's title and its label,
and exports of the same results shared a `sitting`.
"""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from livekt_core.gradebook.as_log import check_pass_mark
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import NO_HOME, Question, full_name, new_identity
from livekt_core.gradebook.entries import (
    ANY_QUIZ,
    FILE_ANSWER,
    Asked,
    FlagVerdict,
    Import,
    Person,
    PlacedFile,
)
from livekt_core.records import Remembered
from livekt_core.store import shelf
from livekt_core.store.contents import Contents
from livekt_core.text import unused

TABLES = (  # each before those that it refers to
    *("files", "imports", "student_edits", "merges", "skill_tags", "flag_marks"),
    *("context_classes", "classes"),
)
_ANSWER = np.dtype([("person", "<i4"), ("asked", "<i4"), ("score", "<f8"), ("time", "<i8")])
_DAMAGE = (ValueError, TypeError, LookupError, zlib.error, sqlite3.DatabaseError)


class OldClass(NamedTuple):
    """A damaged one has no `book`."""

    id: int
    name: str
    revision: int
    was_open: bool
    context: list[int]
    book: Gradebook | None


def read(database: sqlite3.Connection) -> list[OldClass]:
    classes = []
    query = "SELECT id, name, pass_mark, revision, last_open FROM classes ORDER BY id"
    for class_id, name, pass_mark, revision, was_open in database.execute(query).fetchall():
        try:
            context = [other for (other,) in _rows(database, "context_classes", class_id)]
            book = _gradebook(database, class_id, pass_mark) if isinstance(name, str) else None
        except _DAMAGE:
            context, book = [], None
        classes.append(OldClass(class_id, str(name), revision, was_open, context, book))
    _share_questions(classes)
    return classes


def write(classes: Sequence[OldClass], database: sqlite3.Connection) -> None:
    """A damaged class keeps only its name, and so is damaged in the new format too."""
    for old in classes:
        contents = Contents.create(database, old.name, old.book or Gradebook(), old.id)
        contents.context = old.context
        contents.save(old.revision)
        if not old.book:
            database.execute("DELETE FROM checksums WHERE class_id = ?", (old.id,))
        if old.was_open:
            database.execute("UPDATE shelf SET last_open = ?", (old.id,))
    shelf.seal(database)


def _gradebook(database: sqlite3.Connection, class_id: int, pass_mark: float) -> Gradebook:
    check_pass_mark(pass_mark)
    book = Gradebook(
        pass_mark,
        merges=dict(_rows(database, "merges", class_id)),
        edits={(one, it): its for one, it, its in _rows(database, "student_edits", class_id)},
        flag_verdicts=[FlagVerdict(*row) for row in _rows(database, "flag_marks", class_id)],
    )
    query = (
        "SELECT import_id, added_at, name, layout, title, quiz, sitting, people, questions, "
        "answers, checksum FROM files JOIN imports ON import_id = imports.id "
        "WHERE class_id = ? ORDER BY files.id"
    )
    rows = database.execute(query, (class_id,)).fetchall()
    added = {row[0]: datetime.fromisoformat(row[1]).isoformat() for row in rows}
    book.imports = [Import(*one) for one in added.items()]
    homes = _title_quizzes(book, rows)
    identities: dict[str, str] = {}
    for import_id, _, name, layout, title, quiz, sitting, people, questions, *packed in rows:
        if zlib.crc32((people + questions).encode()) != packed[1]:
            raise ValueError
        asked = []
        for label, skill in json.loads(questions):
            identity = identities.setdefault(full_name(quiz, label), new_identity())
            book.catalogue.questions.setdefault(identity, Question(label, homes.get(quiz, NO_HOME)))
            asked.append(Asked(label, skill, quiz, question=identity, quiz=sitting))
        entries = json.loads(people)
        book.files.append(
            PlacedFile(
                name=name,
                layout=layout,
                title=title,
                digest="",
                people=[Person(*entry[1:]) for entry in entries],
                students=[entry[0] for entry in entries],
                asked=asked,
                answers=_answers(packed[0]),
                responses=[""],
                remembered=Remembered(),
                import_id=import_id,
            )
        )
    tags = _rows(database, "skill_tags", class_id)
    book.catalogue.tag({identities[name]: tag for name, tag in tags if name in identities})
    book.recount()
    book.roster()  # fails if a merge names nobody
    return book


def _title_quizzes(book: Gradebook, rows: Sequence[tuple]) -> dict[str, int]:
    """The first sitting under each title takes it, and a retake takes that of its file."""
    titles, homes = book.catalogue.titles, dict[str, int]()
    spare = 1 + max((row[6] for row in rows), default=ANY_QUIZ)
    for _, _, _, _, _, quiz, sitting, *_ in rows:
        if quiz and quiz not in homes:
            is_free = sitting != ANY_QUIZ and sitting not in titles
            homes[quiz] = sitting if is_free else spare + len(homes)
            titles[homes[quiz]] = quiz
    for _, _, name, _, title, quiz, sitting, *_ in rows:
        if quiz and sitting != ANY_QUIZ and sitting not in titles:
            titles[sitting] = unused(title or PurePath(name).stem, titles.values())
    return homes


def _share_questions(classes: Sequence[OldClass]) -> None:
    """A class's context used to be matched by the names of its questions."""
    catalogues = {one.id: one.book.catalogue for one in classes if one.book}
    names = {class_id: catalogue.names() for class_id, catalogue in catalogues.items()}
    links = [(one.id, other) for one in classes if one.book for other in one.context]
    for own, other in (link for link in links if link[1] in catalogues):
        theirs = {name: identity for identity, name in names[other].items()}
        for identity, name in names[own].items():
            if name in theirs:
                roots = catalogues[own].root(identity), catalogues[other].root(theirs[name])
                for catalogue in catalogues.values():
                    catalogue.join(*roots)


def _answers(packed: bytes) -> np.ndarray:
    old = np.frombuffer(zlib.decompress(packed), _ANSWER)
    answers = np.zeros(len(old), FILE_ANSWER)
    for name in _ANSWER.names or ():
        answers[name] = old[name]
    return answers


def _rows(database: sqlite3.Connection, table: str, class_id: int) -> list[tuple]:
    rows = database.execute(f"SELECT * FROM {table} WHERE class_id = ?", (class_id,))
    return [row[1:] for row in rows]
