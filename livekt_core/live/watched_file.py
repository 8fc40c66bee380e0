"""One file's last good contents, kept through any moment at which it cannot be read."""

import io
from collections.abc import Callable, Mapping
from pathlib import Path

from livekt_core.errors import LogError
from livekt_core.importing import Choices, Imported, read_file, remembering
from livekt_core.importing.apply import no_graded_answers
from livekt_core.importing.limits import MAX_FILE_BYTES
from livekt_core.live.growing import Content, looks_finished, whole_lines
from livekt_core.log import BREAK_BETWEEN_LESSONS

SETTLE_SECONDS = 0.8  # a file this long unchanged is taken to be as its writer meant it
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}


class WatchedFile:
    """`data` is all of it that can be trusted, and `refusal` why that cannot be read.

    `earlier` is what it already held when the latest lesson began.
    """

    def __init__(
        self, path: Path, choices: Choices, remembered: Callable[[], Mapping[str, str]]
    ) -> None:
        self.path, self.choices, self._remembered = path, choices, remembered
        self.data, self.problem, self.written_at = b"", "", 0.0
        self.refusal: LogError | None = None
        self.earlier: Imported | None = None
        self.has_open_line = False
        self._content: Content | None = None
        self._stamp: tuple[int, int] | None = None
        self._finished_stamp: tuple[int, int] | None = None
        self._changed_at = 0.0
        self._tried: object = None
        self._missing_since: float | None = None

    @property
    def imported(self) -> Imported | None:
        return self._content.imported if self._content else None

    def take_last_line(self) -> None:
        """The teacher says that it is whole. That holds until the file next changes."""
        self._finished_stamp = self._stamp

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
            is_settled = now - self._changed_at >= SETTLE_SECONDS
            being_rewritten = status.st_size < len(self.data) and not is_settled
            attempt = (stamp, is_settled, self.choices, self._finished_stamp)
            if attempt != self._tried and not being_rewritten:
                self._read(status.st_size, is_settled)
                self._tried = attempt
        except OSError as error:
            self._tried = None
            if isinstance(error, FileNotFoundError) and self._missing_since is None:
                self._missing_since = now
            self.problem = f"{self.path.name} cannot be opened: {error.strerror}."

    def _read(self, size: int, is_settled: bool) -> None:
        name, self.refusal, self.problem = self.path.name, None, ""
        if size > MAX_FILE_BYTES:
            self.problem = f"{name} is over 100 MB. Start a new file."
            return
        self.data = data = self.path.read_bytes()
        is_workbook = self.path.suffix.lower() in WORKBOOK_SUFFIXES
        if not (is_workbook or self._stamp == self._finished_stamp):
            lines = whole_lines(data)
            self.data = data if lines != data and is_settled and looks_finished(data) else lines
        self.has_open_line = is_settled and bool(self.data) and bool(data[len(self.data) :].strip())
        try:
            self._understand()
        except LogError as error:
            has_only_headings = not is_workbook and len(self.data.strip(b"\r\n\0").splitlines()) < 2
            is_empty = has_only_headings or not data or error.args == no_graded_answers().args
            if is_settled and not is_empty:
                self.refusal, self.problem = error, f"{name}: {getattr(error, 'cause', error)}"
            elif is_settled and self._content:
                self.problem = f"{name} has no answers now. These are its last."
        if self.has_open_line and not self.problem:
            self.problem = f"Waiting for the end of the last line of {name}."

    def _understand(self) -> None:
        old, data, name = self._content, self.data, self.path.name
        if old and (old.data, old.choices) == (data, self.choices):
            return
        if not old and self.choices == Choices():
            self.choices = remembering.recalled(io.BytesIO(data), name, self._remembered()).choices
        longer = old.extended(data) if old and old.choices == self.choices else None
        new = longer or Content(data, self.choices, read_file(io.BytesIO(data), self.choices, name))
        if old and not (longer or _has_all_of(new.imported, old.imported)):
            self.earlier = None
        elif old and self._changed_at - self.written_at >= BREAK_BETWEEN_LESSONS.total_seconds():
            self.earlier = old.imported
        self._content, self.written_at = new, self._changed_at


def _has_all_of(new: Imported, old: Imported) -> bool:
    """Otherwise the file has been replaced by another lesson's."""
    before, after = (it.answers.groupby(["student", "question"]).size() for it in (old, new))
    return len(new.answers) > len(old.answers) and bool(after.sub(before, fill_value=0).min() >= 0)
