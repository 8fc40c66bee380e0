"""A student's details in other text, however they are accented, spaced or ordered."""

import re
import unicodedata
from collections.abc import Iterable

from livekt_core.text import fold, plain, plain_words

ERASED = "(erased)"
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})

_SHORTEST_RUN_TOGETHER = 9

Words = list[str]


class Mentions:
    """Blanks them.

    A title may lose each word of their name, and their ids. Content, such as a question, loses
    only a full name or an e-mail: erasing Max must not rewrite "Max of 3 and 7". A response of
    several words, such as "copied Ana's", also loses half a name that no classmate has.
    """

    def __init__(self, names: set[str], codes: set[str], classmates: Iterable[str]) -> None:
        names = names | {fold(name).translate(_SPELT_OUT) for name in names}
        spellings = [words for text in names | codes if (words := plain_words(text))]
        whole = [turned for words in filter(_is_full_name, spellings) for turned in _turns(words)]
        whole += [plain_words(code) for code in codes if "@" in code]
        halves = [[word] for name in names for word in plain_words(name) if len(word) > 2]
        parts = [words for words in spellings if len("".join(words)) > 2 or _is_ideographic(words)]
        shared = set(plain_words(" ".join(classmates)))
        self._in_content, self._in_titles = _pattern(whole), _pattern(whole + halves + parts)
        self._in_responses = _pattern([words for words in halves if words[0] not in shared])

    def from_title(self, text: str) -> str:
        return _blanked(text, self._in_titles)

    def from_content(self, text: str) -> str:
        return _blanked(text, self._in_content)

    def from_response(self, text: str) -> str:
        text = self.from_content(text)
        return _blanked(text, self._in_responses, spares_lower_case=True) if " " in text else text


def _blanked(text: str, pattern: re.Pattern[str], spares_lower_case: bool = False) -> str:
    """`pattern` is sought in the plain form of `text`, whose letters may be fewer or more."""
    if not pattern.search(plain(text)):
        return text
    letters = list(map(plain, text))
    origins = [place for place, letter in enumerate(letters) for _ in letter] + [len(text)]
    for found in reversed(list(pattern.finditer("".join(letters)))):
        start, end = origins[found.start()], origins[found.end()]
        if not (spares_lower_case and text[start:end].islower()):
            text = text[:start] + ERASED + text[end:]
    return text


def _pattern(spellings: list[Words]) -> re.Pattern[str]:
    """Matches any of `spellings`, though not inside a longer word or number."""
    options = []
    for words in sorted(spellings, key=lambda words: -len("".join(words))):
        before, after = (
            "[0-9]" if edge.isdigit() else "[a-z]" for edge in (words[0][0], words[-1][-1])
        )
        # "IlsaVarnholt" is her, but "time" is not Tim E.
        is_long = len("".join(words)) >= _SHORTEST_RUN_TOGETHER and min(map(len, words)) > 1
        gap = r"[\W_]*" if is_long or _is_ideographic(words) else r"[\W_]+"
        options.append(f"(?<!{before})" + gap.join(words) + f"(?!{after})")
    return re.compile("|".join(options) or "(?!)")


def _is_full_name(words: Words) -> bool:
    """Unlike the id "p_3", which would be found in the question "P3"."""
    return sum(word.isalpha() for word in words) > 1 or _is_ideographic(words)


def _turns(words: Words) -> list[Words]:
    return [words[start:] + words[:start] for start in range(len(words))]


def _is_ideographic(words: Words) -> bool:
    letters = "".join(words)
    return len(letters) > 1 and any(unicodedata.east_asian_width(one) == "W" for one in letters)
