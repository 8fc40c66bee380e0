"""A class in a few lines. No model reads it, so that many can be shown at once."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.insights import risk, verdicts, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Finding
from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.store import SavedClass
from livekt_core.ui.drawing import markup, text
from livekt_core.ui.frame import links
from livekt_core.ui.quiz import sheets
from livekt_core.ui.state import session


class _Card(NamedTuple):
    title: str
    facts: str
    notes: list[str]
    news: list[Finding]
    names: pd.Series


def card(saved: SavedClass) -> None:
    with st.container(border=True, height="stretch", gap="xsmall"):
        if st.button(text.markdown(saved.name), f"open-class-{saved.id}", type="tertiary"):
            session.open_class(saved.id)
            links.go("quiz")
        try:
            summary = session.cached(
                ("card", saved, session.hiding_names()), lambda: _summary(saved)
            )
        except LiveKTError as error:
            st.error(text.markdown(error))
            return
        if not summary:
            st.caption("No results yet.")
            return
        st.markdown(text.markdown(summary.title))
        st.caption(text.markdown(summary.facts))
        markup.show("common.news_in_brief", summary.news, summary.names)
        if summary.notes or not summary.news:
            st.caption(" · ".join(summary.notes) or "Nothing new about any pupil.")


def _summary(saved: SavedClass) -> _Card | None:
    log = session.store().load(saved.id)
    if log.answers.empty:
        return None
    classroom = Classroom(session.presented(log, [log]), session.model())
    sheet = QuizSheet(classroom, classroom.latest_quiz, log.roster.index)
    dealt_with = verdicts.standing(session.store().flag_verdicts(saved.id), log)
    first, rest = risk.see_first(classroom.news, dealt_with)
    counts = {
        ("more pupil with news", "more pupils with news"): len(rest),
        ("answer key to check", "answer keys to check"): len(classroom.key_doubts),
        ("shared mistake", ""): len(classroom.mistake_groups),
    }
    notes = [wording.counted(count, *nouns) for nouns, count in counts.items() if count]
    return _Card(sheet.quiz.title, sheets.facts(sheet), notes, first, session.names(log))
