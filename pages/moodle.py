"""Connect to Moodle, make classes of its courses, and keep them in step."""

import streamlit as st

from livekt_core.errors import MoodleError
from livekt_core.ui.drawing import text
from livekt_core.ui.moodle import connecting, syncing
from livekt_core.ui.state import all_tabs, session

connections, linked = all_tabs.shared().connections, session.store().links()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Moodle")
    syncing.sync_button()
syncing.progress()
syncing.classes()

sites = dict.fromkeys([*(link.site for link in linked.values()), *connections.sites()])
if connections.only is not None:
    sites = dict.fromkeys(sorted(connections.only))
for site in sites:
    if not (moodle := connections.get(site)):
        connecting.form(site)
        continue
    connecting.status(moodle)
    try:
        connecting.course_picker(moodle)
    except MoodleError as error:
        st.error(text.markdown(error))
if connections.only is not None:
    if not sites:
        st.info("This server connects to no Moodle. Your IT lead can list your school's.")
elif sites:
    with st.expander("Another site"):
        connecting.form()
else:
    st.markdown(
        "LiveKT can fetch a course's pupils and quizzes, and follow a quiz while the class answers "
        "it. It only reads, and never keeps your password."
    )
    connecting.form()
