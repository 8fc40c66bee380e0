"""What the names of files and quizzes say about each other."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Protocol, TypeVar

from livekt_core.text import fold, plain_words

_COPY_MARK = re.compile(r"(\s*\(\d{1,2}\)|[\s_-]+copy( \d+)?)$|^copy of ", re.IGNORECASE)
_PART = re.compile(r"\d+[-._]\d+[-._]\d+|\d+|[^\W\d_]+")  # a date is one part


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_File = TypeVar("_File", bound=_Named)
T = TypeVar("T")


def fold_title(title: str) -> str:
    """As `fold`, without what a browser or file manager adds to a second copy."""
    return fold(_COPY_MARK.sub("", title))


def copies_last(files: Iterable[_File]) -> list[_File]:
    """As given, but with "quiz (1).csv" after "quiz.csv": folders list the newer copy first."""
    copies = defaultdict(list)
    for file in files:
        copies[fold_title(PurePath(file.name).stem)].append(file)
    return [
        file
        for group in copies.values()
        for file in sorted(group, key=lambda copy: (len(copy.name), copy.name))
    ]


def numbered_in_order(files: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """As given, but with "Week 9" before "Week 10": folders list them the other way round.

    Only names that are alike up to a number change places, and only with each other.
    """
    named = [(_PART.findall(fold_title(PurePath(name(file)).stem)), file) for file in files]
    for depth in range(max((len(parts) for parts, _ in named), default=0)):
        series = defaultdict(list)
        for place, (parts, _) in enumerate(named):
            if depth < len(parts) and parts[depth].isdecimal():
                series[*parts[:depth]].append(place)
        for places in series.values():
            ordered = sorted((named[place] for place in places), key=lambda it: int(it[0][depth]))
            for place, one in zip(places, ordered, strict=True):
                named[place] = one
    return [file for _, file in named]


def is_related(title: str, other: str) -> bool:
    """As "Week 1 v2" is to "Week 1", though not "Fractions 2" to "Fractions"."""
    short, long = sorted((plain_words(fold_title(one)) for one in (title, other)), key=len)
    return (
        bool(short) and long[: len(short)] == short and not "".join(long[len(short) :]).isdecimal()
    )
