"""What one browser tab has open. All that it works out about a class stays in that tab."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from livekt_core.errors import ModelError
from livekt_core.insights import presenting
from livekt_core.insights.classroom import Classroom, Target
from livekt_core.insights.names import display_names
from livekt_core.log import Log
from livekt_core.models import DEFAULT_MODEL, MODELS, Entry, Model
from livekt_core.store import SavedClass, Store, StoreError
from livekt_core.store.errors import explained
from livekt_core.ui.state import account, all_tabs, other_tabs, sources
from livekt_core.ui.state.sources import Source

T = TypeVar("T")
_MOST_RESULTS = 64
_UNSAVED = {"syncs": "moodle", "handed": "add_results", "watched-drafts": "live"}


@dataclass
class Tab:
    class_key: str = ""
    model: str = DEFAULT_MODEL
    hide_names: bool = False  # as the switch stood when this run began
    context: list[str] = field(default_factory=list)  # the keys of other saved classes
    student: str | None = None
    target: Target | None = None  # None predicts each student's own next step
    is_target_a_glance: bool = False  # one answer's, which lasts only while on Neighbours
    section: str | None = None
    quiz: str | None = None  # None is the latest
    period: tuple[date, date] | None = None
    wanted: dict[str, str] = field(default_factory=dict)  # by the address, until it can be found

    sources: dict[str, Source] = field(default_factory=dict)
    classes: list[SavedClass] = field(default_factory=list)
    store_problem: str = ""
    removals: int = 0  # those that it has taken in
    logs: dict[str, tuple[int, Log | None]] = field(default_factory=dict)
    shown: tuple[object, list[Log]] = (None, [])  # the class and its context, and what from
    classroom: Classroom | None = None
    results: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(_MOST_RESULTS))

    def use(self, classroom: Classroom | None) -> None:
        self.classroom, self.results = classroom, LRUCache(_MOST_RESULTS)

    def drop_class(self) -> None:
        self.logs, self.shown = {}, (None, [])
        self.use(None)


def tab() -> Tab:
    return st.session_state.setdefault("tab", Tab())


def store() -> Store:
    return account.store()


def refresh() -> None:
    """See which classes there are now, and fall back on another if the open one has gone."""
    state, shared = tab(), all_tabs.shared()
    state.hide_names = _hiding_file().exists()
    if state.removals != (removals := shared.removals):
        state.removals = removals
        state.drop_class()
        leave_pages_other_than("")
    try:
        (state.classes, state.store_problem), last_open = (
            store().sound_classes(),
            store().last_open(),
        )
    except StoreError as error:
        state.classes, last_open, state.store_problem = [], None, str(error)
    all_tabs.pass_on_changes(state.classes)
    saved = sources.saved(store(), state.classes)
    if (follower := shared.follower) and follower.class_id not in {it.id for it in state.classes}:
        follower = shared.follower = None
    own = [
        *sources.followed(follower, state.classes, state.hide_names),
        *sources.watched(state.hide_names),
        *saved,
    ]
    state.sources = {source.key: source for source in [*own, *sources.samples()]}
    if state.class_key not in state.sources:
        fallbacks = [sources.WATCHED, str(last_open), *(source.key for source in own)]
        _switch_to(next((key for key in fallbacks if key in state.sources), ""))
    class_id = (
        follower.class_id if follower and state.class_key == sources.FOLLOWED else saved_class_id()
    )
    if class_id is not None:
        with suppress(StoreError):  # loading the class will meet the same error, and show it
            state.context = list(map(str, store().context_classes(class_id)))
    others = {source.key for source in saved} - {str(class_id)}
    state.context = [key for key in dict.fromkeys(state.context) if key in others]
    state.logs = {
        key: kept for key, kept in state.logs.items() if key in (state.class_key, *state.context)
    }


def leave_pages_other_than(page: str) -> None:
    """Drop what other pages were holding."""
    if (state := tab()).is_target_a_glance and page != "neighbours":
        state.target, state.is_target_a_glance = None, False
    for key, its_page in _UNSAVED.items():
        if its_page != page:
            st.session_state.pop(key, None)


def saved_classes() -> list[SavedClass]:
    return tab().classes


def source() -> Source | None:
    return tab().sources.get(tab().class_key)


def title() -> str:
    return opened.title if (opened := source()) else ""


def open_class(class_id: int | str) -> None:
    """Open a saved class by its id, or any class by its `Source.key`."""
    _switch_to(str(class_id))
    refresh()
    if (saved_id := saved_class_id()) is not None:
        with suppress(StoreError):  # a full disk should not stop anyone reading a class
            store().remember_open(saved_id)


def saved_class_id() -> int | None:
    """None while a sample or a watched path is open."""
    return opened.class_id if (opened := source()) else None


def set_context(keys: list[str]) -> None:
    """Let the model read these saved classes too. A saved class remembers the choice."""
    tab().context = keys
    if (class_id := saved_class_id()) is not None:
        store().set_context_classes(class_id, map(int, keys))


def forget() -> None:
    """Drop everything that this tab holds about its class."""
    state = tab()
    state.drop_class()
    state.student = None


def hiding_names() -> bool:
    return tab().hide_names


def hide_names(is_on: bool) -> None:
    """For every tab, and after a restart, so that no name comes back onto a projector."""
    with explained(path := _hiding_file()):
        if is_on:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        else:
            path.unlink(missing_ok=True)
    other_tabs.redraw()


def is_simulated() -> bool:
    return bool((opened := source()) and opened.is_simulated)


def names(log: Log) -> pd.Series:
    """What to call each student, by id, as the hide-names switch stands."""
    return display_names(log, hiding_names())


def model_entry() -> Entry:
    return MODELS[tab().model]


def model() -> Model:
    """The chosen model. It is never downloaded unasked, and no other stands in for it."""
    entry = model_entry()
    if not entry.is_ready:
        raise ModelError(f"{entry.title} is not on {account.place()} yet. See Model and context.")
    return entry.load()


def log() -> Log | None:
    return _log(opened) if (opened := source()) else None


def classroom() -> Classroom | None:
    """The open class as the chosen model sees it; None until it has answers."""
    state, own = tab(), log()
    if own is None or own.answers.empty:
        state.use(None)
        return None
    logs = [own, *(other for key in state.context if (other := _log(state.sources[key])))]
    if state.shown[0] != (inputs := (logs, state.hide_names, state.period)):
        shown = [presented(one, logs) for one in logs]
        is_live = state.sources[state.class_key].feed
        if (
            state.period
            and not is_live
            and len((part := presenting.between(shown[0], *state.period)).answers)
        ):
            shown[0] = part
        else:
            state.period = None
        state.shown = inputs, shown
    (own, *context), chosen, earlier = state.shown[1], model(), state.classroom
    if not earlier or (earlier.as_tagged, earlier.model, earlier.context) != (own, chosen, context):
        state.use(Classroom(own, chosen, context, earlier))
    return state.classroom


def presented(log: Log, classes: list[Log]) -> Log:
    return presenting.by_wording(presenting.nameless(log, classes) if hiding_names() else log)


def saved_questions() -> dict[str, str]:
    """From each question as the pages show it to its id in the store."""
    own, context = log(), [tab().logs[key][1] for key in tab().context if key in tab().logs]
    if not own:
        return {}
    shown = presented(own, [own, *filter(None, context)])
    return dict(zip(shown.questions.index, own.questions.index, strict=True))


def cached(key: Hashable, compute: Callable[[], T]) -> T:
    """The result of `compute`, kept until the class, its context or the model changes."""
    results = tab().results
    if key not in results:
        results[key] = compute()
    return results[key]


def forecast(classroom: Classroom, target: Target | None) -> pd.DataFrame:
    return cached(("forecast", target), lambda: classroom.forecast(target))


def is_cached(key: Hashable) -> bool:
    return key in tab().results


def _hiding_file() -> Path:
    return store().path.with_name("hide-names")


def _switch_to(key: str) -> None:
    state = tab()
    if key != state.class_key:
        forget()
        state.class_key, state.context, state.target, state.section = key, [], None, None
        state.quiz = state.period = None


def _log(source: Source) -> Log | None:
    if source.snapshot:  # its `heard` is of that very log
        return source.snapshot.log
    revision, kept = tab().logs.get(source.key, (None, None))
    if revision != source.revision:
        loaded = source.load()
        # Marking a flag also makes a new revision, but need not cost the model's work.
        kept = kept if kept and loaded and _same(kept, loaded) else loaded
        tab().logs[source.key] = (source.revision, kept)
    return kept


def _same(one: Log, other: Log) -> bool:
    same_tables = one.answers.equals(other.answers) and one.roster.equals(other.roster)
    return same_tables and all(
        getattr(one, it) == getattr(other, it)
        for it in ("pass_mark", "described", "identities", "checked")
    )
