"""Files that have been uploaded and not yet saved, with the teacher's decisions about each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from livekt_core.errors import LogError
from livekt_core.importing import Choices, Imported, read_file
from livekt_core.importing.day_order import check_settled
from livekt_core.importing.merging.names import copies_last
from livekt_core.importing.merging.records import Corrections, Placement
from livekt_core.importing.sources import read_sheets
from livekt_core.store import ImportSummary, SavedClass, Store

_FIRST_ROWS = 4


@dataclass(eq=False)
class Draft:
    """`reading` is what the file says under `choices`, or why it was refused."""

    upload: UploadedFile
    choices: Choices = field(default_factory=Choices)
    corrections: Corrections = field(default_factory=Corrections)
    reading: Imported | LogError = field(init=False)

    def __post_init__(self) -> None:
        self._read()

    @cached_property
    def first_rows(self) -> dict[str, list[list[str]]]:
        """How each sheet begins."""
        return {sheet.name: sheet.head()[:_FIRST_ROWS] for sheet in read_sheets(self.upload)}

    def key(self, control: str) -> str:
        return f"{control}-{self.upload.file_id}"

    def choose(self, **choices: Any) -> None:
        self.choices = replace(self.choices, **choices)
        self._read()

    def start_again(self) -> None:
        self.choices = Choices()
        self._read()

    def place(self, placement: Placement) -> None:
        self.corrections = replace(self.corrections, placement=placement)

    def identify(self, key: str, student: str | None) -> None:
        students = {**self.corrections.students, key: student}
        self.corrections = replace(self.corrections, students=students)

    def _read(self) -> None:
        self.corrections = Corrections()
        try:
            self.reading = read_file(self.upload, self.choices, self.upload.name)
            check_settled(self.reading)
        except LogError as refusal:
            self.reading = refusal


@dataclass
class Batch:
    """Everything in the uploader. `class_id` is None for a new class."""

    drafts: list[Draft] = field(default_factory=list)
    class_id: int | None = None
    class_was_chosen: bool = False
    suggested_for: list[Imported] = field(default_factory=list)
    _preview: tuple[object, ImportSummary] | None = None

    @property
    def readable(self) -> dict[Imported, Draft]:
        return {one.reading: one for one in self.drafts if isinstance(one.reading, Imported)}

    @property
    def corrections(self) -> list[Corrections]:
        return [draft.corrections for draft in self.readable.values()]

    def preview(self, store: Store, target: SavedClass | None) -> ImportSummary:
        """Worked out afresh only when something has changed, since a large file takes a while."""
        files = list(self.readable)
        inputs = (target, files, self.corrections)
        if not self._preview or self._preview[0] != inputs:
            self._preview = inputs, store.preview(self.class_id, files, self.corrections)
        return self._preview[1]

    def aim_at(self, class_id: int | None, chosen: bool = True) -> None:
        if class_id != self.class_id:
            self.drop_corrections(self.drafts)
        self.class_id, self.class_was_chosen = class_id, chosen

    @staticmethod
    def drop_corrections(drafts: Sequence[Draft]) -> None:
        """They speak of a class, and of the files before them, as those were."""
        for draft in drafts:
            draft.corrections = Corrections()


def batch_of(uploads: Sequence[UploadedFile]) -> Batch:
    """Each file is read once, however often the page runs."""
    if not uploads:
        st.session_state.pop("batch", None)
        return Batch()
    batch: Batch = st.session_state.setdefault("batch", Batch())
    known = {draft.upload.file_id: draft for draft in batch.drafts}
    with st.spinner("Reading…"):
        drafts = [known.get(upload.file_id) or Draft(upload) for upload in copies_last(uploads)]
    if drafts[: len(known)] != batch.drafts:
        batch.drop_corrections(drafts)
    batch.drafts = drafts
    return batch
