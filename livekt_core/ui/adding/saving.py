"""Which class the files go into, and saving them there."""

from collections.abc import Sequence

import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.importing import Imported
from livekt_core.importing.merging import pass_mark_of
from livekt_core.importing.merging.names import unused
from livekt_core.insights.wording import counted
from livekt_core.log import has_part_marks
from livekt_core.store import ImportSummary, SavedClass
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.ui import links, session, text, widgets
from livekt_core.ui.adding.drafts import Batch
from livekt_core.ui.managing.settings import pass_mark_input


def controls(batch: Batch) -> ImportSummary:
    """Draw the choice of class and the Save button, and say what saving would do."""
    files = list(batch.readable)
    classes = {saved.id: saved for saved in session.store().classes()}
    if batch.class_id is not None and batch.class_id not in classes:
        batch.aim_at(None, chosen=False)
    if not batch.class_was_chosen and batch.suggested_for != files:
        batch.aim_at(_likeliest_class(files, list(classes)), chosen=False)
        batch.suggested_for = files
    target = None if batch.class_id is None else classes[batch.class_id]

    with st.spinner("Comparing with the class…"):
        summary = batch.preview(session.store(), target)
    is_undecided = any(outcome.file.may_repeat for outcome in summary.files)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if classes:
            options = {one.id: one.name for one in classes.values()} | {None: "A new class"}
            widgets.choose("Add to", options, batch.class_id, batch.aim_at, width=260)
        name = "" if target else _new_name(files, list(classes.values()))
        waiting = len(batch.drafts) - len(files)
        label = f"Save {len(files)} of {len(batch.drafts)} files" if waiting else "Save"
        clicked = st.button(
            f"{label} and open the class", key="save", type="primary", disabled=is_undecided
        )
    if classes and not target and not batch.class_was_chosen:
        st.caption(
            "None of your classes has most of these pupils. "
            "If they used nicknames, choose their class above."
        )
    pass_mark = _pass_mark(files, target)
    if clicked:
        with st.spinner("Saving…"):
            _save(batch, target, name, pass_mark)
    return summary


def _likeliest_class(files: Sequence[Imported], class_ids: Sequence[int]) -> int | None:
    """The class that has most of these students, so that 8B's quiz does not land in 9C."""
    open_id = session.saved_class_id()
    shares = {class_id: session.store().share_known(class_id, files) for class_id in class_ids}
    if open_id in shares and (shares[open_id] >= 0.5 or not session.store().imports(open_id)):
        return open_id
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best is not None and shares[best] >= 0.5 else None


def _new_name(files: Sequence[Imported], classes: Sequence[SavedClass]) -> str:
    sections = {section for file in files for section in file.students["section"] if section}
    guess = sections.pop()[: MAX_NAME_LENGTH - 10] if len(sections) == 1 else "My class"
    guess = unused(guess, {saved.name for saved in classes})
    typed = st.text_input(
        "Name of the class", "", MAX_NAME_LENGTH, placeholder=guess, key="class-name", width=260
    )
    return typed.strip() or guess


def _pass_mark(files: Sequence[Imported], target: SavedClass | None) -> float:
    current = target.pass_mark if target else pass_mark_of(files)
    partial = sum(int(has_part_marks(file.answers).sum()) for file in files)
    if not partial:
        return current
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = pass_mark_input(current, key=f"pass-mark-{target and target.id}-{current}")
        st.caption(
            f"**{counted(partial, 'answer has', 'answers have')} part marks.** Those below the "
            "pass mark count as wrong. It holds for the whole class, and you can change it later."
        )
    return chosen


def _save(batch: Batch, target: SavedClass | None, name: str, pass_mark: float) -> None:
    store, files = session.store(), list(batch.readable)
    try:
        if target:
            summary = store.add(target.id, files, batch.corrections, pass_mark)
        else:
            target, summary = store.add_as_class(name, files, batch.corrections, pass_mark)
    except LiveKTError as error:  # caught here so that the files' cards stay on the page
        st.error(text.markdown(error))
        return
    del st.session_state["batch"]
    session.open_class(target.id)
    changed = f" and changed {summary.updated:,}" if summary.updated else ""
    st.session_state["announcement"] = f"Saved {counted(summary.new, 'new answer')}{changed}."
    links.go(links.HOME)
