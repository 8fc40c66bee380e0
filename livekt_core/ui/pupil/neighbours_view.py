"""The parts of the neighbours page."""

from collections.abc import Callable, Hashable
from itertools import count

import pandas as pd
import streamlit as st

from livekt_core.insights import like_groups, wording
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.explanation import (
    Explanation,
    Influence,
    explain,
    first_to_explain,
    influence,
    verdict,
)
from livekt_core.insights.likeness import line_up, what_they_did
from livekt_core.insights.names import without_names
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.insights.risk import ENOUGH_ANSWERS
from livekt_core.insights.tallies import answers_to
from livekt_core.log import Log, has_part_marks
from livekt_core.models import Reading
from livekt_core.ui.drawing import markup, widgets
from livekt_core.ui.state import replays, session

_MOST_GROUPED = 1000
_QUERIES_FOR_GROUPS = 1200


def one_student(classroom: Classroom, names: pd.Series) -> None:
    with st.container(horizontal=True):
        student = widgets.student_picker(classroom, names, width=260)
        label, usual = first_to_explain(classroom, student)
        target = widgets.target_picker(classroom, own_step=label, label="Question") or usual

    queries = classroom.queries(target)
    query = queries[queries["student"] == student].reset_index(drop=True)
    question, skill = query[["question", "skill"]].iloc[0]
    is_answered = target is not None and len(answers_to(classroom.log, student, question)) > 0

    def reading() -> Reading:
        return classroom.reading_without(student, question) if is_answered else classroom.reading

    explanation = session.cached(
        ("explanation", student, target), lambda: explain(reading(), query)
    )
    classmates = explanation.neighbours["student"].tolist()
    outsiders = count(1)
    labels = {
        one: names[one] if one in names.index else f"Other class, pupil {next(outsiders)}"
        for one in [student, *classmates]
    }

    log, name = _as_shown(classroom), names[student]
    lined_up = line_up(log, query, classmates)
    is_known = any(asked != question for asked in lined_up.cells[student])
    by_likeness = classroom.model.attends_by_likeness and is_known
    nearest = f"most like {name}" if by_likeness else f"whom the model heard most for {name}"
    markup.show(
        "neighbours.headline",
        step=wording.step(question, skill),
        lead=what_they_did(log, query, classmates, nearest) if classmates else "",
        name=name,
        answer=lined_up.cells[student][question] if is_answered else None,
        chance=explanation.chance,
    )
    if not classmates:
        st.info(verdict(explanation, None, question))
        return
    markup.show("neighbours.lined_up", lined_up, labels, question, question != NEW_QUESTION)

    st.subheader("How the model used them")
    table = st.container()
    effects = _influence(classroom, reading, query, classmates, key=("influence", student, target))
    with table:
        without = effects.without_each if effects else {}
        said = verdict(explanation, effects, question)
        markup.show("neighbours.classmates", explanation, labels, without, said, bool(skill))
    _own_answers(explanation)
    st.caption(
        "Attention is read from the model itself as it makes this prediction. Neighbours are no "
        "evidence that two pupils worked together."
    )


def _as_shown(classroom: Classroom) -> Log:
    """Other classes' pupils are never named, even in a response."""
    unnamed = [] if session.hiding_names() else classroom.context  # or it is done already
    if not unnamed:
        return classroom.all_answers
    key = ("nameless", len(unnamed))
    return session.cached(key, lambda: without_names(classroom.all_answers, unnamed))


def _influence(
    classroom: Classroom,
    reading: Callable[[], Reading],
    query: pd.DataFrame,
    classmates: list[str],
    key: Hashable,
) -> Influence | None:
    """It reads the class again for each neighbour, so a large class waits to be asked."""
    must_ask = not (replays.is_quick(classroom, len(classmates) + 1) or session.is_cached(key))
    if must_ask and not st.button("Work out each classmate's effect"):
        return None
    return session.cached(key, lambda: influence(reading(), query, classmates))


def _own_answers(explanation: Explanation) -> None:
    own = explanation.own_answers
    if not own.empty:
        with st.expander("The pupil's own answers that the model looked at"):
            rows = own.assign(when=wording.days(own["time"])).to_dict("records")
            markup.show("neighbours.own_answers", rows)


def whole_class(classroom: Classroom, names: pd.Series) -> None:
    in_section = widgets.section_picker(classroom, width=220)
    answers = classroom.assessed.loc[in_section, "answers"]
    enough = answers >= max(min(ENOUGH_ANSWERS, answers.median()), 1)
    students = answers[enough].nlargest(_MOST_GROUPED).index.sort_values()
    if len(students) < like_groups.FEWEST_STUDENTS:
        st.info(f"It takes {like_groups.FEWEST_STUDENTS} pupils with answers to make groups.")
        return
    asked = classroom.common.tail(_QUERIES_FOR_GROUPS // len(students))

    def link() -> list[list[str]]:
        with widgets.progress_bar("Following the model's attention…") as progress:
            return like_groups.link_by_attention(classroom.reading, students, asked, progress)

    section = session.tab().section
    linked = session.cached(("linked", section), link)
    groups = session.cached(
        ("like groups", section, session.hiding_names()),
        lambda: like_groups.describe(_as_shown(classroom), linked),
    )
    markup.show("neighbours.groups", groups, names, has_part_marks(classroom.log.answers).any())
    if len(too_few := names[names.index.isin(answers.index[~enough])]):
        markup.show("neighbours.ungrouped", too_few.tolist())
    if (unplaced := int(enough.sum()) - len(students)) > 0:
        st.caption(f"{unplaced:,} more, with fewer answers, are left out. Choose a section.")
    st.caption(
        "Pupils are together when the model listens to the same classmates for them. The counts "
        "are first tries. Groups change with each quiz, and are not sets."
    )
