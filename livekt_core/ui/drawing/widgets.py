"""Controls that several pages share. A choice made on one page holds on the others."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from math import inf
from typing import Any, Literal, TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from livekt_core.errors import LiveKTError
from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom, Target
from livekt_core.insights.findings import Flag
from livekt_core.insights.names import alphabetical
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.insights.quizzes import Quiz
from livekt_core.progress import Progress
from livekt_core.spreadsheet import to_safe_csv
from livekt_core.text import plain
from livekt_core.ui.drawing import charts, text
from livekt_core.ui.frame import address, links
from livekt_core.ui.state import all_tabs, session

K = TypeVar("K", bound=Hashable)
ROW_HEIGHT = 33
_ROWS_IN_VIEW = 16
_MOST_PAINTED = 6_000
_QUICK_SECONDS = 0.5
DOUBLE_CLICK_SECONDS = 0.7


def choose(
    label: str,
    options: Mapping[K, str],
    chosen: K | None,
    keep: Callable[[K], object],
    **style: Any,
) -> None:
    """A drop-down list of the labels in `options`, which calls `keep` with each new choice."""
    _choice(st.selectbox, label, options, chosen, keep, style)


def pick(
    label: str, options: Mapping[K, str], chosen: K | None, keep: Callable[[K], object], key: str
) -> None:
    """As `choose`, with every option in view."""
    escaped = {option: text.markdown(shown) for option, shown in options.items()}
    _choice(st.radio, label, escaped, chosen, keep, {"key": key, "horizontal": True})


def _choice(
    widget: Callable[..., object],
    label: str,
    options: Mapping[K, str],
    chosen: K | None,
    keep: Callable[[K], object],
    style: dict[str, Any],
) -> None:
    seen: Counter[str] = Counter()
    by_label = {}
    for option, shown in options.items():
        seen[shown] += 1
        by_label[shown if seen[shown] == 1 else f"{shown} ({seen[shown]})"] = option
    key = style.pop("key", f"choose {label}")
    st.session_state[key] = next((shown for shown, one in by_label.items() if one == chosen), None)

    def changed() -> None:
        if (picked := st.session_state[key]) in by_label:
            keep(by_label[picked])

    widget(label, by_label, key=key, on_change=changed, **style)


def student_picker(classroom: Classroom, names: pd.Series, **style: Any) -> str:
    """It starts at the student to see first."""
    tab = session.tab()
    tab.student = tab.student or address.wanted(tab, "pupil", classroom.log.roster.index)
    if tab.student is None or tab.student not in names.index:
        flagged = (
            one.student for one in classroom.findings if one.flag is not Flag.TOO_LITTLE_EVIDENCE
        )
        tab.student = next(flagged, str(classroom.assessed["concern"].idxmax()))
    choose("Pupil", names.to_dict(), tab.student, partial(setattr, tab, "student"), **style)
    return tab.student


def target_picker(classroom: Classroom, own_step: str, label: str = "Predict") -> Target | None:
    """What to predict. `own_step` is the label of the default, a student's own next step."""
    tab = session.tab()
    options: dict[Target | None, str] = {None: own_step}
    for question, skill in classroom.targets:
        new = f"A new question on {skill}" if skill else "A new question"
        options[question, skill] = new if question == NEW_QUESTION else question
    tab.target = tab.target or address.wanted(tab, "question", options)
    if tab.target not in options:
        tab.target = None
    choose(label, options, tab.target, partial(setattr, tab, "target"))
    return tab.target


def quiz_picker(classroom: Classroom, **style: Any) -> Quiz:
    """It starts at the latest. A class with only one shows no control."""
    tab, quizzes = session.tab(), {quiz.title: quiz for quiz in reversed(classroom.quizzes)}
    tab.quiz = tab.quiz or address.wanted(tab, "quiz", quizzes)
    quiz = quizzes.get(tab.quiz or "", classroom.latest_quiz)
    if len(quizzes) > 1:
        titles = {title: title for title in quizzes}
        choose("Quiz", titles, quiz.title, partial(setattr, tab, "quiz"), **style)
    return quiz


def section_picker(classroom: Classroom, **style: Any) -> pd.Index:
    """The students of the chosen section. A class without sections shows no control."""
    tab, sections = session.tab(), classroom.log.roster["section"]
    known = sections.drop_duplicates().sort_values(key=alphabetical).tolist()
    tab.section = tab.section or address.wanted(tab, "section", known)
    if tab.section not in known or len(known) < 2:
        tab.section = None
    if len(known) > 1:
        options = {None: "All sections"} | {section: section or "No section" for section in known}
        choose("Section", options, tab.section, partial(setattr, tab, "section"), **style)
    return sections.index if tab.section is None else sections.index[sections == tab.section]


