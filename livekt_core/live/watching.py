"""Follows a file, or a folder of files, that another program is still writing."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pandas as pd

from livekt_core.clock import LEAST_UNIX_SECONDS, START
from livekt_core.errors import LogError
from livekt_core.gradebook.titles import copies_last
from livekt_core.importing.combining import Decisions
from livekt_core.live.snapshot import Snapshot
from livekt_core.live.watched_file import WORKBOOK_SUFFIXES, WatchedFile
from livekt_core.log import BREAK_BETWEEN_LESSONS, Log

_TEXT_SUFFIXES = {".csv", ".tsv", ".txt"}
_WIDEST_ZONE_GAP, _DRIFT = pd.Timedelta(hours=14), pd.Timedelta(minutes=10)


class Watcher:
    """Call `poll` as often as you like, from any thread: only what has changed is read again.

    `remembered` gives the corrections that were made to saved files.
    """

    def __init__(
        self,
        path: Path,
        decisions: Decisions | None = None,
        remembered: Callable[[], Mapping[str, str]] = dict,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.path, self.decisions = path, decisions or Decisions()
        self.refusal: LogError | None = None  # of the files together
        self._remembered, self._clock = remembered, clock
        self._files: dict[Path, WatchedFile] = {}
        self._merged: object = None
        self._snapshot = Snapshot()
        self._lock = threading.Lock()

    @property
    def files(self) -> list[WatchedFile]:
        """In the order in which they were written."""
        files = dict(self._files)
        return sorted((files[path] for path in copies_last(files)), key=lambda it: it.written_at)

    def poll(self) -> Snapshot:
        with self._lock:
            now = self._clock()
            for path in self._paths():
                if path not in self._files:
                    self._files[path] = WatchedFile(path, self.decisions.choices, self._remembered)
            for file in self.files:
                file.refresh(now)
                if file.is_gone(now) and file.path != self.path:
                    del self._files[file.path]
            self._merge([file for file in self.files if file.imported])
            problems = [*(file.problem for file in self.files), str(self.refusal or "")]
            return replace(self._snapshot, problems=tuple(filter(None, problems)))

    def _paths(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        return sorted(
            path
            for path in self.path.glob("*")
            if path.suffix.lower() in _TEXT_SUFFIXES | WORKBOOK_SUFFIXES
            and not path.name.startswith((".", "~"))  # editors' lock files and drafts
        )

    def _merge(self, files: list[WatchedFile]) -> None:
        parts = [file.imported for file in files if file.imported]
        if (parts, self.decisions) == self._merged:
            return
        self._merged, self.refusal = (parts, self.decisions), None
        revision = self._snapshot.revision + 1
        if not parts:
            self._snapshot = Snapshot(revision=revision)
            return
        try:
            log, written_at = self.decisions.merged(parts), files[-1].written_at
            heard = _heard(
                log, self._before_the_lesson(files), pd.Timestamp.fromtimestamp(written_at)
            )
            self._snapshot = Snapshot(log, heard, revision, written_at)
        except LogError as error:
            self.refusal = error

    def _before_the_lesson(self, files: list[WatchedFile]) -> pd.Series:
        """How many answers without a time of day each student had by then."""
        pauses = [
            place
            for place, (one, later) in enumerate(pairwise(files), 1)
            if later.written_at - one.written_at >= BREAK_BETWEEN_LESSONS.total_seconds()
        ]
        first = max(pauses, default=0)
        parts = [*(it.imported for it in files[:first]), *(it.earlier for it in files[first:])]
        if not (old := [part for part in parts if part and _is_untimed(part.answers).any()]):
            return pd.Series(dtype=int)
        answers = self.decisions.merged(old).answers
        return answers.loc[_is_untimed(answers), "student"].value_counts()


def _heard(log: Log, before: pd.Series, written_at: pd.Timestamp) -> pd.Series:
    """No answer came after its file was written, and the file's clock may be in another zone."""
    answers, written_at = log.answers, written_at.as_unit("us")
    is_untimed = _is_untimed(answers)
    times = answers["time"].mask(is_untimed)
    is_in_step = times.between(written_at - _DRIFT, written_at + _DRIFT).any()
    if times.notna().any() and not is_in_step:
        latest = times.groupby(answers["student"]).max().nlargest(2).min()  # one clock may be wrong
        is_elapsed = (latest - START).total_seconds() < LEAST_UNIX_SECONDS
        if is_elapsed or abs(written_at - latest) <= _WIDEST_ZONE_GAP:
            times += written_at - latest
    if is_untimed.any():
        students = answers.loc[is_untimed, "student"]
        is_new = students.groupby(students).cumcount() >= students.map(before).fillna(0)
        is_new &= ~(answers.loc[is_untimed, "time"] < written_at.normalize())
        times[is_new.index[is_new]] = written_at
    return times.mask(times > written_at, written_at)


def _is_untimed(answers: pd.DataFrame) -> pd.Series:
    return ~(answers["time"] > answers["time"].dt.normalize())
