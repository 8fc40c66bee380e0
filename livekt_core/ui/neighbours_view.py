"""The parts of the neighbours page."""

from collections.abc import Hashable
from itertools import count

import pandas as pd
import streamlit as st

from livekt_core.insights import wording
from livekt_core.insights.attention_map import attention_map
from livekt_core.insights.classroom import Classroom, Target
from livekt_core.insights.explanation import (
    Explanation,
    Influence,
    agreement,
    explain,
    influence,
    latest_miss,
    line_up,
    verdict,
)
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.ui import charts, markup, replays, session, text, widgets

_HARDLY_ANY_FROM = 0.97  # of attention going to no classmate
_LARGEST_MAP = 400
_QUERIES_FOR_A_MAP = 1200


def one_student(
    classroom: Classroom, names: pd.Series, student: str, target: Target | None
) -> None:
    if target is None:
        target = _instead_of_next_step(classroom, student)
    query, explanation = _explained(classroom, student, target)
    question, skill = query[["question", "skill"]].iloc[0]
    classmates = explanation.neighbours["student"].tolist()
    outsiders = count(1)
    labels = {
        one: names[one] if one in names.index else f"Other class, pupil {next(outsiders)}"
        for one in [student, *classmates]
    }

    summary = st.container()
    effects = _influence(classroom, query, classmates, key=("influence", student, target))
    with summary:
        step, said = wording.step(question, skill), verdict(explanation, effects, question)
        markup.show("neighbours.headline", names[student], explanation.chance, step, said)
        if classmates:
            without = effects.without_each if effects else {}
            shown = {"on_question": question != NEW_QUESTION, "on_skill": bool(skill)}
            markup.show("neighbours.classmates", explanation, labels, without, **shown)

    own = explanation.own_answers
    grid = line_up(classroom.all_answers, query, classmates)
    if classmates and not grid.columns.empty:
        st.subheader("Their answers, side by side")
        markup.show(
            "neighbours.lined_up", grid, labels, agreement(grid), question, own["question"].tolist()
        )
    if not own.empty:
        st.subheader("The pupil's own answers that the model looked at")
        when = wording.days(own["time"])
        markup.show("neighbours.own_answers", own.assign(when=when).to_dict("records"))
    st.caption(
        "Attention is read from the model itself as it makes this prediction. It shows where the "
        "model looked, not that two pupils worked together. “Without their answers” runs the "
        "model again with that classmate left out."
    )


def _instead_of_next_step(classroom: Classroom, student: str) -> Target | None:
    """After a finished quiz nobody has gone further, so the next step may have no neighbours."""
    query, explanation = _explained(classroom, student, None)
    retry = latest_miss(classroom.log, student)
    if explanation.to_nobody < _HARDLY_ANY_FROM or retry is None:
        return None
    step = text.markdown(wording.step(*query[["question", "skill"]].iloc[0]))
    st.caption(
        f"Classmates say little about their next step, {step}"
        f" ({wording.chance(explanation.chance)}). Here is another try at their latest miss"
        " instead."
    )
    return retry


def _explained(
    classroom: Classroom, student: str, target: Target | None
) -> tuple[pd.DataFrame, Explanation]:
    queries = classroom.queries(target)
    query = queries[queries["student"] == student].reset_index(drop=True)
    key = ("explanation", student, target)
    return query, session.cached(key, lambda: explain(classroom.reading, query))


def _influence(
    classroom: Classroom, query: pd.DataFrame, classmates: list[str], key: Hashable
) -> Influence | None:
    """It takes a reading for each neighbour, so a slow model waits to be asked."""
    if not classmates:
        return None
    must_ask = replays.is_slow(session.model_entry()) and not session.is_cached(key)
    if must_ask and not st.button("Work out each classmate's effect"):
        return None
    return session.cached(key, lambda: influence(classroom.reading, query, classmates))


def whole_class(classroom: Classroom, names: pd.Series) -> None:
    in_section = widgets.section_picker(classroom, width=220)
    answers = classroom.assessed.loc[in_section, "answers"]
    students = answers[answers > 0].nlargest(_LARGEST_MAP).index
    if len(students) < 2:
        st.info("The map needs at least two pupils with answers.")
        return
    asked = classroom.common.tail(_QUERIES_FOR_A_MAP // len(students))

    def work_out() -> pd.DataFrame:
        with widgets.progress_bar("Following the model's attention…") as progress:
            return attention_map(classroom.reading, students.tolist(), asked, progress)

    shares = session.cached(("attention map", session.tab().section), work_out)
    st.caption(
        "Each row is a pupil, and a darker square is a classmate who got more attention, over"
        f" {wording.counted(len(asked), 'common question')}. Pupils whom the model links sit"
        " together, so a dark block is a group. A pale column is a pupil whom it seldom looked at."
        " Point at a square for its names and share. Showing"
        f" {widgets.count_of(len(students), len(answers), 'pupil')}."
    )
    charts.show(
        charts.attention_map(shares, names), alt="Attention from each pupil to each classmate"
    )
