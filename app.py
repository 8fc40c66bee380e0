"""The dashboard. Start it with `livekt` or `streamlit run app.py`."""

import streamlit as st

from livekt_core.ui import serving
from livekt_core.ui.frame import navigation


def main() -> None:
    navigation.main()


# With st.App, even a deep link goes through main() instead of straight to a file in pages/.
app = st.App(main, middleware=serving.guards(), lifespan=serving.lifespan)
