"""The classmates whose answers the model attended to."""

import streamlit as st

from livekt_core.ui.frame import opening
from livekt_core.ui.pupil import neighbours_view
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    opening.heading(
        "Neighbours",
        classroom,
        "The classmates whom the model listens to when it predicts a pupil.",
    )
    one, everyone = st.tabs(["One pupil", "Whole class"], key="neighbours-tab", on_change="rerun")
    if one.open:
        with one:
            neighbours_view.one_student(classroom, names)
    if everyone.open:
        with everyone:
            neighbours_view.whole_class(classroom, names)
