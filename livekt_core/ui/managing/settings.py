"""A class's name and pass mark, and creating, exporting and deleting one."""

from dataclasses import replace

import streamlit as st

from livekt_core.importing import export_csv
from livekt_core.insights import wording
from livekt_core.insights.presenting import nameless
from livekt_core.log import Log, has_part_marks
from livekt_core.store import SavedClass
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import all_tabs, session


def pass_mark_input(current: float, key: str) -> float:
    shown = max(round(100 * current), 1)
    percent = st.number_input(
        "Pass mark (%)",
        min_value=1,
        max_value=100,
        value=shown,
        step=5,
        key=key,
        width=150,
        help="An answer counts as right if it has at least this share of the question's marks.",
    )
    return current if percent == shown else percent / 100


def name_and_pass_mark(saved: SavedClass, log: Log) -> None:
    key = widgets.key_for("settings", saved.id, saved.name, saved.pass_mark)
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", saved.name, MAX_NAME_LENGTH, f"{key}-name", width=320)
        pass_mark = pass_mark_input(saved.pass_mark, f"{key}-pass-mark")
        submitted = st.form_submit_button("Save", type="primary")
    if submitted:
        with change("Saved.") as store:
            store.rename_class(saved.id, name)
            store.set_pass_mark(saved.id, pass_mark)
    partial = log.answers[has_part_marks(log.answers)]
    if partial.empty:
        st.caption("No answer has part marks, so the pass mark makes no difference yet.")
    else:
        st.caption(
            f"Answers with part marks: {len(partial):,}, of which {partial['correct'].sum():,} "
            "count as right at the saved pass mark."
        )


def export(log: Log) -> None:
    exported = _under_aliases(log) if session.hiding_names() else log
    st.markdown("**Export.** Every answer in one CSV file, for a spreadsheet or another LiveKT.")
    if session.hiding_names():
        st.warning("Names are hidden, so the export will have numbers in their place.")
    widgets.download_button(
        "Export the class", lambda: export_csv(exported).encode("utf-8-sig"), "class-export.csv"
    )
    links.link("backup", "Back up all your classes, with their history")


def _under_aliases(log: Log) -> Log:
    aliases = session.names(log)
    log = nameless(log, [log])
    answers = log.answers.assign(student=log.answers["student"].map(aliases))
    enrolled = log.roster.loc[aliases.index, ["section"]].set_axis(aliases)
    return replace(log, answers=answers, enrolled=enrolled)


@st.dialog("New class")
def create() -> None:
    with st.form("new-class", border=False):
        name = st.text_input("Name of the class", max_chars=MAX_NAME_LENGTH)
        submitted = st.form_submit_button("Create", type="primary")
    if submitted:
        with change("The class is ready for its first results.") as store:
            session.open_class(store.create_class(name).id)


@st.dialog("Delete this class?")
def delete(saved: SavedClass, log: Log) -> None:
    st.markdown(
        f"**{text.markdown(saved.name)}** will be deleted, with its "
        f"{wording.counted(len(log.roster), 'pupil')} and "
        f"{wording.counted(len(log.answers), 'answer')}. This cannot be undone."
    )
    st.caption("Your own files, exports and backups are not changed.")
    if st.button("Delete for good", type="primary"):
        with change("The class has been deleted.") as store:
            store.delete_class(saved.id)
            all_tabs.forget_everywhere()
