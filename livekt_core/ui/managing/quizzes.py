"""A class's quizzes: their names, which other classes sat them, and questions that are one."""

from typing import Any

import streamlit as st

from livekt_core.insights import wording
from livekt_core.log import Log
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import session


def naming_and_sharing(class_id: int) -> None:
    quizzes = session.store().quizzes(class_id)
    if not quizzes:
        return
    key = widgets.key_for("quiz", class_id, *quizzes)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        quiz = st.selectbox("Quiz", quizzes[::-1], key=key, width=280)
        form = st.form("rename-quiz", clear_on_submit=True, border=False)
        with form, st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("New name", max_chars=MAX_NAME_LENGTH, width=280)
            submitted = st.form_submit_button("Rename")
    if submitted:
        with change("The quiz has been renamed.") as store:
            store.rename_quiz(class_id, quiz, name)
    _sharing(class_id, quiz)


def _sharing(class_id: int, quiz: str) -> None:
    if sharers := session.store().sharers(class_id).get(quiz):
        with widgets.row("sharers"):
            others = text.markdown(wording.listed(sharers))
            st.markdown(f"Its questions and topics are shared with {others}.", width="stretch")
            if st.button("Stop sharing"):
                with change("The quiz is no longer shared.") as store:
                    store.unshare_quiz(class_id, quiz)
    found = session.store().twins(class_id, quiz)
    if twins := {f"{twin.class_name}: {twin.title}": twin for twin in found}:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox(
                "Another class sat it as",
                twins,
                None,
                key=widgets.key_for("twin", class_id, quiz, *twins),
                width=420,
                help="The two classes then share its questions and their topics.",
            )
            if st.button("Share", disabled=not chosen) and chosen:
                with change("The quiz is now shared.") as store:
                    store.share_quiz(class_id, twins[chosen])


def joining(class_id: int, log: Log) -> None:
    st.markdown("If one question is listed twice, say after a rewording, join the two.")
    questions = log.questions.index.tolist()
    key = widgets.key_for("join", class_id, *questions)
    style: dict[str, Any] = {
        "index": None,
        "placeholder": "Choose a question",
        "filter_mode": "contains",
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = st.selectbox("Question", questions, key=f"{key}-one", **style)
        into = st.selectbox("Is the same as", questions, key=f"{key}-other", **style)
        if st.button("Join", disabled=not (question and into)) and question and into:
            with change("Joined.") as store:
                store.join_questions(class_id, question, into)

    for identity, names in session.store().joined_questions(class_id).items():
        with widgets.row("joined", identity):
            st.markdown(
                "**{}** counts as **{}**".format(*map(text.markdown, names)), width="stretch"
            )
            if st.button("Split", key=f"split-{identity}", icon=":material/call_split:"):
                with change("Split.") as store:
                    store.split_question(class_id, identity)
