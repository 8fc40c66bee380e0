"""The parts of the skills page. `names` holds the students of the chosen section."""

import pandas as pd
import streamlit as st

from livekt_core.insights import wording
from livekt_core.insights.classroom import MOST_SKILLS, Classroom
from livekt_core.insights.questions import ENOUGH_STUDENTS
from livekt_core.insights.skills import CAN_HELP_FROM, ENOUGH_TRIES, Reteach, what_to_reteach
from livekt_core.log import split_skills
from livekt_core.ui import charts, markup, pupil_view, text, widgets

_MOST_WARNINGS = 3
_MOST_LESSONS = 6
_MOST_GROUPS = 8
_MOST_MAP_ROWS = 60


def key_warnings(classroom: Classroom) -> None:
    suspects = classroom.questions.loc[classroom.suspect_questions]
    lines = [
        f"**Check the answer key of {text.markdown(wording.step(question, ''))}.** The strongest"
        f" pupils did worse on it ({strong:.0%} right) than the weakest ({weak:.0%})."
        for question, strong, weak in suspects[["strong", "weak"]].head(_MOST_WARNINGS).itertuples()
    ]
    if len(suspects) > len(lines):
        lines.append(f"The Questions tab lists {len(suspects) - len(lines)} more like these.")
    if lines:
        st.warning("  \n".join(lines), icon=":material/key:")


def reteach(classroom: Classroom, names: pd.Series) -> None:
    if not classroom.skills:
        pupil_view.ask_for_skills()
        return
    chances = _chances(classroom, names)
    lessons = what_to_reteach(chances, classroom.log.roster["section"])
    if not (chances["tries"] >= ENOUGH_TRIES).any():
        st.info(
            "It is too early to say: no pupil has had two tries at one skill. Add more results."
        )
    elif not lessons:
        st.success(
            "Nothing needs reteaching: everyone has at least an even chance on the skills they have"
            " practised."
        )
    else:
        for lesson in lessons[:_MOST_LESSONS]:
            with st.container(border=True):
                markup.show("skills.reteach", lesson, names, _MOST_GROUPS)
        st.caption(
            "Needing help is under a 50% chance on a new question, or under 70% after missing most"
            " tries. The widest need comes first"
            f" ({widgets.count_of(min(len(lessons), _MOST_LESSONS), len(lessons), 'skill')}). A"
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
        f" skill. Showing {widgets.count_of(len(order), len(names), 'pupil')}"
        + (f" and the {MOST_SKILLS} latest skills." if len(classroom.skills) > MOST_SKILLS else ".")
    )
    charts.show(charts.skill_map(chances, names[order]), alt="Each pupil's chance on each skill")


def questions(classroom: Classroom, _names: pd.Series) -> None:
    report = classroom.questions
    table = pd.DataFrame(
        {
            "Question": report.index,
            "Look at": report["warning"],
            "Skill": report["skill"].map(lambda tag: wording.listed(split_skills(tag))),
            "Pupils": report["students"],
            "Right first time": 100 * report["right"],
            "Strongest third": 100 * report["strong"],
            "Weakest third": 100 * report["weak"],
            "Discrimination": report["discrimination"],
        }
    ).reset_index(drop=True)
    column = st.column_config
    st.dataframe(
        table.loc[:, (table.notna() & (table != "")).any()],
        height=widgets.table_height(table),
        row_height=widgets.ROW_HEIGHT,
        hide_index=True,
        placeholder="",
        alt="How hard each question was, and whether it told pupils apart",
        column_config={
            "Look at": column.TextColumn(width=145),
            "Pupils": column.NumberColumn(width=55),
            "Right first time": widgets.bar_column(),
            "Strongest third": column.NumberColumn(format="%.0f%%", width=100),
            "Weakest third": column.NumberColumn(format="%.0f%%", width=100),
            "Discrimination": column.NumberColumn(format="%.2f", width=100),
        },
    )
    st.caption(
        "First tries by the whole class, hardest first. Discrimination says whether a question"
        " tells pupils apart: above 0.2 is good, and below 0 means that pupils who do well"
        f" elsewhere miss it more. It is shown once {ENOUGH_STUDENTS} pupils have tried the"
        " question."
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
    return pd.DataFrame(rows, columns=["Skill", "Group", "Section", "Pupil", "Possible helper"])
