"""The parts of the topics page. `names` holds the students of the chosen section."""

import numpy as np
import pandas as pd
import streamlit as st

from livekt_core.insights import wording
from livekt_core.insights.classroom import MOST_SKILLS, Classroom
from livekt_core.insights.keys import ENOUGH_STUDENTS
from livekt_core.insights.questions import question_report
from livekt_core.insights.skills import CAN_HELP_FROM, Reteach, what_to_reteach
from livekt_core.log import split_skills
from livekt_core.ui.drawing import charts, markup, widgets
from livekt_core.ui.managing.changes import change
from livekt_core.ui.pupil import pupil_view
from livekt_core.ui.state import session

_MOST_LESSONS = 6
_MOST_GROUPS = 8
_MOST_MAP_ROWS = 60


def suggestions(classroom: Classroom) -> None:
    class_id = session.saved_class_id()
    if class_id is None or session.hiding_names() or not (found := classroom.suggested_topics):
        return
    with st.container(horizontal=True):
        label = f"The wording suggests another topic for {wording.counted(len(found), 'question')}"
        with st.expander(label, width="stretch"):
            table = pd.DataFrame({"Question": list(found), "Topic": list(found.values())})
            st.dataframe(table, hide_index=True, alt="Questions and their suggested topics")
        if st.button("Accept", type="primary", help="Change any later under Manage class."):
            ids = session.saved_questions()
            with change(f"Tagged {wording.counted(len(found), 'question')}.") as store:
                store.set_skills(class_id, {ids[one]: topic for one, topic in found.items()})


def reteach(classroom: Classroom, names: pd.Series) -> None:
    if not classroom.skills:
        pupil_view.ask_for_skills()
        return
    chances = _chances(classroom, names)
    lessons = what_to_reteach(chances, classroom.log.roster["section"])
    if not lessons:
        st.success(
            "Nothing needs reteaching: everyone has at least an even chance on the topics they have"
            " practised."
        )
    else:
        for lesson in lessons[:_MOST_LESSONS]:
            with st.container(border=True):
                markup.show("topics.reteach", lesson, names, _MOST_GROUPS)
        st.caption(
            "Needing help is under a 50% chance on a new question, or under 70% after missing most"
            " tries. The widest need comes first"
            f" ({widgets.count_of(min(len(lessons), _MOST_LESSONS), len(lessons), 'topic')}). A"
            f" possible helper has at least a {CAN_HELP_FROM:.0%} chance, and has been right more"
            " often than not."
        )
        widgets.csv_button("Download all groups", _groups_table(lessons, names), "groups.csv")


def skill_map(classroom: Classroom, names: pd.Series) -> None:
    if not classroom.skills:
        pupil_view.ask_for_skills()
        return
    found = widgets.matching(names, widgets.search_box())
    if found.empty:
        st.info("No pupil matches. Clear the search, or choose all sections.")
        return
    chances = _chances(classroom, found)
    order = chances.groupby("student")["chance"].mean().nsmallest(_MOST_MAP_ROWS).index
    st.caption(
        "Each pupil's chance on a new question, lowest first; blank where they have not tried the"
        f" topic. Showing {widgets.count_of(len(order), len(names), 'pupil')}"
        + (f" and the {MOST_SKILLS} latest topics." if len(classroom.skills) > MOST_SKILLS else ".")
    )
    charts.show(charts.skill_map(chances, names[order]), alt="Each pupil's chance on each topic")


def questions(classroom: Classroom, names: pd.Series) -> None:
    key = "questions", session.tab().section
    report = session.cached(key, lambda: question_report(classroom.log, names.index))
    if report.empty:
        st.info("Nobody in this section has answered yet.")
        return
    is_doubted = report.index.isin([doubt.question for doubt in classroom.key_doubts])
    table = pd.DataFrame(
        {
            "Question": report.index,
            "Look at": np.where(is_doubted, "Check the key", ""),
            "Topic": report["skill"].map(lambda tag: wording.listed(split_skills(tag))),
            "Pupils": report["students"],
            "Right first time": 100 * report["right"],
            "Strongest third": 100 * report["strong"],
            "Weakest third": 100 * report["weak"],
        }
    ).sort_values("Look at", ascending=False, kind="stable", ignore_index=True)
    column = st.column_config
    hint = f"By their other answers, once {ENOUGH_STUDENTS} pupils have tried it."
    third = column.NumberColumn(format="%.0f%%", width=105, help=hint)
    st.dataframe(
        table.loc[:, (table.notna() & (table != "")).any()],
        height=widgets.table_height(table),
        row_height=widgets.ROW_HEIGHT,
        hide_index=True,
        placeholder="",
        alt="How hard each question was, and whether it told pupils apart",
        column_config={
            "Question": column.TextColumn(width=270),
            "Look at": column.TextColumn(width=105),
            "Topic": column.TextColumn(width=150),
            "Pupils": column.NumberColumn(width=55),
            "Right first time": widgets.bar_column(),
            "Strongest third": third,
            "Weakest third": third,
        },
    )


def _chances(classroom: Classroom, names: pd.Series) -> pd.DataFrame:
    chances = classroom.skill_chances
    return chances[chances["student"].isin(names.index)]


def _groups_table(lessons: list[Reteach], names: pd.Series) -> pd.DataFrame:
    labels = names.to_dict()
    rows = [
        (lesson.skill, number, group.section, labels[student], labels.get(group.helper, ""))
        for lesson in lessons
        for number, group in enumerate(lesson.groups, start=1)
        for student in group.students
    ]
    return pd.DataFrame(rows, columns=["Topic", "Group", "Section", "Pupil", "Possible helper"])
