"""How every teaching page begins and ends, and what it shows while there is no class to show."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom
from livekt_core.ui.drawing import markup, text
from livekt_core.ui.frame import links
from livekt_core.ui.state import account, session, sources


@contextmanager
def class_page() -> Iterator[Classroom]:
    """The open class. Without one, the page stops and says what to do instead."""
    with st.spinner("Working…", show_time=True):  # it shows only if the page is slow
        classroom = session.classroom()
        if classroom:
            yield classroom
    if classroom:
        footer(classroom)
        return
    if session.source():
        _no_answers()
    else:
        welcome()
    st.stop()


def heading(title: str, classroom: Classroom, about: str = "") -> None:
    """`title` and a line under it: `about`, or else the size and age of the class."""
    log = classroom.log
    facts = [wording.counted(len(log.roster), "pupil"), wording.counted(len(log.answers), "answer")]
    if log.answers["time"].notna().any():
        facts.append(f"latest on {wording.day(log.answers['time'].max())}")
    about = about or " · ".join(facts)
    if period := session.tab().period:
        about += " · only {} to {}".format(*map(wording.day, period))
    if rule := wording.pass_rule(log):
        about = f"{about.removesuffix('.')} · {rule}"
    markup.show("common.heading", title, about, session.is_simulated())


def footer(classroom: Classroom) -> None:
    model, entry = classroom.model, session.model_entry()
    parts = [f"Predictions by {model.title}, on {str(model.device).upper()}", entry.attribution]
    if classroom.context:
        others = wording.counted(len(classroom.context), "other class", "other classes")
        parts.append(f"with {others} as context")
    st.sidebar.caption(text.markdown(" · ".join(filter(None, parts))))
    with st.sidebar:
        links.link("trust")
    if model.notice:
        st.sidebar.info(text.markdown(model.notice))


def welcome() -> None:
    st.title("Who needs help, and why")
    st.markdown(
        "Give LiveKT your class's results. It shows what to go over, who to see first, and the "
        f"classmates behind each prediction. Nothing leaves {account.place()}."
    )
    if st.button("Add your results", type="primary", icon=":material/upload_file:"):
        links.go("add_results")
    st.caption(
        "Exports from Moodle, Canvas, Google Forms, Kahoot and others, or your own spreadsheet."
    )
    links.link("moodle", "Or connect to Moodle")
    st.space()
    st.subheader("Or look around with a simulated class")
    with st.grid(len(sources.SAMPLES), border=True):
        for key, (title, summary) in sources.SAMPLES.items():
            with st.container(height="stretch", vertical_alignment="distribute"):
                st.markdown(f"**{title}**  \n{summary}")
                if st.button(f"Open {title}"):
                    session.open_class(key)
                    links.go("quiz")


def _no_answers() -> None:
    st.title("No answers yet")
    if (source := session.source()) and source.feed:
        st.info("Waiting for answers. This page will fill in as soon as they come.")
        links.link("live")
    else:
        st.info("This class is empty. Add a quiz's results to see who needs help.")
        links.link("add_results")
