"""A file's question to the teacher, with the likely answers as buttons."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError, Choices
from livekt_core.importing.cells import quoted, shortened
from livekt_core.importing.roles import ROW_TITLES, Role, Row
from livekt_core.ui.adding.drafts import Draft
from livekt_core.ui.adding.editor import ROLE_TITLES
from livekt_core.ui.drawing import text, widgets


def ask(draft: Draft, refusal: LogError) -> None:
    if not isinstance(refusal, ChoiceNeededError):
        st.error(text.markdown(refusal))
        return
    st.warning(text.markdown(refusal.cause), icon=":material/help:")
    with st.container(horizontal=True):
        for label, answer in _answers(draft, refusal).items():
            key = widgets.key_for(draft.key("answer"), refusal.cause, label)
            st.button(text.markdown(label), key, on_click=answer)


def _answers(draft: Draft, refusal: ChoiceNeededError) -> dict[str, Callable[[], None]]:
    answers: dict[str, Callable[[], None]] = {}
    if refusal.strays:
        strays = (*draft.choices.no_answer, *refusal.strays)
        answers[f"Take {quoted(refusal.strays, 3)} for no answer"] = partial(
            draft.choose, no_answer=strays
        )
    if offer := draft.offers.get(refusal.choice):
        chosen: dict[str, Any] = {refusal.choice: offer}
        answers[f"As last time: {in_words(Choices(**chosen))}"] = partial(draft.choose, **chosen)
    plan = draft.trial.plan
    doubted = [part for part, doubt in plan.doubts.items() if doubt is refusal] if plan else []
    if not (plan and doubted and plan.questions) or refusal.choice == "right":
        return answers
    [part] = doubted
    if isinstance(part, int):
        return {
            ROW_TITLES[kind]: partial(draft.choose_row, part, kind)
            for kind in (Row.PUPIL, plan.rows[part])
        }
    if part and refusal.choice == "roles":
        leave_out = partial(draft.choose_one, "roles", part, Role.UNUSED)
        return {"Read it": partial(draft.accept, part), "Leave it out": leave_out}
    return {"It is right as shown below": partial(draft.accept, part)}


def show_recalled(draft: Draft) -> None:
    if words := in_words(draft.recalled):
        said = f"Read as you corrected the last file with these headings: {words}."
        st.info(text.markdown(said), icon=":material/history:")


def in_words(choices: Choices) -> str:
    maxima, key = (
        list(one.values()) if isinstance(one, Mapping) else []
        for one in (choices.full_marks, choices.key)
    )
    parts = [
        *(
            f"{quoted([label])}: {ROLE_TITLES[Role(role)].lower()}"
            for label, role in choices.roles.items()
        ),
        *(f"row {row}: {ROW_TITLES[Row(kind)].lower()}" for row, kind in choices.rows.items()),
        "out of "
        + ", ".join(f"{one:g}" for one in (maxima if len(set(maxima)) > 1 else maxima[:1]))
        if maxima
        else "",
        f"the key {', '.join(map(str, key))}" if key else "",
        f"{quoted(choices.right)} for right" if choices.right else "",
        f"{quoted(choices.no_answer)} for no answer" if choices.no_answer else "",
        {"wrong": "empty cells are wrong", "skipped": "empty cells are skipped"}.get(
            choices.blanks or "", ""
        ),
        {True: "day first", False: "month first", None: ""}[choices.day_first],
        {True: "pupils along the top", False: "pupils down the side", None: ""}[choices.turned],
        choices.encoding or "",
    ]
    return shortened("; ".join(filter(None, parts)), 300)
