"""What one file was understood to say, and what saving it would do."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing import Choices, Imported
from livekt_core.importing.merging.names import unused
from livekt_core.importing.merging.records import ANY_SITTING, Placement
from livekt_core.insights.wording import counted, left_out_in_brief
from livekt_core.store import FileOutcome
from livekt_core.ui import session, text, widgets
from livekt_core.ui.adding import asking, editor
from livekt_core.ui.adding.drafts import Draft

_PREVIEW_STUDENTS, _PREVIEW_QUESTIONS, _PREVIEW_ATTEMPTS = 50, 30, 4
_MOST_MATCHES = 60


def refused(draft: Draft, refusal: LogError) -> None:
    with st.container(border=True):
        st.markdown(f"**{text.markdown(draft.upload.name)}**")
        if session.hiding_names():
            st.warning("This file needs a look, which may show names. Switch off Hide names first.")
            return
        asking.show_recalled(draft)
        asking.ask(draft, refusal)
        editor.edit(draft)
        _offer_to_start_again(draft)


def _offer_to_start_again(draft: Draft) -> None:
    if draft.choices != Choices():
        label, key = "Forget my choices for this file", draft.key("again")
        st.button(label, key, on_click=draft.start_again, type="tertiary", icon=":material/undo:")


def understood(draft: Draft, imported: Imported, outcome: FileOutcome, alone: bool) -> None:
    answers, left_out = imported.answers, imported.left_out
    idle = len(imported.students) - answers["student"].nunique()
    facts = [
        imported.layout,
        counted(len(imported.students), "pupil") + (f" ({idle:,} without answers)" if idle else ""),
        counted(answers["question"].nunique(), "question"),
        counted(len(answers), "answer"),
    ]
    if (answers["response"] != "").any():
        facts[-1] += ", with what pupils chose or typed"
    notes = [*imported.guesses, left_out_in_brief(left_out)]
    newcomers = sum(student is None for student in outcome.matches.values())
    views = {
        "preview": "Preview",
        "left out": f"Left out ({len(left_out):,})",
        "students": f"Who is who ({newcomers:,} new)",
        "plan": "How it is read",
    }
    if left_out.empty:
        del views["left out"]
    if not outcome.classmates:
        del views["students"]

    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{text.markdown(imported.file_name)}** · {text.markdown(' · '.join(facts))}")
        if not session.hiding_names():
            asking.show_recalled(draft)
        if any(notes) and not session.hiding_names():
            st.caption(text.markdown(" ".join(filter(None, notes))))
        if outcome.file.may_repeat:
            st.warning(
                "This file has the name of earlier results and much the same marks. Before you "
                "save, say whether it is those results regraded or new ones.",
                icon=":material/help:",
            )
        elif outcome.classmates:
            st.markdown(_effect(outcome, newcomers))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _placement(draft, outcome)
        if outcome.guesses and not session.hiding_names():
            _offer_guesses(draft, outcome)
        view = st.segmented_control(
            "Details",
            views,
            default="plan" if draft.was_refused else "preview" if alone else None,
            format_func=views.__getitem__,
            key=draft.key("view"),
            label_visibility="collapsed",
        )
        if view == "preview":
            _preview(imported)
        elif view and session.hiding_names():
            st.info("This may show names. Switch off Hide names to see it.")
        elif view == "left out":
            _left_out(left_out)
        elif view == "students":
            _who_is_who(draft, outcome)
        elif view == "plan":
            editor.edit(draft)
            _offer_to_start_again(draft)


def _effect(outcome: FileOutcome, newcomers: int) -> str:
    change = outcome.change
    if not outcome.adds_something:
        return ":material/check: The class already has all of this."
    parts = [f"Adds **{counted(change.new, 'answer')}**"]
    if change.updated:
        parts.append(f":orange[**changes {change.updated:,}** saved before]")
    if change.already_there:
        parts.append(f"{change.already_there:,} already there")
    if newcomers:
        parts.append(f":orange[**{counted(newcomers, 'pupil')} new to the class**]")
    return " · ".join(parts)


def _placement(draft: Draft, outcome: FileOutcome) -> None:
    """Show how the file relates to earlier ones, and let the teacher say otherwise."""
    file = outcome.file
    repeats = file.sitting == ANY_SITTING or Placement(file.quiz, file.sitting) in outcome.sittings
    current = Placement(file.quiz, file.sitting if repeats else None)
    is_new_quiz = bool(file.quiz) and file.quiz not in outcome.quizzes
    title = file.quiz if is_new_quiz else unused(file.own_title, outcome.quizzes)

    options = {Placement(title): "A new quiz"}
    if not file.title:
        options[Placement("")] = "More answers, none of them saved before"
        options[Placement("", ANY_SITTING)] = "A log that may repeat saved answers"
    for sitting, name in reversed(outcome.sittings.items()):
        options[sitting] = f"A newer export of {sitting.quiz or name}"
        options.setdefault(Placement(sitting.quiz), f"Another attempt at {sitting.quiz or name}")
    options.setdefault(
        current, f"{'All attempts' if repeats else 'Another attempt'} at {file.quiz}"
    )
    if len(options) > 1 and outcome.classmates:
        widgets.choose(
            "This file is",
            options,
            None if file.may_repeat else current,
            draft.place,
            key=draft.key("placement"),
            width=420,
            help="A newer export replaces the marks that it repeats. Another attempt keeps both "
            "sets of marks. A new quiz has questions of its own, even if they too are called Q1.",
        )
    if is_new_quiz and not file.may_repeat:
        key = widgets.key_for(draft.key("title"), file.quiz)

        def rename() -> None:
            typed = " ".join(st.session_state[key].split()) or file.own_title
            draft.place(Placement(unused(typed, outcome.quizzes)))

        st.text_input("Name of the quiz", file.quiz, 100, key, on_change=rename, width=300)


def _offer_guesses(draft: Draft, outcome: FileOutcome) -> None:
    pairs = [f"{key} is {outcome.classmates[student]}" for key, student in outcome.guesses.items()]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"It looks as if {text.markdown('; '.join(pairs))}.", icon=":material/help:")
        if st.button("Yes, match them", key=draft.key("guesses")):
            for key, student in outcome.guesses.items():
                draft.identify(key, student)
            st.rerun()


def _preview(imported: Imported) -> None:
    answers = imported.answers
    students = answers["student"].unique()[:_PREVIEW_STUDENTS]
    shown = answers[answers["student"].isin(students)]
    # The sitting with fewest gaps shows where each question stood in the file.
    firsts = shown.drop_duplicates(["student", "time", "question"])
    places = firsts.groupby(["student", "time"], dropna=False).cumcount()
    places = places.groupby(firsts["question"], sort=False).max()
    questions = places.sort_values(kind="stable").index[:_PREVIEW_QUESTIONS]
    shown = shown[shown["question"].isin(questions)]
    shown = shown.groupby(["student", "question"]).head(_PREVIEW_ATTEMPTS)
    scores = shown["score"]
    marks = np.select([scores >= 1, scores <= 0], ["✓", "✗"], scores.map("{:.0%}".format))
    cells = shown.assign(mark=marks).groupby(["student", "question"])["mark"].agg(" ".join)
    grid = cells.unstack().reindex(index=students, columns=questions).fillna("")
    names = [imported.students.at[student, "name"] or student for student in students]
    grid.index = pd.Index(
        range(1, len(grid) + 1) if session.hiding_names() else names, name="Pupil"
    )
    st.dataframe(grid, height="auto" if len(grid) < 8 else 250, alt="The answers that were read")
    is_partial = len(shown) < len(answers)
    st.caption(
        ("Only the start is shown. " if is_partial else "")
        + "✓ full marks, ✗ no marks, a percentage for part marks. An empty cell is no answer."
    )


def _left_out(left_out: pd.DataFrame) -> None:
    places = left_out[["row", "column"]].astype("Int64").replace(0, pd.NA)
    table = places.assign(why=left_out["reason"]).set_axis(["Row", "Column", "Why"], axis=1)
    narrow = st.column_config.NumberColumn(width=70, format="%d")
    st.dataframe(
        table,
        hide_index=True,
        column_config={"Row": narrow, "Column": narrow},
        placeholder="all",
        alt="What was left out, and why",
    )


def _who_is_who(draft: Draft, outcome: FileOutcome) -> None:
    st.caption("Matched by e-mail, id or name. Pick the pupil behind a nickname or a misspelling.")
    options: dict[str | None, str] = {None: "New to the class"}
    namesakes = Counter(outcome.classmates.values())
    for student, name in sorted(outcome.classmates.items(), key=lambda pair: pair[1].casefold()):
        options[student] = (
            name if namesakes[name] == 1 else student if name in student else f"{name} ({student})"
        )
    in_file = Counter(person.name for person in outcome.file.people)
    people = sorted(outcome.file.people, key=lambda one: outcome.matches[one.key] is not None)
    if len(people) > _MOST_MATCHES:
        search = st.text_input("Find a pupil", key=draft.key("find"), type="search").casefold()
        people = [one for one in people if search in f"{one.name} {one.key}".casefold()]
    with st.grid(4):
        for person in people[:_MOST_MATCHES]:
            widgets.choose(
                text.markdown(
                    person.name if in_file[person.name] == 1 and person.name else person.key
                ),
                options,
                outcome.matches[person.key],
                partial(draft.identify, person.key),
                key=widgets.key_for(draft.key("who"), person.key),
            )
