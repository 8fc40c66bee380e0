"""Comparing and choosing names for students and quizzes."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

_COPY_MARK = re.compile(r"(\s*\(\d{1,2}\)|[\s_-]+copy( \d+)?)$|^copy of ", re.IGNORECASE)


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


def unused(name: str, taken: Container[str]) -> str:
    """`name`, numbered if need be."""
    if name not in taken:
        return name
    return next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
