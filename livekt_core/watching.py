"""Follows a file, or a folder of files, that another program is still writing."""

import io
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from livekt_core.errors import LogError
from livekt_core.gradebook.titles import copies_last
from livekt_core.importing import Imported, read_file
from livekt_core.importing.combining import merge
from livekt_core.importing.limits import MAX_FILE_BYTES
from livekt_core.log import Log

WATCH_VARIABLE = "LIVEKT_WATCH"
SETTLE_SECONDS = 0.8  # a file this long unchanged is taken to be as its writer meant it
STALL_SECONDS = 30  # how long to wait for the end of a line from a writer that ends its lines

_TEXT_SUFFIXES = {".csv", ".tsv", ".txt"}
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
_WHOLE_LINES = re.compile(rb".*[\r\n]\x00?", re.DOTALL)  # the zero ends a newline in UTF-16


@dataclass(frozen=True)
class Snapshot:
    """The latest readable state. `revision` rises whenever `log` is replaced."""

    log: Log | None = None
    revision: int = 0
    written_at: float | None = None  # when the newest of the data in `log` was written
    problems: tuple[str, ...] = ()


class Watcher:
    """Call `poll` as often as you like, from any thread: only a changed file is read again."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path = path
        self._clock = clock
        self._files: dict[Path, _WatchedFile] = {}
        self._merged: list[Imported] = []
        self._merge_problem = ""
        self._snapshot = Snapshot()
        self._lock = threading.Lock()

    def poll(self) -> Snapshot:
        with self._lock:
            now = self._clock()
            for path in self._paths():
                self._files.setdefault(path, _WatchedFile(path))
            for file in list(self._files.values()):
                file.refresh(now)
                if file.is_gone(now) and file.path != self.path:
                    del self._files[file.path]
            self._merge([self._files[path] for path in copies_last(self._files)])
            problems = [*(file.problem for file in self._files.values()), self._merge_problem]
            return replace(self._snapshot, problems=tuple(filter(None, problems)))

    def _paths(self) -> list[Path]:
        if not self.path.is_dir():
            return [] if self._files else [self.path]
        return sorted(
            path
            for path in self.path.glob("*")
            if path.suffix.lower() in _TEXT_SUFFIXES | _WORKBOOK_SUFFIXES
            and not path.name.startswith((".", "~"))  # editors' lock files and drafts
        )

    def _merge(self, files: list["_WatchedFile"]) -> None:
        parts = [file.imported for file in files if file.imported]
        if parts == self._merged:
            return
        self._merged, self._merge_problem = parts, ""
        written_at = max((file.written_at for file in files if file.imported), default=None)
        try:
            log = merge(parts) if parts else None
            self._snapshot = Snapshot(log, self._snapshot.revision + 1, written_at)
        except LogError as error:
            self._merge_problem = str(error)


class _WatchedFile:
    """One file's last good contents, kept through any moment at which it cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.imported: Imported | None = None
        self.written_at = 0.0
        self.problem = ""
        self._size = 0  # of the bytes behind `imported`
        self._digest: int | None = None
        self._stamp: tuple[int, int] | None = None
        self._changed_at = 0.0
        self._tried: object = None
        self._ends_its_lines = False
        self._missing_since: float | None = None

    def is_gone(self, now: float) -> bool:
        """Many programs save by deleting and renaming, so a short absence means nothing."""
        return self._missing_since is not None and now - self._missing_since >= SETTLE_SECONDS

    def refresh(self, now: float) -> None:
        try:
            status = self.path.stat()
            self._missing_since = None
            if (stamp := (status.st_size, status.st_mtime_ns)) != self._stamp:
                # Another computer's clock may have stamped the file, so later changes use ours.
                self._changed_at = now if self._stamp else min(now, status.st_mtime)
                self._stamp = stamp
            quiet = now - self._changed_at
            settled = quiet >= SETTLE_SECONDS
            finished = quiet >= (STALL_SECONDS if self._ends_its_lines else SETTLE_SECONDS)
            being_rewritten = status.st_size < self._size and not settled
            if (attempt := (stamp, settled, finished)) != self._tried and not being_rewritten:
                self._read(status.st_size, settled, finished)
                self._tried = attempt
        except OSError as error:
            self._tried = None
            if isinstance(error, FileNotFoundError) and self._missing_since is None:
                self._missing_since = now
            self.problem = f"{self.path.name} cannot be opened: {error.strerror}."

    def _read(self, size: int, settled: bool, finished: bool) -> None:
        if size > MAX_FILE_BYTES:
            self.problem = f"{self.path.name} is over 100 MB. Start a new file."
            return
        data = self.path.read_bytes()
        unfinished = ""
        if self.path.suffix.lower() not in _WORKBOOK_SUFFIXES:
            lines = whole[0] if (whole := _WHOLE_LINES.match(data)) else b""
            self._ends_its_lines |= bool(lines) and lines == data
            if lines != data and not finished:
                data = lines
                unfinished = f"Waiting for the end of the last line of {self.path.name}."
        try:
            if (digest := hash(data)) != self._digest:
                self.imported = read_file(io.BytesIO(data), name=self.path.name)
                self._digest, self._size, self.written_at = digest, len(data), self._changed_at
            self.problem = unfinished if settled else ""
        except LogError as error:
            self.problem = f"{self.path.name}: {error}" if settled else ""
