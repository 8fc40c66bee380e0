"""The one rule for when two names, questions, skills or titles are the same."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Unicode counts these as letters of their own, but a keyboard without them does not.
_STROKED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Equal for texts that are the same: case, spacing, width and apostrophes do not count.

    Accents and superscripts do. Hà and Hạ are two pupils, and x² is not x2.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", half_width(text)).replace("’", "'")
    return " ".join(text.casefold().split())


def one_spelling(texts: list[str]) -> list[str]:
    """`texts`, with the first spelling of those that are the same."""
    whole = "".join(texts)
    if whole.isascii() and whole.lower() == whole and " " not in whole:
        return texts
    spellings: dict[str, str] = {}
    return [spellings.setdefault(fold(text), text) for text in texts]


def half_width(text: str) -> str:
    """`text` with the full-width letters, digits and brackets of East Asian keyboards as ASCII."""
    return text.translate(_HALF_WIDTH)


def plain(text: str) -> str:
    """`text` without case, accents or an emoji's colour. It is for searching, not for matching."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    bare = "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")
    return bare.translate(_STROKED)


def plain_words(text: str) -> list[str]:
    return _WORD.findall(plain(text))


def unused(name: str, taken: Container[str]) -> str:
    """`name`, numbered if need be."""
    if name not in taken:
        return name
    return next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
