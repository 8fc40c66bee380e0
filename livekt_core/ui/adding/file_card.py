"""What one file was understood to say, and what saving it would do."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from livekt_core.errors import LogError
from livekt_core.gradebook.adding import Outcome
from livekt_core.gradebook.parallel import Twin
from livekt_core.importing import Choices, Imported
from livekt_core.insights.wording import counted, left_out_in_brief, percent
from livekt_core.ui.adding import asking, editor, which_quiz, who_is_who
from livekt_core.ui.adding.drafts import Draft
from livekt_core.ui.drawing import text
from livekt_core.ui.state import session

_PREVIEW_STUDENTS, _PREVIEW_QUESTIONS, _PREVIEW_ATTEMPTS = 50, 30, 4


def refused(draft: Draft, refusal: LogError) -> None:
    with st.container(border=True):
        st.markdown(f"**{text.markdown(draft.shown_name)}**")
        if session.hiding_names():
            st.warning("This file needs a look, which may show names. Switch off Hide names first.")
            return
        asking.show_recalled(draft)
        asking.ask(draft, refusal)
        if draft.roster:
            label = "It is a class list: read only who is in it"
            st.button(label, draft.key("roster"), on_click=draft.take_as_roster)
        editor.edit(draft)
        _offer_to_start_again(draft)


def _offer_to_start_again(draft: Draft) -> None:
    if draft.choices != Choices():
        label, key = "Forget my choices for this file", draft.key("again")
        st.button(label, key, on_click=draft.start_again, type="tertiary", icon=":material/undo:")


def understood(
    draft: Draft, imported: Imported, outcome: Outcome, twin: Twin | None, alone: bool
) -> DeltaGenerator:
    """Gives the card's row of controls."""
    answers, left_out = imported.answers, imported.left_out
    idle = len(imported.students) - answers["student"].nunique()
    facts = [
        imported.layout,
        counted(len(imported.students), "pupil") + (f" ({idle:,} without answers)" if idle else ""),
        counted(answers["question"].nunique(), "question"),
        counted(len(answers), "answer"),
    ]
    if (answers["response"] != "").any():
        facts[-1] += ", with what pupils chose or typed"
    if answers.empty:
        facts = [imported.layout, counted(len(imported.students), "pupil")]
    notes = [*imported.guesses, left_out_in_brief(left_out)]
    newcomers = sum(match.student is None for match in outcome.matches.values())
    views = {
        "preview": "Preview",
        "left out": f"Left out ({len(left_out):,})",
        "students": f"Who is who ({newcomers:,} new)",
        "plan": "How it is read",
    }
    if left_out.empty:
        del views["left out"]
    if answers.empty:
        del views["plan"]
    if not outcome.classmates:
        del views["students"]

    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{text.markdown(draft.shown_name)}** · {text.markdown(' · '.join(facts))}")
        if not session.hiding_names():
            asking.show_recalled(draft)
        if any(notes) and not session.hiding_names():
            st.caption(text.markdown(" ".join(filter(None, notes))))
        if outcome.classmates and not outcome.is_open:
            st.markdown(_effect(outcome, newcomers))
        who_is_who.ask(draft, outcome)
        which_quiz.ask(draft, outcome)
        controls = st.container(horizontal=True, vertical_alignment="bottom")
        with controls:
            which_quiz.controls(draft, outcome)
        which_quiz.offer_twin(draft, twin)
        view = st.segmented_control(
            "Details",
            views,
            default="plan" if draft.was_refused and len(answers) else "preview" if alone else None,
            format_func=views.__getitem__,
            key=draft.key("view"),
            label_visibility="collapsed",
        )
        if view == "preview" and len(answers):
            _preview(imported)
        elif view and session.hiding_names():
            st.info("This may show names. Switch off Hide names to see it.")
        elif view == "preview":
            listed = imported.students[["name", "email"]].set_axis(["Name", "E-mail"], axis=1)
            st.dataframe(listed, hide_index=True, height=250, alt="The pupils who were read")
        elif view == "left out":
            _left_out(left_out)
        elif view == "students":
            who_is_who.everyone(draft, outcome)
        elif view == "plan":
            editor.edit(draft)
            _offer_to_start_again(draft)
    return controls


def _effect(outcome: Outcome, newcomers: int) -> str:
    change = outcome.change
    if not outcome.adds_something:
        return ":material/check: The class already has all of this."
    what = counted(change.new, "answer") if len(outcome.file.answers) else "pupils' details"
    parts = [f"Adds **{what}**"]
    if change.updated:
        parts.append(f":orange[**changes {change.updated:,}** saved before]")
    if change.filled:
        parts.append(f"fills in the responses or topics of {change.filled:,}")
    if change.already_there:
        parts.append(f"{change.already_there:,} already there")
    if newcomers:
        parts.append(f":orange[**{counted(newcomers, 'pupil')} new to the class**]")
    return " · ".join(parts)


def _preview(imported: Imported) -> None:
    answers = imported.answers
    students = answers["student"].unique()[:_PREVIEW_STUDENTS]
    shown = answers[answers["student"].isin(students)]
    # The sitting with fewest gaps shows where each question stood in the file.
    firsts = shown.drop_duplicates(["student", "time", "question"])
    places = firsts.groupby(["student", "time"], dropna=False).cumcount()
    places = places.groupby(firsts["question"], sort=False).max()
    questions = places.sort_values(kind="stable").index[:_PREVIEW_QUESTIONS]
    shown = shown[shown["question"].isin(questions)]
    shown = shown.groupby(["student", "question"]).head(_PREVIEW_ATTEMPTS)
    scores = shown["score"]
    marks = np.select([scores >= 1, scores <= 0], ["✓", "✗"], scores.map(percent))
    cells = shown.assign(mark=marks).groupby(["student", "question"])["mark"].agg(" ".join)
    grid = cells.unstack().reindex(index=students, columns=questions).fillna("")
    names = [imported.students.at[student, "name"] or student for student in students]
    grid.index = pd.Index(
        range(1, len(grid) + 1) if session.hiding_names() else names, name="Pupil"
    )
    st.dataframe(grid, height="auto" if len(grid) < 8 else 250, alt="The answers that were read")
    is_partial = len(shown) < len(answers)
    st.caption(
        ("Only the start is shown. " if is_partial else "")
        + "✓ full marks, ✗ no marks, a percentage for part marks. An empty cell is no answer."
    )


def _left_out(left_out: pd.DataFrame) -> None:
    places = left_out[["row", "column"]].astype("Int64").replace(0, pd.NA)
    table = places.assign(why=left_out["reason"]).set_axis(["Row", "Column", "Why"], axis=1)
    narrow = st.column_config.NumberColumn(width=70, format="%d")
    st.dataframe(
        table,
        hide_index=True,
        column_config={"Row": narrow, "Column": narrow},
        placeholder="all",
        alt="What was left out, and why",
    )
