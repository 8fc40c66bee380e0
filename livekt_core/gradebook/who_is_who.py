"""Which student of the class each person in a file is.

A wrong match mixes two children's results unseen. So a match is made unasked only where something
agrees, nothing disagrees, and nobody else fits as well. The rest is for the teacher.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.entries import Person, PlacedFile
from livekt_core.text import fold, plain_words

NAME, EMAIL, ID, SECTION, PLACE = "name", "e-mail", "id", "section", "place in the register"
_LONGEST_REGISTER_NUMBER = 3


class Evidence(NamedTuple):
    """The details on which a person and a `student` `agree` and `differ`.

    With none of either, their names are merely alike.
    """

    student: str
    agree: frozenset[str] = frozenset()
    differ: frozenset[str] = frozenset()


class Match(NamedTuple):
    """`student` is None for a newcomer. While it `is_open`, the file cannot be saved."""

    student: str | None = None
    candidates: Sequence[Evidence] = ()
    is_open: bool = False

    @property
    def link(self) -> tuple[str, str] | None:
        """One student with only the e-mail and one with only the name, whom a class list ties."""
        by_detail = {one.agree - {ID}: one.student for one in self.candidates if not one.differ}
        pair = [by_detail.get(frozenset([detail]), "") for detail in (EMAIL, NAME)]
        return (
            (pair[0], pair[1]) if self.is_open and len(self.candidates) == 2 and all(pair) else None
        )


class _Sighting(NamedTuple):
    """A person's details, folded. Ids and sections can disagree only within one `layout`."""

    name: str
    email: str
    id: str
    section: str
    place: str
    layout: str


@dataclass
class _Known:
    """Every way in which a student has been written. That is how decisions are remembered."""

    sightings: set[_Sighting] = field(default_factory=set)

    def evidence(self, student: str, new: _Sighting) -> Evidence:
        seen = self.sightings
        alike = [one for one in seen if one.layout == new.layout]
        names, ids = {one.name for one in seen}, {one.id for one in seen}
        # A bare column of logins is taken for names in one file and for ids in another.
        if new.name and new.name in ids:
            new = new._replace(name="", id=new.name)
        if new.id and new.id in names:
            names, ids = names - {new.id}, ids | {new.id}
        compared = {
            NAME: (new.name, names, names),
            EMAIL: (new.email, *[{one.email for one in seen}] * 2),
            ID: (new.id, ids, {one.id for one in alike}),
            SECTION: (new.section, set(), {one.section for one in alike}),
            PLACE: (new.place, *[{one.place for one in alike}] * 2),
        }
        agree = {detail for detail, (own, known, _) in compared.items() if own and own in known}
        differ = {
            detail
            for detail, (own, _, rivals) in compared.items()
            if own and own not in rivals and any(rivals) and detail not in agree
        }
        if agree != {NAME}:  # pupils move, so a section only tells namesakes apart
            differ.discard(SECTION)
        return Evidence(student, frozenset(agree), frozenset(differ))


