"""Everything that can be done with saved classes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from livekt_core.gradebook import personal_data
from livekt_core.gradebook.adding import Adder, Outcome
from livekt_core.gradebook.as_log import as_log, check_pass_mark
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.entries import FlagVerdict
from livekt_core.gradebook.parallel import Twin
from livekt_core.gradebook.placing import Corrections
from livekt_core.gradebook.results import check_size
from livekt_core.gradebook.sorting import Fit, fit
from livekt_core.importing.combining import pass_mark_of
from livekt_core.log import DEFAULT_PASS_MARK, MAX_ANSWERS, Log, skills_spelt_alike
from livekt_core.records import Imported, Link
from livekt_core.store import imports, shelf
from livekt_core.store.contents import Contents
from livekt_core.store.database import blank, compact, reading, writing
from livekt_core.store.errors import REMEDY, DamagedStoreError, StoreError, explained
from livekt_core.store.folder import data_folder
from livekt_core.store.lists import UnsoundError
from livekt_core.store.records import (
    Fetched,
    ImportSummary,
    MergedStudent,
    Namesake,
    PastImport,
    SavedClass,
)
from livekt_core.store.sharing import Siblings
from livekt_core.text import fold, unused

MAX_NAME_LENGTH = 100
_EDITABLE_DETAILS = ("name", "section", "group")


class Store:
    """The classes saved in `folder`, by default the user's data folder.

    Each call is one transaction on its own connection, so threads and processes may share it.
    """

    def __init__(self, folder: Path | None = None, most_answers: int = MAX_ANSWERS) -> None:
        self.most_answers = most_answers  # in one class
        self.path = (folder or data_folder()) / "classes.sqlite3"

    # Classes

    def classes(self) -> list[SavedClass]:
        """In order of name."""
        classes, damage = self.sound_classes()
        if damage:
            raise DamagedStoreError(damage)
        return classes

    def sound_classes(self) -> tuple[list[SavedClass], str]:
        """Those that can be listed, and a message if there are others."""
        with reading(self.path) as database:
            sound, damaged = shelf.survey(database)
        damage = f"Part of {self.path} is damaged: {', '.join(damaged)}. {REMEDY}" * bool(damaged)
        return sorted((one.saved for one in sound), key=lambda saved: fold(saved.name)), damage

    def create_class(self, name: str, pass_mark: float = DEFAULT_PASS_MARK) -> SavedClass:
        return self.add_as_class(name, [], pass_mark=pass_mark)[0]

    def rename_class(self, class_id: int, name: str) -> None:
        with self._changing(class_id) as contents:
            contents.name = _free_name(contents.database, name, class_id)

    def set_pass_mark(self, class_id: int, pass_mark: float) -> None:
        check_pass_mark(pass_mark)
        with self._changing(class_id) as contents:
            contents.set_pass_mark(pass_mark)

    def delete_class(self, class_id: int) -> None:
        """It may be a damaged one."""
        with writing(self.path) as database:
            database.execute("DELETE FROM classes WHERE id = ?", (class_id,))
            shelf.seal(database)
        compact(self.path)

    def load(self, class_id: int) -> Log:
        with self._reading(class_id) as contents:
            return as_log(contents)

    def last_open(self) -> int | None:
        with reading(self.path) as database:
            query = "SELECT max(id) FROM classes JOIN shelf ON id = last_open"
            return database.execute(query).fetchone()[0]

    def remember_open(self, class_id: int) -> None:
        if self.last_open() != class_id:
            with writing(self.path) as database:
                database.execute("UPDATE shelf SET last_open = ?", (class_id,))

    def context_classes(self, class_id: int) -> list[int]:
        """The other classes that this one's forecasts may draw on."""
        with self._reading(class_id) as contents:
            return [one for one in shelf.class_ids(contents.database) if one in contents.context]

    def set_context_classes(self, class_id: int, others: Iterable[int]) -> None:
        """They are taken to do the same work, so quizzes of the same title are shared."""
        with self._changing(class_id) as contents:
            earlier = set(contents.context)
            contents.context = sorted(
                {*others} & {*shelf.class_ids(contents.database)} - {class_id}
            )
            siblings = Siblings(contents)
            siblings.share_sure(with_classes=set(contents.context) - earlier)
            siblings.save()

    # Imports

    def preview(
        self,
        class_id: int | None,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
        new_name: str = "",
    ) -> ImportSummary:
        """What `add` would do, or without a class, what `add_as_class` would."""
        for file in files:
            check_size(len(file.answers), self.most_answers)
        if class_id is not None:
            with self._reading(class_id) as contents:
                return imports.try_adding(contents, Siblings(contents), files, corrections)
        with blank() as scratch, self._reading_if_sound() as database:
            contents = Contents.create(scratch, new_name, Gradebook(), class_id=0)
            return imports.try_adding(contents, Siblings(contents, database), files, corrections)

    def fits(self, files: Sequence[Imported]) -> dict[int, list[Fit]]:
        """By class, how well the students of each file fit it."""
        with self._reading_if_sound() as database:
            classes = shelf.survey(database, "files", "students", "edits", "merges").sound
        adders = {one.id: Adder(one, suggests=True) for one in classes}
        return {id_: [fit(adder, file) for file in files] for id_, adder in adders.items()}

    def add(
        self,
        class_id: int,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
        pass_mark: float | None = None,
        link: Link | None = None,
    ) -> ImportSummary:
        """Add all of `files` or none. `corrections`, if any, has an entry for each."""
        with self._changing(class_id) as contents:
            if link:
                contents.links = [link]
            return imports.add(contents, files, corrections, pass_mark, self.most_answers)

    def add_as_class(
        self,
        name: str,
        files: Sequence[Imported],
        corrections: Sequence[Corrections] = (),
        pass_mark: float | None = None,
        link: Link | None = None,
    ) -> tuple[SavedClass, ImportSummary]:
        """Create a class and add `files` to it, so that a failure leaves no empty class."""
        pass_mark = pass_mark_of(files) if pass_mark is None else pass_mark
        with writing(self.path) as database:
            contents = Contents.create(database, _free_name(database, name), Gradebook(pass_mark))
            contents.links = [link] if link else []
            summary = imports.add(contents, files, corrections, pass_mark, self.most_answers)
            contents.save()
            shelf.seal(database)
        return contents.saved, summary

    def load_with(self, class_id: int, files: Sequence[Imported]) -> tuple[Log, list[Outcome]]:
        """The class with `files`, in which whatever is open counts as new. Nothing is saved."""
        with self._reading(class_id) as contents:
            adder = Adder(contents, suggests=True)
            outcomes = [adder.add(file, Corrections()) for file in files]
            return as_log(contents), outcomes

    def remembered(self) -> dict[str, str]:
        """The corrections that were made to the latest saved file with each row of headings."""
        kept = []
        with self._reading_if_sound() as database:
            for contents in shelf.survey(database).sound:
                with suppress(UnsoundError):
                    kept += contents.remembered()
        return dict(remembered for _, remembered in sorted(kept, key=lambda pair: pair[0]))

    def imports(self, class_id: int) -> list[PastImport]:
        """Newest first."""
        with self._reading(class_id) as contents:
            return contents.past_imports()

    def undo(self, class_id: int, import_id: int) -> None:
        """Take one import out, and with it any change that it made to earlier answers."""
        with self._changing(class_id) as contents:
            if all(one.id != import_id for one in contents.imports):
                raise StoreError("That import has already been undone.")
            contents.undo(import_id)
        compact(self.path)

    # Moodle

    def links(self) -> dict[int, Link]:
        with self._reading_if_sound() as database:
            return {
                it.id: link for it in shelf.survey(database, "links").sound for link in it.links
            }

    def unlink(self, class_id: int) -> None:
        with self._changing(class_id) as contents:
            contents.links = []

    def fetched(self, class_id: int) -> Fetched:
        with self._reading(class_id) as contents:
            return Fetched(contents.versions(), set(contents.erased))

    # Quizzes and questions, named as in the log

    def quizzes(self, class_id: int) -> list[str]:
        """Their titles, oldest first."""
        with self._reading(class_id) as contents:
            return list(contents.catalogue.titles.values())

    def rename_quiz(self, class_id: int, quiz: str, name: str) -> None:
        name = _tidy_name(name, "quiz")
        with self._changing(class_id) as contents:
            titles, number = contents.catalogue.titles, _quiz(contents, quiz)
            if any(fold(its) == fold(name) for other, its in titles.items() if other != number):
                raise StoreError("The class already has a quiz of that name. Choose another.")
            titles[number] = name

    def twins(self, class_id: int, quiz: str) -> list[Twin]:
        """The quizzes of other classes that this one could be."""
        with self._reading(class_id) as contents:
            return Siblings(contents).twins([_quiz(contents, quiz)])

    def share_quiz(self, class_id: int, twin: Twin) -> None:
        with self._changing(class_id) as contents:
            siblings = Siblings(contents)
            if twin not in siblings.twins([twin.quiz]):
                raise StoreError("Those quizzes have changed. Reload the page.")
            siblings.share(twin)
            siblings.save()

    def sharers(self, class_id: int) -> dict[str, list[str]]:
        """By title, the other classes that have a quiz's questions."""
        with self._reading(class_id) as contents:
            return Siblings(contents).sharers()

    def unshare_quiz(self, class_id: int, quiz: str) -> None:
        with self._changing(class_id) as contents:
            contents.unshare(_quiz(contents, quiz))

    def join_questions(self, class_id: int, question: str, into: str) -> None:
        """Count `question` as `into`, in later imports too, until `split_question`."""
        with self._changing(class_id) as contents:
            if question == into:
                raise StoreError("Choose two different questions to join.")
            contents.catalogue.join(*_identities(contents, [question, into]))
            contents.recount()

    def joined_questions(self, class_id: int) -> dict[str, tuple[str, str]]:
        """By identity, the name of each that counts as another, and that one's."""
        with self._reading(class_id) as contents:
            catalogue = contents.catalogue
        names = catalogue.names()
        return {
            one: (catalogue.full_name(one), names[leader])
            for one, leader in catalogue.leaders().items()
            if one != leader
        }

    def split_question(self, class_id: int, identity: str) -> None:
        with self._changing(class_id) as contents:
            if identity in contents.catalogue.questions:
                contents.catalogue.change(identity, same_as="")
                contents.recount()

    def judge_key(self, class_id: int, question: str, verdict: str, true_key: str = "") -> None:
        """`verdict` is `CHECKED`, `LEFT_OUT`, or empty to go back to the files' own marks."""
        with self._changing(class_id) as contents:
            [identity] = _identities(contents, [question])
            contents.catalogue.change(identity, verdict=verdict, true_key=true_key)

    def judged_keys(self, class_id: int) -> dict[str, tuple[str, str]]:
        """By question, the verdict and any true key."""
        with self._reading(class_id) as contents:
            catalogue = contents.catalogue
        found = {name: catalogue.questions[one] for one, name in catalogue.names().items()}
        return {name: (one.verdict, one.true_key) for name, one in found.items() if one.verdict}

    def set_skills(self, class_id: int, skills: Mapping[str, str]) -> None:
        """Tag questions, here and in any class that shares them. Later files do not reset them."""
        with self._changing(class_id) as contents:
            roots = map(contents.catalogue.root, _identities(contents, skills))
            answers = as_log(contents).answers
            # "fractions" is the "Fractions" of other questions, and not a second skill.
            others = answers.loc[~answers["question"].isin(skills), "skill"].unique().tolist()
            spelt = skills_spelt_alike([*others, *map(str.strip, skills.values())])[len(others) :]
            siblings = Siblings(contents)
            siblings.tag(dict(zip(roots, spelt, strict=True)))
            siblings.save()

    # Students

    def edit_students(self, class_id: int, edits: Mapping[str, Mapping[str, str]]) -> None:
        """Set the `name`, `section` or `group` of some students. Later files do not reset them."""
        with self._changing(class_id) as contents:
            _check_students(contents, *edits)
            for student, details in edits.items():
                for detail, value in details.items():
                    if detail not in _EDITABLE_DETAILS:
                        raise StoreError("Only a pupil's name, section and group can be edited.")
                    contents.edits[student, detail] = value.strip()

    def merge_students(self, class_id: int, student: str, into: str) -> None:
        """Count `student` as `into`, in later imports too, until `unmerge_student`."""
        with self._changing(class_id) as contents:
            _check_students(contents, student, into)
            if student == into:
                raise StoreError("Choose two different pupils to merge.")
            contents.merges[student] = into
            contents.recount()

    def unmerge_student(self, class_id: int, student: str) -> None:
        with self._changing(class_id) as contents:
            contents.merges.pop(student, None)
            contents.recount()

    def merged_students(self, class_id: int) -> list[MergedStudent]:
        with self._reading(class_id) as contents:
            return [
                MergedStudent(one, contents.students[one].name or one, into)
                for one, into in contents.merged().items()
            ]

    def held_on(self, class_id: int, student: str) -> dict[str, list]:
        """Everything that a class holds on a student, ready for `json.dumps`."""
        with self._reading(class_id) as contents:
            _check_students(contents, student)
            return personal_data.held_on(contents, student)

    def namesakes_elsewhere(self, class_id: int, student: str) -> list[Namesake]:
        with self._reading(class_id) as contents:
            _check_students(contents, student)
            return [
                Namesake(other.saved, one, roster[one].name or one, roster[one].email)
                for other in shelf.others(contents, "students", "merges", "edits")
                if (roster := other.roster())
                for one in personal_data.namesakes(contents, student, other)
            ]

    def titles_naming(self, class_id: int, student: str) -> dict[str, tuple[str, bool]]:
        """Titles with part of their name: what each would become, and whether it has it all."""
        with self._reading(class_id) as contents:
            _check_students(contents, student)
            return personal_data.titles_naming(contents, student, contents.name)

    def erase_student(
        self, class_id: int, student: str, titles: Collection[str] | None = None
    ) -> None:
        """Remove a student from a class and its history. This cannot be undone.

        Their name also goes from `titles`, which by default are those that have all of it.
        """
        with self._changing(class_id) as contents:
            _check_students(contents, student)
            naming = personal_data.titles_naming(contents, student, contents.name)
            if titles is None:
                titles = [title for title, (_, has_all) in naming.items() if has_all]
            if contents.name in titles and contents.name in naming:
                taken = {one.name for one in shelf.others(contents)}
                contents.name = unused(naming[contents.name][0], taken)
            contents.erased += personal_data.ids_at_sites(contents, student)
            personal_data.erase(contents, student, titles)
        compact(self.path)

    # Flags

    def flag_verdicts(self, class_id: int) -> list[FlagVerdict]:
        with self._reading(class_id) as contents:
            return [mark for mark in contents.flag_verdicts if mark.student not in contents.merges]

    def judge_flag(
        self, class_id: int, student: str, flag: str, verdict: str | None, answers_seen: int
    ) -> None:
        """Keep the teacher's latest verdict on a student's flag. None takes it back."""
        with self._changing(class_id) as contents:
            _check_students(contents, student)
            contents.flag_verdicts = [
                one for one in contents.flag_verdicts if one[:2] != (student, flag)
            ]
            if verdict is not None:
                contents.flag_verdicts.append(
                    FlagVerdict(student, flag, verdict, int(answers_seen))
                )

    @contextmanager
    def _reading(self, class_id: int) -> Iterator[Contents]:
        with (
            reading(self.path) as database,
            explained(self.path, shelf.name_of(database, class_id)),
        ):
            yield Contents(database, class_id)

    @contextmanager
    def _reading_if_sound(self) -> Iterator[Connection]:
        """For help from other classes, which a new one can do without."""
        try:
            self.last_open()
        except DamagedStoreError:
            opened = blank()
        else:
            opened = reading(self.path)
        with opened as database:
            yield database

    @contextmanager
    def _changing(self, class_id: int) -> Iterator[Contents]:
        with (
            writing(self.path) as database,
            explained(self.path, shelf.name_of(database, class_id)),
        ):
            contents = Contents(database, class_id)
            yield contents
            contents.save()


def _tidy_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise StoreError(f"Give the {of} a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _free_name(database: Connection, name: str, class_id: int | None = None) -> str:
    name = _tidy_name(name, "class")
    if any(
        fold(it.name) == fold(name) and it.id != class_id for it in shelf.survey(database).sound
    ):
        raise StoreError("You already have a class of that name. Choose another.")
    return name


def _check_students(contents: Contents, *students: str) -> None:
    if not set(students) <= contents.students.keys() - contents.merges.keys():
        raise StoreError("That pupil is no longer in this class. Reload the page to see who is.")


def _quiz(contents: Contents, title: str) -> int:
    for number, its_title in contents.catalogue.titles.items():
        if its_title == title:
            return number
    raise StoreError("That quiz is no longer in this class. Reload the page.")


def _identities(contents: Contents, names: Iterable[str]) -> list[str]:
    known = {name: identity for identity, name in contents.catalogue.names().items()}
    try:
        return [known[name] for name in names]
    except KeyError:
        raise StoreError("The class's questions have changed. Reload and try again.") from None
