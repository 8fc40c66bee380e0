"""Which class a file is of, by its pupils."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from livekt_core.gradebook.adding import Adder
from livekt_core.gradebook.arrival import unplaced
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.placing import Corrections
from livekt_core.gradebook.who_is_who import is_register_number
from livekt_core.records import Imported


class Fit(NamedTuple):
    """The `share` of a file's pupils who seem to be in a class."""

    share: float
    is_possible: bool
    is_sure: bool


def fit(adder: Adder, file: Imported) -> Fit:
    """Any two classes have the same register numbers, and may have a few first names in common."""
    people = unplaced(replace(file, answers=file.answers[:0]))
    matches, roster = adder.matches(people, {}), adder.book.students
    known = [
        one
        for one in people.people
        if (match := matches[one.key]).student
        or match.is_open
        or any(not it.differ for it in match.candidates)
    ]
    share = len(known) / max(len(matches), 1)
    has_names = any(it.name or it.email for it in roster.values())
    by_number = all(
        is_register_number(one.id or one.key) and not (has_names and (one.name or one.email))
        for one in known
    )
    by_first_name = all(one.name.isalpha() and not (one.email or one.id) for one in known)
    is_weak = by_number or (by_first_name and share < 0.75)
    return Fit(share, share >= 0.5, share >= 0.5 and not is_weak)


def into_classes(files: Sequence[Imported]) -> list[int]:
    """A number from 0 for each. The fullest go first, since they can tie the others together."""
    classes: list[Adder] = []
    numbers = {}
    for file in sorted(files, key=lambda one: -(one.students != "").sum().sum()):
        fits = [fit(adder, file) for adder in classes]
        shares = [one.share * one.is_sure for one in fits]
        if not any(shares):
            shares.append(1)
            classes.append(Adder(Gradebook(), suggests=True))
        numbers[file] = shares.index(max(shares))
        people = replace(file, answers=file.answers[:0], is_export=False)
        classes[numbers[file]].add(people, Corrections())
    in_order = list(dict.fromkeys(numbers[file] for file in files))
    return [in_order.index(numbers[file]) for file in files]
