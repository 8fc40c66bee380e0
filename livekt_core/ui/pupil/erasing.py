"""The dialog that erases a pupil. It touches nobody whom it has not named, and no title unasked."""

import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.state import all_tabs, session


@st.dialog("Erase this pupil?", width="medium")
def confirm(class_id: int, student: str, name: str) -> None:
    if session.hiding_names():
        st.info("Switch off Hide names first, so that you can see whom you are erasing.")
        return
    try:
        _ask(class_id, student, name)
    except LiveKTError as error:  # a dialog reruns alone, outside the frame that would catch this
        st.error(text.markdown(error))


def _ask(class_id: int, student: str, name: str) -> None:
    store = session.store()
    st.markdown(
        f"All of **{text.markdown(name)}**'s answers and details will be removed from "
        f"{text.markdown(session.title())}. This cannot be undone."
    )
    places = {(class_id, student): _titles_to_change(class_id, student)}
    if namesakes := store.namesakes_elsewhere(class_id, student):
        st.markdown("Other classes have these pupils. Tick only one who is the same child.")
    for other in namesakes:
        place = other.saved.id, other.student
        who = f"{other.name} ({other.email})" if other.email not in ("", other.name) else other.name
        label = text.markdown(f"Also erase {who} from {other.saved.name}")
        if st.checkbox(label, key=widgets.key_for("erase", class_id, student, *place)):
            places[place] = _titles_to_change(*place)
    st.caption(
        "Your own files, downloads and backups are not changed. Adding a file that still has this"
        " pupil would bring them back."
    )
    if st.button("Erase for good", type="primary"):
        try:
            with st.spinner("Erasing…"):
                for place, titles in places.items():
                    store.erase_student(*place, titles)
        finally:
            all_tabs.forget_everywhere()
        st.session_state["announcement"] = "The pupil has been erased."
        st.rerun()


def _titles_to_change(class_id: int, student: str) -> list[str]:
    """One word of a name may be there by chance, as in "May test"."""
    return [
        title
        for title, (new, has_all) in session.store().titles_naming(class_id, student).items()
        if st.checkbox(
            text.markdown(f"Change the title “{title}” to “{new}”"),
            value=has_all,
            key=widgets.key_for("retitle", class_id, student, title),
        )
    ]
