"""The parts of the model page. A model becomes the chosen one only once it has loaded."""

import streamlit as st

from livekt_core.errors import ModelError
from livekt_core.models import MODELS, Entry
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.state import account, session


def models() -> None:
    offered = [entry for entry in MODELS.values() if entry.for_teachers]
    in_use = session.model_entry()
    titles = [entry.title for entry in offered]
    entry = offered[titles.index(st.selectbox("Choose a model", titles, offered.index(in_use)))]
    with st.container(border=True):
        st.markdown(f"**{entry.title}.** {entry.summary}")
        st.caption(f"Licence: {entry.licence}. {entry.attribution}")
        if entry.restriction:
            st.warning(entry.restriction)
        try:
            if entry is in_use and entry.is_ready:
                _in_use(entry)
            else:
                _offer(entry)
        except ModelError as error:
            st.error(
                f"{text.markdown(error)}\n\nThe model has not been changed: it is still"
                f" {in_use.title}."
            )


def _in_use(entry: Entry) -> None:
    with st.spinner(f"Loading {entry.title}…", show_time=True):
        model = entry.load()
    st.success(
        f"{entry.title} is in use, on {str(model.device).upper()}. {text.markdown(model.notice)}"
    )


def _offer(entry: Entry) -> None:
    if entry.is_ready:
        if st.button(f"Use {entry.title}", type="primary"):
            _use(entry)
        return
    if account.school:
        st.info(f"Your IT lead can add it to the server, with `livekt models {entry.name}`.")
        return
    st.caption(
        "It is not on this computer yet. Only the model is downloaded: nothing about your pupils is"
        " sent."
    )
    download = st.button(
        f"Download and use {entry.title}", type="primary", icon=":material/download:"
    )
    with (
        st.form("weights", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        path = st.text_input("Or give the path of a weights file that you already have")
        from_file = st.form_submit_button("Use this file")
    if download:
        with widgets.progress_bar(f"Downloading {entry.title}…") as progress:
            entry.fetch(progress)
        _use(entry)
    if from_file and path.strip():
        with st.spinner("Checking the file…", show_time=True):
            entry.use_file(path.strip().strip('"'))  # Windows' "Copy as path" adds the quotes
        _use(entry)


def _use(entry: Entry) -> None:
    with st.spinner(f"Loading {entry.title}…", show_time=True):
        entry.load()
    session.tab().model = entry.name
    st.rerun()


def context() -> None:
    tab = session.tab()
    st.markdown(
        "Last year's class or a parallel set helps the model with questions that this class has "
        "not reached. Their pupils can appear as neighbours, without names."
    )
    others = [
        source
        for source in tab.sources.values()
        if source.class_id is not None and source.key != tab.class_key
    ]
    if not session.source():
        st.info("Open a class first.")
    elif not others:
        st.info("You have no other saved class yet. Add one under Add results.")
    else:
        chosen = [
            other.key
            for other in others
            if st.checkbox(
                text.markdown(other.title),
                value=other.key in tab.context,
                key=f"context {tab.class_key} {other.key}",
            )
        ]
        st.caption(
            "Choose classes that did the same work. Topics are matched by name, and quizzes by "
            "their wording or title. To match others, see Manage class → Quizzes."
        )
        if set(chosen) != set(tab.context):
            session.set_context(chosen)
            st.rerun()
