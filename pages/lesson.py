"""What to take into the next lesson, and how the next quiz may go."""

import streamlit as st

from livekt_core.ui.frame import opening
from livekt_core.ui.lesson import forecast_view, lesson_view
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    opening.heading("Next lesson", classroom, session.title())
    names = session.names(classroom.log)
    views = {
        "Starter": lesson_view.starter,
        "Feedback slips": lesson_view.slips,
        "Before and after": lesson_view.before_and_after,
        "Forecast a quiz": forecast_view.next_quiz,
    }
    tabs = st.tabs(list(views), key="lesson-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(classroom, names)
