"""How a file relates to earlier quizzes: what is asked, and what the teacher can change."""

from functools import partial

import streamlit as st

from livekt_core.gradebook.adding import Outcome
from livekt_core.gradebook.entries import ANY_QUIZ
from livekt_core.gradebook.parallel import Sign, Twin
from livekt_core.gradebook.placing import Placement
from livekt_core.gradebook.which_quiz import Candidate
from livekt_core.insights.wording import counted
from livekt_core.text import unused
from livekt_core.ui.adding.drafts import Decided
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.state import session


def ask(draft: Decided, outcome: Outcome) -> None:
    placed = outcome.placed
    if earlier := placed.may_repeat:
        name, likeness = text.markdown(_name(outcome, earlier)), earlier.likeness
        st.warning(
            f"Are these new results, or “{name}” exported again? Of the {likeness.shared:,} "
            f"marks that they both have, {counted(likeness.changed, 'differs', 'differ')}.",
            icon=":material/help:",
        )
        answers = {
            "New results: keep both": False,
            f"Exported again: replace the marks of “{name}”": True,
        }
        with st.container(horizontal=True):
            for label, regraded in answers.items():
                decide = partial(draft.correct, regraded=regraded)
                st.button(label, draft.key(f"regraded-{regraded}"), on_click=decide)
    if outcome.held_back:
        with st.container(horizontal=True, vertical_alignment="center"):
            marks = counted(outcome.held_back, "of its marks has", "of its marks have")
            st.info(f"Since this file was added, {marks} been changed by a later one.")
            go_back = partial(draft.correct, regraded=True)
            st.button("Go back to this file's marks", draft.key("go-back"), on_click=go_back)
    for one, is_same in placed.reworded.items():
        widgets.pick(
            text.markdown(f"Is “{one.label}” the earlier “{one.earlier_label}”?"),
            {True: "Yes, reworded", False: "No, another question"},
            is_same,
            partial(_reword, draft, one.label),
            key=widgets.key_for(draft.key("reworded"), one.label),
        )


def controls(draft: Decided, outcome: Outcome) -> None:
    file, placed = outcome.file, outcome.placed
    current = placed.placement
    if not len(file.answers) or (current.repeats == ANY_QUIZ and not placed.candidates):
        return
    title = current.title or unused(file.own_title, outcome.titles.values())
    options = {Placement(title=title): "A new quiz"}
    if not file.title:
        options[Placement()] = "More answers, none of them saved before"
    for earlier in placed.candidates:
        name = _name(outcome, earlier)
        options[Placement(earlier.quiz)] = f"A newer export of {name}"
        if file.title:
            options[Placement(retakes=earlier.quiz, title=title)] = f"Another attempt at {name}"
    if placed.candidates:
        widgets.choose(
            "This file is",
            options,
            None if placed.may_repeat else current,
            lambda placement: draft.correct(placement=placement, regraded=None),
            key=draft.key("placement"),
            width=420,
            help="A newer export replaces the marks that it repeats. Another attempt keeps both "
            "sets of marks. A new quiz has questions of its own, even if they too are called Q1.",
        )
    if current.title and not (placed.may_repeat or session.hiding_names()):
        key = widgets.key_for(draft.key("title"), current.title)

        def rename() -> None:
            typed = " ".join(st.session_state[key].split()) or file.own_title
            draft.correct(placement=current._replace(title=unused(typed, outcome.titles.values())))

        st.text_input("Name of the quiz", current.title, 100, key, on_change=rename, width=300)


def offer_twin(draft: Decided, twin: Twin | None) -> None:
    if twin:
        key, shared = draft.key("twin"), draft.corrections.shared
        st.session_state[key] = twin.is_sure if shared is None else shared
        why = "the same wording" if twin.sign is Sign.WORDING else "a like title"
        title = "quiz" if session.hiding_names() else twin.title
        st.checkbox(
            text.markdown(f"It is the quiz that {twin.class_name} sat ({title}, with {why})"),
            key=key,
            on_change=lambda: draft.correct(shared=st.session_state[key]),
            help="The two classes then share its questions and their topics.",
        )


def _name(outcome: Outcome, earlier: Candidate) -> str:
    if earlier.quiz == ANY_QUIZ:
        return "the answers saved so far"
    if session.hiding_names():  # a file may be named after a pupil
        return f"quiz {earlier.quiz}"
    return outcome.titles.get(earlier.quiz, earlier.file_name)


def _reword(draft: Decided, label: str, is_same: bool) -> None:
    draft.correct(reworded={**draft.corrections.reworded, label: is_same})
