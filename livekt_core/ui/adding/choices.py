"""Forms for the decisions that a file leaves to the teacher."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError, Choices, Imported
from livekt_core.ui import session, text
from livekt_core.ui.adding.drafts import Draft

Chosen = dict[str, Any] | None  # fields of `Choices`; None until the form is filled in

_ROLES = {
    "student": "Pupil",
    "question": "Question",
    "correct": "Result",
    "out_of": "Out of",
    "skill": "Skill",
    "time": "Date or time",
    "name": "Name",
    "email": "E-mail",
    "section": "Section",
    "group": "Group",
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
    forms: dict[str, Callable[[], Chosen]] = {
        "What an empty cell means": lambda: _blanks(draft, ()),
        "Full marks": lambda: _full_marks(draft, list(imported.answers["question"].unique())),
        "The order of day and month": lambda: _day_first(draft, ()),
    }
    if imported.headers:
        forms["Which column is which"] = lambda: _columns(draft, imported.headers)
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
    shapes = ["One pupil, with a column for each question", "One answer"]
    is_grid = st.radio("Each row is", shapes, key=draft.key("shape"), horizontal=True) == shapes[0]
    headers = list(dict.fromkeys(filter(None, headers)))
    roles = [role for role in _ROLES if not is_grid or role in ("student", "time", "section")]
    needed = ["student"] if is_grid else ["student", "correct"]
    columns = {}
    with st.grid(3 if is_grid else 5):
        for role in roles:
            hint = "Choose a column" if role in needed else "None"
            key = draft.key(f"column-{role}")
            header = st.selectbox(_ROLES[role], headers, None, key=key, placeholder=hint)
            columns[role] = header or ""
    questions = st.multiselect("Questions", headers, key=draft.key("questions")) if is_grid else []
    if not all(map(columns.get, needed)) or (is_grid and not questions):
        return None
    in_order = [one for one in headers if one in questions and one not in columns.values()]
    return {"columns": columns, "questions": in_order}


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
