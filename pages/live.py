"""The lesson as it happens, from Moodle or a watched file, or a replay of one that is over."""

import pandas as pd
import streamlit as st

from livekt_core.insights.live_lesson import Lesson, can_be_replayed
from livekt_core.live.following import Follower
from livekt_core.live.watching import Watcher
from livekt_core.ui.drawing import markup
from livekt_core.ui.frame import freshness, links, opening
from livekt_core.ui.live import live_view, player, watch_view
from livekt_core.ui.moodle import following
from livekt_core.ui.state import account, session

source, classroom = session.source(), session.classroom()
if not source:
    opening.welcome()
    st.stop()
if source.snapshot:
    feed, now = source.feed, pd.Timestamp.now()
    lesson = classroom and Lesson(classroom.log, source.snapshot.heard, now)
    with st.container(horizontal=True, vertical_alignment="center"):
        about = live_view.facts(lesson) if lesson else "Waiting for answers"
        markup.show("common.heading", source.title, about, False)
        if isinstance(feed, Follower):
            following.buttons(feed)
        elif isinstance(feed, Watcher):
            watch_view.save_button(feed)
    with st.container():
        freshness.problems(source, source.snapshot)
        if isinstance(feed, Follower):
            following.notices(feed)
        elif isinstance(feed, Watcher):
            watch_view.questions(feed)
    if classroom and lesson:
        live_view.show(classroom, lesson, is_one_quiz=isinstance(feed, Follower))
        opening.footer(classroom)
        if isinstance(feed, Watcher):
            watch_view.settings(feed, classroom.log)
    st.stop()

markup.show("common.heading", "Live", session.title(), session.is_simulated())
class_id = session.saved_class_id()
if class_id and (link := session.store().links().get(class_id)):
    following.picker(class_id, link)
else:
    links.link("moodle", "Connect Moodle to follow a quiz as the class answers it")
    if not account.school:
        st.caption("Or start LiveKT with `livekt --watch PATH`, to follow a growing file.")
if classroom and can_be_replayed(classroom.log):
    st.subheader("Replay", help="At each moment the model knows only the answers so far.")
    player.replay(classroom)
if classroom:
    opening.footer(classroom)
