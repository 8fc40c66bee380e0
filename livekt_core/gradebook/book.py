"""One class: its files, the decisions made about them, and the results that follow."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from livekt_core.gradebook.catalogue import Catalogue, new_identity
from livekt_core.gradebook.entries import ANY_QUIZ, Change, FlagVerdict, Import, Person, PlacedFile
from livekt_core.gradebook.results import Results, Texts
from livekt_core.log import DEFAULT_PASS_MARK, QuestionDetails


class Details(NamedTuple):
    name: str = ""
    email: str = ""
    section: str = ""
    group: str = ""


@dataclass
class Gradebook:
    """`results` and `students` follow from the rest, and `recount` works them out afresh.

    - `merges`: from a student to the one that the teacher says they are
    - `edits`: what the teacher has typed, by student and detail
    """

    pass_mark: float = DEFAULT_PASS_MARK
    imports: list[Import] = field(default_factory=list)
    files: list[PlacedFile] = field(default_factory=list)
    catalogue: Catalogue = field(default_factory=Catalogue)
    merges: dict[str, str] = field(default_factory=dict)
    edits: dict[tuple[str, str], str] = field(default_factory=dict)
    flag_verdicts: list[FlagVerdict] = field(default_factory=list)
    students: dict[str, Details] = field(default_factory=dict)
    results: Results = field(default_factory=Results)

    def merged(self) -> dict[str, str]:
        """Each merged student, and the one at the end of their chain of merges."""
        ends = {}
        for student, end in self.merges.items():
            for _ in self.merges:
                end = self.merges.get(end, end)
            ends[student] = end
        return ends

    def aliases(self, student: str) -> set[str]:
        return {student, *(alias for alias, into in self.merged().items() if into == student)}

    def roster(self) -> dict[str, Details]:
        """The students who count, with what their aliases and the teacher add."""
        roster = dict(self.students)
        for alias, student in self.merged().items():
            both = zip(roster[student], roster.pop(alias), strict=True)
            roster[student] = Details._make(own or other for own, other in both)
        for (student, detail), value in self.edits.items():
            if student in roster:
                roster[student] = roster[student]._replace(**{detail: value})
        return roster

    def numbered(self, file: PlacedFile) -> np.ndarray:
        return self.results.numbered(file, self.merged(), self.catalogue.leaders())

    def versions(self) -> dict[str, str]:
        """By id, those of the attempts from a site that no file has since changed."""
        fetched = [file for file in self.files if file.origin.site]
        attempts = self.results.attempts
        is_overruled = ~np.isin(attempts["changed_by"], [file.import_id for file in fetched])
        overruled = set(
            map(str, np.unique(attempts["source_id"][is_overruled & (attempts["drawn"] != 0)]))
        )
        versions = (pair for file in fetched for pair in file.origin.versions.items())
        return {id_: version for id_, version in versions if id_ not in overruled}

    def next_quiz(self) -> int:
        used = [*self.catalogue.titles, *(quiz for file in self.files for quiz in file.quizzes)]
        return 1 + max(used, default=ANY_QUIZ)

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back the files that are added from now on."""
        files, students, attempts = len(self.files), dict(self.students), self.results.attempts
        titles, questions = dict(self.catalogue.titles), dict(self.catalogue.questions)
        texts = len(self.results.texts)

        def take_back() -> None:
            del self.files[files:]
            self.students, self.catalogue = students, Catalogue(titles, questions)
            self.results = Results(attempts, Texts(islice(self.results.texts, texts)))

        return take_back

    def include(self, file: PlacedFile) -> Change:
        """Add a file whose questions and quizzes are in the catalogue."""
        self.files.append(file)
        return self._count([file])[0]

    def recount(self) -> None:
        """After a file has gone, or students or questions have been joined or parted."""
        self.students, self.results = {}, Results()
        for identity in self.catalogue.questions:
            self.catalogue.change(identity, **QuestionDetails()._asdict())
        self._count(self.files)

    def undo(self, import_id: int) -> None:
        """Take one import out, and with it any change that it made to earlier answers."""
        self.files = [file for file in self.files if file.import_id != import_id]
        [undone] = [one for one in self.imports if one.id == import_id]
        if undone.earlier_pass_mark is not None:
            self._take_back_pass_mark(import_id, undone.earlier_pass_mark)
        self.drop_leftovers()

    def unshare(self, quiz: int) -> None:
        """Give a quiz's questions roots that no other class has."""
        for identity in self.catalogue.by_home().get(quiz, ()):
            self.catalogue.join(identity, new_identity())

    def set_pass_mark(self, pass_mark: float) -> None:
        """No undo takes this one back."""
        if pass_mark != self.pass_mark:
            self.pass_mark = pass_mark
            self.imports = [one._replace(earlier_pass_mark=None) for one in self.imports]

    def drop_leftovers(self) -> None:
        """Forget students and questions that no file has, since nobody could erase them later."""
        students = {student for file in self.files for student in file.students}
        heirs: dict[str, str] = {}
        merges = {}
        for student, end in self.merged().items():
            if student in students:
                into = self.merges[student]
                end = end if end in students else heirs.setdefault(end, student)
                merges[student] = into if into in students and end not in heirs.values() else end
        self.merges = {student: into for student, into in merges.items() if student != into}
        self.edits = {key: value for key, value in self.edits.items() if key[0] in students}
        self.flag_verdicts = [mark for mark in self.flag_verdicts if mark.student in students]
        import_ids = {file.import_id for file in self.files}
        self.imports = [one for one in self.imports if one.id in import_ids]
        self.catalogue.keep_only([one for file in self.files for one in file.asked])
        self.recount()

    def _take_back_pass_mark(self, import_id: int, earlier: float) -> None:
        for place, later in enumerate(self.imports):
            if later.id > import_id and later.earlier_pass_mark is not None:
                self.imports[place] = later._replace(earlier_pass_mark=earlier)
                return
        self.pass_mark = earlier

    def _count(self, files: Iterable[PlacedFile]) -> list[Change]:
        catalogue, results = self.catalogue, self.results
        merged, leaders, tags = self.merged(), catalogue.leaders(), catalogue.tags()
        tagged = results.texts.numbers(it for it in leaders.values() if catalogue.root(it) in tags)
        changes = []
        for file in files:
            changes.append(results.add(results.numbered(file, merged, leaders), tagged))
            for student, person in zip(file.students, file.people, strict=True):
                known = self.students.get(student, Details())
                known = (
                    known._replace(name="", email="")
                    if file.origin.site and person.email
                    else known
                )
                self.students[student] = _updated(known, person)
            for asked in file.asked:
                catalogue.describe(leaders[asked.drawn or asked.question], asked)
        return changes


def names_of(roster: Mapping[str, Details]) -> dict[str, str]:
    return {student: details.name or student for student, details in roster.items()}


def _updated(known: Details, person: Person) -> Details:
    """The first name and e-mail, unless a site has newer, and the latest section and group."""
    is_stand_in = known.name in ("", known.email, person.id) and person.name
    return Details(
        person.name if is_stand_in else known.name,
        known.email or person.email,
        person.section or known.section,
        person.group or known.group,
    )
