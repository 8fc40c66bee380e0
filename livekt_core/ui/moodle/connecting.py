"""Signing in to a site, and choosing a course to make a class of."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from livekt_core.connections import course
from livekt_core.connections.moodle import Moodle
from livekt_core.connections.review import plain_text
from livekt_core.errors import MoodleError
from livekt_core.records import Link
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.text import unused
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.moodle import syncing
from livekt_core.ui.state import account, all_tabs, session

T = TypeVar("T")


def form(site: str = "") -> None:
    """What is typed is dropped as soon as it has been sent, so no tab holds a password."""
    key = widgets.key_for("sign-in", site, st.session_state.get("sign-ins", 0))
    with st.form(key, width=520):
        address = st.text_input(
            "Moodle's address",
            site or st.session_state.get("moodle-address", ""),
            placeholder="https://moodle.example.org",
            key=f"{key}-address",
            disabled=bool(site),
        )
        with st.container(horizontal=True):
            user_name = st.text_input("User name", key=f"{key}-user")
            password = st.text_input("Password", type="password", key=f"{key}-password")
        token = st.text_input(
            "Or a token",
            type="password",
            key=f"{key}-token",
            autocomplete="off",
            help="If you sign in through Microsoft or Google, ask Moodle's administrator for one.",
        )
        remember = not account.school and st.checkbox(
            "Keep me connected, in this computer's keyring",
            key=f"{key}-remember",
            help="It holds Moodle's token, never your password. Otherwise LiveKT forgets the "
            "token when it stops.",
        )
        is_sent = st.form_submit_button("Connect", type="primary")
    if problem := st.session_state.pop(f"sign-in-problem {site}", ""):
        st.error(text.markdown(problem))
    if is_sent:
        try:
            with st.spinner("Connecting…"):
                _connect(site or address, user_name, password, token.strip(), remember)
        except MoodleError as error:
            st.session_state[f"sign-in-problem {site}"] = str(error)
        st.session_state["moodle-address"] = address
        st.session_state["sign-ins"] = st.session_state.get("sign-ins", 0) + 1
        st.rerun()


def _connect(address: str, user_name: str, password: str, token: str, remember: bool) -> None:
    if not (token or (user_name and password)):
        raise MoodleError("Give your user name and password, or a token.")
    connections = all_tabs.shared().connections
    moodle = connections.connect(address, token, user_name, password)
    st.session_state.pop("syncs", None)  # which failed for want of this
    if remember:
        try:
            connections.remember(moodle)
        except MoodleError as error:
            st.session_state["announcement"] = str(error)


def status(moodle: Moodle) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Connected to **{text.markdown(moodle.site)}**", width="content")
        if st.button("Disconnect", widgets.key_for("disconnect", moodle.site), size="small"):
            all_tabs.shared().connections.forget(moodle.site)
            st.rerun()


def course_picker(moodle: Moodle) -> None:
    if not (courses := asked_once(moodle, "courses", lambda: course.courses(moodle))):
        st.info(f"{text.markdown(plain_text(moodle.about['fullname']))} has no courses there.")
        return
    key, linked = widgets.key_for("import", moodle.site), session.store().links()
    classes = {one.id: one.name for one in session.saved_classes()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = pick("Course", courses, f"{key}-course")
        groups = asked_once(moodle, number, lambda: course.groups(moodle, number))
        if session.hiding_names():  # a group may be of one pupil
            groups = {one: f"Group {place}" for place, one in enumerate(groups, 1)}
        group = pick("Group", {0: "The whole course"} | groups, f"{key}-{number}") if groups else 0
        link = Link(moodle.site, number, group)
        if taken := [classes[one] for one, its in linked.items() if its == link and one in classes]:
            st.caption(f"It is the class {text.markdown(taken[0])}.", width="content")
            return
        free = {one: name for one, name in classes.items() if one not in linked}
        to = pick("Into", {0: "A new class"} | free, f"{key}-into") if free else 0
        is_clicked = st.button("Import", f"{key}-go", type="primary")
    if is_clicked:
        name = " ".join(filter(None, [courses[number], groups.get(group, "")]))
        name = classes.get(to) or unused(name[: MAX_NAME_LENGTH - 10], classes.values())
        syncing.start([syncing.Job(link, to or None, name)])


def asked_once(moodle: Moodle, what: object, ask: Callable[[], T]) -> T:
    """Kept for this tab and token. It must hold nothing about a pupil."""
    replies = st.session_state.setdefault("moodle-replies", {})
    if (moodle, what) not in replies:
        with st.spinner("Asking Moodle…"):
            replies[moodle, what] = ask()
    return replies[moodle, what]


def forget_replies() -> None:
    st.session_state.pop("moodle-replies", None)


def pick(label: str, options: dict[int, str], key: str) -> int:
    chosen = st.session_state.setdefault("moodle-choices", {})
    if chosen.get(key) not in options:
        chosen[key] = next(iter(options))
    widgets.choose(
        label, options, chosen[key], lambda one: chosen.update({key: one}), key=key, width=240
    )
    return chosen[key]
