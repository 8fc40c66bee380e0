"""One file, from its sheets to its answers: propose a plan, settle it, and apply it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import ChoiceNeededError, Choices
from livekt_core.importing.day_order import apply_either_way
from livekt_core.importing.detect import propose
from livekt_core.importing.imported import Imported
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Row
from livekt_core.importing.settling import settle
from livekt_core.importing.sources import File, Source, read_sheets
from livekt_core.importing.sources.delimited import Text
from livekt_core.importing.sources.frame import frame_table
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.importing.table import Table
from livekt_core.log import MAX_ANSWERS

_SAMPLE_CELLS, _SAMPLE_ROWS = 20_000, 50


class Trial(NamedTuple):
    """What came of reading a file, and the plan behind it if it got that far."""

    outcome: Imported | LogError
    plan: Plan | None = None
    sheet: Sheet | None = None


def read_source(source: Source, name: str, choices: Choices) -> Trial:
    if isinstance(source, pd.DataFrame):
        return _try_table(lambda: frame_table(source, name), choices)
    return try_sheets(load(source, choices), name, choices)


def load(file: File, choices: Choices) -> list[Sheet]:
    return read_sheets(file, choices.encoding, partial(_refuse_early, choices))


def try_sheets(sheets: Sequence[Sheet], name: str, choices: Choices) -> Trial:
    """Read the one sheet that holds results. The others may be covers, notes or summaries."""
    names = [sheet.name for sheet in sheets]
    if choices.sheet and any(names) and choices.sheet not in names:
        message = f"The workbook has no sheet {quoted([choices.sheet])}. Choose {quoted(names)}."
        return Trial(ChoiceNeededError(message, "sheet", names))
    header = next((row for row, kind in choices.rows.items() if kind == Row.HEADINGS), None)
    trials = {}
    for sheet in sorted(sheets, key=lambda sheet: -len(sheet.rows)):
        if choices.sheet not in names or sheet.name == choices.sheet:
            # Two sheets of one workbook are two quizzes.
            suffix = f" ({sheet.name})" if choices.sheet == sheet.name and len(sheets) > 1 else ""
            trial = _try_table(partial(sheet.table, name, sheets[0], header), choices, suffix)
            if (
                isinstance(trial.outcome, Imported)
                and sheet.is_encoding_unsure
                and not choices.encoding
            ):
                guess = f"The text is taken for {sheet.encoding}. Check any accents."
                trial = trial._replace(
                    outcome=replace(trial.outcome, guesses=(*trial.outcome.guesses, guess))
                )
            trials[sheet.name] = trial._replace(sheet=sheet)
    best = max(trials.values(), key=_promise)
    contenders = [one for one in names if one in trials and _promise(trials[one]) == _promise(best)]
    if _promise(best) and len(contenders) > 1:
        message = f"The workbook has results on the sheets {quoted(contenders)}. Choose one."
        return Trial(ChoiceNeededError(message, "sheet", contenders))
    return best


def _try_table(make: Callable[[], Table], choices: Choices, suffix: str = "") -> Trial:
    plan = None
    try:
        plan = propose(make(), choices)
        settle(plan, choices)
        plan.quiz = choices.quiz or (plan.quiz and plan.quiz + suffix)
        return Trial(apply_either_way(plan), plan)
    except LogError as refusal:
        return Trial(refusal, plan)


def _promise(trial: Trial) -> int:
    """A tool's own data outranks the summaries beside it, and any marks outrank none."""
    outcome, plan, _ = trial
    if isinstance(outcome, Imported):
        return 1 if plan and plan.is_typed and not plan.is_long else 2
    return int(isinstance(outcome, ChoiceNeededError) and outcome.choice != "columns")


def _refuse_early(choices: Choices, text: Text) -> None:
    """A vast grid shows in its first rows. Rows from all over it then confirm that."""
    if text.cells <= MAX_ANSWERS or text.lines <= _SAMPLE_ROWS:
        return
    count = max(_SAMPLE_ROWS, _SAMPLE_CELLS * text.lines // text.cells)
    spread = {*range(_SAMPLE_ROWS // 2), *range(0, text.lines, max(text.lines // count, 1))}
    for sample in (partial(text.sheet, stop=count), partial(text.sheet, spread)):
        sheet = sample()
        plan = try_sheets([sheet], "", replace(choices, rows={})).plan if sheet.rows else None
        if not plan or plan.is_long:
            return
        filled = sum(plan.answering(question)[0].filled.sum() for question in plan.questions)
        if filled * text.lines / len(sheet.rows) < 1.5 * MAX_ANSWERS:
            return
    raise limits.over(MAX_ANSWERS, "answers")
