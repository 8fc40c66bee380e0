"""Keeps a tab's choices in its address, so that a reload loses none. No name is among them."""

from collections.abc import Iterable
from datetime import date
from typing import TypeVar
from zlib import crc32

import streamlit as st

from livekt_core.models import DEFAULT_MODEL, MODELS
from livekt_core.ui.state.session import Tab

T = TypeVar("T")
_PLACES = ("pupil", "question", "quiz", "section")


def read() -> Tab:
    asked = st.query_params
    model = asked.get("model", "")
    return Tab(
        class_key=asked.get("class", ""),
        model=model if model in MODELS and MODELS[model].for_teachers else DEFAULT_MODEL,
        wanted={name: asked[name] for name in _PLACES if name in asked},
        context=asked.get("context", "").split("-"),
        period=_period(asked.get("dates", "")),
    )


def write(tab: Tab) -> None:
    """Streamlit clears the address at each change of page, but for what is bound to a widget.

    So each choice has a widget, which style.css hides. The tab always has the last word.
    """
    choices = {
        "class": tab.class_key,
        "model": "" if tab.model == DEFAULT_MODEL else tab.model,
        **_places(tab),
        "dates": "_".join(map(str, tab.period or ())),
        "context": "-".join(tab.context),
    }
    with st.container(key="address"):
        for name, value in choices.items():
            st.session_state[name] = value
            st.text_input(name, key=name, bind="query-params")


def wanted(tab: Tab, name: str, options: Iterable[T]) -> T | None:
    """The option that the address named when the tab was opened, the first time it is asked for."""
    if not (code := tab.wanted.pop(name, "")):
        return None
    coded = ((str(n) if name == "pupil" else _code(one), one) for n, one in enumerate(options))
    return next((one for its, one in coded if its == code), None)


def _places(tab: Tab) -> dict[str, str]:
    """A pupil goes by their place in the class's list."""
    students = tab.classroom.log.roster.index if tab.classroom else None
    is_listed = students is not None and tab.student in students
    places = {
        "pupil": str(students.get_loc(tab.student)) if students is not None and is_listed else "",
        "question": _code(tab.target) if tab.target else "",
        "quiz": _code(tab.quiz) if tab.quiz else "",
        "section": _code(tab.section) if tab.section is not None else "",
    }
    return {name: place or tab.wanted.get(name, "") for name, place in places.items()}


def _period(dates: str) -> tuple[date, date] | None:
    first, _, last = dates.partition("_")
    try:
        return date.fromisoformat(first), date.fromisoformat(last)
    except ValueError:
        return None


def _code(option: object) -> str:
    return f"{crc32(repr(option).encode()):x}"
