"""Who to see first, then the whole class."""

import streamlit as st

from livekt_core.insights.risk import RULES
from livekt_core.insights.risk_table import risk_table
from livekt_core.ui import class_list, marks, markup, opening, session, widgets

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    standing = marks.standing(classroom.log)
    with st.container(horizontal=True, vertical_alignment="center"):
        opening.heading(session.title(), classroom)
        in_section = widgets.section_picker(classroom, width=170, label_visibility="collapsed")
    assessed = classroom.assessed[classroom.assessed.index.isin(in_section)]

    class_list.see_first(classroom, assessed, names, standing)
    markup.show("common.states", RULES, (assessed[list(RULES)] != "").sum())
    pointers = st.container()  # slow in a large class, so it is filled last
    class_list.marked(classroom, assessed, names, standing)

    st.subheader("Everyone")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target = widgets.target_picker(classroom, own_step="Each pupil's own next question")
        found = widgets.matching(names[in_section], widgets.search_box())
        table = risk_table(classroom, names, standing, session.forecast(classroom, target))
        table = table[table.index.isin(found.index)]
        widgets.csv_button("Download table", table.round(3), "class.csv")
    class_list.everyone(classroom, table)
    with pointers:
        class_list.pointers(classroom, in_section)
