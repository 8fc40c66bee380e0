"""Which rows of a grid are not pupils'. A label only proposes that: place and cells decide."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.grid.row_labels import (
    ANSWERS,
    COMMON_NAMES,
    kind_above,
    kind_by_cells,
    kind_by_label,
)
from livekt_core.importing.detect.headers import split_header
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import ROW_TITLES, Role, Row
from livekt_core.importing.table import Column

_SENTENCE = re.compile(r"[:=]|( \S+){6}")
_LOWEST = words.ranked("min minimum lowest mínimo")
_FOOT = 8


class Certainty(Enum):
    SURE = auto()
    GUESS = auto()  # likely enough to need no question
    ASK = auto()


def find_odd_rows(plan: Plan, columns: Sequence[Column], choices: Choices) -> None:
    """`columns` are those that may be questions."""
    above = {} if plan.table.is_turned else plan.table.above
    for row, cells in above.items():
        plan.rows[row] = kind_above(cells, columns, is_next=row == max(above))
    if not plan.identifying:
        return
    body, kinds = _Body(plan, columns), {}
    for at in np.flatnonzero(~body.is_pupil).tolist():
        row, (kind, verdict) = int(plan.body.rows[at]), body.judge(at)
        if row in choices.rows:
            continue
        kinds[row] = kind
        where = "Column" if plan.table.is_turned else "Row"
        label = body.labels[at] and f", {quoted([body.labels[at]])},"
        if kind is Row.HEADINGS:
            raise LogError(f"A second table starts in row {row}. Give each its own sheet.")
        if verdict is Certainty.GUESS:
            plan.guesses[row] = f"{where} {row}{label} is taken for {ROW_TITLES[kind].lower()}."
        elif verdict is Certainty.ASK:
            message = f"{where} {row}{label} could be a pupil or {ROW_TITLES[kind].lower()}."
            plan.doubts[row] = ChoiceNeededError(f"{message} Say which.", "rows", [str(row)])
    plan.change_rows(kinds)


class _Body:
    """The rows below the header. `is_pupil` marks those about which there is no doubt."""

    def __init__(self, plan: Plan, columns: Sequence[Column]) -> None:
        roles = (Role.SECTION, Role.GROUP, Role.SEAT)
        about = [*plan.identifying, *(one for role in roles for one in plan.columns(role))]
        self.cells = np.column_stack([column.texts for column in columns])
        self.values = np.column_stack([column.map(marks.face_value) for column in columns])
        self.has_marks = (self.cells != "").any(axis=1)
        self.has_key = Row.KEY in plan.rows.values()
        self.has_maxima = Row.MAXIMA in plan.rows.values() or any(
            split_header(column.header)[1] > 0 for column in columns
        )
        self.details = np.column_stack([column.texts for column in about])
        is_told = self.details != ""
        self.labels = self.details[np.arange(len(is_told)), is_told.argmax(axis=1)]
        by_label = {label: kind_by_label(label) for label in set(self.labels)}
        self.kinds = [by_label[label] for label in self.labels]
        # A name with an id or a class beside it is a pupil's, even if the name is Max.
        self.is_described = is_told.sum(axis=1) > 1
        self.is_pupil = np.array([kind is Row.PUPIL for kind in self.kinds]) & is_told.any(axis=1)
        self.is_pupil |= self.is_described & [kind is not Row.HEADINGS for kind in self.kinds]
        self.plain: dict[int, Row] = {}
        self._find_notes(plan.body.rows)
        self._peel_foot()
        self.is_pupil[list(self.plain)] = False
        self.pupils = np.flatnonzero(self.is_pupil & self.has_marks)

    def judge(self, at: int) -> tuple[Row, Certainty]:
        if at in self.plain:
            return self.plain[at], Certainty.SURE
        kind, verdict = self._named(at) if self.labels[at] else self._nameless(at)
        self.has_maxima |= kind is Row.MAXIMA and verdict is not Certainty.ASK
        self.has_key |= kind is Row.KEY
        return kind, verdict

    def _nameless(self, at: int) -> tuple[Row, Certainty]:
        texts = list(filter(None, self.cells[at]))
        if not (texts and self._is_on_top(at)):
            return Row.PUPIL, Certainty.SURE  # and then listed as one who is not named
        is_key = self._fits(at) and not any(map(marks.is_mark, texts))
        kind = Row.MAXIMA if self._bounds(at) else Row.KEY if is_key else kind_by_cells(texts)
        return kind, Certainty.GUESS

    def _named(self, at: int) -> tuple[Row, Certainty]:
        """For a label such as "Max" or "Suma", which means something and may also be a name."""
        label, texts = self.labels[at], list(filter(None, self.cells[at]))
        is_among = not self._is_on_top(at) and at < self.pupils[-1]
        if not texts:
            is_name = words.key(label) in COMMON_NAMES or (is_among and label.isalpha())
            return Row.PUPIL if is_name else Row.NOTE, Certainty.SURE
        kind, fits, bounds = self._meaning(at, texts), self._fits(at), self._bounds(at)
        # Somebody has to be top of the class.
        may_be_pupil = label.isalpha() and (fits or (kind is Row.MAXIMA and bounds))
        if is_among:
            return (Row.PUPIL, Certainty.SURE) if may_be_pupil else (kind, Certainty.ASK)
        is_only_key = kind is Row.KEY and not (self.has_key or all(map(_is_mark_or_none, texts)))
        if may_be_pupil and not is_only_key:
            return self._first_or_last(at, kind)
        if kind is Row.MAXIMA and label.istitle() and fits and not bounds:  # a Max Marks
            return kind, Certainty.ASK
        return kind, Certainty.GUESS if self.kinds[
            at
        ] is Row.KEY and kind is Row.MAXIMA else Certainty.SURE

    def _meaning(self, at: int, texts: Sequence[str]) -> Row:
        """ "Correct" may be a key or a count, and "Marks" or "Mark scheme" the maxima."""
        kind, is_on_top = self.kinds[at], self._is_on_top(at)
        is_count = not is_on_top and all(is_number(text.rstrip("% ")) for text in texts)
        if kind is Row.KEY and is_count and words.key(self.labels[at]) in ANSWERS:
            return Row.SUMMARY
        if kind is Row.SUMMARY and is_on_top and self._bounds(at):
            return kind if self._sums_up(at, self.pupils) else Row.MAXIMA
        return Row.MAXIMA if kind is Row.KEY and self._supplies_maxima(at) else kind

    def _first_or_last(self, at: int, kind: Row) -> tuple[Row, Certainty]:
        """For one word beside a pupil's marks, where a row of that `kind` might also stand."""
        word = words.key(self.labels[at])
        works = {Row.MAXIMA: self._bounds(at), Row.SUMMARY: self._is_typical(at), Row.SKILLS: False}
        is_either = works.get(kind, True)
        if self.pupils.size and all(" " in self.labels[one] for one in self.pupils):
            if is_either or word in words.TOTAL:  # one word is hardly a name here
                return kind, Certainty.SURE
            return (Row.PUPIL, Certainty.SURE) if word in COMMON_NAMES else (kind, Certainty.ASK)
        if kind is Row.MAXIMA and self._supplies_maxima(at):
            return kind, Certainty.GUESS if self._is_on_top(at) else Certainty.ASK
        if is_either and word not in COMMON_NAMES:
            return kind, Certainty.ASK
        return Row.PUPIL, Certainty.GUESS if is_either and not self.has_maxima else Certainty.SURE

    def _supplies_maxima(self, at: int) -> bool:
        return not self.has_maxima and self._bounds(at) and bool((self.values[at] > 1).any())

    def _is_on_top(self, at: int) -> bool:
        return not self.pupils.size or at < self.pupils[0]

    def _fits(self, at: int) -> bool:
        """Whether most of the cells could be a pupil's."""
        if not self.pupils.size:
            return any(map(marks.is_mark, self.cells[at]))
        seen, values = set(self.cells[self.pupils].flat), self.values[self.pupils]
        highest, are_whole = np.fmax.reduce(values, None, initial=1), not (values % 1 > 0).any()
        are_options = not any(map(marks.is_mark, seen))
        fitting = [
            text in seen
            or marks.is_no_answer(text)
            or (value <= highest and not (are_whole and value % 1))
            or (are_options and len(text) == 1)
            for text, value in zip(self.cells[at], self.values[at], strict=True)
            if text
        ]
        return 2 * sum(fitting) >= len(fitting)

    def _bounds(self, at: int) -> bool:
        own = np.array(list(map(number, self.cells[at])))
        given = own[[bool(text.strip("-")) for text in self.cells[at]]]
        return bool(given.size and (given > 0).all() and not (self.values[self.pupils] > own).any())

    def _is_typical(self, at: int) -> bool:
        """Like a mean, a median or an extreme of the pupils' marks, but for rounding."""
        others, given = self.values[self.pupils], ~np.isnan(self.values[at])
        given &= (~np.isnan(others)).any(axis=0)
        others, own = others[:, given], self.values[at, given]
        step = np.diff(np.unique(others[~np.isnan(others)])).min(initial=1)
        summaries = (np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax)
        return any(
            np.allclose(own, one(others, axis=0), 0, step / 2) for one in summaries if own.size
        )

    def _sums_up(self, at: int, rows: np.ndarray) -> bool:
        """Whether the row holds the sums or the means of `rows`, whatever it is called."""
        others, own = self.values[rows], self.values[at]
        given = ~np.isnan(own) & (~np.isnan(others)).any(axis=0)
        others, own = others[:, given], own[given]
        # A pupil may match the averages by chance, but not with a mark that nobody else has.
        if len(others) < 3 or len(own) < 2 or np.isin(own, others).all():
            return False
        means = np.nanmean(others, axis=0)
        slack = 0.0051 if any("%" in text for text in self.cells[at]) else 0.051
        return any(np.allclose(own, one, 0, slack) for one in (np.nansum(others, axis=0), means))

    def _find_notes(self, rows: np.ndarray) -> None:
        """Rows without marks that are sentences, or that follow the last gap."""
        gaps = np.flatnonzero(np.diff(rows) > 1) + 1
        is_footnoted = gaps.size and not (self.has_marks & self.is_pupil)[gaps[0] :].any()
        for at in np.flatnonzero(self.is_pupil & ~self.has_marks & ~self.is_described):
            if _SENTENCE.search(self.labels[at][:200]) or (is_footnoted and at >= gaps[0]):
                self.plain[int(at)] = Row.NOTE

    def _peel_foot(self) -> None:
        """Summaries whose cells give them away, in any language."""
        foot = range(len(self.labels) - 1, max(0, len(self.labels) - _FOOT), -1)
        for pair in pairwise(foot):  # beside a "Min", "Max" is only the best mark that anyone got
            low, high = sorted(pair, key=lambda at: words.key(self.labels[at]) not in _LOWEST)
            is_named_so = words.key(self.labels[low]) in _LOWEST and self.kinds[high] is Row.MAXIMA
            others = self.values[: min(pair)][self.is_pupil[: min(pair)]]
            if is_named_so and len(others):
                extremes = [np.fmin.reduce(others), np.fmax.reduce(others)]
                if np.allclose(self.values[[low, high]], extremes, equal_nan=True):
                    self.plain |= dict.fromkeys(pair, Row.SUMMARY)
        marked = [
            one for one in np.flatnonzero(self.is_pupil & self.has_marks) if one not in self.plain
        ]
        for at in (at for at in foot if self.has_marks[at] and at not in self.plain):
            above = np.array([one for one in marked if one < at], int)
            if self.is_described[at]:
                is_named_so = any(map(words.is_summary, self.details[at]))
                kind = Row.SUMMARY if is_named_so and self._sums_up(at, above) else None
            elif (
                self._sums_up(at, above)
                or self._sums_up(at, above[:-1])
                or self._is_rate(at, above)
            ):
                kind = Row.SUMMARY
            else:  # like a "Reteach?" row of Y and N under pupils who have 1 and 0
                is_apart = set(self.cells[above].flat).isdisjoint(filter(None, self.cells[at]))
                kind = Row.NOTE if self.labels[at].endswith("?") and is_apart else None
            if kind:
                self.plain[at] = kind
            elif self.is_pupil[at]:
                return

    def _is_rate(self, at: int, above: np.ndarray) -> bool:
        """Percentages, under pupils who are marked in another way."""
        rates = sum("%" in text for text in self.cells[at])
        if rates <= max(1, (self.cells[at] != "").sum() / 2) or len(above) < 2:
            return False
        earlier = self.cells[above[: max(2, len(above) - 2)]].T
        return bool(np.mean([any("%" in text for text in cells) for cells in earlier]) < 0.5)


def _is_mark_or_none(text: str) -> bool:
    return marks.is_mark(text) or marks.is_no_answer(text)
