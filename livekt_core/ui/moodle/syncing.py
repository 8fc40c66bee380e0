"""Bringing classes up to date with Moodle. Each is saved whole, once nothing is left to ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from livekt_core.connections import syncing
from livekt_core.connections.moodle import DEAD_TOKEN
from livekt_core.errors import LiveKTError, MoodleError
from livekt_core.insights import wording
from livekt_core.records import Imported, Link
from livekt_core.store.records import Fetched
from livekt_core.ui.adding import which_quiz, who_is_who
from livekt_core.ui.adding.drafts import Decided
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.managing.changes import change
from livekt_core.ui.state import all_tabs, session


@dataclass(eq=False)
class Job:
    """One class, which is to be made if it has no `class_id`. `files` wait for the teacher."""

    link: Link
    class_id: int | None
    name: str
    files: dict[Imported, Decided] = field(default_factory=dict)
    caveat: str = ""
    result: str = ""
    has_failed: bool = False


def classes() -> None:
    linked = session.store().links()
    for saved in (one for one in session.saved_classes() if one.id in linked):
        with widgets.row("linked", str(saved.id)):
            st.markdown(f"**{text.markdown(saved.name)}**", width="stretch")
            if st.button("Follow a quiz", f"follow-{saved.id}", size="small"):
                session.open_class(saved.id)
                links.go("live")
            if widgets.list_button("Stop syncing it", saved.id):
                with change("It keeps its results.") as store:
                    store.unlink(saved.id)


def sync_button() -> None:
    linked = session.store().links()
    jobs = [Job(linked[it.id], it.id, it.name) for it in session.saved_classes() if it.id in linked]
    label = "Sync with Moodle" if len(jobs) < 2 else f"Sync {len(jobs)} classes with Moodle"
    if jobs and st.button(label, icon=":material/sync:", type="primary"):
        start(jobs)


def start(jobs: Sequence[Job]) -> None:
    """The work is done by `progress`, so that a second click interrupts it and loses nothing."""
    is_under_way = any(not (job.result or job.files) for job in st.session_state.get("syncs", ()))
    if not (widgets.is_second_click() or is_under_way):
        st.session_state["syncs"] = list(jobs)
    links.go("moodle")


def progress() -> None:
    for job in st.session_state.get("syncs", ()):
        try:
            with all_tabs.shared().syncing:  # a run that a click interrupts does not stop at once
                if not (job.files or job.result):
                    _fetch(job)
                if job.files:
                    _settle(job)
        except LiveKTError as error:
            job.files, job.result, job.has_failed = {}, f"Nothing was saved. {error}", True
            if isinstance(error, MoodleError) and error.code == DEAD_TOKEN:
                all_tabs.shared().connections.forget(job.link.site)
        if job.result:
            _report(job)


def _fetch(job: Job) -> None:
    store, moodle = session.store(), all_tabs.shared().connections.need(job.link.site)
    # A double click, or another tab, may have made the class since.
    same = [one for one, its in store.links().items() if its == job.link]
    job.class_id = job.class_id or next(iter(same), None)
    known = store.fetched(job.class_id) if job.class_id else Fetched()
    with widgets.progress_bar(f"Fetching {text.markdown(job.name)}…") as report:
        changes = syncing.changes(moodle, job.link, known, report)
    job.files, job.caveat = {file: Decided() for file in changes.files}, changes.caveat


def _settle(job: Job) -> None:
    store, files, decisions = session.store(), list(job.files), list(job.files.values())
    corrections = [one.corrections for one in decisions]
    preview = store.preview(job.class_id, files, corrections, job.name)
    doubtful = [
        (decided, outcome)
        for decided, outcome in zip(decisions, preview.files, strict=True)
        if outcome.is_open or who_is_who.unconfirmed(decided, outcome)
    ]
    if doubtful:
        decided, outcome = doubtful[0]  # its answers may settle the rest
        with st.container(border=True):
            what = "" if session.hiding_names() else f" · {text.markdown(outcome.file.name)}"
            st.markdown(f"**{text.markdown(job.name)}**{what}. It is saved once you have answered.")
            who_is_who.ask(decided, outcome)
            which_quiz.ask(decided, outcome)
        return
    if job.class_id:
        summary = store.add(job.class_id, files, corrections, link=job.link)
    else:
        saved, summary = store.add_as_class(job.name, files, corrections, link=job.link)
        job.class_id = saved.id
    job.files, job.result = {}, f"{wording.what_changed(summary.new, summary.updated)} {job.caveat}"
    st.rerun()


def _report(job: Job) -> None:
    message = f"**{text.markdown(job.name)}:** {text.markdown(job.result)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        (st.error if job.has_failed else st.success)(message)
        if job.class_id and not job.has_failed and st.button("Open it", f"synced-{job.class_id}"):
            session.open_class(job.class_id)
            session.tab().quiz = None
            links.go("quiz")
