"""Which pupil each person in a file is: the doubts with their evidence, and then everyone."""

from collections import Counter
from functools import partial

import streamlit as st

from livekt_core.gradebook.adding import Outcome, in_words
from livekt_core.gradebook.entries import Person
from livekt_core.insights.wording import counted
from livekt_core.text import plain
from livekt_core.ui.adding.drafts import Decided, Draft
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.state import session

_MOST_SHOWN = 60
_NEW = ""  # no student has this id


def ask(draft: Decided, outcome: Outcome) -> None:
    """Some must be decided. A mere likeness of names is only offered."""
    matches, people, likely = outcome.matches, _doubtful(outcome), unconfirmed(draft, outcome)
    if waiting := len(outcome.open_matches) + len(likely) * session.hiding_names():
        step = "Switch off Hide names to say who." if session.hiding_names() else "Say who."
        st.warning(
            f"{counted(waiting, 'person', 'people')} in this file may already be in the class. "
            + step,
            icon=":material/help:",
        )
    if session.hiding_names():
        return
    _offer_shortcuts(draft, outcome)
    if people and not waiting:
        st.caption("Check who these are.")
    people.sort(key=lambda one: len(matches[one.key].candidates) == 1)  # the hard cases first
    classmates = _classmates(outcome)
    for person in people:
        match = matches[person.key]
        options = {
            it.student: f"{classmates[it.student]}: {in_words(it)}" for it in match.candidates
        }
        if match.student and match.student not in options:
            options[match.student] = classmates.get(match.student, match.student)
        widgets.pick(
            f"**{text.markdown(_described(person))}** is",
            options | {_NEW: "Someone new"},
            None if match.is_open or person.key in likely else match.student or _NEW,
            partial(_identify, draft, person),
            key=widgets.key_for(draft.key("is"), person.key),
        )
        if (
            isinstance(draft, Draft)
            and len(match.candidates) > 1
            and _has_two_rows(outcome, person)
        ):
            st.button(
                "Its rows are of different pupils",
                widgets.key_for(draft.key("apart"), person.key),
                on_click=partial(draft.choose, namesakes="pupils"),
            )


def unconfirmed(draft: Decided, outcome: Outcome) -> dict[str, str]:
    decided = draft.corrections.students
    return {key: one for key, one in outcome.likely_matches.items() if key not in decided}


def _doubtful(outcome: Outcome) -> list[Person]:
    """Those whose evidence is on the page."""
    people = [one for one in outcome.file.people if outcome.matches[one.key].candidates]
    if len(people) > _MOST_SHOWN:
        people.sort(key=lambda one: not outcome.matches[one.key].is_open)
    return people[:_MOST_SHOWN]


def _offer_shortcuts(draft: Decided, outcome: Outcome) -> None:
    decided = draft.corrections.students
    if likely := unconfirmed(draft, outcome):
        people = {one.key: one for one in outcome.file.people}
        names = _classmates(outcome)
        pairs = (
            f"{people[key].name or key} → {names[one].split(' (')[0]}"
            for key, one in likely.items()
        )
        st.warning(
            f"**Are these your pupils?** {text.markdown(' · '.join(pairs))}", icon=":material/help:"
        )
        with st.container(horizontal=True):
            accept = partial(draft.correct, students={**decided, **likely})
            label = f"Accept {counted(len(likely), 'similar name')}"
            st.button(label, draft.key("accept"), on_click=accept, type="primary")
            refuse = partial(draft.correct, students={**decided, **dict.fromkeys(likely)})
            st.button("No, they are new", draft.key("refuse"), on_click=refuse)
    matches = (outcome.matches[one.key] for one in _doubtful(outcome))
    if links := dict(filter(None, (match.link for match in matches))):
        st.button(
            f"Both: join {counted(len(links), 'name and its e-mail', 'names and their e-mails')}",
            draft.key("link"),
            on_click=partial(draft.correct, merges={**draft.corrections.merges, **links}),
        )


def _has_two_rows(outcome: Outcome, person: Person) -> bool:
    answers = outcome.file.answers
    asked = answers["asked"][answers["person"] == outcome.file.people.index(person)]
    return bool(outcome.file.title) and len(set(asked)) < len(asked)


def everyone(draft: Decided, outcome: Outcome) -> None:
    st.caption("Matched by name, e-mail or id, where nothing disagrees. You can change any.")
    classmates = sorted(_classmates(outcome).items(), key=lambda pair: plain(pair[1]))
    options = {_NEW: "Someone new", **dict(classmates)}
    people = sorted(outcome.file.people, key=lambda it: bool(outcome.matches[it.key].student))
    if len(people) > _MOST_SHOWN:
        search = plain(st.text_input("Find a pupil", key=draft.key("find"), type="search"))
        people = [one for one in people if search in plain(_described(one))]
    with st.grid(3):
        for person in people[:_MOST_SHOWN]:
            match = outcome.matches[person.key]
            student = outcome.merged.get(match.student or _NEW, match.student or _NEW)
            widgets.choose(
                text.markdown(_described(person)),
                options,
                None if match.is_open else student,
                partial(_identify, draft, person),
                key=widgets.key_for(draft.key("who"), person.key),
            )


def _identify(draft: Decided, person: Person, student: str) -> None:
    draft.identify(person.key, student or None)


def _described(person: Person) -> str:
    name = person.key if person.key.startswith(person.name) else person.name
    extras = [person.email, person.id and f"id {person.id}", person.section]
    shown = ", ".join(one for one in extras if one and one.removeprefix("id ") not in name)
    return f"{name} ({shown})" if shown else name


def _classmates(outcome: Outcome) -> dict[str, str]:
    """With enough to tell namesakes apart."""
    namesakes = Counter(details.name for details in outcome.classmates.values())
    described = {}
    for student, (name, email, section, _) in outcome.classmates.items():
        is_shared = namesakes[name] > 1
        key = student if is_shared or not name else name
        id_ = student if is_shared and not student.startswith(name) and student != email else ""
        described[student] = _described(Person(key, name, email, id_, section * is_shared, ""))
    return described
