"""Answer keys that look wrong, and putting any key right."""

from collections.abc import Sequence

import streamlit as st

from livekt_core.gradebook.catalogue import CHECKED, LEFT_OUT
from livekt_core.insights import sentences, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.keys import KeyDoubt
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import session

_MOST_SHOWN = 3


def doubts(found: Sequence[KeyDoubt]) -> None:
    for doubt in found[:_MOST_SHOWN]:
        question, key = doubt.question, widgets.key_for("doubt", doubt.question)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=key):
            asked = text.markdown(wording.step(question, ""))
            why = text.markdown(sentences.about_key(doubt))
            st.markdown(f"Check the answer key of **{asked}**  \n{why}", width="stretch")
            if session.saved_class_id() is None:
                continue
            with st.container(horizontal=True, gap="xsmall", width="content"):
                _button("The key is fine", question, CHECKED)
                if doubt.rival and not session.hiding_names():
                    label = f"Change it to {text.markdown(wording.response(doubt.rival))}"
                    _button(label, question, CHECKED, doubt.rival)
                _button("Leave it out", question, LEFT_OUT)
    if len(found) > _MOST_SHOWN:
        st.caption(f"{len(found) - _MOST_SHOWN} more are marked under Topics → Questions.")


def any_question(classroom: Classroom, questions: Sequence[str]) -> None:
    if session.hiding_names():
        st.info("Switch off Hide names to correct a key.")
        return
    answers = classroom.log.answers
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = st.selectbox("Question", questions, key=widgets.key_for("rekey", *questions))
        given = answers.loc[
            (answers["question"] == question) & (answers["response"] != ""), "response"
        ]
        if len(given):
            options = given.value_counts().index[:50]
            key = widgets.key_for("true-key", question)
            if true_key := st.selectbox("Its right answer", options, None, key=key, width=240):
                _button("Mark it again", question, CHECKED, true_key)
        _button("Leave the question out", question, LEFT_OUT)
    judged()


def judged() -> None:
    if (class_id := session.saved_class_id()) is None or session.hiding_names():
        return
    for question, (verdict, true_key) in session.store().judged_keys(class_id).items():
        what = "is left out" if verdict == LEFT_OUT else "has a key that you checked"
        what = f"is marked by {wording.response(true_key)}" if true_key else what
        with widgets.row("judged", question):
            st.markdown(f"**{text.markdown(question)}** {text.markdown(what)}", width="stretch")
            if st.button("Undo", widgets.key_for("unjudge", question), size="small"):
                with change("It is marked as in your files again.") as store:
                    store.judge_key(class_id, question, "")


def _button(label: str, question: str, verdict: str, true_key: str = "") -> None:
    clicked = widgets.list_button(label, question)
    if clicked and (class_id := session.saved_class_id()) is not None:
        with change("Done. You can undo it under Manage class → Quizzes.") as store:
            store.judge_key(class_id, session.saved_questions()[question], verdict, true_key)
