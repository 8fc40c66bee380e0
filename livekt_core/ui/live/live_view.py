"""A lesson at one moment: who is waiting for help, and what each student faces next."""

import pandas as pd
import streamlit as st

from livekt_core.insights import live_lesson, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.live_lesson import Lesson
from livekt_core.ui.drawing import markup, widgets
from livekt_core.ui.state import all_tabs, session

_LONGEST_QUEUE, _MOST_HELPED = 12, 5
_LARGEST_BOARD = 120


def show(classroom: Classroom, lesson: Lesson, is_one_quiz: bool = False) -> None:
    names, answers = session.names(classroom.log), lesson.answers
    forecast = classroom.chances(lesson.steps_in_the_quiz() if is_one_quiz else classroom.queries())
    working = names[names.index.isin(answers["student"].unique())]
    if answers.empty:
        st.info("Nobody has answered in the last hour. The lesson will show as soon as they do.")
    else:
        queue, missed = st.columns([3, 2], gap="large")
        with queue:
            _queue(lesson, names, forecast)
        with missed:
            markup.show("live.most_missed", lesson.most_missed)

    st.subheader("Everyone's chance on their next question")
    shown = names
    if len(names) > _LARGEST_BOARD:
        search = widgets.search_box()
        shown = widgets.matching(names if search else working, search).head(_LARGEST_BOARD)
        st.caption(
            f"Showing {widgets.count_of(len(shown), len(names), 'pupil')}. Search for any other."
        )
    board = forecast.loc[shown.index].assign(name=shown, working=shown.index.isin(working.index))
    markup.show("live.board", board, wording.brief_step)


def facts(lesson: Lesson) -> str:
    if (answers := lesson.answers).empty:
        return "No answers in this lesson yet"
    pupils = widgets.count_of(answers["student"].nunique(), len(lesson.log.roster), "pupil")
    given = wording.counted(len(answers), "answer")
    right = wording.percent(answers["correct"].mean())
    return f"{pupils} working · {given} in this lesson · {right} right"


def _queue(lesson: Lesson, names: pd.Series, forecast: pd.DataFrame) -> None:
    """In a replay there is nobody to help."""
    visits = all_tabs.shared().visits[session.tab().class_key] if lesson.now else {}
    queue = lesson.queue(visits)
    st.subheader(f"Help queue ({len(queue)})", help=live_lesson.RULE)
    if not queue:
        st.success("Nobody is waiting.")
    with st.container(gap=None, key="help-queue"):
        for student, question, recent in queue[:_LONGEST_QUEUE]:
            *step, chance = forecast.loc[student]
            with widgets.row("waiting", student):
                widgets.student_button(student, names[student], width=130)
                markup.show("live.waiting", recent, question, wording.step(*step), chance)
                if lesson.now and widgets.list_button("Helped", student):
                    visits.pop(student, None)
                    visits[student] = lesson.visit(student)
                    st.rerun()
    if len(queue) > _LONGEST_QUEUE:
        st.markdown(f"And {len(queue) - _LONGEST_QUEUE} more behind these.")
    if helped := list(lesson.helped(visits))[::-1][:_MOST_HELPED]:
        with st.expander("Helped in this lesson", key="helped"), st.container(gap=None):
            for student in helped:
                with widgets.row("helped", student):
                    widgets.student_button(student, names[student], place="helped")
                    if widgets.list_button("Undo", "helped", student):
                        visits.pop(student, None)
                        st.rerun()
