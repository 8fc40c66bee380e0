"""Tagging questions with skills: several at once, one by one, or from a spreadsheet."""

import pandas as pd
import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing.skill_sheet import read_skill_sheet
from livekt_core.insights import wording
from livekt_core.insights.names import alphabetical
from livekt_core.insights.next_step import question_skills
from livekt_core.log import SKILL_SEPARATOR, Log
from livekt_core.text import fold
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.managing import tables
from livekt_core.ui.managing.changes import change

_MOST_LISTED = 5


def tagging(class_id: int, log: Log) -> None:
    skills = question_skills(log).sort_index(key=lambda index: alphabetical(index.to_series()))
    table = pd.DataFrame({"Question": skills.index, "Topic": skills})
    by_hand, at_once = st.columns([3, 2], gap="large")
    with by_hand:
        st.markdown(
            f"**{(skills != '').sum():,} of {wording.counted(len(skills), 'question')}** have a "
            "topic of their own. The others go by their quiz's title. Put "
            f"`{SKILL_SEPARATOR}` between two topics of one question."
        )
        edits, is_saving = tables.edit(table, ["Topic"], "The questions and their topics")
    typed = {question: cells["Topic"] for question, cells in edits.items()}
    with at_once:
        tagged = _in_bulk(class_id, skills) | _from_a_sheet(class_id, table)
    if tags := (typed | tagged if is_saving or tagged else {}):
        with change(f"Tagged {wording.counted(len(tags), 'question')}.") as store:
            store.set_skills(class_id, tags)


def _in_bulk(class_id: int, skills: pd.Series) -> dict[str, str]:
    key = widgets.key_for("bulk", class_id, *skills.items())  # so that tagging empties the form
    with st.form(key):
        questions = st.multiselect(
            "Tag several questions",
            skills.index,
            key=f"{key}-questions",
            placeholder="Type a quiz's name to find them",
            filter_mode="contains",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            skill = st.text_input("With the topic", key=f"{key}-skill").strip()
            submitted = st.form_submit_button("Tag")
    if submitted and questions and skill:
        return dict.fromkeys(questions, skill)
    if submitted:
        st.warning("Choose some questions and type a topic.")
    return {}


def _from_a_sheet(class_id: int, table: pd.DataFrame) -> dict[str, str]:
    upload = st.file_uploader(
        "Or upload a sheet of questions and topics", key=f"skill-sheet-{class_id}"
    )
    if not upload:
        widgets.csv_button("Download this table to fill in", table, "topics.csv")
        return {}
    try:
        found, unknown = read_skill_sheet(upload, list(table.index))
    except LogError as error:
        st.error(text.markdown(error))
        return {}
    if unknown:
        some = ", ".join(unknown[:_MOST_LISTED]) + ("…" if len(unknown) > _MOST_LISTED else "")
        st.warning(
            f"Left out, as {wording.counted(len(unknown), 'row')} did not name exactly one of "
            f"this class's questions: {text.markdown(some)}"
        )
    new = {one: tag for one, tag in found.items() if fold(tag) != fold(table["Topic"][one])}
    if new and st.button(f"Tag {wording.counted(len(new), 'question')}", type="primary"):
        return new
    if found and not new:
        st.success("The class has the topics in this sheet.")
    return {}
