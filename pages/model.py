"""Which model makes the predictions, and which other classes it may read."""

import streamlit as st

from livekt_core.ui.trust import model_picker

st.title("Model and context")
model, context = st.columns([3, 2], gap="large")
with model:
    st.subheader("Model")
    model_picker.models()
with context:
    st.subheader("Other classes as context")
    model_picker.context()
