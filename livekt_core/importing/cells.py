"""What the text of one cell says."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable

from livekt_core.text import half_width, plain_words

# Moodle writes '-0.5, so that no spreadsheet takes it for a formula.
NUMBER = r"(?:'?-|[+−])?(?:\d{1,20}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][-+]\d{1,2})?"

_NUMBER = re.compile(NUMBER)
_FRACTION = re.compile(rf"({NUMBER}) ?(?:/|⁄|out of|of|von|de|sur|su|van) ?({NUMBER})", re.I)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_TAG = re.compile(r"</?(?:[a-z]{1,10}|h\d)(?: [a-z-]+=[^<>]{0,500})? ?/?>")
_PICTURE = re.compile(r'<img [^<>]{0,500}?src="(?:[^"<>]{0,500}/)?([^"<>/]{1,60})"[^<>]{0,500}>')
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def tidy(text: str) -> str:
    """`text` without stray spaces, line breaks or invisible characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def tidy_all(texts: list[str]) -> list[str]:
    """`tidy` for each of `texts`. One look at them all shows whether that can be skipped."""
    whole = f"|{'|'.join(texts)}|"
    has_stray_space = " " in whole and any(stray in whole for stray in ("  ", " |", "| "))
    is_tidy = whole.isascii() and whole.isprintable() and not has_stray_space
    return texts if is_tidy else list(map(tidy, texts))


def without_markup(text: str) -> str:
    """A picture leaves its file's name. Text that is nothing but a tag is about that tag."""
    marked = _PICTURE.sub(r" [\1] ", text).replace("<sup>", "^")
    is_only_a_tag = _TAG.fullmatch(marked.strip()) and marked.strip()[1:3] not in ("br", "p>")
    return tidy(html.unescape(marked if is_only_a_tag else _TAG.sub(" ", marked)))


def words_in(text: str) -> list[str]:
    """The plain words of a header, however they are joined: "user_id", "userId", "User ID"."""
    return plain_words(_CAMEL_HUMP.sub(" ", text))


def number(text: str) -> float:
    """The number in a cell, with a decimal point or comma. NaN if there is none."""
    if not _NUMBER.fullmatch(text):
        return math.nan
    return float(text.lstrip("'").replace(",", ".").replace("−", "-"))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def stated_share(text: str) -> float:
    """The share of full marks in a cell like "3/4" or "75%". NaN if it states none."""
    text = half_width(text)
    if text.endswith("%"):
        return number(text[:-1].strip()) / 100
    if (fraction := _FRACTION.fullmatch(text)) and number(fraction[2]) > 0:
        return number(fraction[1]) / number(fraction[2])
    return math.nan


def quoted(texts: Iterable[str], most: int = 6) -> str:
    """A few of `texts` for a message: "a", "b" and "c"."""
    shown = [f'"{shortened(text, 40)}"' for text in texts]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


class Distinct(dict[str, int]):
    """Labels so far. A repeat gets a number after it."""

    def add(self, label: str) -> str:
        candidate = label
        while candidate in self:
            self[label] += 1
            candidate = f"{label} ({self[label]})"
        self[candidate] = 1
        return candidate
