"""The parts of the class page."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from livekt_core.insights import risk, sentences, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Finding, Flag
from livekt_core.insights.quizzes import markbook
from livekt_core.ui.drawing import markup, text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.state import done, session

_MOST_IN_A_LINE, _MOST_QUIZZES = 10, 60


def see_first(classroom: Classroom, findings: Sequence[Finding], names: pd.Series) -> None:
    dealt_with = done.flags()
    first, rest = risk.see_first(findings, dealt_with)
    with st.container(gap=None, key="see-first"):
        st.subheader("See first")
        for about_class in classroom.class_findings[:2]:
            st.warning(text.markdown(sentences.about_class(about_class)), icon=":material/groups:")
        for one in first:
            finding_row(one, names[one.student], is_done=False)
    if not (first or classroom.class_findings):
        _nobody(classroom)
    with st.container(gap=None):
        for flag in dict.fromkeys(one.flag for one in rest):
            _in_a_line(flag, [one.student for one in rest if one.flag is flag], names)
    if finished := [one for one in findings if (one.student, one.flag) in dealt_with]:
        with st.expander(f"Done ({len(finished)})", key="marked"), st.container(gap=None):
            for one in finished:
                finding_row(one, names[one.student], is_done=True)


def finding_row(finding: Finding, name: str | None, is_done: bool) -> None:
    student, flag = finding.student, finding.flag
    with widgets.row("finding", student, flag):
        if name:
            widgets.student_button(student, name, place=flag)
        markup.show("common.finding", finding)
        hint = None if is_done else "Take this off the list until the class's next results."
        label = "Undo" if is_done else "Done"
        if widgets.list_button(label, student, flag, help=hint):
            done.note(student, flag, not is_done)
            st.rerun()


def _in_a_line(flag: Flag, students: list[str], names: pd.Series) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{sentences.LABELS[flag]}, too:", width="content")
        for student in students[:_MOST_IN_A_LINE]:
            widgets.student_button(student, names[student], "content", place="also")
        if more := len(students[_MOST_IN_A_LINE:]):
            st.caption(f"and {more:,} more", width="content")


def _nobody(classroom: Classroom) -> None:
    if classroom.assessed["answers"].max() < risk.ENOUGH_ANSWERS:
        st.info(f"It is too early to say: nobody has {risk.ENOUGH_ANSWERS} answers yet.")
        links.link("add_results")
    elif risk.middle(classroom.assessed) < 0.5:
        st.warning("Nobody stands out, because most of the class finds the latest questions hard.")
    else:
        st.success("Nobody stands out as needing you first.")


def left_out(classroom: Classroom) -> None:
    if suspects := classroom.suspect_questions:
        listed = text.markdown(wording.listed([wording.step(one, "") for one in suspects[:2]]))
        more = f" and {len(suspects) - 2} more" * (len(suspects) > 2)
        links.link(
            "topics", f"No flag counts this until you check its answer key: {listed}{more}", "key"
        )


def period_picker() -> None:
    tab, log = session.tab(), session.log()
    source = session.source()
    if not log or (source and source.feed) or (times := log.answers["time"]).isna().all():
        return
    whole = times.min().date(), times.max().date()
    if whole[0] == whole[1] or not wording.is_dated(whole[0]):
        return
    key = widgets.key_for("period", tab.class_key, whole)

    def keep() -> None:
        if len(chosen := st.session_state[key]) != 1:  # halfway through choosing
            tab.period = chosen if chosen and chosen != whole else None

    with st.popover("Dates", icon=":material/date_range:"):
        st.date_input(
            "Count only answers between",
            tab.period or whole,
            *whole,
            key=key,
            on_change=keep,
            format="DD/MM/YYYY",
        )
        if tab.period and st.button("All dates"):
            tab.period = None
            del st.session_state[key]
            st.rerun()


def flag_filter(findings: Sequence[Finding], students: pd.Index) -> pd.Index:
    counts = Counter(one.flag for one in findings)
    if not counts:
        return students
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.pills(
            "Show only",
            list(counts),
            selection_mode="multi",
            format_func=lambda flag: f"{sentences.LABELS[flag]} ({counts[flag]:,})",
            key=widgets.key_for("flags", *counts.items()),
            label_visibility="collapsed",
        )
        with st.popover("What the flags mean", type="tertiary"):
            markup.show("common.rules", sentences.RULES)
    flagged = {one.student for one in findings if one.flag in chosen}
    return students[students.isin(flagged)] if chosen else students


def copy_emails(classroom: Classroom, students: pd.Index) -> None:
    emails = list(dict.fromkeys(filter(None, classroom.log.roster["email"][students])))
    if emails and not session.hiding_names():
        with st.popover("Copy e-mails", icon=":material/mail:"):
            st.caption("Of the pupils in the table. Paste them under Bcc.")
            st.code("; ".join(emails), language=None, wrap_lines=True)


def everyone(table: pd.DataFrame) -> None:
    """`table` comes from `class_table`. A click on a row opens its student."""
    if table.empty:
        st.info("No pupil matches. Clear the search and the flags, or choose all sections.")
        return
    shown = table.drop(columns=[name for name in ("Section", "Flags") if not table[name].any()])
    shown["Chance on next"] *= 100
    column = st.column_config
    widgets.clickable_table(
        shown,
        lambda student, _: widgets.open_student(student),
        key="everyone",
        alt="Every pupil's flags, record and chance on their next step",
        column_config={
            "Pupil": column.TextColumn(pinned=True),
            "Right": column.NumberColumn(width=60),
            "Answers": column.NumberColumn(width=70),
            "Next": column.TextColumn("Next step", width=260, help="What is predicted."),
            "Chance on next": widgets.bar_column("Of a right answer to it.", "%.0f%% chance"),
        },
    )


def marks_by_quiz(classroom: Classroom, names: pd.Series) -> None:
    scores = wording.percentage(markbook(classroom.quizzes, names.index))
    scores = scores.rename(columns={"Pupil": "Pupil (quiz)"})
    table = pd.concat([names.rename("Pupil"), scores], axis=1)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Each pupil's percentage of the marks, from first tries.")
        widgets.csv_button("Download the markbook", table, "markbook.csv")
    titles = table.columns[1:][-_MOST_QUIZZES:]
    config = {title: st.column_config.NumberColumn(format="%.0f%%", width=130) for title in titles}
    widgets.clickable_table(
        table[["Pupil", *titles]],
        lambda student, _: widgets.open_student(student),
        key="markbook",
        alt="Each pupil's marks in each quiz",
        column_config={"Pupil": st.column_config.TextColumn(pinned=True), **config},
    )
