"""A card for each saved class, with its news."""

import streamlit as st

from livekt_core.ui.classes import class_cards
from livekt_core.ui.frame import links
from livekt_core.ui.moodle import syncing
from livekt_core.ui.state import session

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("All classes")
    syncing.sync_button()
if not session.saved_classes():
    st.info("You have no saved class yet.")
    links.link("add_results")
with st.grid(3):
    for saved in session.saved_classes():
        class_cards.card(saved)
