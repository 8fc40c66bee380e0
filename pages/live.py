"""The lesson as it happens, from a watched file, or as it happened, from any other class."""

import streamlit as st

from livekt_core.ui import live_view, opening, player, session, sources

with opening.class_page() as classroom:
    if session.tab().class_key == sources.WATCHED:
        opening.heading("Live", classroom)
        live_view.lesson(classroom, is_live=True)
    else:
        opening.heading(
            "Live", classroom, "A replay: at each moment the model knows only the answers so far."
        )
        player.replay(classroom)
        st.caption(
            "To follow a real lesson, start LiveKT with `livekt --watch PATH`, naming the file or"
            " folder that results are written to."
        )
