"""What a teacher can do with one student's data: print it, export it or erase it."""

import json

import streamlit as st

from livekt_core.importing import export_csv
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.report import only, parents_report
from livekt_core.ui.drawing import markup, widgets
from livekt_core.ui.pupil import erasing
from livekt_core.ui.state import session
from livekt_core.ui.state.sources import FOLLOWED, WATCHED


def buttons(classroom: Classroom, student: str, name: str) -> None:
    log = classroom.as_tagged
    source, class_id, hiding = session.source(), session.saved_class_id(), session.hiding_names()
    about = {
        "name": name if hiding else log.roster["name"][student],
        "class_name": "" if session.tab().class_key in (WATCHED, FOLLOWED) else session.title(),
        "simulated": bool(source and source.is_simulated),
    }

    def report() -> bytes:
        return markup.render(
            "report", report=parents_report(classroom.sound, student), **about
        ).encode()

    def answers() -> bytes:
        return export_csv(only(log, student, alias=name if hiding else None)).encode("utf-8-sig")

    # A file's name ends up in the browser's history and in an address, so it names no pupil.
    with st.container(horizontal=True):
        widgets.download_button("Report for parents", report, "progress-report.html")
        widgets.download_button("Their answers", answers, "pupil-answers.csv")
        if class_id is not None:
            store = session.store()
            widgets.download_button(
                "All that is held on them",
                lambda: json.dumps(
                    store.held_on(class_id, student), indent=2, ensure_ascii=False
                ).encode(),
                "pupil-record.json",
                disabled=hiding,
                help=(
                    "It names the pupil, so show names first."
                    if hiding
                    else "For a data request: every detail, answer and mark in this class."
                ),
            )
            if st.button("Erase this pupil", icon=":material/delete:"):
                erasing.confirm(class_id, student, name)
    st.caption(
        "The report is one page to open and print, with no rank, flag or classmate. "
        + (
            ""
            if class_id is not None
            else "This class is not saved in LiveKT, so there is nothing here to erase."
        )
    )
