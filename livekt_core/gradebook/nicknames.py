"""Whom a nickname or a misspelling suggests. It is only ever offered to the teacher."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from livekt_core.gradebook.entries import Person
from livekt_core.text import plain_words

_SHORTEST, _MOST_OFFERED, _MOST_COMPARISONS = 3, 3, 20_000


def suggestions(
    people: Sequence[Person], spellings: Mapping[str, Collection[str]]
) -> dict[str, list[str]]:
    """By the file's id, the students of `spellings` whom "ilsa_v" or "Ilza Varnholt" may be."""
    by_start, by_name = defaultdict(set), defaultdict(set)
    for student, names in spellings.items():
        for words in map(_words, names):
            by_name[" ".join(sorted(words))].add(student)
            for word in words:
                for length in range(1, len(word) + 1):
                    by_start[word[:length]].add(student)
    first_names = [
        (words[0], one)
        for one, names in spellings.items()
        for words in map(_words, names)
        if words and len(words[0]) >= _SHORTEST
    ]
    may_compare = len(people) * len(by_name) <= _MOST_COMPARISONS
    found = {}
    for person in people:
        words = _words(person.name or person.email.partition("@")[0])
        if not words:
            continue
        name = " ".join(sorted(words))
        fitting = set(by_name.get(name, ()))
        if not fitting and max(map(len, words)) >= _SHORTEST:
            fitting = set.intersection(*(by_start.get(word, set()) for word in words))
        if not fitting and may_compare:  # a typing slip, or a name that has since grown
            close = [*get_close_matches(name, by_name, cutoff=0.85), *words]
            fitting = {student for one in close for student in by_name.get(one, ())}
        if not fitting and may_compare and len(words) == 1:  # "BigBen", or "Mase" for Mason
            fitting = {
                one for first, one in first_names if first in words[0] or first[:3] == words[0][:3]
            }
        if 0 < len(fitting) <= _MOST_OFFERED:
            found[person.key] = sorted(fitting)
    return found


def _words(name: str) -> list[str]:
    """Without the digits of "sam7", though "Pupil 7" keeps its number."""
    return [word.rstrip("0123456789") or word for word in plain_words(name)]
