"""How well the model would have predicted this class, beside plain percent correct."""

import streamlit as st

from livekt_core.ui.frame import links, opening
from livekt_core.ui.state import replays
from livekt_core.ui.trust import trust_view

with opening.class_page() as classroom:
    opening.heading(
        "Can I trust it?",
        classroom,
        "The class is replayed: each answer is predicted from earlier ones only, then checked.",
    )
    if replays.run_or_offer(classroom, trust_view.rows_to_check(classroom)) is None:
        st.caption("With this model and class, the replay can take a while.")
    elif trust_view.verdict(classroom):
        trust_view.models(classroom)
        st.subheader("Does 70% mean 70%?")
        trust_view.calibration(classroom)
        st.subheader("Is it fair to every group?")
        trust_view.fairness(classroom)
    links.link("model")
