"""A table that the teacher types into and then saves."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from livekt_core.insights import wording
from livekt_core.ui.drawing import widgets

Edits = dict[str, dict[str, str]]


def edit(table: pd.DataFrame, editable: Sequence[str], about: str) -> tuple[Edits, bool]:
    """The changed cells, by row label and column, and whether Save has just been clicked."""
    # Edits are held by row number, so they must never outlive the rows that they were made to.
    edited = st.data_editor(
        table.reset_index(drop=True),  # ids stay out of the browser
        key=widgets.key_for("table", about, *table.itertuples(name=None)),
        hide_index=True,
        disabled=[column for column in table.columns if column not in editable],
        alt=about,
    )
    edits: Edits = {}
    for column in editable:
        cells = zip(table.index, table[column], edited[column].fillna(""), strict=True)
        for row, old, new in cells:
            if new != old:
                edits.setdefault(row, {})[column] = new
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Save changes", key=f"save {about}", type="primary")
        hint = "Click a cell and type, or paste a column from a spreadsheet. Then save."
        st.caption(f"{wording.counted(len(edits), 'row')} not saved yet." if edits else hint)
    return edits, clicked and bool(edits)
