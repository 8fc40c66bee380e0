"""A class's imports, each of which can be undone, and the names of its quizzes."""

from collections.abc import Sequence

import streamlit as st

from livekt_core.insights import wording
from livekt_core.store import PastImport
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.ui import session, text
from livekt_core.ui.managing.changes import change


def show(class_id: int, imports: Sequence[PastImport]) -> None:
    for past in imports:
        key = f"import-{past.id}"
        with st.container(horizontal=True, vertical_alignment="center", key=f"row-{key}"):
            st.caption(f"{wording.day(past.added_at)}, {past.added_at:%H:%M}", width=140)
            st.markdown(_files(past), width="stretch")
            if st.button("Undo", key=f"undo-{key}", icon=":material/undo:"):
                _confirm_undo(class_id, past)


def renaming(class_id: int) -> None:
    quizzes = session.store().quizzes(class_id)
    if not quizzes or session.hiding_names():
        return
    form = st.form("rename-quiz", clear_on_submit=True, border=False)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        quiz = st.selectbox("Quiz", quizzes[::-1], width=280)
        name = st.text_input("New name", max_chars=MAX_NAME_LENGTH, width=280)
        submitted = st.form_submit_button("Rename")
    if submitted:
        with change("The quiz has been renamed.") as store:
            store.rename_quiz(class_id, quiz, name)


def _files(past: PastImport) -> str:
    """A file may be named after a pupil."""
    return "  \n".join(
        f"**{'A file' if session.hiding_names() else text.markdown(name)}** · "
        + wording.counted(answers, "answer")
        for name, answers in past.files
    )


@st.dialog("Undo this import?")
def _confirm_undo(class_id: int, past: PastImport) -> None:
    st.markdown(_files(past))
    st.markdown(
        "The answers that it added will be taken out, with the skills of any question that goes. "
        "Marks that it changed go back to what they were. Your own files are not touched."
    )
    if st.button("Undo the import", type="primary"):
        with change("The import has been undone.") as store:
            store.undo(class_id, past.id)
