"""Forms for the decisions that a file leaves to the teacher."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError, Choices, Imported
from livekt_core.importing.layouts import grid, long_table, microsoft_forms
from livekt_core.ui import session, text
from livekt_core.ui.adding.drafts import Draft

Chosen = dict[str, Any] | None  # fields of `Choices`; None until the form is filled in

_ROLES = {
    "student": "Pupil",
    "question": "Question",
    "correct": "Result",
    "out_of": "Out of",
    "response": "The pupil's answer",
    "skill": "Skill",
    "time": "Date or time",
    "name": "Name",
    "email": "E-mail",
    "section": "Section",
    "group": "Group",
}
_STUDENT_ROWS, _ANSWER_ROWS = "One pupil, with a column for each question", "One answer"
# The roles that each shape of table needs, and those that it may have.
_SHAPES: dict[str, tuple[list[str], list[str]]] = {
    _STUDENT_ROWS: (["student"], ["time", "section"]),
    "One question, with the pupils along the top": (["question"], []),
    _ANSWER_ROWS: (["student", "correct"], list(_ROLES)),
}
_BLANKS = {"wrong": "A wrong answer", "skipped": "Not attempted"}
_DAY_FIRST = {True: "Day first: 03/04 is 3 April", False: "Month first: 03/04 is 4 March"}


def resolve(draft: Draft, refusal: LogError) -> None:
    """Say why the file was refused, and ask for whatever would put that right."""
    if session.hiding_names():
        st.warning("This file needs a look, which may show names. Switch off Hide names first.")
    elif isinstance(refusal, ChoiceNeededError):
        st.warning(text.markdown(refusal), icon=":material/help:")
        _apply(draft, "Read the file", _FORMS[refusal.choice](draft, refusal.options))
    else:
        st.error(text.markdown(refusal))
    _offer_to_start_again(draft)


def reconsider(draft: Draft, imported: Imported) -> None:
    """For a file that was read, but not as the teacher meant it."""
    questions = list(imported.answers["question"].unique())
    # Tools say for themselves what a blank is, and nearly all give their maxima.
    is_typed = imported.layout in (grid.NAME, long_table.NAME)
    forms: dict[str, Callable[[], Chosen]] = {}
    if is_typed:
        forms["What an empty cell means"] = lambda: _blanks(draft, ())
    if is_typed or imported.layout == microsoft_forms.NAME:
        forms["Full marks"] = lambda: _full_marks(draft, questions)
    if imported.headers:
        forms["Where the pupils and questions are"] = lambda: _columns(draft, imported.headers)
    if imported.answers["time"].notna().any():
        forms["The order of day and month"] = lambda: _day_first(draft, ())
    if len(imported.sheets) > 1:
        forms["Which sheet to read"] = lambda: _sheet(draft, imported.sheets)
    if topic := st.selectbox("What was misread?", forms, None, key=draft.key("topic"), width=320):
        _apply(draft, "Read it again", forms[topic]())
    _offer_to_start_again(draft)


def _apply(draft: Draft, label: str, chosen: Chosen) -> None:
    if st.button(label, key=draft.key("apply"), type="primary", disabled=not chosen) and chosen:
        draft.choose(**chosen)
        st.rerun()


def _offer_to_start_again(draft: Draft) -> None:
    if draft.choices != Choices():
        st.button(
            "Forget my choices for this file",
            key=draft.key("again"),
            on_click=draft.start_again,
            type="tertiary",
            icon=":material/undo:",
        )


def _columns(draft: Draft, headers: Sequence[str]) -> Chosen:
    sheets = draft.first_rows
    if rows := sheets.get(draft.choices.sheet or next(iter(sheets))):
        start = pd.DataFrame(rows).rename(columns=lambda position: f"Column {position + 1}")
        st.dataframe(start, hide_index=True, row_height=26, alt="How the file begins")
    shape = st.radio("Each row is", _SHAPES, key=draft.key("shape"), horizontal=True)
    needed, optional = _SHAPES[shape]
    headers = list(dict.fromkeys(filter(None, headers)))
    columns = {}
    with st.grid(5 if shape == _ANSWER_ROWS else 3):
        for role in [role for role in _ROLES if role in needed + optional]:
            hint = "Choose a column" if role in needed else "None"
            key = draft.key(f"column-{role}")
            header = st.selectbox(_ROLES[role], headers, None, key=key, placeholder=hint)
            columns[role] = header or ""
    questions = []
    if shape == _STUDENT_ROWS:
        picked = st.multiselect("Questions", headers, key=draft.key("questions"))
        questions = [one for one in headers if one in picked and one not in columns.values()]
    if not all(map(columns.get, needed)) or (shape == _STUDENT_ROWS and not questions):
        return None
    return {"columns": columns, "questions": questions}


def _right(draft: Draft, values: Sequence[str]) -> Chosen:
    right = st.multiselect("Values that mean a right answer", values, key=draft.key("right"))
    return {"right": right} if right else None


def _blanks(draft: Draft, _: Sequence[str]) -> Chosen:
    key = draft.key("blanks")
    blanks = st.radio("An empty cell is", _BLANKS, None, _BLANKS.__getitem__, key, horizontal=True)
    return {"blanks": blanks} if blanks else None


def _day_first(draft: Draft, _: Sequence[str]) -> Chosen:
    key = draft.key("day-first")
    day_first = st.radio("Dates are written", _DAY_FIRST, None, _DAY_FIRST.__getitem__, key)
    return None if day_first is None else {"day_first": day_first}


def _sheet(draft: Draft, sheets: Sequence[str]) -> Chosen:
    sheet = st.selectbox("Sheet", sheets, None, key=draft.key("sheet"), width=320)
    return {"sheet": sheet} if sheet else None


def _key(draft: Draft, questions: Sequence[str]) -> Chosen:
    typed = st.text_input(
        f"The {len(questions)} right answers, in the order of the questions",
        key=draft.key("answer-key"),
        placeholder="B, A, D",
        help="Put commas between them, or semicolons if an answer has a comma.",
        live=True,
    )
    key = _split_key(typed, len(questions))
    if key:
        shown = pd.DataFrame([key[: len(questions)]], columns=list(questions[: len(key)]))
        st.dataframe(shown, hide_index=True, width="content", alt="The answer key so far")
        st.caption(f"{len(key)} of {len(questions)}")
    return {"key": key} if len(key) == len(questions) else None


def _split_key(typed: str, questions: int) -> list[str]:
    """Reads "B, A, D", "B A D" and "BAD" alike."""
    separator = next((mark for mark in "\t;," if mark in typed), None)
    answers = [answer.strip() for answer in typed.split(separator) if answer.strip()]
    return list(answers[0]) if len(answers) == 1 and questions > 1 else answers


def _full_marks(draft: Draft, questions: Sequence[str]) -> Chosen:
    every = st.number_input(
        "Every question is out of", 0.01, None, None, 1.0, "%g", draft.key("out-of"), width=200
    )
    if not st.toggle("Some are out of something else", key=draft.key("differ")):
        return {"full_marks": every} if every else None
    table = st.data_editor(
        pd.DataFrame({"Question": questions, "Out of": every or float("nan")}),
        key=draft.key(f"maxima-{every}"),
        hide_index=True,
        disabled=["Question"],
        column_config={"Out of": st.column_config.NumberColumn(min_value=0.01)},
        width=420,
        alt="Full marks for each question",
    ).dropna()
    return {"full_marks": dict(table.to_numpy())} if len(table) else None


_FORMS: dict[str, Callable[[Draft, Sequence[str]], Chosen]] = {
    "columns": _columns,
    "right": _right,
    "blanks": _blanks,
    "key": _key,
    "day_first": _day_first,
    "full_marks": _full_marks,
    "sheet": _sheet,
}
