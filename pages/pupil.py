"""One pupil: where they stand, how they got there, and what to practise."""

import streamlit as st

from livekt_core.ui.drawing import widgets
from livekt_core.ui.frame import links, opening
from livekt_core.ui.pupil import pupil_record, pupil_view
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    title, picker = st.columns([5, 2], vertical_alignment="center")
    with picker:
        student = widgets.student_picker(classroom, names, label_visibility="collapsed")
    with title:
        opening.heading(names[student], classroom, pupil_view.details(classroom, student))

    pupil_view.summary(classroom, student)
    links.link("neighbours", "Why this chance? See the neighbours")

    st.subheader("Every answer, and the chance it was given beforehand")
    timeline = st.container()  # the slowest part, so it is filled last

    skills, practice = st.columns(2, gap="large")
    with skills:
        st.subheader("Topics against the class")
        pupil_view.skills(classroom, student)
    with practice:
        st.subheader("Suggested practice")
        pupil_view.practice(classroom, student)

    st.subheader("Report and records")
    pupil_record.buttons(classroom, student, names[student])
    with timeline:
        pupil_view.timeline(classroom, student)
