"""Keeps a tab's choices in its address, so that a reload loses none. No pupil is among them."""

import streamlit as st

from livekt_core.models import DEFAULT_MODEL, MODELS
from livekt_core.ui.session import Tab, shared


def read() -> Tab:
    asked = st.query_params
    model = asked.get("model", "")
    return Tab(
        class_key=asked.get("class", ""),
        model=model if model in MODELS and MODELS[model].for_teachers else DEFAULT_MODEL,
        hide_names=asked.get("names") == "hidden" or shared().hide_names,
        context=asked.get("context", "").split("-"),
    )


def write(tab: Tab) -> None:
    """Streamlit clears the address at each change of page, but for what is bound to a widget.

    So each choice has a widget, which style.css hides. The tab always has the last word, which
    also stops the browser's Back button from bringing names back onto a projector.
    """
    choices = {
        "class": tab.class_key,
        "model": "" if tab.model == DEFAULT_MODEL else tab.model,
        "names": "hidden" if tab.hide_names else "",
        "context": "-".join(tab.context),
    }
    with st.container(key="address"):
        for name, value in choices.items():
            st.session_state[name] = value
            st.text_input(name, key=name, bind="query-params")
