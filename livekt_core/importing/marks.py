"""From what a teacher wrote in a cell to a share of full marks, or NaN for no answer."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from livekt_core.errors import ChoiceNeededError
from livekt_core.importing.cells import is_number, number, quoted, stated_share, tidy
from livekt_core.importing.table import Column
from livekt_core.log import as_meant
from livekt_core.text import plain


def symbol(text: str) -> str:
    """The one spelling of a mark, so that "Yes." is "yes" and "1,0" is "1"."""
    if is_number(text):
        return f"{number(text):.15g}"
    if text.startswith("-- /"):  # how Google Forms writes "no mark out of 2"
        return "-"
    return plain(text).strip().removesuffix(".")


def _symbols(texts: str) -> frozenset[str]:
    return frozenset(symbol(text.replace("_", " ")) for text in texts.split())


_TICKS = _symbols("✓ ✔ ☑ ✅ √ 🗸 🗹 👍")
_CROSSES = _symbols("x ✗ ✘ × ✕ ✖ ❌ ❎ ☒ ☓ 🗙")
_CIRCLES = _symbols("○ ◯ 〇 ◎ ⭕")
RIGHT = (
    _TICKS
    | _CIRCLES
    | _symbols("""
    🟢 🟩 😊 🙂 ☺ y yes true correct right ok pass passed tick complete success achieved ja richtig
    korrekt wahr oui vrai juste correcte réussi sí correcto correcta verdadero bien acierto
    sim certo certa correto correta verdadeiro vero giusto corretto corretta esatto goed
    juist waar rätt tak да верно 正 正解 はい 对 正确
""")
)
WRONG = _CROSSES | _symbols("""
    👎 🔴 🟥 🙁 ☹ n no false incorrect wrong fail failed cross incomplete not_achieved hint nein
    falsch non faux incorrecte incorrecto incorrecta falso mal fallo não errado errada
    incorreto incorreta sbagliato sbagliata errato errata nee fout onjuist onwaar nej fel
    nie нет неверно 誤 不正解 いいえ 错 错误
""")
_HALF = _symbols("""
    ½ △ ▲ ◐ ~ (✓) 🟡 🟨 half partial partly partially_correct teilweise partiel parcial
    parziale deels
""")
_NO_ANSWER = {""} | _symbols("""
    - -- --- – — − ー ? / * abs absent ab away ill sick ex exc excused exempt n/a #n/a na nan
    null none blank skip skipped missing pending omitted ungraded dns dnf not_attempted did_not_sit
    did_not_attempt not_taken not_marked unmarked to_mark needs_grading off_sick not_here entsch
    not_answered no_answer unanswered not_graded not_yet_graded requires_grading krank fehlt
    abwesend entschuldigt k.a absente disp nr nn ne ausente aus falta faltou np n/d assente
    ass afwezig afw ziek n.v.t nb н 欠 欠席 休 未 未回答 缺考
