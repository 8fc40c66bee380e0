"""How the watched files are read, and saving them."""

from dataclasses import replace

import streamlit as st

from livekt_core.errors import ChoiceNeededError
from livekt_core.live.watched_file import WatchedFile
from livekt_core.live.watching import Watcher
from livekt_core.log import Log, has_part_marks
from livekt_core.ui.adding import batch, editor, file_card
from livekt_core.ui.adding.drafts import Draft, Handed
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.managing.settings import pass_mark_input
from livekt_core.ui.state import session


def save_button(watcher: Watcher) -> None:
    files = [file for file in watcher.files if file.imported]
    if st.button("Save to a class", icon=":material/save:", disabled=not files):
        batch.hand_over(list(map(_draft, files)), watcher.decisions.pass_mark)
        links.go("add_results")


def questions(watcher: Watcher) -> None:
    """Whatever stops an answer from being read."""
    for file in watcher.files:
        if isinstance(file.refusal, ChoiceNeededError):
            draft = _kept_draft(file)
            if isinstance(draft.reading, ChoiceNeededError):
                file_card.refused(draft, draft.reading)
            _apply(draft, file)
        elif file.has_open_line:
            name = "it" if session.hiding_names() else text.markdown(file.path.name)
            label = f"It is whole: count the last line of {name}"
            st.button(label, widgets.key_for("whole", file.path), on_click=file.take_last_line)
    refusal = watcher.refusal
    if isinstance(refusal, ChoiceNeededError) and not session.hiding_names():
        with st.container(horizontal=True):
            for label, answer in _answers(watcher, refusal).items():
                if st.button(text.markdown(label)):
                    watcher.decisions = replace(watcher.decisions, **answer)
                    st.rerun()


def settings(watcher: Watcher, log: Log) -> None:
    panel = st.expander("How it is read", key="watch-settings", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if has_part_marks(log.answers).any():
            chosen = pass_mark_input(log.pass_mark, key=f"watch-pass-mark-{log.pass_mark}")
            if chosen != log.pass_mark:
                watcher.decisions = replace(watcher.decisions, pass_mark=chosen)
                st.rerun()
        if session.hiding_names():
            st.info("This may show names. Switch off Hide names to see it.")
        elif readable := [file for file in watcher.files if file.imported and not file.refusal]:
            names = {file.path.name: file for file in reversed(readable)}
            file = names[st.selectbox("File", names, width=300)]
            editor.edit(draft := _kept_draft(file))
            _apply(draft, file)


def _answers(watcher: Watcher, refusal: ChoiceNeededError) -> dict[str, dict]:
    if refusal.choice == "regraded":
        return {
            "New results: keep both": {"regraded": False},
            "Exported again: replace the marks": {"regraded": True},
        }
    if refusal.choice != "pupils":
        return {}
    key, *students = refusal.options
    pupils = watcher.decisions.pupils or {}
    return {one or "Someone new": {"pupils": {**pupils, key: one}} for one in (*students, None)}


def _draft(file: WatchedFile) -> Draft:
    return Draft(Handed(file.data, file.path.name), session.store().remembered(), file.choices)


def _kept_draft(file: WatchedFile) -> Draft:
    """It is made again when another tab has chosen, or the file has come to need a choice."""
    drafts, state = st.session_state.setdefault("watched-drafts", {}), _state(file)
    if drafts.get(file.path, (None,))[0] != state:
        drafts[file.path] = state, _draft(file)
    return drafts[file.path][1]


def _apply(draft: Draft, file: WatchedFile) -> None:
    if draft.choices != file.choices:
        file.choices = draft.choices
        st.rerun()


def _state(file: WatchedFile) -> tuple:
    return file.choices, str(file.refusal)
