"""Making a change to the saved classes from a page."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.store import Store
from livekt_core.ui.drawing import text
from livekt_core.ui.state import session


@contextmanager
def change(done: str) -> Iterator[Store]:
    """Redraw the page and say `done`, or else show the error and keep what was typed."""
    try:
        yield session.store()
    except LiveKTError as error:
        st.error(text.markdown(error))
    else:
        st.toast(done, icon=":material/check:")
        st.rerun()
