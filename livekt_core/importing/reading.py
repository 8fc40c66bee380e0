"""One file, from its sheets to its answers: propose a plan, settle it, and apply it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import pandas as pd

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing import limits
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.day_order import apply_either_way
from livekt_core.importing.detect import propose
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Row
from livekt_core.importing.settling import settle
from livekt_core.importing.sources import File, Source, read_sheets
from livekt_core.importing.sources.delimited import Text
from livekt_core.importing.sources.frame import frame_table
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.importing.table import Table
from livekt_core.importing.words import is_label
from livekt_core.log import MAX_ANSWERS
from livekt_core.records import Imported
from livekt_core.text import fold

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
    chosen = {fold(one): one for one in names}.get(fold(choices.sheet)) if choices.sheet else None
    if choices.sheet and any(names) and not chosen:
        message = f"The workbook has no sheet {quoted([choices.sheet])}, only {quoted(names)}."
        return Trial(ChoiceNeededError(message, "sheet", names))
    header = next((row for row, kind in choices.rows.items() if kind == Row.HEADINGS), None)
    trials = {}
    for sheet in sorted(sheets, key=lambda sheet: -len(sheet.rows)):
        if chosen in (None, sheet.name):
            # Two sheets of one workbook are two quizzes.
            suffix = f" ({sheet.name})" if chosen and len(sheets) > 1 else ""
            trial = _try_table(partial(sheet.table, name, sheets[0], header), choices, suffix)
            if isinstance(trial.outcome, Imported):
                trial = trial._replace(outcome=_with_origin(trial.outcome, sheet))
            trials[sheet.name] = trial._replace(sheet=sheet)
    return _only_results([trials[one] for one in names if one in trials])


def _only_results(trials: Sequence[Trial]) -> Trial:
    """Ask if two sheets hold results, and otherwise name those that are not read."""
    layouts = [trial.plan and trial.plan.layout for trial in trials]
    if "Kahoot" in layouts:  # its own summaries come before its data
        trials = trials[layouts.index("Kahoot") :]
    contenders = [trial for trial in trials if _holds_results(trial)]
    if len(contenders) > 1:
        names = [trial.sheet.name for trial in contenders if trial.sheet]
        message = f"The workbook has results on the sheets {quoted(names)}. Choose one."
        return Trial(ChoiceNeededError(message, "sheet", names))
    best = max(contenders or trials, key=_rank)
    others = [trial.sheet.name for trial in trials if trial is not best and trial.sheet]
    if others and isinstance(best.outcome, Imported):
        guesses = (*best.outcome.guesses, f"Sheets that are not read: {quoted(others)}.")
        return best._replace(outcome=replace(best.outcome, guesses=guesses))
    return best


def _with_origin(imported: Imported, sheet: Sheet) -> Imported:
    guesses = imported.guesses
    if sheet.is_encoding_unsure:
        guesses += (f"The text is taken for {sheet.encoding}. Check any accents.",)
    digest = sha256(f"{sheet.digest}{sheet.name}".encode()).hexdigest()[:32]
    return replace(imported, guesses=guesses, digest=digest)


def _try_table(make: Callable[[], Table], choices: Choices, suffix: str = "") -> Trial:
    plan = None
    try:
        plan = propose(make(), choices)
        settle(plan, choices)
        plan.quiz = choices.quiz or (plan.quiz and plan.quiz + suffix)
        return Trial(apply_either_way(plan), plan)
    except LogError as refusal:
        return Trial(refusal, plan)


def _holds_results(trial: Trial) -> bool:
    """Even if it cannot be read yet. Any notes may raise a question of what their words mean."""
    outcome, plan, _ = trial
    if isinstance(outcome, Imported) or _choice_needed(trial) not in (
        "",
        "columns",
        "key",
        "right",
    ):
        return True
    numbered = [one for one in plan.body.columns if is_label(one.header)] if plan else []
    return bool(
        plan and plan.identifying and len(plan.body) > 1 and any(it.sample for it in numbered)
    )


def _rank(trial: Trial) -> tuple[bool, int]:
    return _choice_needed(trial) not in ("", "columns"), len(trial.sheet.rows) if trial.sheet else 0


def _choice_needed(trial: Trial) -> str:
    return trial.outcome.choice if isinstance(trial.outcome, ChoiceNeededError) else ""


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
