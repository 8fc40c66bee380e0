"""The class list: who is in it, what they are called, and who is really someone else."""

import pandas as pd
import streamlit as st

from livekt_core.insights import wording
from livekt_core.log import Log
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.managing import tables
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import session

_MOST_LISTED = 12


def roster(class_id: int, log: Log) -> None:
    names = session.names(log)
    details = log.roster.loc[names.index]
    answers = log.answers["student"].value_counts().reindex(names.index, fill_value=0)
    if waiting := names[answers == 0].tolist():
        rest = waiting[_MOST_LISTED:]
        listed = waiting[:_MOST_LISTED] + [f"{len(rest):,} more"] * bool(rest)
        st.markdown(f"**No answers yet:** {text.markdown(wording.listed(listed))}")

    table = pd.DataFrame(
        {
            "Name": details["name"],
            "Section": details["section"],
            "Group": details["group"],
            "E-mail": details["email"],
            "Answers": answers,
        }
    )
    editable = ["Name", "Section", "Group"]
    if session.hiding_names():
        # A group may be something like "free school meals".
        table, editable = table[["Name", "Section", "Answers"]].assign(Name=names), ["Section"]
    elif details.duplicated(["name", "email"]).any():
        table.insert(1, "Id", table.index)
    edits, is_saving = tables.edit(table, editable, "The pupils")
    if is_saving:
        changed = {
            student: {column.lower(): value for column, value in cells.items()}
            for student, cells in edits.items()
        }
        with change(f"Saved changes to {wording.counted(len(edits), 'pupil')}.") as store:
            store.edit_students(class_id, changed)


def merging(class_id: int, log: Log) -> None:
    names = session.names(log)
    st.markdown(
        "If one pupil is listed twice, say under a Kahoot nickname, join the two. Later files "
        "with that nickname go to the right pupil, and you can separate them again."
    )
    # Keyed on the list, so that a choice cannot outlive the pupil whom it names.
    by_name = dict(zip(names, names.index, strict=True))
    key = widgets.key_for("merge", class_id, *by_name.items())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        alias = st.selectbox(
            "Nickname or duplicate", by_name, None, key=f"{key}-alias", placeholder="Choose a pupil"
        )
        real = st.selectbox(
            "Is really", by_name, None, key=f"{key}-real", placeholder="Choose a pupil"
        )
        if st.button("Merge", type="primary", disabled=not (alias and real)) and alias and real:
            with change("Merged.") as store:
                store.merge_students(class_id, by_name[alias], by_name[real])

    for merged in session.store().merged_students(class_id):
        shown = "A hidden name" if session.hiding_names() else text.markdown(merged.name)
        key = widgets.key_for("merged", merged.student)
        with st.container(horizontal=True, vertical_alignment="center", key=f"row-{key}"):
            into = text.markdown(names.get(merged.merged_into, ""))
            st.markdown(f"**{shown}** counts as **{into}**", width="stretch")
            if st.button("Separate", key=key, icon=":material/call_split:"):
                with change("Separated.") as store:
                    store.unmerge_student(class_id, merged.student)
