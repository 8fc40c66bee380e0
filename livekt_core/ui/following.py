"""Redraws the page when a watched file changes, and says how fresh the data is."""

import time

import streamlit as st

from livekt_core.insights import wording
from livekt_core.ui import session, sources, text

POLL_SECONDS = 0.5
_REDRAWN_PAGES = {"class_view", "pupil", "neighbours", "topics", "quiz", "live"}


def status(page: str) -> None:
    if session.tab().class_key == sources.WATCHED:
        _poll(redraw=page in _REDRAWN_PAGES)


@st.fragment(run_every=POLL_SECONDS)
def _poll(redraw: bool) -> None:
    watcher, shown = sources.watcher(), session.source()
    if not watcher or not shown:
        return
    snapshot = watcher.poll()
    # Only a run of this fragment alone may redraw, or a busy writer would starve the page.
    if snapshot.revision != shown.revision and redraw and st.session_state.get("polled") is shown:
        st.rerun()
    st.session_state["polled"] = shown

    if snapshot.written_at is None:
        st.caption(":material/sensors: Waiting for answers")
    else:
        st.caption(
            f":material/sensors: Newest data: {wording.age(time.time() - snapshot.written_at)}"
        )
    if snapshot.problems and session.hiding_names():  # an importer's message may quote a pupil
        st.warning("Part of the data cannot be read yet. Show names to see why.")
    elif snapshot.problems:
        st.warning(text.markdown(" ".join(snapshot.problems[:2])))
