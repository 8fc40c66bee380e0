"""One quiz: what is new, what to go over, and every answer."""

import streamlit as st

from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.ui.drawing import widgets
from livekt_core.ui.frame import opening
from livekt_core.ui.quiz import keys_view, quiz_view, sheets
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container()
        quiz = widgets.quiz_picker(classroom, width=210, label_visibility="collapsed")
        in_section = widgets.section_picker(classroom, width=150, label_visibility="collapsed")
        sheet = QuizSheet(classroom, quiz, in_section)
        quiz_view.download(sheet, names)
    with title:
        opening.heading(quiz.title, classroom, sheets.facts(sheet))
    if sheet.quiz.tries.empty:
        st.info("Nobody in this section sat it.")
    else:
        keys_view.doubts(sheet.key_doubts)
        quiz_view.headlines(sheet, names)
        quiz_view.go_over(sheet, names)
        quiz_view.details(sheet, names)
