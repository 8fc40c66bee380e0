"""A class's imports, each of which can be undone."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

from livekt_core.insights import wording
from livekt_core.store import PastImport
from livekt_core.ui.drawing import text
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import all_tabs, session


def show(class_id: int, imports: Sequence[PastImport]) -> None:
    for past in imports:
        key = f"import-{past.id}"
        with st.container(horizontal=True, vertical_alignment="center", key=f"row-{key}"):
            st.caption(f"{wording.day(past.added_at)}, {past.added_at:%H:%M}", width=140)
            st.markdown(_files(past), width="stretch")
            if st.button("Undo", key=f"undo-{key}", icon=":material/undo:"):
                _confirm_undo(class_id, past)


def _files(past: PastImport) -> str:
    """A file may be named after a pupil."""
    stems = {PurePath(name).stem for name, _ in past.files}
    quizzes = [] if session.hiding_names() else [it for it in past.quizzes if it not in stems]
    placed = f" · in {text.markdown(wording.listed(quizzes[:3]))}" if quizzes else ""
    listed = "  \n".join(
        f"**{'A file' if session.hiding_names() else text.markdown(name)}** · "
        + wording.counted(answers, "answer")
        for name, answers in past.files
    )
    return listed + placed


@st.dialog("Undo this import?")
def _confirm_undo(class_id: int, past: PastImport) -> None:
    st.markdown(_files(past))
    st.markdown(
        "The answers that it added will be taken out, with the topics of any question that goes. "
        "Marks or a pass mark that it changed go back to what they were. "
        "Your own files are not touched."
    )
    if st.button("Undo the import", type="primary"):
        with change("The import has been undone.") as store:
            store.undo(class_id, past.id)
            all_tabs.forget_everywhere()
