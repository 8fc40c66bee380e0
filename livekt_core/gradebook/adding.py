"""Adding a file to a class: the judgements, what is left to the teacher, and the effect."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.gradebook import exports, nicknames
from livekt_core.gradebook.arrival import aligned, unplaced
from livekt_core.gradebook.book import Details, Gradebook, names_of
from livekt_core.gradebook.entries import Change, PlacedFile
from livekt_core.gradebook.placing import Corrections, Placed, place
from livekt_core.gradebook.renaming import renamed
from livekt_core.gradebook.results import check_size
from livekt_core.gradebook.who_is_who import NAME, Evidence, Match, Register
from livekt_core.records import Imported
from livekt_core.text import unused


@dataclass(frozen=True)
class Outcome:
    """What one file does to a class. Whatever is open counts as new until it is decided.

    - `classmates`, `merged`, `titles`: the students, aliases and quizzes that were there before
    - `matches`: by the file's id for each person
    - `held_back`: the marks that it would take back, being a file that a later one has regraded
    """

    file: PlacedFile
    change: Change
    adds_something: bool
    classmates: dict[str, Details]
    merged: dict[str, str]
    titles: dict[int, str]
    matches: dict[str, Match]
    placed: Placed
    held_back: int

    @property
    def open_matches(self) -> list[str]:
        return [key for key, match in self.matches.items() if match.is_open]

    @property
    def is_open(self) -> bool:
        return bool(self.open_matches or self.placed.may_repeat or self.placed.open_rewordings)

    @property
    def likely_matches(self) -> dict[str, str]:
        """Newcomers who are like just one student. To save them as new would be a guess."""
        claims = Counter(it.student for match in self.matches.values() for it in match.candidates)
        return {
            key: match.candidates[0].student
            for key, match in self.matches.items()
            if len(match.candidates) == 1 == claims[match.candidates[0].student]
            and not (match.is_open or match.student or match.candidates[0].differ)
        }

    @property
    def quiz_titles(self) -> list[str]:
        return [self.titles.get(quiz, self.placed.placement.title) for quiz in self.file.quizzes]

    def check_nothing_is_offered(self) -> None:
        """For records that no teacher is looking over."""
        self.check_decided()
        for key, student in self.likely_matches.items():
            raise ChoiceNeededError(
                "A name is like a pupil's. Say who it is.", "pupils", [key, student]
            )

    def check_decided(self) -> None:
        name, names = self.file.name, names_of(self.classmates)

        def called(student: str) -> str:
            return f'"{names[student]}"' + f", {student}" * (student != names[student])

        for key in self.open_matches[:1]:
            [person] = [one for one in self.file.people if one.key == key]
            others = self.matches[key].candidates
            who = " or ".join(f"{called(one.student)} ({in_words(one)})" for one in others[:3])
            raise ChoiceNeededError(
                f'"{person.name or key}" in "{name}" could be {who}, or someone new. Say which.',
                "pupils",
                [key, *(one.student for one in others)],
            )
        if earlier := self.placed.may_repeat:
            likeness = earlier.likeness
            raise ChoiceNeededError(
                f'"{name}" has pupils and questions of "{earlier.file_name}", with '
                f"{likeness.changed:,} of {likeness.shared:,} marks different, so it could be that "
                "quiz regraded or new results. Say which.",
                "regraded",
                [name],
            )
        for one in self.placed.open_rewordings:
            raise ChoiceNeededError(
                f'"{one.label}" in "{name}" could be "{one.earlier_label}" reworded, or another '
                "question. Say whether its marks replace those.",
                "regraded",
                [name],
            )


def in_words(evidence: Evidence) -> str:
    """Such as "same e-mail, another name"."""
    same, other = (" and ".join(sorted(details)) for details in evidence[1:])
    return ", ".join(filter(None, [same and f"same {same}", other and f"another {other}"])) or (
        "a similar name"
    )


class Adder:
    """Adds files to `book`, one after another."""

    def __init__(self, book: Gradebook, import_id: int = 0, suggests: bool = False) -> None:
        """It `suggests` whom nicknames may stand for only where someone can answer."""
        self.book, self.register = book, Register(book)
        self._import_id, self._suggests = import_id, suggests

    def add(self, imported: Imported, corrections: Corrections) -> Outcome:
        book = self.book
        check_size(len(imported.answers))
        self._merge(corrections.merges)
        take_back, classmates = book.checkpoint(), book.roster()
        titles, questions = dict(book.catalogue.titles), dict(book.catalogue.questions)
        file = unplaced(imported, self._import_id)
        matches = self.matches(file, corrections.students, imported.is_export)
        file = replace(file, students=self._ids(file, matches))
        if imported.is_export and not (imported.quiz or corrections.placement):
            file, placed = exports.place(book, file, imported.identities, corrections.regraded)
        else:
            file, placed = place(book, file, corrections)
        is_repeat = placed.placement.repeats is not None
        file = aligned(book, file, is_repeat)

        if is_repeat and not imported.is_export:
            for key, student in renamed(book, file).items():
                others = [one for one in matches[key].candidates if one.student != student]
                found = Evidence(student, frozenset(["answers"]), frozenset([NAME]))
                matches[key] = Match(None, [found, *others], key not in corrections.students)

        has_news = self._has_news(file, imported.is_export)
        is_older = any(_is_copy(file, earlier) for earlier in book.files) and is_repeat
        change, held_back = book.include(file), 0
        if is_older and not (change.new or corrections.regraded):
            change, held_back = Change(0, 0, len(file.answers)), change.updated
            take_back()
        elif (
            change.new
            or change.updated
            or change.filled
            or has_news
            or questions != book.catalogue.questions
        ):
            self.register.enrol(file)
        else:
            take_back()
        before = classmates, book.merged(), titles
        return Outcome(file, change, file in book.files, *before, matches, placed, held_back)

    def _merge(self, merges: Mapping[str, str]) -> None:
        present = self.book.students.keys() - self.book.merges.keys()
        if merges := {one: into for one, into in merges.items() if {one, into} <= present}:
            self.book.merges |= merges
            self.book.recount()
            self.register = Register(self.book)

    def _has_news(self, file: PlacedFile, is_export: bool) -> bool:
        """Whether it says anything of pupils or tools' ids that would help with later files."""
        tool_ids = {"", *(one.tool_id for earlier in self.book.files for one in earlier.asked)}
        if not file.origin.versions.items() <= self.book.versions().items():
            return True
        return any(one.tool_id not in tool_ids for one in file.asked) or any(
            student not in self.book.students
            or not (is_export or self.register.has_seen(student, person, file))
            for student, person in zip(file.students, file.people, strict=True)
        )

    def matches(
        self, file: PlacedFile, chosen: Mapping[str, str | None], is_export: bool = False
    ) -> dict[str, Match]:
        chosen = {key: one for key, one in chosen.items() if key in file.students}
        twice = [one for one, count in Counter(chosen.values()).items() if one and count > 1]
        if twice:
            raise LogError(f'Two people in "{file.name}" cannot both be "{twice[0]}".')
        known: dict[str, str | None] = {}
        if is_export:
            known |= exports.own_students(self.book, file)
        for earlier in self.book.files:
            if file.origin.site and file.origin.site == earlier.origin.site:
                ids = zip((one.key for one in earlier.people), earlier.students, strict=True)
                known |= {key: student for key, student in ids if key in file.students}
            if file.digest and (earlier.digest, earlier.people) == (file.digest, file.people):
                known |= zip(file.students, earlier.students, strict=True)
        known = {key: one for key, one in known.items() if one not in chosen.values()}
        matches = self.register.match(file, known | chosen)
        matches |= {key: Match(one) for key, one in known.items() if key not in chosen}
        return self._with_suggestions(file, matches, chosen) if self._suggests else matches

    def _with_suggestions(
        self, file: PlacedFile, matches: dict[str, Match], chosen: Mapping[str, str | None]
    ) -> dict[str, Match]:
        holders = {
            self.register.counted_as(it.student): key for key, it in matches.items() if it.student
        }
        spellings = {
            student: names
            for student, names in self.register.spellings().items()
            if student not in holders or holders[student] in chosen
        }
        unmatched = [
            one for one in file.people if one.key in chosen or not matches[one.key].student
        ]
        for key, students in nicknames.suggestions(unmatched, spellings).items():
            listed = {one.student: one for one in matches[key].candidates}
            free = {one: Evidence(one) for one in students if holders.get(one, key) == key}
            matches[key] = matches[key]._replace(candidates=list((free | listed).values()))
        return matches

    def _ids(self, file: PlacedFile, matches: Mapping[str, Match]) -> list[str]:
        taken, students = set(self.book.students), []
        for person in file.people:
            students.append(matches[person.key].student or unused(person.key, taken))
            taken.add(students[-1])
        return students


def _is_copy(file: PlacedFile, earlier: PlacedFile) -> bool:
    """The same bytes, read in the same way."""
    is_same = bool(file.digest) and (file.digest, file.students) == (
        earlier.digest,
        earlier.students,
    )
    return is_same and np.array_equal(file.answers["score"], earlier.answers["score"])
