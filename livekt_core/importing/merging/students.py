"""Which student of the class each person in a file is.

A missed match costs the teacher one merge, while a wrong one mixes two children's results
unseen. So whatever is contradictory or could mean two students makes a new student.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from livekt_core.importing.merging.names import fold, fold_name, unused
from livekt_core.importing.merging.records import Person, PlacedFile

_SHORTEST_NICKNAME = 3
_WORD = re.compile(rf"[^\W\d_]{{{_SHORTEST_NICKNAME},}}")


class _Sighting(NamedTuple):
    """A person's details, folded for comparison, and the layout that they came in."""

    key: str
    name: str
    email: str
    id: str
    layout: str


class Register:
    """Everyone seen so far. `merged` maps a student to the one that the teacher says they are."""

    def __init__(self, merged: Mapping[str, str]) -> None:
        self._merged = merged
        self._sightings: dict[str, set[_Sighting]] = {}
        self._by_detail: defaultdict[str, set[str]] = defaultdict(set)
        self._last_time: dict[tuple[str, Person], str] = {}

    def enrol(self, file: PlacedFile) -> None:
        title = file.folded_title
        for student, person in zip(file.students, file.people, strict=True):
            self._note(student, _sighting(person, file.layout))
            self._last_time[title, person] = student

    def also_called(self, student: str, name: str) -> None:
        """Know a student by the name that the teacher has typed, too."""
        self._note(student, _sighting(Person(student, name, "", "", "", ""), layout=""))

    def identify(self, file: PlacedFile, chosen: Mapping[str, str | None]) -> list[str]:
        """The class's id for each person in `file`: as `chosen`, as last time, matched, or new."""
        title = file.folded_title
        as_last_time = {
            person.key: self._last_time[title, person]
            for person in file.people
            if (title, person) in self._last_time
        }
        known = self.recognise(file.people, file.layout, {**as_last_time, **chosen})
        taken = set(self._sightings)
        students = []
        for person in file.people:
            students.append(known.get(person.key) or unused(person.key, taken))
            taken.add(students[-1])
        return students

    def recognise(
        self, people: Sequence[Person], layout: str, chosen: Mapping[str, str | None]
    ) -> dict[str, str]:
        """The class's id, by key, for those of `people` who are in it already."""
        found = {key: student for key, student in chosen.items() if student in self._sightings}
        waiting = {one.key: _sighting(one, layout) for one in people if one.key not in chosen}
        # A file tells its own people apart, so no two of them may become one student.
        for rule in (_same_record, _same_email_and_name, _same_email, _same_id, _same_name):
            taken = set(found.values())
            claims = {key: self._only_match(seen, rule) for key, seen in waiting.items()}
            claimants = Counter(claims.values())
            for key, student in claims.items():
                if student is not None and student not in taken and claimants[student] == 1:
                    found[key] = student
                    del waiting[key]
        return found

    def guess(self, people: Sequence[Person], taken: Container[str | None]) -> dict[str, str]:
        """Whom nicknames like "ilsa_v" suggest, by key: for the teacher to confirm."""
        by_start = defaultdict(set)
        for student, sightings in self._sightings.items():
            if student not in self._merged and student not in taken:
                for word in {word for seen in sightings for word in _WORD.findall(seen.name)}:
                    for length in range(_SHORTEST_NICKNAME, len(word) + 1):
                        by_start[word[:length]].add(student)
        guesses = {}
        for person in people:
            parts = _WORD.findall(fold(person.name))
            fits = [by_start.get(part, set()) for part in parts]
            if fits and not person.email and len(fitting := set.intersection(*fits)) == 1:
                guesses[person.key] = fitting.pop()
        return guesses

    def share_known(self, people: Sequence[Person], layout: str) -> float:
        known = self.recognise(people, layout, {})
        guessed = self.guess(people, set(known.values()))
        return len(known | guessed) / max(len(people), 1)

    def _note(self, student: str, seen: _Sighting) -> None:
        self._sightings.setdefault(student, set()).add(seen)
        for detail in _details(seen):
            self._by_detail[detail].add(student)

    def _only_match(
        self, new: _Sighting, rule: Callable[[_Sighting, set[_Sighting]], bool]
    ) -> str | None:
        alike = {student for detail in _details(new) for student in self._by_detail.get(detail, ())}
        matches = sorted(student for student in alike if rule(new, self._sightings[student]))
        distinct = {self._merged.get(student, student) for student in matches}
        return matches[0] if len(distinct) == 1 else None


def _sighting(person: Person, layout: str) -> _Sighting:
    # A bare "student" column may hold any kind of detail.
    name = fold_name(person.name or ("" if person.email else person.id or person.key))
    if not any(character.isalpha() for character in name):
        name = ""
    return _Sighting(fold(person.key), name, fold(person.email), fold(person.id), layout)


def _details(seen: _Sighting) -> Iterable[str]:
    return filter(None, (seen.key, seen.name, seen.email, seen.id))


def _same_record(new: _Sighting, known: set[_Sighting]) -> bool:
    return new in known


def _same_email(new: _Sighting, known: set[_Sighting]) -> bool:
    return any(new.email and new.email == old.email for old in known)


def _same_email_and_name(new: _Sighting, known: set[_Sighting]) -> bool:
    """Tells apart twins who use a parent's address."""
    return _same_email(new, known) and any(new.name == old.name for old in known)


def _same_id(new: _Sighting, known: set[_Sighting]) -> bool:
    """Two tools may give one number to different students, so the rest must not disagree."""
    sharing = [old for old in known if (new.id or new.key) == (old.id or old.key)]
    if not sharing or not (new.id or any(old.id for old in sharing) or not new.name):
        return False
    names = {old.name for old in known if _is_named(old)}
    if _is_named(new) and new.name in names:
        return True
    if _other_email(new, known):
        return False
    respelt = any(
        old.layout == new.layout and set(old.name.split()) & set(new.name.split())
        for old in sharing
    )
    return respelt or not names or not _is_named(new)


def _same_name(new: _Sighting, known: set[_Sighting]) -> bool:
    """Each tool numbers students in its own way, so only ids from one layout can disagree."""
    ids = {old.id for old in known if old.id and old.layout == new.layout}
    other_id = bool(new.id and ids) and new.id not in ids
    named_so = any(new.name and new.name == old.name for old in known)
    return named_so and not other_id and not _other_email(new, known)


def _other_email(new: _Sighting, known: set[_Sighting]) -> bool:
    emails = {old.email for old in known if old.email}
    return bool(new.email and emails) and new.email not in emails


def _is_named(seen: _Sighting) -> bool:
    return seen.name not in ("", seen.id)
