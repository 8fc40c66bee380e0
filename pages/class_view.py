"""Who to see first, then the whole class."""

import streamlit as st

from livekt_core.insights.class_table import class_table
from livekt_core.ui.classes import class_list
from livekt_core.ui.drawing import widgets
from livekt_core.ui.frame import opening
from livekt_core.ui.lesson import forecast_view
from livekt_core.ui.state import session

with opening.class_page() as classroom:
    names = session.names(classroom.log)
    with st.container(horizontal=True, vertical_alignment="center"):
        opening.heading(session.title(), classroom)
        class_list.period_picker()
        in_section = widgets.section_picker(classroom, width=170, label_visibility="collapsed")
    findings = [one for one in classroom.findings if one.student in in_section]
    class_list.see_first(classroom, findings, names)
    class_list.left_out(classroom)
    offers = st.container()  # it reads the other classes, so it is filled last

    everyone, markbook = st.tabs(["Everyone", "Markbook"], key="class-tab", on_change="rerun")
    if markbook.open:
        with markbook:
            class_list.marks_by_quiz(classroom, names[names.index.isin(in_section)])
    else:
        with everyone:
            flagged = class_list.flag_filter(findings, in_section)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                target = widgets.target_picker(classroom, own_step="Each pupil's own next step")
                found = widgets.matching(names[flagged], widgets.search_box())
                table = class_table(classroom, names, session.forecast(classroom, target))
                table = table[table.index.isin(found.index)]
                class_list.copy_emails(classroom, table.index)
                widgets.csv_button("Download table", table.round(3), "class.csv")
            class_list.everyone(table)
    with offers:
        forecast_view.offer_context(classroom)
