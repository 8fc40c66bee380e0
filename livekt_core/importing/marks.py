"""From what a teacher wrote in a cell to a share of full marks, or NaN for no answer."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from livekt_core.importing.cells import is_number, number, plain, quoted, stated_share, tidy
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.table import Column


def symbol(text: str) -> str:
    """The one spelling of a mark, so that "Yes." is "yes" and "1,0" is "1"."""
    if is_number(text):
        return f"{number(text):.15g}"
    return plain(text).strip().removesuffix(".") if text != "½" else text


def _symbols(texts: str) -> frozenset[str]:
    return frozenset(symbol(text.replace("_", " ")) for text in texts.split())


_TICKS = _symbols("✓ ✔ ☑ ✅ √ 🗸 🗹 👍")
_CIRCLES = _symbols("○ ◯ 〇 ◎ ⭕")
RIGHT = (
    _TICKS
    | _CIRCLES
    | _symbols("""
    🟢 🟩 😊 🙂 ☺ y yes true correct right ok pass passed tick complete success ja richtig korrekt
    wahr oui vrai juste correcte réussi sí correcto correcta verdadero bien acierto sim certo certa
    correto correta verdadeiro vero giusto corretto corretta esatto goed juist waar rätt tak да верно
    正 正解 はい 对 正确
""")
)
WRONG = _symbols("""
    ✗ ✘ × ✕ ✖ ❌ ❎ ☒ ☓ 🗙 👎 🔴 🟥 🙁 ☹ x n no false incorrect wrong fail failed cross incomplete
    hint nein falsch non faux incorrecte incorrecto incorrecta falso mal fallo não errado errada
    incorreto incorreta sbagliato sbagliata errato errata nee fout onjuist onwaar nej fel nie нет
    неверно 誤 不正解 いいえ 错 错误
""")
_HALF = _symbols("""
    ½ △ ▲ ◐ ~ (✓) 🟡 🟨 half partial partly partially_correct teilweise partiel parcial parziale deels
""")
_NO_ANSWER = {""} | _symbols("""
    - -- --- – — − ー ? / * abs absent ab away ill sick ex exc excused exempt n/a #n/a na nan null
    none blank skip skipped missing pending omitted ungraded dns dnf not_attempted not_answered
    no_answer unanswered not_graded not_yet_graded requires_grading krank fehlt abwesend
    entschuldigt k.a absente disp nr nn ne ausente aus falta faltou np n/d assente ass afwezig afw
    ziek n.v.t 欠 欠席 休 未 未回答
""")
# Letters and signs that mean right or wrong only beside each other: "f" is faux, falsch or fail.
_PAIRS = [
    *("jn", "on", "sn", "tf", "vf", "rf", "rw", "rx", "gf", "jf", "pf", "ci", "cw", "ce", "cx"),
    *("bm", "ox", "o×", "o✕", "vx", "+-", "+−", "+–", "/x"),
]


def is_no_answer(text: str) -> bool:
    return symbol(text) in _NO_ANSWER


def is_mark(text: str) -> bool:
    """Whether `text` reads as a mark in any file."""
    return not math.isnan(face_value(text))


def face_value(text: str) -> float:
    """What `text` would add to a total."""
    return number(text) if is_number(text) else _meaning(text)


def legend(texts: Collection[str], choices: Choices) -> dict[str, float]:
    """The share that each of `texts` stands for. Numbers need a maximum, and are left out.

    So is any text whose meaning is not plain.
    """
    if choices.right:
        return _chosen_legend(texts, choices.right)
    symbols = {text: symbol(text) for text in texts if not is_number(text)}
    present = set(symbols.values())
    meanings = {text: _meaning(text) for text in symbols}
    by_symbol = dict.fromkeys(_NO_ANSWER, math.nan)
    for right, wrong in map(tuple, _PAIRS):
        if {right, wrong} <= present and present - _NO_ANSWER - _HALF - {"a"} <= {right, wrong}:
            by_symbol |= {right: 1.0, wrong: 0.0}
    known = {text: share for text, share in meanings.items() if not math.isnan(share)}
    if present & _TICKS and present & _CIRCLES:  # in Japan, a tick marks a mistake
        known = {text: share for text, share in known.items() if symbols[text] not in _CIRCLES}
    known |= {text: by_symbol[one] for text, one in symbols.items() if one in by_symbol}
    if {symbols[text] for text in symbols.keys() - known.keys()} == {"a"} and len(texts) > 2:
        known |= {text: math.nan for text in symbols if symbols[text] == "a"}  # absent
    return known


def unexplained(texts: Collection[str], known: Mapping[str, float]) -> list[str]:
    return [text for text in texts if text not in known and not is_number(text)]


def shares(column: Column, known: Mapping[str, float], maximum: float | np.ndarray) -> np.ndarray:
    """Each row's share: by the legend `known`, or else its number out of `maximum`."""
    stated = column.map(lambda text: known.get(text, math.nan))
    points = column.map(lambda text: math.nan if text in known else number(text))
    return np.where(np.isnan(points), stated, points / np.where(maximum > 0, maximum, math.nan))


def against_key(responses: Column, key: str) -> np.ndarray:
    """1 where the response is the `key`, and 0 where it is something else."""
    wanted = symbol(tidy(key))
    return responses.map(
        lambda text: 1 if symbol(text) == wanted else math.nan if is_no_answer(text) else 0
    )


def ask_which_is_right(cause: str, texts: Collection[str]) -> ChoiceNeededError:
    message = f"{cause}, so it is unclear which value means right. Say which values do."
    return ChoiceNeededError(message, "right", distinct_marks(texts)[:200])


def ask_for_full_marks(cause: str, labels: Sequence[str]) -> ChoiceNeededError:
    message = f"{cause}, but the file does not say what full marks are. Give the maximum."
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
