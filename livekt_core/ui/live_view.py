"""The parts of the live page."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from livekt_core.errors import ModelError
from livekt_core.insights import help_queue, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.ui import marks, markup, session, text, widgets

_SECONDS_A_STEP = 1
_STUDENTS_PER_ANSWER_A_STEP = 8  # so a larger class plays faster
_SHORTEST_REPLAY = 60
_QUEUE_FLAG = "help_queue"
_LONGEST_QUEUE = 12
_LARGEST_BOARD = 120


@dataclass
class _Player:
    position: int  # how many answers have been given
    playing: bool = False
    moment: Classroom | None = None


def lesson(classroom: Classroom, is_live: bool = False) -> None:
    """The help queue and everyone's next step, as `classroom` stands."""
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
                    helped = (log, student, _QUEUE_FLAG, marks.SEEN)
                    key = widgets.key_for("helped", student)
                    st.button("Helped", key=key, on_click=marks.mark, args=helped, size="small")
    behind = (
        f" {len(queue) - _LONGEST_QUEUE} more are waiting behind these."
        if len(queue) > _LONGEST_QUEUE
        else ""
    )
    st.caption(help_queue.RULE + behind)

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


def replay(classroom: Classroom) -> None:
    """It opens at the end of the log, where Play starts the last lesson again."""
    player = session.cached("player", lambda: _Player(len(classroom.log.answers)))
    st.fragment(_replay, run_every=_SECONDS_A_STEP if player.playing else None)(classroom, player)


def _replay(classroom: Classroom, player: _Player) -> None:
    total = len(classroom.log.answers)

    def move_to(position: int) -> None:
        player.position = min(max(position, 1), total)

    if player.playing:
        move_to(player.position + 1 + len(classroom.log.roster) // _STUDENTS_PER_ANSWER_A_STEP)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, icon = (
            ("Pause", ":material/pause:") if player.playing else ("Play", ":material/play_arrow:")
        )
        pressed = st.button(label, icon=icon, type="primary", width=100)
        if pressed or (player.playing and player.position == total):
            player.playing = not player.playing
            if player.playing and player.position == total:
                move_to(
                    total - max(len(help_queue.current_lesson(classroom.log)), _SHORTEST_REPLAY)
                )
            st.rerun()  # of the whole page, which alone can start or stop the timer
        st.button("Back", on_click=lambda: move_to(player.position - 1), disabled=player.playing)
        st.button("Step", on_click=lambda: move_to(player.position + 1), disabled=player.playing)
        if total > 1:
            st.session_state["position"] = player.position
            st.slider(
                "Answers so far",
                1,
                total,
                key="position",
                on_change=lambda: move_to(st.session_state["position"]),
                label_visibility="collapsed",
            )
        st.caption(_clock(classroom, player.position), width=190)

    player.moment = classroom.after(player.position, earlier=player.moment)
    try:
        lesson(player.moment)
    except ModelError as error:  # a fragment reruns alone, outside the frame that would catch this
        st.error(text.markdown(error))


def _clock(classroom: Classroom, position: int) -> str:
    answers = classroom.log.answers
    time = answers["time"].iloc[position - 1]
    when = "" if pd.isna(time) else f"  \n{wording.day(time)}, {time:%H:%M}"
    return f"Answer {position:,} of {len(answers):,}{when}"
