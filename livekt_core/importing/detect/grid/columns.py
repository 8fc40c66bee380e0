"""Which columns of a grid are questions, and which are totals, remarks or about the student."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from livekt_core.importing import marks, words
from livekt_core.importing.cells import is_number, quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.headers import is_labelled, label_of, split_header
from livekt_core.importing.plan import WHOLE_TABLE, Plan
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.table import Column

_OTHER_THINGS = words.NOT_A_QUESTION | words.ROLE | words.ROW_NUMBER | words.CLOCK | words.DATE
_REMARK = words.ranked("total subtotal comment comments feedback notes")
_ALSO_TOPICS = words.ranked(
    "mean median mode average maximum percent percentage sum rate time number data"
)
_YES_OR_NO = re.compile(r"[yjosn]|yes|no|ja|nee|nein|oui|non|si|sim|nao")

Companions = dict[Column, dict[Role, Column]]  # of each question's first column


def find_questions(plan: Plan, columns: Sequence[Column], choices: Choices) -> None:
    companions, spare = _companions(columns)
    own = [column for column in columns if column not in spare]
    labelled, noted = _labelled(own), _noted(plan, own)
    has_key = Row.KEY in plan.rows.values()
    has_meanings = bool(choices.right or choices.key or has_key)
    plausible = [one for one in own if one in labelled or _may_be_question(one, has_meanings)]
    questions = _without_totals(plausible, labelled)
    unsure = [one for one in questions if one not in labelled and one not in noted]
    has_maxima = Row.MAXIMA in plan.rows.values()
    if has_maxima or has_key:
        others = {
            one for one in unsure if has_maxima or not marks.is_right_or_wrong(one) or labelled
        }
    elif len(labelled) > 1 and len(labelled) >= sum(one.mostly(marks.is_mark) for one in unsure):
        others = {column for column in unsure if not _joins(plan, column, labelled)}
    else:
        others = set()
    questions = [column for column in questions if column not in others]
    add_questions(plan, questions, companions)

    texts = {marks.symbol(text) for one in questions for text in marks.distinct_marks(one.sample)}
    if not questions and any(words.is_summary(label_of(column.header)) for column in columns):
        cause = "The file has no per-question marks, only a total score."
        plan.doubts[WHOLE_TABLE] = plan.table.ask_for_columns(cause)
    elif (
        texts and not (labelled or noted or has_meanings) and all(map(_YES_OR_NO.fullmatch, texts))
    ):
        listed = quoted(map(plan.label, questions), 3)
        cause = f"Nothing shows that yes or no under {listed} is a mark, and not a checklist."
        plan.doubts[WHOLE_TABLE] = plan.table.ask_for_columns(cause)


def add_questions(
    plan: Plan, columns: Sequence[Column], companions: Companions | None = None
) -> None:
    headers = [column.header or plan.label(column) for column in columns]
    split = list(map(split_header, headers))
    if len({label for label, _ in split}) < len(set(headers)):  # "1(1), 1(2)" numbers the parts
        split = [(header, math.nan) for header in headers]
    for column, (label, maximum) in zip(columns, split, strict=True):
        group = (companions or {}).get(column, {Role.MARK: column})
        wording = "" if words.is_label(label) and len(label.split()) < 3 else label
        plan.add(label, group, wording=wording, maximum=maximum)


def _companions(columns: Sequence[Column]) -> tuple[Companions, set[Column]]:
    """Like "Q1", "Q1 key" and "Q1 mark". The set has all but the first of each, and remarks."""
    groups: defaultdict[str, dict[Role, Column]] = defaultdict(dict)
    spare = set()
    for column in filter(lambda one: words.is_named_label(one.header), columns):
        end = max(
            n
            for n, word in enumerate(column.words, 1)
            if n == 1 or len(word) == 1 or word[0].isdigit()
        )
        if role := _role_of(column.words[end:]):
            groups["".join(column.words[:end])].setdefault(role, column)
            spare |= {column} if role is Role.UNUSED else set()
    companions = {}
    for group in groups.values():
        group.pop(Role.UNUSED, None)
        first = group.get(Role.MARK) or (group.get(Role.RESPONSE) if Role.KEY in group else None)
        if first:
            companions[first] = group
            spare |= set(group.values()) - {first}
    return companions, spare


def _role_of(suffix: Sequence[str]) -> Role | None:
    whole, last = "".join(suffix), "".join(suffix[-1:])
    if len(suffix) > 2:
        return None
    if whole in words.KEY or (last in words.RESPONSE and suffix[0] == "expected"):
        return Role.KEY
    if last in _REMARK:
        return Role.UNUSED
    if whole in words.OUT_OF:
        return Role.MAXIMUM
    if not suffix or last in words.RESPONSE:
        return Role.RESPONSE
    return Role.MARK if last in words.SCORE or whole in words.CORRECT else None


def _labelled(columns: Sequence[Column]) -> list[Column]:
    """Those headed like "Q1", or else a run like "EP1, EP2"."""
    if len(labelled := [column for column in columns if is_labelled(column.header)]) > 1:
        return labelled
    stems = {
        one: found[1]
        for one in columns
        if (found := re.fullmatch(r"(\D+)\d+[ (%)]*", label_of(one.header)))
    }
    runs = Counter(stems.values())
    return [
        one for one, stem in stems.items() if runs[stem] > 1 and one.mostly(marks.is_mark)
    ] or labelled


def _noted(plan: Plan, columns: Sequence[Column]) -> set[Column]:
    """Those that have a maximum or a key."""
    rows = [
        plan.table.cells_in(row) for row, kind in plan.rows.items() if kind in (Row.MAXIMA, Row.KEY)
    ]
    return {
        column
        for column in columns
        if split_header(column.header)[1] > 0
        or any(
            text.strip("-") and words.key(text) not in words.KEY | words.OUT_OF
            for text in (row[column.position] for row in rows)
        )
    }


def _may_be_question(column: Column, has_meanings: bool) -> bool:
    label = label_of(column.header)
    if words.is_summary(label) or column.key in _OTHER_THINGS or column.key in words.OUT_OF:
        # "Mean" and "Total internal reflection" are topics too.
        is_topic = words.key(label) in _ALSO_TOPICS or len(label.split()) > 2
        return is_topic and (
            marks.is_right_or_wrong(column) or (has_meanings and not column.mostly(marks.is_mark))
        )
    if has_meanings or not column.sample:
        return bool(column.sample or column.header)
    if column.key in words.SKILL and not column.mostly(marks.is_mark):
        return False
    # Marks that we cannot read must be asked about. Unlike remarks, they are short or few.
    readable = column.test(lambda text: 0 < len(text) <= 3 or marks.is_mark(text))
    is_coded = len(column.sample) <= 4 and column.filled.mean() > 0.7
    return is_coded or 3 * readable.sum() > column.filled.sum() or column.header.endswith("?")


def _without_totals(columns: Sequence[Column], labelled: Collection[Column]) -> list[Column]:
    """Drop what adds up or averages the paper or the section before it, whatever it is called."""
    questions: list[Column] = []
    paper = section = np.zeros(len(columns[0].rows) if columns else 0)
    for column in columns:
        values = column.map(marks.face_value)
        given = ~np.isnan(values)
        if column not in labelled and len(questions) > 1 and (values > 1).any() and given.sum() > 1:
            sums = (paper, section, paper / len(questions))
            agrees = max(np.isclose(one, values, atol=0.006)[given].mean() for one in sums) > 0.8
            if agrees or (labelled and _tracks(values[given], paper[given])):
                section = np.zeros_like(paper)
                continue
        questions.append(column)
        paper, section = paper + np.nan_to_num(values), section + np.nan_to_num(values)
    return questions


def _tracks(values: np.ndarray, totals: np.ndarray) -> bool:
    """As a percentage or a weighted mean would."""
    return len(set(values)) > 4 and np.ptp(totals) > 0 and np.corrcoef(values, totals)[0, 1] > 0.985


def _joins(plan: Plan, column: Column, labelled: Sequence[Column]) -> bool:
    """A column that is marked like "Q1" to "Q5" before it may be "Bonus", or may be "Effort"."""
    is_checklist = column.header.endswith("?") and len(column.words) < 4
    is_after = column.position > labelled[-1].position
    if is_checklist or column.position < labelled[0].position or (is_after and not column.header):
        return False
    seen = {marks.symbol(text) for other in labelled for text in other.sample}
    highest = np.fmax.reduce([marks.face_value(text) for text in seen], initial=1)
    own = set(map(marks.symbol, marks.distinct_marks(column.sample)))
    is_graded = any(is_number(text) or "%" in text for text in seen)
    is_alike = all(one in seen or (is_graded and marks.face_value(one) <= highest) for one in own)
    if own and is_alike and is_after:
        plan.doubt(
            column,
            f"The column {quoted([column.header])} is marked like the questions, but its heading "
            "does not say that it is one. Say whether to read it or leave it out.",
        )
    return bool(own) and is_alike
