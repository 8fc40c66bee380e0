"""The classes that can be opened: a live lesson, the saved classes and the samples."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from livekt_core.importing import read_log
from livekt_core.live.following import Follower
from livekt_core.live.snapshot import Snapshot
from livekt_core.live.watching import Watcher
from livekt_core.log import Log
from livekt_core.paths import APP_ROOT
from livekt_core.store import SavedClass, Store

WATCHED, FOLLOWED = "watched", "followed"
# By file name: the title, and what a teacher will find in it.
SAMPLES = {
    "weekly_quizzes": (
        "Year 7 weekly quizzes",
        "Six multiple-choice quizzes, untagged. One pupil has fallen, one has risen, and some "
        "share a mistake.",
    ),
    "maths_class": (
        "Year 8 maths",
        (
            "Six weeks of practice. Some are struggling, one has stopped coming, and one"
            " question has a wrong key."
        ),
    ),
    "quiz": ("Science quiz", "26 pupils and 16 questions: what one lesson's results can tell you."),
    "contest": (
        "Coding contest",
        "40 pupils choose their own problems and resubmit, for two hours.",
    ),
}

_WATCHERS: list[Watcher] = []


@dataclass(frozen=True)
class Source:
    """`key` goes in the page's address, so it holds no name. `revision` changes with the log."""

    key: str
    title: str
    load: Callable[[], Log | None]
    revision: int = 0
    class_id: int | None = None
    feed: Watcher | Follower | None = None  # while the lesson is live
    snapshot: Snapshot | None = None

    @property
    def is_simulated(self) -> bool:
        return self.key in SAMPLES


def watch(feed: Watcher) -> None:
    """One for all tabs, so that a reload during a half-finished write still has the class."""
    _WATCHERS[:] = [feed]


def watched(hide_names: bool) -> list[Source]:
    """A file, like a quiz, may be named after a pupil."""
    return [
        _live(WATCHED, f"Watching {'results' if hide_names else it.path.name}", it)
        for it in _WATCHERS
    ]


def followed(
    feed: Follower | None, classes: Iterable[SavedClass], hide_names: bool
) -> list[Source]:
    title = "a quiz" if hide_names or not feed else feed.quiz.title
    return [
        _live(FOLLOWED, f"{one.name}: {title}", feed)
        for one in classes
        if feed and one.id == feed.class_id
    ]


def _live(key: str, title: str, feed: Watcher | Follower) -> Source:
    snapshot = feed.poll()
    return Source(key, title, lambda: snapshot.log, snapshot.revision, None, feed, snapshot)


def saved(store: Store, classes: Iterable[SavedClass]) -> list[Source]:
    return [
        Source(str(one.id), one.name, partial(store.load, one.id), one.revision, one.id)
        for one in classes
    ]


def samples() -> list[Source]:
    return [
        Source(key, title, partial(read_log, APP_ROOT / "sample_data" / f"{key}.csv"))
        for key, (title, _) in SAMPLES.items()
    ]
