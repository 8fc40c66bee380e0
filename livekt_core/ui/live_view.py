"""A lesson at one moment: who is waiting for help, and what each student faces next."""

import streamlit as st

from livekt_core.insights import help_queue, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.ui import marks, markup, session, widgets

_QUEUE_FLAG = "help_queue"
_LONGEST_QUEUE = 12
_LARGEST_BOARD = 120


def lesson(classroom: Classroom, is_live: bool = False) -> None:
    """Only in a lesson that `is_live` can the teacher take a student off the queue."""
    log, names = classroom.log, session.names(classroom.log)
    visits = [mark for mark in marks.every_mark() if is_live and mark.flag == _QUEUE_FLAG]
    queue = help_queue.help_queue(log, {mark.student: mark.answers_seen for mark in visits})
    forecast = classroom.forecast()
    answers = help_queue.current_lesson(log)
    working = names[names.index.isin(answers["student"])]
    figures = [
        ("Waiting for help", len(queue), ""),
        ("Pupils working", len(working), ""),
        ("Answers this lesson", f"{len(answers):,}", ""),
        ("Right this lesson", f"{answers['correct'].mean():.0%}", ""),
    ]
    markup.show("common.tiles", figures)

    st.subheader("Help queue")
    if queue.empty:
        st.success("Nobody is waiting.")
    with st.container(gap=None, key="help-queue"):
        for student, question, recent in queue.head(_LONGEST_QUEUE).itertuples(index=False):
            *step, chance = forecast.loc[student]
            with widgets.row("waiting", student):
                widgets.student_button(student, names[student])
                markup.show("live.waiting", recent, question, wording.brief_step(*step), chance)
                if is_live:
                    helped = (student, _QUEUE_FLAG, marks.SEEN)
                    key = widgets.key_for("helped", student)
                    st.button("Helped", key=key, on_click=marks.mark, args=helped, size="small")
    if len(queue) > _LONGEST_QUEUE:
        st.markdown(f"And {len(queue) - _LONGEST_QUEUE} more behind these.")
    st.caption(help_queue.RULE)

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
