"""Replays of the open class, run once each, with progress, and only on request if they are slow."""

import numpy as np
import streamlit as st

from livekt_core.insights.classroom import Classroom
from livekt_core.models import Entry
from livekt_core.models.base import Chances, Rows
from livekt_core.ui.drawing import widgets
from livekt_core.ui.state import session


def is_quick(classroom: Classroom, readings: int = 1) -> bool:
    """Whether the chosen model can read the class so often while a page is drawn."""
    is_download = session.model_entry().weights is not None  # those take seconds over any class
    answers = readings * len(classroom.all_answers.answers)
    return not is_download and answers <= classroom.model.answers_in_a_moment


def run(classroom: Classroom, entry: Entry, rows: Rows) -> Chances:
    """A slow model does the same work for any rows, so all of its are kept."""
    asked = rows if entry.weights is None else np.arange(len(classroom.log.answers))

    def replay() -> Chances:
        with widgets.progress_bar(f"Replaying the class with {entry.title}…") as progress:
            return classroom.replay(entry.load(), asked, progress)

    return session.cached(_key(entry, rows), replay)[np.searchsorted(asked, rows)]


def has_run(entry: Entry, rows: Rows) -> bool:
    return session.is_cached(_key(entry, rows))


def run_or_offer(classroom: Classroom, rows: Rows) -> Chances | None:
    """The chosen model's replay if it is at hand, else a button that starts it."""
    entry = session.model_entry()
    if is_quick(classroom) or has_run(entry, rows):
        return run(classroom, entry, rows)
    hint = "It reads every answer in turn, which can take a while."
    if st.button(f"Replay with {entry.title}", icon=":material/history:", help=hint):
        run(classroom, entry, rows)
        st.rerun()
    return None


def _key(entry: Entry, rows: Rows) -> tuple:
    return "replay", entry.name, entry.weights is None and rows.tobytes()
