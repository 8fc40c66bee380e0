"""The parts of the pupil page."""

import numpy as np
import streamlit as st

from livekt_core.insights import sentences, wording
from livekt_core.insights import skills as skill_insights
from livekt_core.insights.classroom import MOST_SKILLS, Classroom
from livekt_core.insights.quizzes import Record
from livekt_core.ui.classes import class_list
from livekt_core.ui.drawing import charts, markup, text
from livekt_core.ui.frame import links
from livekt_core.ui.state import done, replays, session

_LONGEST_TIMELINE = 300
_FAR_FROM_TARGET = 0.2


def details(classroom: Classroom, student: str) -> str:
    """The class and section, and the id of a student who shares their name."""
    roster = classroom.log.roster
    has_namesake = (roster["name"] == roster["name"][student]).sum() > 1
    identity = student if has_namesake and not session.hiding_names() else ""
    return " · ".join(filter(None, [session.title(), roster["section"][student], identity]))


def summary(classroom: Classroom, student: str) -> None:
    forecast = session.forecast(classroom, session.tab().target)
    question, skill, chance = (forecast[name][student] for name in ("question", "skill", "chance"))
    answers = classroom.log.answers
    is_own, others = (
        answers["student"] == student,
        Record.of(answers[answers["student"] != student]),
    )
    latest = next(it for it in classroom.quizzes[::-1] if not it.is_aside or student in it.students)
    score = sentences.score(latest, student) if student in latest.students else "Did not sit it"
    beside = f"Classmates have {wording.percent(others.share)} of theirs right" * bool(others.total)
    predicted = "Chosen under Predict" if session.tab().target else "Next step"
    figures = [
        ("Latest quiz", score, latest.title),
        ("Right in all", sentences.out_of(Record.of(answers[is_own])), beside),
        (predicted, f"{wording.chance(chance)} chance", f"On {wording.step(question, skill)}"),
    ]
    markup.show("common.tiles", figures)
    dealt_with = done.flags()
    with st.container(gap=None):
        for finding in classroom.findings:
            if finding.student == student:
                class_list.finding_row(finding, None, (student, finding.flag) in dealt_with)


def timeline(classroom: Classroom, student: str) -> None:
    answers = classroom.log.answers
    own = np.flatnonzero(answers["student"] == student)
    if not len(own):
        st.info("This pupil has no answers yet.")
    elif (chances := replays.run_or_offer(classroom, rows := own[-_LONGEST_TIMELINE:])) is not None:
        shown = answers.iloc[rows].assign(chance=chances)
        charts.show(
            charts.timeline(shown), alt="Each answer, right or wrong, at its predicted chance"
        )
        if len(own) > len(shown):
            st.caption(f"The latest {len(shown)} answers.")


def skills(classroom: Classroom, student: str) -> None:
    if not classroom.skills:
        ask_for_skills()
        return
    chances = classroom.skill_chances
    taking_part = chances["chance"].where(chances.groupby("student")["tries"].transform("max") > 0)
    rows = chances.assign(usual=taking_part.groupby(chances["skill"]).transform("mean"))
    rows = rows[rows["student"] == student]
    rows = rows.assign(untried=rows["tries"] == 0).sort_values(["untried", "chance"])
    markup.show("pupil.skills", rows.to_dict("records"))
    if len(classroom.skills) > MOST_SKILLS:
        st.caption(f"The {MOST_SKILLS} topics that the class practised most recently.")


def ask_for_skills() -> None:
    st.info("These questions have no topics yet. Tag them to see who needs what.")
    if session.saved_class_id() is None:
        st.caption("Add a column headed “topic” to the file.")
    else:
        links.link("manage_class", "Give questions their topics")


def practice(classroom: Classroom, student: str) -> None:
    target = st.slider(
        "Aim for a chance of",
        30,
        95,
        round(100 * skill_insights.DEFAULT_TARGET),
        step=5,
        format="%d%%",
        key="practice-target",
        persist_state="session",
    )
    weakest = skill_insights.weakest_skills(classroom.skill_chances, student)
    candidates = session.cached(
        ("practice", student),
        lambda: skill_insights.practice_candidates(
            classroom.log, classroom.reading, student, weakest, classroom.suspect_questions
        ),
    )
    if candidates.empty:
        st.info(
            "Nothing is left to suggest: they have already got these questions right. Time for new"
            " ones."
        )
    else:
        markup.show(
            "pupil.practice", skill_insights.nearest(candidates, target / 100).to_dict("records")
        )
    if candidates["chance"].max() < target / 100 - _FAR_FROM_TARGET:
        st.caption("All of these are much harder than your aim. Teach first, or set easier ones.")
    if weakest:
        st.caption(f"From their weakest topics: {text.markdown(wording.listed(weakest))}.")