class Register:
    """Everyone in a class, as its files and its teacher have written them."""

    def __init__(self, book: Gradebook) -> None:
        self._merged = book.merged()
        self._own: defaultdict[str, _Known] = defaultdict(_Known)
        self._with_aliases: defaultdict[str, _Known] = defaultdict(_Known)
        self._by_detail: defaultdict[str, set[str]] = defaultdict(set)
        # Aliases that have stood side by side in a file may do so again.
        self._side_by_side: defaultdict[str, list[set[str]]] = defaultdict(list)
        self._seen: set[tuple[str, Person, str]] = set()
        for file in book.files:
            self.enrol(file)
        for (student, detail), name in book.edits.items():
            if detail == "name" and name:
                self._note(student, _Sighting(_folded_name(name), *[""] * 5))

    def enrol(self, file: PlacedFile) -> None:
        for leader, aliases in self._by_leader(file.students if self._merged else ()).items():
            self._side_by_side[leader].append(aliases)
        for student, person in zip(file.students, file.people, strict=True):
            if (student, person, file.layout) not in self._seen:
                self._seen.add((student, person, file.layout))
                self._note(student, _sighting(person, file))

    def counted_as(self, student: str) -> str:
        return self._merged.get(student, student)

    def has_seen(self, student: str, person: Person, file: PlacedFile) -> bool:
        return _sighting(person, file) in self._own[student].sightings

    def spellings(self) -> dict[str, set[str]]:
        """Each student's names, and the part of their addresses that may spell one."""
        return {
            student: {one.name or one.email.partition("@")[0] for one in known.sightings} - {""}
            for student, known in self._with_aliases.items()
        }

    def match(self, file: PlacedFile, chosen: Mapping[str, str | None]) -> dict[str, Match]:
        """By the file's id for each person. Those in `chosen` are as the teacher says."""
        sightings = {person.key: _sighting(person, file) for person in file.people}
        evidence = {key: self._evidence(seen) for key, seen in sightings.items()}
        if moot := self._moot_details(sightings, evidence):
            blank = dict.fromkeys(moot, "")
            sightings = {key: seen._replace(**blank) for key, seen in sightings.items()}
            evidence = {key: self._evidence(seen) for key, seen in sightings.items()}

        decided = {key: one for key, one in chosen.items() if one is None or one in self._own}
        taken = {one for key, one in decided.items() if key in sightings}
        claims: defaultdict[str, dict[str, Evidence]] = defaultdict(dict)
        for key in sightings.keys() - decided.keys():
            if len(fits := _best(evidence[key])) == 1:
                claims[self._alias(fits[0].student, sightings[key])][key] = fits[0]
        # A file tells its own people apart, so no two of them may become one student.
        sure = {}
        for student, claimants in claims.items():
            best = _best(claimants.values())
            if len(best) == 1 and student not in taken:
                sure[next(key for key, one in claimants.items() if one is best[0])] = student
        for student, aliases in self._by_leader([*sure.values(), *filter(None, taken)]).items():
            if not any(aliases <= together for together in self._side_by_side[student]):
                sure = {key: one for key, one in sure.items() if one not in aliases}
        taken = {self.counted_as(one) for one in (*taken, *sure.values()) if one}

        matches = {}
        for key, seen in sightings.items():
            free = [one for one in evidence[key] if one.student not in taken]
            if key in sure:
                matches[key] = Match(sure[key])
            elif key in decided:
                own = [one for one in evidence[key] if one.student == decided[key]]
                matches[key] = Match(decided[key], list(dict.fromkeys([*own, *free])))
            else:
                matches[key] = Match(None, free, any(self._is_telling(one, seen) for one in free))
        return matches

    def _by_leader(self, students: Iterable[str]) -> dict[str, set[str]]:
        """The merged students who have several aliases among `students`."""
        groups = defaultdict(set)
        for student in students:
            groups[self.counted_as(student)].add(student)
        return {leader: aliases for leader, aliases in groups.items() if len(aliases) > 1}

    def _note(self, student: str, seen: _Sighting) -> None:
        self._own[student].sightings.add(seen)
        self._with_aliases[self.counted_as(student)].sightings.add(seen)
        for detail in filter(None, seen[:3]):
            self._by_detail[detail].add(self.counted_as(student))

    def _evidence(self, new: _Sighting) -> list[Evidence]:
        alike = {student for detail in new[:3] for student in self._by_detail.get(detail, ())}
        found = (self._with_aliases[student].evidence(student, new) for student in sorted(alike))
        return [one for one in found if one.agree]

    def _alias(self, student: str, new: _Sighting) -> str:
        """The answers go to the alias that fits, so that a merge can be taken back."""
        aliases = [student, *(alias for alias, into in self._merged.items() if into == student)]
        if len(aliases) == 1:
            return student
        fits = [self._own[alias].evidence(alias, new) for alias in aliases]
        return max(
            fits, key=lambda one: (bool(one.agree), -len(one.differ), len(one.agree))
        ).student

    @staticmethod
    def _moot_details(
        sightings: Mapping[str, _Sighting], evidence: Mapping[str, list[Evidence]]
    ) -> list[str]:
        """Those that the file itself shows to have changed wholesale, and so to say nothing."""
        named = [[one for one in found if NAME in one.agree] for found in evidence.values()]
        present = {one.student for found in named for one in found}
        moot = []
        if any(
            ID in one.agree and NAME in one.differ and one.student in present
            for key, found in evidence.items()
            if is_register_number(sightings[key].id)
            for one in found
        ) and any(ID in one.differ for found in named for one in found):
            moot.append("id")
        moved = sum(len(found) == 1 and SECTION in found[0].differ for found in named)
        return moot + ["section"] * (moved > max(2, len(sightings) / 2))

    def _is_telling(self, evidence: Evidence, new: _Sighting) -> bool:
        """Whether it is too much to pass over. Lists number their pupils from 1 by chance."""
        if len(evidence.differ - {SECTION, PLACE}) > len(evidence.agree):
            return False
        if evidence.agree != {ID} or not evidence.differ or not is_register_number(new.id):
            return True
        names = (one.name for one in self._with_aliases[evidence.student].sightings)
        return not set(plain_words(new.name)).isdisjoint(plain_words(" ".join(names)))


def _best(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Those with nothing against them, unless another has all the same for it and more."""
    fits = [one for one in evidence if not one.differ]
    return [one for one in fits if not any(one.agree < other.agree for other in fits)]


def _sighting(person: Person, file: PlacedFile) -> _Sighting:
    name, email, id_ = _folded_name(person.name), fold(person.email), fold(person.id)
    if name and not any(map(str.isalpha, name)):
        name, id_ = "", id_ or name
    if name in (email, id_):
        name = ""
    # Namesakes have their seat or section after the name. A row's number is no evidence.
    place = (
        person.key.removeprefix(person.name) if person.key.startswith(f"{person.name} (") else ""
    )
    if "@" in place or file.own_title in place:
        place = ""
    if not (name or email or id_):
        id_ = fold(person.key)
    return _Sighting(name, email, id_, fold(person.section), fold(place), file.layout)


def _folded_name(name: str) -> str:
    last, _, first = name.partition(",")
    return fold(f"{first} {last}")


def is_register_number(id_: str) -> bool:
    return id_.isdecimal() and len(id_) <= _LONGEST_REGISTER_NUMBER
