"""Choosing a Moodle quiz to follow, and saving the lesson."""

import streamlit as st

from livekt_core.connections import course
from livekt_core.connections.moodle import DEAD_TOKEN
from livekt_core.errors import ChoiceNeededError, LiveKTError, MoodleError
from livekt_core.insights import wording
from livekt_core.insights.presenting import nameless_title
from livekt_core.live.following import Follower
from livekt_core.records import Link
from livekt_core.ui.drawing import text
from livekt_core.ui.frame import links
from livekt_core.ui.moodle import connecting
from livekt_core.ui.state import all_tabs, session, sources


def picker(class_id: int, link: Link) -> None:
    shared = all_tabs.shared()
    if not (moodle := shared.connections.get(link.site)):
        st.markdown("Connect to follow one of this class's quizzes.")
        connecting.form(link.site)
        return
    try:
        found = connecting.asked_once(moodle, link, lambda: course.quizzes(moodle, link.course))
    except MoodleError as error:
        st.error(text.markdown(error))
        if error.code == DEAD_TOKEN:
            connecting.form(link.site)
        return
    quizzes = {one.number: one for one in sorted(found, key=lambda one: -one.number)}
    titles = {number: quiz.title for number, quiz in quizzes.items()}
    if session.hiding_names() and (log := session.log()):
        titles = {number: nameless_title(title, log) for number, title in titles.items()}
    if shared.follower:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("You are following a quiz, which is not saved yet. Another would replace it.")
            st.button("Go to it", on_click=session.open_class, args=(sources.FOLLOWED,))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = connecting.pick("Quiz", titles, f"follow-{class_id}") if quizzes else 0
        if st.button("Follow it", type="primary", icon=":material/sensors:", disabled=not quizzes):
            store, quiz = session.store(), quizzes[number]
            shared.follower = Follower(store, shared.connections, class_id, link, quiz)
            shared.visits.pop(sources.FOLLOWED, None)
            with st.spinner("Asking Moodle…"):
                shared.follower.refresh()
            session.open_class(sources.FOLLOWED)
            st.rerun()
        if st.button("Look for new quizzes", type="tertiary", icon=":material/refresh:"):
            connecting.forget_replies()
            st.rerun()


def buttons(follower: Follower) -> None:
    if st.button("Stop", help="Without saving. A later sync still fetches these answers."):
        _stop(follower)
        st.rerun()
    if st.button("Save the lesson", type="primary", icon=":material/save:"):
        try:
            with st.spinner("Saving…"):
                summary = follower.save()
                st.session_state["announcement"] = wording.what_changed(
                    summary.new, summary.updated
                )
                _stop(follower)
        except ChoiceNeededError:
            st.toast("LiveKT has a question first. Sync the class under Moodle.")
        except LiveKTError as error:
            st.toast(f"Nothing was saved. {text.markdown(error)}", icon=":material/error:")
        else:
            links.go("quiz")


def notices(follower: Follower) -> None:
    if not follower.quiz.shows_marks_at_once:
        st.info(
            "This quiz marks answers only when a pupil submits it, so each pupil appears then. To "
            "see answers as they come, open the quiz's settings in Moodle before the lesson, and "
            "under **Question behaviour** set **How questions behave** to **Immediate feedback**."
        )
    if follower.has_questions:
        links.link("moodle", "A pupil or this quiz may be in the class already. Sync it to say.")
    if follower.needs_token:
        with st.popover("Connect to Moodle again", type="primary"):
            connecting.form(follower.link.site)


def _stop(follower: Follower) -> None:
    all_tabs.shared().follower = None
    session.open_class(follower.class_id)
