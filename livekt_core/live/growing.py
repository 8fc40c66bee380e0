"""Text that is still being written: where it can be trusted up to, and reading only what is new."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from propcache import cached_property

from livekt_core.errors import LogError
from livekt_core.importing import Choices, Imported, read_file
from livekt_core.text import fold

QUICK_UP_TO_BYTES = 200_000
_SAMPLE_BYTES = 4_000
_WHOLE_LINES = re.compile(rb".*[\r\n]\x00?", re.DOTALL)  # the zero ends a newline in UTF-16
_SEPARATOR = re.compile(rb"[,;\t|]")


def whole_lines(data: bytes) -> bytes:
    return data[: whole.end()] if (whole := _WHOLE_LINES.match(data)) else b""


def looks_finished(data: bytes) -> bool:
    """Whether a last line that has no end cannot be the start of a longer one, as 1 is of 10."""
    *earlier, last = (_SEPARATOR.split(line) for line in data[-_SAMPLE_BYTES:].splitlines())
    if len(earlier) < 2 or len(last) < min(map(len, earlier[1:])):
        return False
    is_closed = data.endswith(b'"') and data.count(b'"') % 2 == 0
    return is_closed or {row[-1] for row in (*earlier[1:], last)} <= {b"0", b"1"}


@dataclass(frozen=True, eq=False)
class Content:
    """What these bytes were read as."""

    data: bytes
    choices: Choices
    imported: Imported

    def extended(self, data: bytes) -> "Content | None":
        """The longer `data`, at the cost of its new lines. None if it must all be read again.

        They are read beside some old lines. Unless those come out as they did in the whole file,
        both with the new ones and without, the new ones have changed how the file is read.
        """
        old, whole = self.data, self.imported
        if len(old) < QUICK_UP_TO_BYTES or whole.quiz or not data.startswith(old):
            return None
        tail = old.find(b"\n", len(old) - _SAMPLE_BYTES) + 1
        if not old.endswith(b"\n") or b"\0" in old[:_SAMPLE_BYTES]:
            return None
        sample = whole_lines(old[:_SAMPLE_BYTES]) + old[tail:]
        try:
            before, after = map(self._reader(data), (sample, sample + data[len(old) :]))
        except LogError:
            return None
        was, now = _fingerprints(before.answers), _fingerprints(after.answers)
        is_new = ~_numbered(now).isin(_numbered(was))
        new = after.answers[is_new]
        in_whole = self._rows[pd.Series(self._rows).isin(was)]
        is_as_before = len(new) == len(now) - len(was) and np.isin(was, in_whole).all()
        if not (is_as_before and self._takes(new)):
            return None
        return self._with(data, after, new, now[is_new])

    @cached_property
    def _rows(self) -> np.ndarray:
        return _fingerprints(self.imported.answers)

    @cached_property
    def _spellings(self) -> dict[tuple[str, str], str]:
        return _spellings(self.imported.answers)

    def _reader(self, data: bytes) -> Callable[[bytes], Imported]:
        choices = replace(self.choices, day_first=self.imported.day_first)
        if not (choices.encoding or data.isascii()):
            choices = replace(choices, encoding="utf-8-sig")  # anything else fails, and is reread
        return lambda part: read_file(io.BytesIO(part), choices, self.imported.file_name)

    def _takes(self, new: pd.DataFrame) -> bool:
        """Not if the whole file would spell something otherwise, or order it otherwise."""
        old = self.imported.answers
        is_alike = all(self._spellings.get(it, its) == its for it, its in _spellings(new).items())
        is_untimed = {*new["time"].isna(), *old["time"].isna().unique()}
        return is_alike and len(is_untimed) == 1 and list(new.columns) == list(old.columns)

    def _with(self, data: bytes, after: Imported, new: pd.DataFrame, rows: np.ndarray) -> "Content":
        whole = self.imported
        answers = pd.concat([whole.answers, new], ignore_index=True)
        if answers["time"].notna().all() and not answers["time"].is_monotonic_increasing:
            answers = answers.sort_values("time", kind="stable", ignore_index=True)
        newcomers = after.students[~after.students.index.isin(whole.students.index)]
        imported = replace(
            whole,
            answers=answers,
            students=pd.concat([whole.students, newcomers]),
            questions={**after.questions, **whole.questions},
            digest="",
        )
        longer = Content(data, self.choices, imported)
        vars(longer).update(
            _rows=np.append(self._rows, rows), _spellings=_spellings(new) | self._spellings
        )
        return longer


def _fingerprints(answers: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(answers, index=False).to_numpy()


def _numbered(rows: np.ndarray) -> pd.MultiIndex:
    """So that a second row like the first is another."""
    return pd.MultiIndex.from_arrays([rows, pd.Series(rows).groupby(rows).cumcount()])


def _spellings(answers: pd.DataFrame) -> dict[tuple[str, str], str]:
    kinds = ("student", "question", "skill")
    return {(kind, fold(text)): text for kind in kinds for text in answers[kind].unique()}
