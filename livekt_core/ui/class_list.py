"""The parts of the class page."""

import pandas as pd
import streamlit as st

from livekt_core.insights import risk, trend, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.risk import Flag
from livekt_core.insights.risk_table import Marks
from livekt_core.insights.skills import what_to_reteach
from livekt_core.ui import charts, links, marks, markup, text, widgets

TREND_LABELS = {
    trend.RISING: "↗ Rising",
    trend.STEADY: "→ Steady",
    trend.SLIPPING: "↘ Slipping",
    trend.UNKNOWN: "",
}


def see_first(
    classroom: Classroom, assessed: pd.DataFrame, names: pd.Series, standing: Marks
) -> None:
    with st.container(gap=None, key="see-first"):
        st.subheader("See first")
        listed = risk.see_first(assessed, standing)
        for student, flag, evidence in listed.itertuples(index=False):
            with widgets.row("first", student, flag):
                widgets.student_button(student, names[student])
                markup.show("common.finding", flag, evidence)
                mark_buttons(classroom, student, flag, verdict=None)
    if not listed.empty:
        return
    if (assessed[Flag.TOO_LITTLE_EVIDENCE] != "").all():
        st.info(
            f"It is too early to say: nobody has {risk.ENOUGH_ANSWERS} answers yet. The chances"
            " below will firm up as you add results."
        )
        links.link("add_results")
    elif assessed["chance"].median() < 0.5:
        st.warning("Nobody stands out, because most of the class finds the latest questions hard.")
    else:
        st.success("Nobody stands out as needing you first.")


def pointers(classroom: Classroom, students: pd.Index) -> None:
    """The headlines of the skills page, as links to it."""
    chances = classroom.skill_chances
    sections = classroom.log.roster["section"]
    with st.container(horizontal=True):
        for lesson in what_to_reteach(chances[chances["student"].isin(students)], sections)[:1]:
            in_need = wording.counted(lesson.in_need, "pupil")
            links.link("skills", f"Reteach **{text.markdown(lesson.skill)}** to {in_need}")
        for question in classroom.suspect_questions[:1]:
            label = text.markdown(wording.step(question, ""))
            links.link("skills", f"Check the answer key of **{label}**", icon="key")


def marked(classroom: Classroom, assessed: pd.DataFrame, names: pd.Series, standing: Marks) -> None:
    """The flags that the teacher has dealt with, each of which can be brought back."""
    raised = [
        (student, Flag(flag), verdict)
        for (student, flag), verdict in standing.items()
        if student in assessed.index and flag in assessed and assessed.at[student, flag]
    ]
    if not raised:
        return
    with st.expander(f"Marked seen or wrong ({len(raised)})", key="marked"), st.container(gap=None):
        for student, flag, verdict in raised:
            with widgets.row("marked", student, flag):
                markup.show("pupil.marked", names[student], flag, verdict)
                mark_buttons(classroom, student, flag, verdict)


def flags_of(classroom: Classroom, student: str) -> None:
    standing, row = marks.standing(classroom.log), classroom.assessed.loc[student]
    with st.container(gap=None):
        for flag in risk.RULES:
            if evidence := row[flag]:
                verdict = standing.get((student, flag))
                with widgets.row("own", student, flag):
                    markup.show("common.finding", flag, evidence, verdict)
                    mark_buttons(classroom, student, flag, verdict)


def mark_buttons(classroom: Classroom, student: str, flag: Flag, verdict: str | None) -> None:
    lasts = marks.LASTS_FOR_ANSWERS
    buttons = {
        marks.SEEN: (
            "Seen",
            f"I have seen to this. Leave it out for their next {lasts[marks.SEEN]} answers.",
        ),
        marks.WRONG: (
            "Wrong",
            f"This flag is wrong. Leave it out for their next {lasts[marks.WRONG]} answers.",
        ),
    }
    for new_verdict, (label, hint) in ({None: ("Undo", None)} if verdict else buttons).items():
        if st.button(label, key=widgets.key_for(label, student, flag), help=hint, size="small"):
            marks.mark(classroom.log, student, flag, new_verdict)
            st.rerun()


def everyone(classroom: Classroom, table: pd.DataFrame) -> None:
    """`table` comes from `risk_table`. A click on a row opens its student."""
    if table.empty:
        st.info("No pupil matches. Clear the search, or choose all sections.")
        return
    shown = table.drop(columns=["Right"] if table["Section"].any() else ["Right", "Section"])
    shown["Trend"] = shown["Trend"].map(TREND_LABELS)
    courses = classroom.trends["course"]
    lately = [courses.get(student, []) for student in table.index]
    shown.insert(list(shown).index("Trend") + 1, "Lately", lately)

    def opened() -> None:
        if cells := st.session_state["everyone"].selection.cells:
            widgets.open_student(table.index[cells[0][0]])

    column = st.column_config
    shown[["Common questions", "Chance on next"]] *= 100
    st.dataframe(
        shown.reset_index(drop=True),
        key="everyone",
        on_select=opened,
        selection_mode="single-cell",
        hide_index=True,
        height=widgets.table_height(shown),
        row_height=widgets.ROW_HEIGHT,
        placeholder="",
        alt="Every pupil's flags, chances and trend",
        column_config={
            "Pupil": column.TextColumn(width=130),
            "Section": column.TextColumn(width=60),
            "Flags": column.TextColumn(width=135),
            "Common questions": widgets.bar_column(
                "The average chance on the same questions for everyone."
            ),
            "Next": column.TextColumn(width=150, help="The question that is predicted."),
            "Chance on next": widgets.bar_column("The chance of a right answer to it."),
            "Trend": column.TextColumn(
                width=85,
                help="Against classmates on the same questions, so a hard week is no slip.",
            ),
            "Lately": column.LineChartColumn(width=80, y_min=-0.6, y_max=0.6, color=charts.GREY),
            "Answers": column.NumberColumn(width=65),
        },
    )
    common = classroom.common["question"].tolist()
    st.caption(
        "Click a pupil to open them, or a heading to sort. Pupils are ranked on the same"
        f" {wording.counted(len(common), 'common question')}, so working ahead on a hard one counts"
        f" against nobody: {text.markdown(wording.listed(common))}."
    )
