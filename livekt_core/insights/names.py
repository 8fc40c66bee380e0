"""What to call each student on screen."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

import pandas as pd

from livekt_core.importing.cells import words_in
from livekt_core.log import Log, as_meant
from livekt_core.text import plain


def display_names(log: Log, hidden: bool = False) -> pd.Series:
    """A different label for each student, by id, in alphabetical order of label."""
    labels = _aliases(log.roster.index) if hidden else _names(log.roster)
    return labels.sort_values(key=alphabetical, kind="stable")


def without_names(log: Log, classes: Iterable[Log]) -> Log:
    """`log` with a number for each response that names a student of `classes`."""
    rosters = [one.roster for one in classes]
    details = [text for roster in rosters for text in (*roster["name"], *roster["email"])]
    # A lone letter is more likely an option than an initial, and a number an answer than an id.
    words = {word for text in details for word in words_in(text.partition("@")[0])}
    words = {
        word for word in words if not word.isdecimal() and (len(word) > 1 or not word.isascii())
    }
    unspaced = [word for word in words if not word.isascii()]

    def names_someone(response: str) -> bool:
        is_inside = any(word in plain(response) for word in unspaced)
        return is_inside or not words.isdisjoint(words_in(response))

    responses = log.answers["response"]
    numbers: dict[str, int] = {}
    stand_ins = {
        response: f"(hidden {numbers.setdefault(as_meant(response), len(numbers) + 1)})"
        for response in filter(names_someone, responses.unique())
    }
    shown = responses.map(lambda response: stand_ins.get(response, response)).astype("str")
    return replace(log, answers=log.answers.assign(response=shown))


def _names(roster: pd.DataFrame) -> pd.Series:
    """Namesakes are numbered in the order of their ids, which is short enough for any chart."""
    names = roster["name"].sort_index()
    spelt = names.str.extract(r"^([^@\s]+)@\S+\.\w+$")[0]  # all that is known is an address
    names = names.mask(spelt.notna(), spelt.str.replace(r"[._]", " ", regex=True).str.title())
    names = names.mask(names.str.isdecimal(), "ID " + names)
    while (shared := names.duplicated(keep=False)).any():
        numbers = (names.groupby(names).cumcount() + 1).astype("str")
        names = names.mask(shared, names + " (" + numbers + ")")
    return names


def _aliases(students: pd.Index) -> pd.Series:
    """Numbers that do not follow the register, which pupils know, and stay as the class grows."""
    lowest = 100 if len(students) < 450 else 10 ** len(str(len(students)))
    choices = 9 * lowest
    taken: dict[int, str] = {}
    for student in students:
        number = int.from_bytes(sha256(student.encode()).digest()) % choices
        while number in taken:
            number = (number + 1) % choices
        taken[number] = f"Pupil {lowest + number}"
    return pd.Series(list(taken.values()), index=students, dtype="str")


def alphabetical(labels: pd.Series) -> pd.Series:
    """A sort key that ignores case, files é under e, and puts 2 before 10."""
    plain = labels.str.normalize("NFKD").str.casefold()
    return plain.str.replace(r"\d+", lambda digits: digits[0].zfill(12), regex=True)
