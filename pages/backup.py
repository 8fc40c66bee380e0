"""Back up every class to one file, or bring classes back from one."""

import streamlit as st

from livekt_core.ui.managing import backups

st.title("Backup")
backups.back_up()
backups.restore()
