"""The parts of the page for one quiz."""

import pandas as pd
import streamlit as st

from livekt_core.importing.cells import shortened
from livekt_core.insights import risk, sentences, wording
from livekt_core.insights.findings import Flag
from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.insights.surprises import FEWEST_READINGS, surprises
from livekt_core.ui.classes import class_list
from livekt_core.ui.drawing import markup, text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.lesson import forecast_view
from livekt_core.ui.quiz import keys_view, sheets
from livekt_core.ui.state import done, replays, session

_MOST_NEWS, _MOST_SURPRISES, _MOST_RANGES = 3, 12, 200
_PAINTS = {
    "✓": "color: #1b66a6; background-color: #e3eff9",
    "✗": "color: #a84408; background-color: #fdecdd",
}


def download(sheet: QuizSheet, names: pd.Series) -> None:
    section, simulated = session.tab().section, session.is_simulated()
    place = " · ".join(filter(None, [session.title(), section]))
    is_quick = replays.is_quick(sheet.classroom)

    def make() -> bytes:
        found = surprises(sheet.classroom, sheet.whole) if is_quick else []
        return sheets.quiz_sheet(sheet, names, found, place, simulated)

    hint = "One page to print. Choose a section first for a teaching assistant's own."
    widgets.download_button(
        "Sheet", make, "quiz-sheet.html", help=hint, disabled=sheet.quiz.tries.empty
    )


def headlines(sheet: QuizSheet, names: pd.Series) -> None:
    """What is new about pupils, if this is the latest quiz."""
    classroom = sheet.classroom
    news = classroom.news if sheet.is_latest else []
    news = [one for one in news if one.student in sheet.students and one.flag is not Flag.AWAY]
    first, rest = risk.see_first(news, done.flags(), places=_MOST_NEWS)
    with st.container(gap=None):
        for one in first:
            with widgets.row("news", one.student):
                widgets.student_button(one.student, names[one.student])
                markup.show("common.finding", one)
        for group in sheet.groups[:1]:
            if any(one.question in sheet.whole.questions for one in group.mistakes):
                with widgets.row("group"):
                    markup.show("quiz.group_in_brief", group, _among(sheet, names))
        if sheet.absentees:
            with widgets.row("absent"):
                markup.show("quiz.absentees", sheet.absentees, names)
    with st.container(horizontal=True):
        if rest:
            links.link("class_view", f"{wording.counted(len(rest), 'more pupil')} with news")
        if sheet.may_have_nicknames and session.saved_class_id() is not None:
            links.link("manage_class", "Did they use nicknames? Join them under Nicknames")
        if first and {*classroom.suspect_questions} - {*sheet.whole.questions}:
            class_list.left_out(classroom)


def go_over(sheet: QuizSheet, names: pd.Series) -> None:
    if not sheet.go_over:
        st.success("Nothing to go over: at least four in five got each question right.")
        return
    markup.show("quiz.go_over", sheet.go_over, names, [one.question for one in sheet.key_doubts])


def details(sheet: QuizSheet, names: pd.Series) -> None:
    views = {
        "Every answer": _grid,
        "Surprises": _surprises,
        "Shared mistakes": _groups,
        "How the forecast did": _review,
        "Correct a key": _keys,
    }
    if not sheet.groups:
        del views["Shared mistakes"]
    if not sheet.whole.tries.index[0]:
        del views["How the forecast did"]
    if session.saved_class_id() is None:
        del views["Correct a key"]
    tabs = st.tabs(list(views), key="quiz-tab", on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                view(sheet, names)


def _grid(sheet: QuizSheet, names: pd.Series) -> None:
    cells, records = sheet.cells, sheet.quiz.records
    students = names.index[names.index.isin([*records.index, *sheet.absentees])]
    shown = pd.Series(list(map(_cell, *(cells[name] for name in cells))), cells.index, dtype="str")
    grid = shown.unstack().reindex(index=students, columns=sheet.questions).fillna("")
    numbers = {str(number): question for number, question in enumerate(sheet.questions, 1)}
    scores = [sentences.score(sheet.quiz, it) if it in records.index else "away" for it in students]
    table = grid.set_axis(list(numbers), axis=1)
    table.insert(0, "Score", scores)
    table.insert(0, "Pupil", names)

    def open_cell(student: str, column: str) -> None:
        if column in numbers:
            widgets.open_neighbours(sheet.classroom, student, numbers[column])
        widgets.open_student(student)

    column = st.column_config
    config = {
        it: column.TextColumn(width=62, help=text.markdown(its)) for it, its in numbers.items()
    }
    st.caption(
        "First tries. Click an answer for the classmates most like that pupil, or point at a "
        "number for its question."
    )
    widgets.clickable_table(
        table,
        open_cell,
        key="answers",
        paint=lambda cell: _PAINTS.get(cell[:1], ""),
        alt="Each pupil's answer to each question",
        column_config={
            "Pupil": column.TextColumn(pinned=True),
            **config,
        },
    )
    if len(sheet.questions) < len(sheet.quiz.questions):
        st.caption(f"These are the {len(sheet.questions)} questions that most pupils tried.")


def _cell(correct: int, score: float, response: str) -> str:
    detail = wording.percent(score) if 0 < score < 1 else "" if correct else shortened(response, 40)
    return f"{'✓' if correct else '✗'} {detail}".strip()


def _surprises(sheet: QuizSheet, names: pd.Series) -> None:
    key, classroom = ("surprises", sheet.whole.title), sheet.classroom
    is_quick = session.is_cached(key) or replays.is_quick(classroom, FEWEST_READINGS)
    if not (
        is_quick or st.button("Look for surprises", help="The model reads the class several times.")
    ):
        return
    found = session.cached(key, lambda: surprises(classroom, sheet.whole))
    if not (found := [one for one in found if one.student in sheet.students]):
        st.info("No answer went against a 90% chance.")
        return
    with st.container(gap=None):
        for one in found[:_MOST_SURPRISES]:
            with widgets.row("surprise", one.student, one.question):
                widgets.student_button(one.student, names[one.student], place=one.question)
                markup.show("quiz.surprise", one)
                if st.button(
                    "Neighbours", widgets.key_for("why", one.student, one.question), size="small"
                ):
                    widgets.open_neighbours(classroom, one.student, one.question)
    shown = widgets.count_of(min(len(found), _MOST_SURPRISES), len(found), "surprise")
    st.caption(f"{shown}. Even at 90%, one answer in ten goes the other way.")


def _groups(sheet: QuizSheet, names: pd.Series) -> None:
    for group in sheet.groups:
        markup.show("quiz.group", group, _among(sheet, names))


def _review(sheet: QuizSheet, names: pd.Series) -> None:
    review = forecast_view.review(sheet.classroom, sheet.whole, sheet.students)
    if not review:
        st.info("No pupil answered every question, so there are no whole scores to check.")
        return
    known = sentences.what_is_known(review.outlook)
    st.markdown(f"**{sentences.about_review(review)}**")
    st.caption(f"It is made from the results before this quiz alone. {known}")
    rows = review.outlook.scores.sort_values(["likely", "low"]).head(_MOST_RANGES)
    markup.show("lesson.ranges", review.outlook, rows, names, sheet.quiz.records["right"].to_dict())


def _keys(sheet: QuizSheet, _names: pd.Series) -> None:
    keys_view.any_question(sheet.classroom, sheet.whole.questions)


def _among(sheet: QuizSheet, names: pd.Series) -> dict[str, str]:
    return {str(student): name for student, name in names.items() if student in sheet.students}
