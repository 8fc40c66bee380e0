"""Comparing and choosing names for students and quizzes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import count
from pathlib import PurePath
from typing import Protocol, TypeVar

_COPY_MARK = re.compile(r"(\s*\(\d{1,2}\)|[\s_-]+copy( \d+)?)$|^copy of ", re.IGNORECASE)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_File = TypeVar("_File", bound=_Named)


def fold(text: str) -> str:
    """`text` without the differences of case, spacing and encoding that typing brings."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def fold_name(name: str) -> str:
    """As `fold`, with "Last, First" turned round."""
    last, _, first = name.partition(",")
    return fold(f"{first} {last}")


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


def unused(name: str, taken: Container[str]) -> str:
    """`name`, numbered if need be."""
    if name not in taken:
        return name
    return next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