def search_box() -> str:
    # A new box when names are hidden, because the old one may have a name typed in it.
    return st.text_input(
        "Find a pupil", key=f"search {session.hiding_names()}", type="search", live=True
    )


def matching(names: pd.Series, search: str) -> pd.Series:
    return names[names.map(plain).astype("str").str.contains(plain(search.strip()), regex=False)]


def key_for(kind: str, *identity: Hashable) -> str:
    """A widget key. Keys reach the browser, so it must not spell out a student's id."""
    return f"{kind}-{hash(identity):x}"


def row(*identity: str) -> DeltaGenerator:
    """One line of a list, with a rule above it."""
    key = key_for("row", *identity)
    return st.container(
        horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key=key
    )


def table_height(table: pd.DataFrame) -> int:
    return ROW_HEIGHT * (min(len(table), _ROWS_IN_VIEW) + 1) + 2


def clickable_table(
    table: pd.DataFrame,
    on_click: Callable[[str, str], None],
    key: str,
    paint: Callable[[Any], str] | None = None,
    **style: Any,
) -> None:
    """`on_click` gets a cell's row label and column. Labels are ids, so they stay on the server."""

    def clicked() -> None:
        for row, column in st.session_state[key].selection.cells[:1]:
            on_click(table.index[row], column)

    shown = table.reset_index(drop=True)
    st.dataframe(
        shown.style.map(paint) if paint and shown.size <= _MOST_PAINTED else shown,
        key=key,
        on_select=clicked,
        selection_mode="single-cell",
        hide_index=True,
        height=table_height(table),
        row_height=ROW_HEIGHT,
        placeholder="",
        **style,
    )


def bar_column(hint: str | None = None, form: str = "%.0f%%") -> Any:
    """A table column of bars, for numbers from 0 to 100."""
    return st.column_config.ProgressColumn(
        format=form, min_value=0, max_value=100, color=charts.BLUE, width=170, help=hint
    )


def open_student(student: str) -> None:
    session.tab().student = student
    links.go("pupil")


def open_neighbours(classroom: Classroom, student: str, question: str) -> None:
    tab = session.tab()
    tab.student, tab.target = student, (question, dict(classroom.targets)[question])
    tab.is_target_a_glance = True
    links.go("neighbours")


def student_button(
    student: str, name: str, width: int | Literal["content"] = 150, place: str = ""
) -> None:
    """`place` tells apart several for one student."""
    if st.button(
        text.markdown(name), key=key_for("open", student, place), type="tertiary", width=width
    ):
        open_student(student)


def list_button(label: str, *identity: Hashable, **style: Any) -> bool:
    """For a row that then leaves its list, so that a double click would land on the next row."""
    is_clicked = st.button(label, key=key_for(label, *identity), size="small", **style)
    return is_clicked and not is_second_click()


def is_second_click() -> bool:
    latest, now = st.session_state.get("clicked-at", -inf), time.monotonic()
    st.session_state["clicked-at"] = now
    return now - latest <= DOUBLE_CLICK_SECONDS


def csv_button(label: str, table: pd.DataFrame, file_name: str) -> None:
    """The file is only made on a click. Its byte-order mark tells Excel that it is UTF-8."""
    download_button(label, lambda: to_safe_csv(table).encode("utf-8-sig"), file_name)


def download_button(label: str, make: Callable[[], bytes], file_name: str, **style: Any) -> None:
    shared, removals = all_tabs.shared(), session.tab().removals

    def make_if_current() -> bytes:
        if shared.removals != removals:  # this tab has yet to notice
            raise LiveKTError("Something has been erased since this page was drawn. Reload it.")
        return make()

    st.download_button(
        label, make_if_current, file_name, icon=":material/download:", on_click="ignore", **style
    )


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """It appears only once the work has proved slow, so that a quick page does not flicker."""
    start = time.monotonic()
    bar: DeltaGenerator | None = None

    def report(share: float) -> None:
        nonlocal bar
        if time.monotonic() - start > _QUICK_SECONDS:
            bar = (bar or st.empty()).progress(min(share, 1.0), doing)

    try:
        yield report
    finally:
        if bar:
            bar.empty()


def count_of(shown: int, total: int, noun: str) -> str:
    whole = wording.counted(total, noun)
    return whole if shown == total else f"{shown:,} of {whole}"
