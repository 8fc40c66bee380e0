"""The editor's controls that apply to a whole file. Each shows only where it could matter."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from livekt_core.importing import ChoiceNeededError, marks
from livekt_core.importing.marking import labels_of
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.ui.adding.drafts import Draft
from livekt_core.ui.drawing import widgets

_ENCODINGS = {
    "utf-8-sig": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "mac_roman": "Western European, Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
}
_BLANKS = {"skipped": "Not attempted", "wrong": "A wrong answer"}
_DAY_FIRST = {True: "Day first: 03/04 is 3 April", False: "Month first: 03/04 is 4 March"}
_NAMESAKES = {"retakes": "One pupil's retakes", "pupils": "Different pupils"}
_PUPILS = {False: "Down the side", True: "Along the top"}


def controls(draft: Draft) -> None:
    _, plan, sheet = draft.trial
    reading, chosen = draft.reading, draft.choices
    asked = reading.choice if isinstance(reading, ChoiceNeededError) else ""

    def select(label: str, name: str, options: Mapping[Any, str], current: object) -> None:
        widgets.choose(
            f":orange[**{label}**]" if asked == name else label,
            options,
            None if asked == name else current,
            lambda value: draft.choose(**{name: value}),
            key=draft.key(name),
            width=240,
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(draft.sheets) > 1:
            select(
                "Sheet", "sheet", {one.name: one.name for one in draft.sheets}, sheet and sheet.name
            )
        if draft.encoding or chosen.encoding:
            used = chosen.encoding or draft.encoding
            label = "Encoding" if chosen.encoding else "Encoding :orange[(a guess)]"
            select(label, "encoding", {used: used} | _ENCODINGS, used)
        if asked == "day_first" or chosen.day_first is not None:
            select("Dates are written", "day_first", _DAY_FIRST, chosen.day_first)
        if asked == "namesakes" or chosen.namesakes:
            select("Rows with the same name are", "namesakes", _NAMESAKES, chosen.namesakes)
        if not plan:
            return
        if plan.is_typed and not plan.is_long:
            select("The pupils are", "turned", _PUPILS, plan.table.is_turned)
        if plan.is_typed:
            select("An empty cell is", "blanks", _BLANKS, chosen.blanks or "skipped")
        if asked == "right" or chosen.right:
            _right(draft, plan)
        if plan.questions:
            _full_marks(draft, plan, asked)
        if plan.questions and (
            asked == "key" or chosen.key or (plan.is_typed and not plan.is_long)
        ):
            _key(draft, plan)


def _right(draft: Draft, plan: Plan) -> None:
    texts = [text for one in plan.questions for text in plan.answering(one)[0].sample]
    options = list(dict.fromkeys([*draft.choices.right, *marks.distinct_marks(texts)[:200]]))
    key = draft.key("right")
    st.session_state[key] = list(draft.choices.right)

    def keep() -> None:
        draft.choose(right=st.session_state[key])

    st.multiselect("Values that mean a right answer", options, key=key, on_change=keep, width=320)


def _full_marks(draft: Draft, plan: Plan, asked: str) -> None:
    """For all the questions at once. A long table has no column for each, so they are listed."""
    marked = [one for one in plan.questions if plan.columns(Role.MARK, one) and not one.is_share]
    is_open = plan.is_typed or any(one.maximum_is_guess for one in marked) or asked == "full_marks"
    if not marked or not (is_open or draft.choices.full_marks):
        return
    key, labels = draft.key("out-of"), labels_of(plan)

    def keep() -> None:
        every = st.session_state[key]
        draft.choose(full_marks=dict.fromkeys(labels, every) if every else None)

    st.number_input(
        "Every question is out of", 0.01, None, None, 1.0, "%g", key, on_change=keep, width=200
    )
    if plan.is_long:
        one = st.selectbox("Except", labels[:1000], None, key=draft.key("except"), width=200)
        own_key = widgets.key_for(draft.key("own-maximum"), one)

        def keep_own() -> None:
            draft.choose_one("full_marks", one or "", st.session_state[own_key])

        if one:
            given = plan.maxima.get(one)
            value = float(given) if given and given > 0 else None
            st.number_input(
                "which is out of",
                0.01,
                None,
                value,
                1.0,
                "%g",
                own_key,
                on_change=keep_own,
                width=160,
            )


def _key(draft: Draft, plan: Plan) -> None:
    key, labels = draft.key("answer-key"), labels_of(plan)

    def keep() -> None:
        answers = _split_key(st.session_state[key], len(labels))
        draft.choose(
            key=dict(zip(labels, answers, strict=False)) if len(answers) == len(labels) else answers
        )

    st.text_input(
        "Answer key, for pupils' own answers",
        key=key,
        on_change=keep,
        placeholder="For example: B, A, D",
        help="The right answers in order, with commas between them, or semicolons if one has a "
        "comma. Leave a place empty to skip that question.",
        width=320,
    )


def _split_key(typed: str, questions: int) -> list[str]:
    """Reads "B, A, D", "B A D" and "BAD" alike."""
    separator = next((mark for mark in "\t;," if mark in typed), None)
    answers = [answer.strip() for answer in typed.split(separator)]
    if len(answers) > questions and not answers[-1]:
        answers.pop()
    return list(answers[0]) if len(answers) == 1 and questions > 1 else answers
