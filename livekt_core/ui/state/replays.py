"""Replays of the open class, run once each, with progress, and only on request if they are slow."""

import streamlit as st

from livekt_core.insights.classroom import Classroom
from livekt_core.models import Entry
from livekt_core.models.base import Chances
from livekt_core.ui.drawing import widgets
from livekt_core.ui.state import session

_QUICK_UP_TO_ANSWERS = 60_000


def is_slow(entry: Entry) -> bool:
    """The models that come as a download are large, and take seconds over each reading."""
    return entry.weights is not None


def is_at_hand(classroom: Classroom, entry: Entry) -> bool:
    quick = not is_slow(entry) and len(classroom.all_answers.answers) <= _QUICK_UP_TO_ANSWERS
    return quick or session.is_cached(("replay", entry.name))


def run(classroom: Classroom, entry: Entry) -> Chances:
    def replay() -> Chances:
        with widgets.progress_bar(f"Replaying the class with {entry.title}…") as progress:
            return classroom.replay(entry.load(), progress)

    return session.cached(("replay", entry.name), replay)


def run_or_offer(classroom: Classroom, entry: Entry) -> Chances | None:
    """The replay if it is at hand, else a button that starts it."""
    if is_at_hand(classroom, entry):
        return run(classroom, entry)
    hint = "It predicts every answer in turn, which can take several minutes."
    if st.button(f"Replay with {entry.title}", icon=":material/history:", help=hint):
        run(classroom, entry)
        st.rerun()
    return None
