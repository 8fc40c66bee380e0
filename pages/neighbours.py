"""The classmates whose answers the model attended to."""

import streamlit as st

from livekt_core.ui import neighbours_view, opening, session, widgets

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    opening.heading(
        "Neighbours",
        classroom,
        "To predict a pupil, the model shares its attention among classmates. Those who get most"
        " are the neighbours.",
    )
    one, everyone = st.tabs(["One pupil", "Whole class"], key="neighbours-tab", on_change="rerun")
    if one.open:
        with one:
            with st.container(horizontal=True):
                student = widgets.student_picker(classroom, names)
                target = widgets.target_picker(classroom, own_step="Their own next question")
            neighbours_view.one_student(classroom, names, student, target)
    if everyone.open:
        with everyone:
            neighbours_view.whole_class(classroom, names)
