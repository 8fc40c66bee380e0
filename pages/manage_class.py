"""A saved class's pupils, skills, imports and settings."""

import streamlit as st

from livekt_core.ui.drawing import markup
from livekt_core.ui.frame import links
from livekt_core.ui.managing import history, quizzes, settings, skills, students
from livekt_core.ui.quiz import keys_view
from livekt_core.ui.state import session

open_id = session.saved_class_id()
saved = next((one for one in session.saved_classes() if one.id == open_id), None)
with st.container(horizontal=True, vertical_alignment="center"):
    markup.show("common.heading", "Manage class", saved.name if saved else "", False)
    if st.button("New class", icon=":material/add:"):
        settings.create()
if not saved or not (log := session.log()):
    st.info("Only your own saved classes can be changed. Open one, or add results to make one.")
    links.link("add_results")
    st.stop()

if log.roster.empty:
    st.info("This class has no results yet.")
    links.link("add_results")
    settings_tab = st.container()
else:
    titles = ["Pupils", "Nicknames", "Topics", "Quizzes", "Imports", "Settings and export"]
    tabs = st.tabs(titles, key="manage")
    students_tab, merging_tab, skills_tab, quizzes_tab, history_tab, settings_tab = tabs
    with students_tab:
        students.roster(saved.id, log)
    with merging_tab:
        students.merging(saved.id, log)
    if session.hiding_names():
        for tab in (skills_tab, quizzes_tab):
            tab.info("A quiz may be named after a pupil. Switch off Hide names to see this.")
    else:
        with skills_tab:
            skills.tagging(saved.id, log)
        with quizzes_tab:
            quizzes.naming_and_sharing(saved.id)
            quizzes.joining(saved.id, log)
            keys_view.judged()
    with history_tab:
        history.show(saved.id, session.store().imports(saved.id))
with settings_tab:
    settings.name_and_pass_mark(saved, log)
    settings.export(log)
    if st.button("Delete this class", icon=":material/delete:"):
        settings.delete(saved, log)
