"""One editor for how a file is read: its first rows, under what each column is taken for."""

from functools import partial

import numpy as np
import streamlit as st

from livekt_core.importing.cells import is_number, shortened
from livekt_core.importing.plan import Item, Plan
from livekt_core.importing.roles import ROW_TITLES, Role, Row
from livekt_core.importing.table import Column
from livekt_core.ui.adding import whole_file
from livekt_core.ui.adding.drafts import Draft
from livekt_core.ui.drawing import markup, widgets

ROLE_TITLES = {
    Role.UNUSED: "Not read",
    Role.NAME: "Name",
    Role.MARK: "Marks",
    Role.RESPONSE: "Their answers",
    Role.QUESTION: "Which question",
    Role.OUTCOME: "Right or wrong",
    Role.MAXIMUM: "Out of",
    Role.KEY: "Right answer",
    Role.WORDING: "Wording",
    Role.SKILL: "Topic",
    Role.QUIZ: "Which quiz",
    Role.PART: "Which part",
    Role.EMAIL: "E-mail",
    Role.ID: "Pupil's id",
    Role.SEAT: "Register no.",
    Role.SECTION: "Section",
    Role.GROUP: "Group",
    Role.TIME: "Date or time",
    Role.CLOCK: "Time of day",
    Role.ORDER: "Order",
    Role.ATTEMPT: "Attempt",
    Role.STATUS: "Tried?",
    Role.TICK: "Chosen?",
    Role.IDENTITY: "Question's code",
    Role.PASS_MARK: "Pass mark",
}
_SET_BY_TOOLS = (Role.ATTEMPT, Role.STATUS, Role.TICK, Role.IDENTITY, Role.PASS_MARK)
_COLUMNS_SHOWN, _ROWS_SHOWN, _ODD_ROWS_SHOWN, _ROWS_OFFERED = 30, 4, 12, 300


def edit(draft: Draft) -> None:
    whole_file.controls(draft)
    if plan := draft.trial.plan:
        _columns(draft, plan)
        _odd_rows(draft, plan)


def _columns(draft: Draft, plan: Plan) -> None:
    shown = [one for one in plan.body.columns if one.sample or one.position in plan.uses]
    doubted = [n for n, column in enumerate(shown) if plan.label(column) in plan.doubts]
    start = 0
    if len(shown) > _COLUMNS_SHOWN:
        starts = range(0, len(shown), _COLUMNS_SHOWN)
        start = st.selectbox(
            "Columns",
            starts,
            doubted[0] // _COLUMNS_SHOWN if doubted else 0,
            lambda at: f"{at + 1} to {min(at + _COLUMNS_SHOWN, len(shown))} of {len(shown)}",
            draft.key("page"),
            width=200,
        )
    with st.container(horizontal=True, gap="xsmall"):
        for column in shown[start : start + _COLUMNS_SHOWN]:
            with st.container(width=150, gap="xsmall"):
                _column(draft, plan, column)


def _column(draft: Draft, plan: Plan, column: Column) -> None:
    label = plan.label(column)
    role, question = plan.uses.get(column.position, (Role.UNUSED, None))
    widgets.choose(
        f"Column {column.position + 1} holds",
        {
            one: title
            for one, title in ROLE_TITLES.items()
            if one is role or one not in _SET_BY_TOOLS
        },
        role,
        partial(draft.choose_one, "roles", label),
        key=draft.key(f"role-{column.position}"),
        label_visibility="collapsed",
    )
    cells = column.texts_at(np.arange(min(_ROWS_SHOWN, len(plan.body))))
    state = "doubt" if label in plan.doubts else "guess" if label in plan.guesses else ""
    markup.show("adding.column", column.header, cells, state, role is not Role.UNUSED)
    if question and question.label and role in (Role.MARK, Role.RESPONSE):
        if plan.is_keyed(question) and not plan.columns(Role.KEY, question):
            _key(draft, question, column)
        elif (
            role is Role.MARK
            and not (question.is_share or plan.columns(Role.MAXIMUM, question))
            and any(map(is_number, column.sample))
        ):
            _maximum(draft, question, column)


def _key(draft: Draft, question: Item, column: Column) -> None:
    key = draft.key(f"key-{column.position}")
    st.session_state[key] = question.key

    def keep() -> None:
        draft.choose_one("key", question.label, st.session_state[key].strip())

    st.text_input("Right answer", key=key, on_change=keep)


def _maximum(draft: Draft, question: Item, column: Column) -> None:
    key = draft.key(f"maximum-{column.position}")
    st.session_state[key] = float(question.maximum) if question.maximum >= 0.01 else None

    def keep() -> None:
        draft.choose_one("full_marks", question.label, st.session_state[key])

    label = "Out of :orange[(a guess)]" if question.maximum_is_guess else "Out of"
    st.number_input(label, 0.01, step=1.0, format="%g", key=key, on_change=keep, value=None)


def _odd_rows(draft: Draft, plan: Plan) -> None:
    table, word = plan.table, "Column" if plan.table.is_turned else "Row"
    kinds = {kind: title for kind, title in ROW_TITLES.items() if kind is not Row.HEADINGS}

    def described(row: int) -> str:
        return shortened(", ".join(filter(None, table.cells_in(row))), 80)

    odd = sorted(
        {*plan.rows, *draft.choices.rows} - {table.header_row},
        key=lambda n: (n not in plan.doubts, n),
    )
    if other := st.session_state.get(draft.key("other-row")):
        odd = list(dict.fromkeys([*odd[:_ODD_ROWS_SHOWN], other]))
    for row in odd[: _ODD_ROWS_SHOWN + 1]:
        is_above = row in table.above and not table.is_turned
        options = kinds if table.is_turned else ROW_TITLES
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.choose(
                f"{word} {row} is",
                {
                    kind: title
                    for kind, title in options.items()
                    if not (is_above and kind is Row.PUPIL)
                },
                plan.rows.get(row, Row.PUPIL),
                partial(draft.choose_row, row),
                key=draft.key(f"row-{row}"),
                label_visibility="collapsed",
                width=200,
            )
            state = "doubt" if row in plan.doubts else "guess" if row in plan.guesses else ""
            markup.show("adding.row", f"{word} {row}", described(row), state)
    ends = {*table.rows[:_ROWS_OFFERED].tolist(), *table.rows[-5:].tolist()}
    st.selectbox(
        f"Another {word.lower()} that is not a pupil",
        sorted(ends),
        None,
        lambda row: f"{word} {row}: {described(row)}",
        draft.key("other-row"),
        width=420,
    )
