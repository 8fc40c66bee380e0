"""Steps through a class's log as it happened."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from livekt_core.errors import ModelError
from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.live_lesson import Lesson
from livekt_core.log import Log
from livekt_core.ui.drawing import text
from livekt_core.ui.live import live_view
from livekt_core.ui.state import session

_SECONDS_A_TICK = 1
_STUDENTS_PER_ANSWER_A_TICK = 8  # so a larger class plays faster
_SHORTEST_REPLAY = 60  # answers


@dataclass
class _Player:
    log: Log
    position: int  # how many answers have been given
    playing: bool = False
    moment: Classroom | None = None

    @property
    def at_end(self) -> bool:
        return self.position == len(self.log.answers)

    def move(self, answers: int) -> None:
        self.position = min(max(self.position + answers, 1), len(self.log.answers))

    def play_or_pause(self) -> None:
        """At the end of the log, playing starts the last lesson again."""
        self.playing = not self.playing
        if self.playing and self.at_end:
            self.move(-max(len(Lesson(self.log).answers), _SHORTEST_REPLAY))


def replay(classroom: Classroom) -> None:
    player = session.cached("player", lambda: _Player(classroom.log, _start(classroom.log)))
    st.fragment(_tick, run_every=_SECONDS_A_TICK if player.playing else None)(classroom, player)


def _start(log: Log) -> int:
    """Where the address says, after a reload, or else at the end."""
    asked = st.query_params.get("position", "")
    return min(max(int(asked), 1), len(log.answers)) if asked.isdecimal() else len(log.answers)


def _tick(classroom: Classroom, player: _Player) -> None:
    if player.playing:
        player.move(1 + len(player.log.roster) // _STUDENTS_PER_ANSWER_A_TICK)
    with st.container(horizontal=True, vertical_alignment="center"):
        _buttons(player)
        _slider(player)
    player.moment = classroom.after(player.position, earlier=player.moment)
    try:
        lesson = Lesson(player.moment.log)
        st.caption(live_view.facts(lesson))
        live_view.show(player.moment, lesson)
    except ModelError as error:  # a fragment reruns alone, outside the frame that would catch this
        st.error(text.markdown(error))


def _buttons(player: _Player) -> None:
    label, icon = ("Pause", "pause") if player.playing else ("Play", "play_arrow")
    pressed = st.button(label, icon=f":material/{icon}:", type="primary", width=100)
    if pressed or (player.playing and player.at_end):
        player.play_or_pause()
        st.rerun()  # of the whole page, which alone can start or stop the timer
    st.button("Back", on_click=player.move, args=(-1,), disabled=player.playing)
    st.button("Step", on_click=player.move, args=(1,), disabled=player.playing)


def _slider(player: _Player) -> None:
    def dragged() -> None:
        player.position = st.session_state["position"]

    total = len(player.log.answers)
    if total > 1:
        st.session_state["position"] = player.position
        st.slider(
            "Answers",
            1,
            total,
            total,
            key="position",
            bind="query-params",
            on_change=dragged,
            label_visibility="collapsed",
        )
    time = player.log.answers["time"].iloc[player.position - 1]
    when = "" if pd.isna(time) else f"  \n{wording.day(time)}, {time:%H:%M}"
    st.caption(f"Answer {player.position:,} of {total:,}{when}", width=190)
