"""Redraws the page when a live lesson moves on, and says how fresh its data is."""

import time

import streamlit as st

from livekt_core.insights import wording
from livekt_core.live.snapshot import Snapshot
from livekt_core.ui.drawing import text
from livekt_core.ui.state import all_tabs, session, sources
from livekt_core.ui.state.sources import Source

POLL_SECONDS = 0.5
_REDRAWN_PAGES = {"class_view", "pupil", "neighbours", "topics", "quiz", "live"}
_STILL_PAGES = {"trust", "lesson"}  # too slow to redraw at each answer, or on the projector


def status(page: str) -> None:
    if (shown := session.source()) and shown.feed:
        _poll(page)


@st.fragment(run_every=POLL_SECONDS)
def _poll(page: str) -> None:
    if not ((shown := session.source()) and shown.feed and shown.snapshot):
        return
    snapshot, is_moodle = shown.feed.poll(), shown.key == sources.FOLLOWED
    is_behind = (snapshot.revision, snapshot.problems) != (shown.revision, shown.snapshot.problems)
    is_behind |= is_moodle and shown.feed is not all_tabs.shared().follower
    # Only a run of this fragment alone may redraw, or a busy writer would starve the page.
    if is_behind and page in _REDRAWN_PAGES and st.session_state.get("polled") is shown:
        st.rerun()
    st.session_state["polled"] = shown

    if snapshot.revision != shown.revision and page in _STILL_PAGES:
        st.caption(":material/sensors: This page is without the newest answers.")
        if st.button("Bring it up to date", size="small"):
            st.rerun()
    elif snapshot.good_at is None:
        st.caption(f":material/sensors: Waiting for {'Moodle' if is_moodle else 'answers'}")
    else:
        what = "Heard from Moodle" if is_moodle else "Newest data"
        st.caption(f":material/sensors: {what}: {wording.age(time.time() - snapshot.good_at)}")
    if page != "live":  # which has them at its top
        problems(shown, snapshot)


def problems(source: Source, snapshot: Snapshot) -> None:
    said = " ".join(snapshot.problems[:2])
    if said and session.hiding_names() and source.key == sources.WATCHED:  # it may quote a pupil
        st.warning("Part of the data cannot be read yet. Show names to see why.")
    elif said:
        st.warning(text.markdown(said))
