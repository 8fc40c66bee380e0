"""What to reteach, who has which topic, and which questions need a second look."""

import streamlit as st

from livekt_core.ui.drawing import widgets
from livekt_core.ui.frame import opening
from livekt_core.ui.lesson import topics_view
from livekt_core.ui.quiz import keys_view
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    with st.container(horizontal=True, vertical_alignment="center"):
        opening.heading("Topics", classroom)
        in_section = widgets.section_picker(classroom, width=170, label_visibility="collapsed")
    names = session.names(classroom.log)
    names = names[names.index.isin(in_section)]
    keys_view.doubts(classroom.key_doubts)
    topics_view.suggestions(classroom)

    views = {
        "What to reteach": topics_view.reteach,
        "Pupil by topic": topics_view.skill_map,
        "Questions": topics_view.questions,
    }
    start = None if classroom.skills else "Questions"
    tabs = st.tabs(list(views), default=start, key="topics-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(classroom, names)
