"""A starter to project, slips to hand back, and whether going over a question worked."""

import pandas as pd
import streamlit as st

from livekt_core.insights import lesson, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.questions import repeats
from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.ui.drawing import markup, widgets
from livekt_core.ui.quiz import sheets
from livekt_core.ui.state import session

_MOST_REPEATS, _QUIZZES_SEARCHED = 30, 40


def starter(classroom: Classroom, _names: pd.Series) -> None:
    questions = session.cached(
        "starter", lambda: lesson.starter(classroom.log, classroom.sound_quizzes)
    )
    if not questions:
        st.success("The class got nearly everything right, so there is nothing to go back to.")
        return
    board = st.container()
    with_answers = any(one.answer for one in questions) and st.toggle("Show the answers")
    with board:
        markup.show("lesson.starter", questions, with_answers)
    if not any(classroom.log.questions["wording"][one.question] for one in questions):
        st.caption("Your files have no wording, so read these from the papers.")


def slips(classroom: Classroom, names: pd.Series) -> None:
    st.markdown(
        "A slip for each pupil, to print and cut up: their score, what went well, and up to three "
        "questions to try again. It says nothing about a classmate."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        quiz = widgets.quiz_picker(classroom, width=300)
        sheet = QuizSheet(classroom, quiz, widgets.section_picker(classroom, width=170))
        with_answers, simulated = st.toggle("With the right answers"), session.is_simulated()
    widgets.download_button(
        f"Download {wording.counted(len(sheet.quiz.records), 'slip')}",
        lambda: sheets.feedback_slips(sheet, names, with_answers, simulated),
        "feedback-slips.html",
        type="primary",
        disabled=sheet.quiz.tries.empty,
    )
    if any(one in classroom.suspect_questions for one in quiz.questions):
        st.caption("A question whose answer key is in doubt is left off, and is not in the score.")
    if session.hiding_names():
        st.caption("Names are hidden, so the slips will have numbers in their place.")


def before_and_after(classroom: Classroom, names: pd.Series) -> None:
    quizzes = classroom.sound_quizzes[-_QUIZZES_SEARCHED:]
    found = session.cached("repeats", lambda: repeats(classroom.log, quizzes))
    if not found:
        st.info("Put a question into a later quiz word for word, and see here if it went better.")
        return
    markup.show("lesson.repeats", found[:_MOST_REPEATS], names)
    shown = widgets.count_of(min(len(found), _MOST_REPEATS), len(found), "repeated question")
    st.caption(f"{shown}. Only pupils who answered both times are counted.")
