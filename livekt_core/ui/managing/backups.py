"""Backing up and restoring, from a page."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from livekt_core.errors import LiveKTError
from livekt_core.insights import wording
from livekt_core.store import backups
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.state import account, all_tabs, session


def back_up() -> None:
    store = session.store()
    with st.spinner("Checking every class…"):
        sound, damaged = backups.examine(store)
    if damaged:
        st.error(
            f"Damaged: {text.markdown(', '.join(damaged))}. A new backup has only the sound "
            "classes. Restore an older one below to get the rest back. If a damaged class "
            "still opens, export it first."
        )
    if not sound:
        st.info("There is no saved class to back up.")
        return

    def content() -> bytes:
        with TemporaryDirectory() as folder:
            return backups.back_up(store, Path(folder)).path.read_bytes()

    st.markdown(
        f"One file holds **{text.markdown(wording.listed(sound))}**, with all their history. It "
        "names your pupils and is not encrypted, so keep it somewhere safe."
    )
    widgets.download_button("Download a backup", content, backups.file_name(), type="primary")
    if not account.school:
        st.caption(f"Your classes are saved in {text.markdown(store.path)}")


def restore() -> None:
    st.subheader("Restore")
    st.markdown("No class is lost. One that has changed since the backup is kept beside it.")
    if lines := st.session_state.pop("restored", None):
        st.success("  \n".join(map(text.markdown, lines)))
    restores = st.session_state.get("restores", 0)  # a new key empties the uploader
    upload = st.file_uploader("A backup from LiveKT", key=f"backup-{restores}")
    if upload and st.button("Restore its classes", type="primary"):
        try:
            result = _restore(upload)
        except LiveKTError as error:
            st.error(text.markdown(error))
            return
        for saved in session.store().classes():
            if saved.name in result.restored and saved.name == session.title():
                session.open_class(saved.id)  # and not the copy that has made way for it
        st.session_state["restored"] = result.in_words()
        st.session_state["restores"] = restores + 1
        all_tabs.forget_everywhere()
        st.rerun()


def _restore(upload: UploadedFile) -> backups.Restored:
    store = session.store()
    with TemporaryDirectory() as folder:
        path = Path(folder, "backup")
        path.write_bytes(upload.getvalue())
        return backups.restore(store, path, aside=store.path.parent.parent)