""")
OPTIONS = frozenset("abcde")
_EITHER = re.compile(" or | ?/ ?")
_OPTIONS_OR = re.compile(f"[A-H](?:(?:{_EITHER.pattern})[A-H])+")
_OPTIONS_AND = re.compile("[A-H](?:, ?[A-H])+")
# Letters and signs that mean right or wrong only beside each other: "f" is faux, falsch or fail.
_PAIRS = [
    *("jn", "on", "sn", "tf", "vf", "rf", "rw", "rx", "gf", "jf", "pf", "ci", "cw", "cx"),
    *("bm", "ox", "o×", "o✕", "vx", "+-", "+−", "+–"),
]


def is_no_answer(text: str) -> bool:
    return symbol(text) in _NO_ANSWER


def is_tick(text: str) -> bool:
    return symbol(text) in _TICKS


def is_mark(text: str) -> bool:
    """Whether `text` reads as a mark in any file."""
    return not math.isnan(face_value(text))


def face_value(text: str) -> float:
    """What `text` would add to a total."""
    return number(text) if is_number(text) else _meaning(text)


def is_right_or_wrong(column: Column) -> bool:
    """Whether `column` is marked in ticks, words or 1 and 0, and so counts nothing."""
    values = list(map(face_value, filter(is_mark, column.sample)))
    return column.mostly(is_mark) and all(value in (0, 1) for value in values)


def legend(texts: Collection[str], right: Sequence[str] = ()) -> dict[str, float]:
    """The share that each of `texts` stands for. Numbers need a maximum, and are left out.

    So is any text whose meaning is not plain.
    """
    if right:
        return _chosen_legend(texts, right)
    symbols = {text: symbol(text) for text in texts}
    present = set(symbols.values())
    marked = present - _NO_ANSWER - _HALF
    by_symbol = {one: _meaning(one) for one in present - _doubtful(marked) if not is_number(one)}
    by_symbol = {one: share for one, share in by_symbol.items() if not math.isnan(share)}
    by_symbol |= dict.fromkeys(_NO_ANSWER, math.nan)
    if "/" in present and not any(map(_is_full, present)):  # the only mark for right is a slash
        del by_symbol["/"]
        by_symbol |= {"/": 1.0} if marked & {"0", *_CROSSES} else {}
        by_symbol |= dict.fromkeys(marked & _CROSSES, 0.0)
    for yes, no in map(tuple, _PAIRS):
        if {yes, no} <= present and marked <= {yes, no}:
            by_symbol |= {yes: 1.0, no: 0.0}
    if marked & OPTIONS == {"a"} and len(marked) > 1:
        by_symbol["a"] = math.nan  # absent
    return {text: by_symbol[one] for text, one in symbols.items() if one in by_symbol}


def _is_full(one: str) -> bool:
    return face_value(one) >= 1 or (one.isalpha() and one not in WRONG | _NO_ANSWER | _HALF)


def _doubtful(marked: set[str]) -> set[str]:
    """Marks that mean one thing in one country or classroom, and another in the next."""
    if marked & _TICKS and marked & _CIRCLES:
        return marked & _CIRCLES  # in Japan, it is the tick that marks a mistake
    signs = {one for one in marked if not is_number(one)}
    # A lone cross is a tick in Germany, and beside 0 a cross or "n" is often "not attempted".
    is_alone = signs == marked and signs <= _CROSSES
    return signs if is_alone or ("0" in marked and signs <= _CROSSES | {"n"}) else set()


def unexplained(texts: Collection[str], known: Mapping[str, float]) -> list[str]:
    return [text for text in texts if text not in known and not is_number(text)]


def shares(column: Column, known: Mapping[str, float], maximum: float | np.ndarray) -> np.ndarray:
    """Each row's share: by the legend `known`, or else its number out of `maximum`.

    A question that is worth nothing has no answers.
    """
    stated = column.map(lambda text: known.get(text, math.nan))
    points = column.map(lambda text: math.nan if text in known else number(text))
    worth = np.where(maximum > 0, maximum, math.nan)
    return np.where(np.isnan(points) & (worth > 0), stated, points / worth)


def against_key(response: str, key: str) -> float:
    """Several answers in one cell may come in any order, and a key may be like "B or C"."""
    if not key:
        return math.nan
    accepted = [key, *_EITHER.split(key)] if _OPTIONS_OR.fullmatch(key) else [tidy(key)]
    if _parts(response) in map(_parts, accepted):
        return 1
    # Beside options, "ab" is a pupil who was away. Elsewhere it may be algebra, and "Ne" neon.
    is_word = (
        response.isalpha() and len(accepted[-1]) > 1 and symbol(response) not in ("abs", "absent")
    )
    return math.nan if is_no_answer(response) and not is_word else 0


def _parts(response: str) -> list[str]:
    parts = response.split("," if _OPTIONS_AND.fullmatch(response) else "; ")
    return sorted(as_meant(symbol(part.strip())) for part in parts)


def blanks_as_wrong(column: Column, scores: np.ndarray) -> np.ndarray:
    return np.where(column.test(is_blank), 0, scores)


def is_blank(text: str) -> bool:
    return not text.strip("-–—.")


def ask_which_is_right(cause: str, texts: Collection[str]) -> ChoiceNeededError:
    message = (
        f"{cause}, so it is unclear which values mean right. Say which do, or correct the file."
    )
    return ChoiceNeededError(message, "right", distinct_marks(texts)[:200])


def ask_for_full_marks(cause: str, labels: Sequence[str]) -> ChoiceNeededError:
    message = f"{cause}, but does not say what full marks are. Give the maximum."
    return ChoiceNeededError(message, "full_marks", labels)


def distinct_marks(texts: Collection[str]) -> list[str]:
    """One spelling of each value that is an answer, numbers first and in order."""
    spellings = {symbol(text): text for text in texts if not is_no_answer(text)}.values()
    numbers = sorted(filter(is_number, spellings), key=number)
    return [*numbers, *sorted(text for text in spellings if not is_number(text))]


def _meaning(text: str) -> float:
    one = symbol(text)
    for symbols, share in ((RIGHT, 1.0), (WRONG, 0.0), (_HALF, 0.5)):
        if one in symbols:
            return share
    return stated_share(text)


def _chosen_legend(texts: Collection[str], right: Sequence[str]) -> dict[str, float]:
    chosen = {symbol(tidy(text)) for text in right}
    if chosen.isdisjoint(map(symbol, texts)):
        raise ask_which_is_right(f"No mark in the file is {quoted(right)}", texts)
    return {
        text: 1.0 if symbol(text) in chosen else math.nan if is_no_answer(text) else 0.0
        for text in texts
    }
