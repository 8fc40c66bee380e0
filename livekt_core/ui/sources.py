"""The classes that can be opened: a watched path, the saved classes and the samples."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from livekt_core.importing import read_log
from livekt_core.log import Log
from livekt_core.paths import APP_ROOT
from livekt_core.store import SavedClass, Store
from livekt_core.watching import WATCH_VARIABLE, Watcher

WATCHED = "watched"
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


@dataclass(frozen=True)
class Source:
    """`key` goes in the page's address, so it holds no name. `revision` changes with the log."""

    key: str
    title: str
    load: Callable[[], Log | None]
    revision: int = 0
    class_id: int | None = None

    @property
    def is_simulated(self) -> bool:
        return self.key in SAMPLES


def watched() -> list[Source]:
    if not (following := watcher()):
        return []
    snapshot = following.poll()
    return [
        Source(WATCHED, f"Watching {following.path.name}", lambda: snapshot.log, snapshot.revision)
    ]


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


def watcher() -> Watcher | None:
    """The follower of the path given to `livekt --watch`, if any."""
    path = os.environ.get(WATCH_VARIABLE)
    return _watcher(Path(path)) if path else None


@cache
def _watcher(path: Path) -> Watcher:
    """One for all tabs, so that a reload during a half-finished write still has the class."""
    return Watcher(path)
