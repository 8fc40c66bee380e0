"""Everything that can be done with saved classes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from livekt_core.importing.imported import Imported
from livekt_core.importing.merging import pass_mark_of
from livekt_core.importing.merging.gradebook import check_pass_mark, people_in
from livekt_core.importing.merging.names import fold
from livekt_core.importing.merging.records import Corrections
from livekt_core.log import DEFAULT_PASS_MARK, Log
from livekt_core.store import personal_data
from livekt_core.store.contents import Contents
from livekt_core.store.database import StoreError, blank, compact, reading, writing
from livekt_core.store.folder import data_folder
from livekt_core.store.records import (
    FlagMark,
    ImportSummary,
    MergedStudent,
    PastImport,
    SavedClass,
)

MAX_NAME_LENGTH = 100
_EDITABLE_DETAILS = ("name", "section", "group")


class Store:
    """The classes saved in `folder`, by default the user's data folder.

    Each call is one transaction on its own connection, so threads and processes may share it.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / "classes.sqlite3"

    # Classes

    def classes(self) -> list[SavedClass]:
        """In order of name."""
        with reading(self.path) as database:
            ids = database.execute("SELECT id FROM classes").fetchall()
            found = [Contents(database, class_id).saved for (class_id,) in ids]
        return sorted(found, key=lambda saved: fold(saved.name))

    def create_class(self, name: str, pass_mark: float = DEFAULT_PASS_MARK) -> SavedClass:
        with writing(self.path) as database:
            return _new_class(database, name, pass_mark).saved

    def rename_class(self, class_id: int, name: str) -> None:
        with self._changing(class_id) as contents:
            name = _free_name(contents.database, name, class_id)
            contents.database.execute("UPDATE classes SET name = ? WHERE id = ?", (name, class_id))

    def set_pass_mark(self, class_id: int, pass_mark: float) -> None:
        with self._changing(class_id) as contents:
            _set_pass_mark(contents, pass_mark)

    def delete_class(self, class_id: int) -> None:
        with self._changing(class_id) as contents:
            contents.rows("DELETE FROM classes WHERE id = ?")
        compact(self.path)

    def load(self, class_id: int) -> Log:
        with self._reading(class_id) as contents:
            return contents.log()

    def last_open(self) -> int | None:
        with reading(self.path) as database:
            return database.execute("SELECT max(id) FROM classes WHERE last_open").fetchone()[0]

    def remember_open(self, class_id: int) -> None:
        with writing(self.path) as database:
            database.execute("UPDATE classes SET last_open = (id = ?)", (class_id,))

    def context_classes(self, class_id: int) -> list[int]:
        """The other classes that this one's forecasts may draw on."""
        with self._reading(class_id) as contents:
            rows = contents.rows("SELECT other_id FROM context_classes WHERE class_id = ?")
        return [other for (other,) in rows]

    def set_context_classes(self, class_id: int, others: Iterable[int]) -> None:
        with self._changing(class_id) as contents:
            contents.rows("DELETE FROM context_classes WHERE class_id = ?")
            for other in set(others) - {class_id}:
                existing = "SELECT ?, id FROM classes WHERE id = ?"
                contents.rows(f"INSERT INTO context_classes {existing}", other)

    # Imports

    def preview(
        self,
        class_id: int | None,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
    ) -> ImportSummary:
        """What `add` would do, or without a class, what `add_as_class` would."""
        if class_id is None:
            with blank() as database:
                return ImportSummary(_new_class(database, "New", 1).outcomes(files, corrections))
        with self._reading(class_id) as contents:
            return ImportSummary(contents.outcomes(files, corrections))

    def share_known(self, class_id: int, files: Sequence[Imported]) -> float:
        """The largest share of any one file's students who seem to be in the class already."""
        with self._reading(class_id) as contents:
            register = contents.register()
        return max(register.share_known(people_in(file), file.layout) for file in files)

    def add(
        self,
        class_id: int,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
        pass_mark: float | None = None,
    ) -> ImportSummary:
        """Add all of `files` or none. `corrections`, if any, has an entry for each."""
        with self._changing(class_id) as contents:
            if pass_mark is not None:
                _set_pass_mark(contents, pass_mark)
            return contents.add(files, corrections)

    def add_as_class(
        self,
        name: str,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
        pass_mark: float | None = None,
    ) -> tuple[SavedClass, ImportSummary]:
        """Create a class and add `files` to it, so that a failure leaves no empty class."""
        with writing(self.path) as database:
            chosen = pass_mark_of(files) if pass_mark is None else pass_mark
            contents = _new_class(database, name, chosen)
            return contents.saved, contents.add(files, corrections)

    def remembered(self) -> dict[str, str]:
        """The corrections that were made to the latest saved file with each row of headings."""
        with reading(self.path) as database:
            return dict(database.execute("SELECT headings, choices FROM files ORDER BY id"))

    def imports(self, class_id: int) -> list[PastImport]:
        """Newest first."""
        with self._reading(class_id) as contents:
            return contents.imports()

    def undo(self, class_id: int, import_id: int) -> None:
        """Take one import out, and with it any change that it made to earlier answers."""
        with self._changing(class_id) as contents:
            if not contents.rows("SELECT 1 FROM imports WHERE class_id = ? AND id = ?", import_id):
                raise StoreError("That import has already been undone.")
            contents.rows("DELETE FROM imports WHERE class_id = ? AND id = ?", import_id)
            contents.drop_leftovers()
            contents.gradebook()  # refuses a class that this takes past the size limit
        compact(self.path)

    def quizzes(self, class_id: int) -> list[str]:
        with self._reading(class_id) as contents:
            return contents.quizzes()

    def rename_quiz(self, class_id: int, quiz: str, name: str) -> None:
        """Its questions keep their skills, and newer exports of it are still recognised."""
        with self._changing(class_id) as contents:
            contents.rename_quiz(quiz, _tidy_name(name, "quiz"))

    # Students

    def edit_students(self, class_id: int, edits: Mapping[str, Mapping[str, str]]) -> None:
        """Set the `name`, `section` or `group` of some students. Later files do not reset them."""
        with self._changing(class_id) as contents:
            _check_students(contents, *edits)
            for student, details in edits.items():
                for detail, value in details.items():
                    if detail not in _EDITABLE_DETAILS:
                        raise StoreError("Only a pupil's name, section and group can be edited.")
                    contents.rows(
                        "REPLACE INTO student_edits VALUES (?, ?, ?, ?)",
                        *(student, detail, value.strip()),
                    )

    def merge_students(self, class_id: int, student: str, into: str) -> None:
        """Count `student` as `into`, in later imports too, until `unmerge_student`."""
        with self._changing(class_id) as contents:
            _check_students(contents, student, into)
            if student == into:
                raise StoreError("Choose two different pupils to merge.")
            contents.rows("INSERT INTO merges VALUES (?, ?, ?)", student, into)

    def unmerge_student(self, class_id: int, student: str) -> None:
        with self._changing(class_id) as contents:
            contents.rows("DELETE FROM merges WHERE class_id = ? AND student = ?", student)
            contents.gradebook()  # refuses a class that this takes past the size limit

    def merged_students(self, class_id: int) -> list[MergedStudent]:
        with self._reading(class_id) as contents:
            names = {
                student: person.name
                for file in contents.files().values()
                for student, person in zip(file.students, file.people, strict=True)
            }
            merged = contents.merged()
        return [MergedStudent(one, names[one] or one, into) for one, into in merged.items()]

    def held_on(self, class_id: int, student: str) -> dict[str, list]:
        """Everything that a class holds on a student, ready for `json.dumps`."""
        with self._reading(class_id) as contents:
            _check_students(contents, student)
            return personal_data.held_on(contents, student)

    def same_student_elsewhere(self, class_id: int, student: str) -> dict[SavedClass, str]:
        """The other classes that seem to have this student, and their id in each."""
        with self._reading(class_id) as contents:
            return personal_data.same_student_elsewhere(contents, student)

    def erase_student(self, class_id: int, student: str) -> None:
        """Remove every trace of a student from a class and its history. This cannot be undone."""
        with self._changing(class_id) as contents:
            _check_students(contents, student)
            personal_data.erase(contents, student)
        compact(self.path)

    # Skills and flags

    def set_skills(self, class_id: int, skills: Mapping[str, str]) -> None:
        """Tag questions, named as in the log, with skills. Later files do not reset them."""
        with self._changing(class_id) as contents:
            contents.tag(skills)

    def flag_marks(self, class_id: int) -> list[FlagMark]:
        with self._reading(class_id) as contents:
            merged = contents.merged()
            rows = contents.rows(
                "SELECT student, flag, verdict, answers_seen FROM flag_marks WHERE class_id = ?"
            )
        return [FlagMark(*row) for row in rows if row[0] not in merged]

    def mark_flag(
        self, class_id: int, student: str, flag: str, verdict: str | None, answers_seen: int
    ) -> None:
        """Keep the teacher's latest verdict on a student's flag. None takes it back."""
        with self._changing(class_id) as contents:
            _check_students(contents, student)
            contents.rows(
                "DELETE FROM flag_marks WHERE class_id = ? AND student = ? AND flag = ?",
                *(student, flag),
            )
            if verdict is not None:
                contents.rows(
                    "INSERT INTO flag_marks VALUES (?, ?, ?, ?, ?)",
                    *(student, flag, verdict, int(answers_seen)),
                )

    @contextmanager
    def _reading(self, class_id: int) -> Iterator[Contents]:
        with reading(self.path) as database:
            yield Contents(database, class_id)

    @contextmanager
    def _changing(self, class_id: int) -> Iterator[Contents]:
        with writing(self.path) as database:
            contents = Contents(database, class_id)
            yield contents
            # A counter could repeat after a restore, and bring a cached log back to life.
            contents.rows("UPDATE classes SET revision = random() WHERE id = ?")


def _new_class(database: Connection, name: str, pass_mark: float) -> Contents:
    check_pass_mark(pass_mark)
    values = (_free_name(database, name), pass_mark)
    cursor = database.execute("INSERT INTO classes (name, pass_mark) VALUES (?, ?)", values)
    return Contents(database, cursor.lastrowid or 0)


def _tidy_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise StoreError(f"Give the {of} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _free_name(database: Connection, name: str, class_id: int | None = None) -> str:
    name = _tidy_name(name, "class")
    others = database.execute("SELECT name FROM classes WHERE id IS NOT ?", (class_id,)).fetchall()
    if any(fold(other) == fold(name) for (other,) in others):
        raise StoreError("You already have a class of that name. Choose another.")
    return name


def _set_pass_mark(contents: Contents, pass_mark: float) -> None:
    check_pass_mark(pass_mark)
    update = "UPDATE classes SET pass_mark = ? WHERE id = ?"
    contents.database.execute(update, (pass_mark, contents.id))


def _check_students(contents: Contents, *students: str) -> None:
    if not set(students) <= contents.students() - set(contents.merged()):
        raise StoreError("That pupil is no longer in this class. Reload the page to see who is.")
