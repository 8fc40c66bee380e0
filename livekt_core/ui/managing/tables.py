"""A table that the teacher types into and then saves."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from livekt_core.ui import widgets

Edits = dict[str, dict[str, str]]


def edit(table: pd.DataFrame, editable: Sequence[str], about: str) -> Edits:
    """The changed cells, by row label and column, in the run in which Save is clicked."""
    # Edits are held by row number, so they must never outlive the rows that they were made to.
    key = widgets.key_for("table", about, *table.itertuples(name=None))
    with st.form(f"form-{key}", border=False):
        edited = st.data_editor(
            table.reset_index(drop=True),  # ids stay out of the browser
            key=key,
            hide_index=True,
            disabled=[column for column in table.columns if column not in editable],
            alt=about,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            saved = st.form_submit_button("Save changes", key=f"save {about}", type="primary")
            st.caption("Click a cell and type, or paste a column from a spreadsheet. Then save.")
    edits: Edits = {}
    for column in editable if saved else []:
        for row, old, new in zip(
            table.index, table[column], edited[column].fillna(""), strict=True
        ):
            if new != old:
                edits.setdefault(row, {})[column] = new
    return edits
