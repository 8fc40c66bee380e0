"""What to reteach, who has which skill, and which questions need a second look."""

import streamlit as st

from livekt_core.ui import opening, session, skills_view, widgets

with opening.class_page() as classroom:
    with st.container(horizontal=True, vertical_alignment="center"):
        opening.heading("Skills and questions", classroom)
        in_section = widgets.section_picker(classroom, width=170, label_visibility="collapsed")
    names = session.names(classroom.log)
    names = names[names.index.isin(in_section)]
    skills_view.key_warnings(classroom)

    views = {
        "What to reteach": skills_view.reteach,
        "Pupil by skill": skills_view.skill_map,
        "Questions": skills_view.questions,
    }
    start = None if classroom.skills else "Questions"
    tabs = st.tabs(list(views), default=start, key="skills-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(classroom, names)
