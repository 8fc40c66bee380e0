"""What the names of files and quizzes say about each other."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import Protocol, TypeVar

from livekt_core.text import fold, plain_words

_COPY_MARK = re.compile(r"(\s*\(\d{1,2}\)|[\s_-]+copy( \d+)?)$|^copy of ", re.IGNORECASE)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_File = TypeVar("_File", bound=_Named)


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


def is_related(title: str, other: str) -> bool:
    """As "Week 1 v2" is to "Week 1", though not "Fractions 2" to "Fractions"."""
    short, long = sorted((plain_words(fold_title(one)) for one in (title, other)), key=len)
    return (
        bool(short) and long[: len(short)] == short and not "".join(long[len(short) :]).isdecimal()
    )
