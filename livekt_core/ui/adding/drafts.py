"""Files that have been uploaded and not yet saved, with the teacher's decisions about each."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

from streamlit.runtime.uploaded_file_manager import UploadedFile

from livekt_core.errors import LogError
from livekt_core.gradebook.placing import Corrections
from livekt_core.importing import Choices, Imported, remembering
from livekt_core.importing.day_order import check_settled
from livekt_core.importing.plan import WHICH_WAY, WHOLE_TABLE, Part
from livekt_core.importing.reading import Trial, load, try_sheets
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.roster import find_roster, is_bare
from livekt_core.importing.sources.sheet import Sheet
from livekt_core.ui.state import session


class Handed(io.BytesIO):
    """A file that came from another page, and not through the uploader."""

    def __init__(self, content: bytes, name: str) -> None:
        super().__init__(content)
        self.name, self.file_id = name, uuid4().hex


class Decided:
    """What the teacher has said about where some records belong."""

    def __init__(self) -> None:
        self.corrections, self._id = Corrections(), uuid4().hex

    def key(self, control: str) -> str:
        return f"{control}-{self._id}"

    def correct(self, **corrections: Any) -> None:
        self.corrections = replace(self.corrections, **corrections)

    def identify(self, key: str, student: str | None) -> None:
        """Whoever was taken for `student` before is so no longer."""
        others = self.corrections.students.items()
        kept = {other: None if its == student else its for other, its in others}
        self.correct(students={**kept, key: student})


class Draft(Decided):
    """`reading` is what the file says under `choices`, or why it was refused.

    One that is refused may still be read as a `roster`.
    """

    reading: Imported | LogError

    def __init__(
        self,
        upload: UploadedFile | Handed,
        remembered: Mapping[str, str],
        choices: Choices | None = None,
    ) -> None:
        super().__init__()
        self.upload = upload
        self._loaded: dict[str | None, list[Sheet]] = {}
        self.roster: Imported | None = None
        self.recalled, self.offers = remembering.recalled(upload, upload.name, remembered)
        self.choices = choices or self.recalled
        self.was_refused = False
        self._read()

    @property
    def sheets(self) -> list[Sheet]:
        return self._loaded.get(self.choices.encoding, [])

    @property
    def encoding(self) -> str:
        """The one that was detected, where it might be wrong."""
        detected = self._loaded.get(None)
        return detected[0].encoding if detected and detected[0].is_encoding_unsure else ""

    @property
    def shown_name(self) -> str:
        """A file may be named after a pupil."""
        return "A file" if session.hiding_names() else self.upload.name

    def choose(self, **choices: Any) -> None:
        if choices.keys() & {"sheet", "turned"}:  # rows and columns are now others
            choices |= {"roles": {}, "rows": {}}
        if "encoding" in choices:  # and so are headers with accents
            choices["roles"] = {
                one: its for one, its in self.choices.roles.items() if one.isascii()
            }
        self.choices = replace(self.choices, **choices)
        self._read()

    def choose_one(self, name: str, which: Part, value: object) -> None:
        """Change one entry of a choice that is a mapping. An empty `value` takes it out."""
        earlier = getattr(self.choices, name)
        entries = {**(earlier if isinstance(earlier, Mapping) else {}), which: value}
        self.choose(**{name: {one: its for one, its in entries.items() if its}})

    def choose_row(self, row: int, kind: Row) -> None:
        if kind is Row.HEADINGS:
            self.choose(rows={row: kind}, roles={})
        else:
            self.choose_one("rows", row, kind)

    def accept(self, part: Part) -> None:
        """Settle a doubt as the plan proposed."""
        if not (plan := self.trial.plan):
            return
        if part == WHICH_WAY:
            self.choose(turned=False)
        elif isinstance(part, int):
            self.choose_row(part, plan.rows.get(part, Row.PUPIL))
        else:
            column = plan.table.columns[0] if part == WHOLE_TABLE else plan.table.named(part)
            role, _ = plan.uses.get(column.position, (Role.UNUSED, None))
            self.choose_one("roles", plan.label(column), role)

    def start_again(self) -> None:
        self.choices = self.recalled = Choices()
        self._id = uuid4().hex
        self._read()

    def take_as_roster(self) -> None:
        self.reading, self.was_refused = self.roster or self.reading, False

    def _sheets_in(self, encoding: str | None) -> list[Sheet]:
        if encoding not in self._loaded:
            self._loaded[encoding] = load(self.upload, Choices(encoding=encoding))
        return self._loaded[encoding]

    def _read(self) -> None:
        self.corrections, self.trial = Corrections(), Trial(LogError())
        try:
            self.trial = try_sheets(
                self._sheets_in(self.choices.encoding), self.upload.name, self.choices
            )
            self.reading, plan, sheet = self.trial
            if isinstance(self.reading, Imported) and plan and sheet:
                check_settled(self.reading)
                as_detected = next(one for one in self._sheets_in(None) if one.name == sheet.name)
                remembered = remembering.to_remember(plan, self.choices, as_detected)
                self.reading = replace(self.reading, remembered=remembered)
        except LogError as refusal:
            self.reading = refusal
        self.roster = None
        if isinstance(self.reading, LogError):
            self.roster = find_roster(self.sheets, self.upload.name)
            if self.roster and is_bare(self.roster):
                self.reading = self.roster
        self.was_refused |= isinstance(self.reading, LogError)
