"""Everything in the uploader, and which class each file is bound for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from livekt_core.errors import LogError
from livekt_core.gradebook.placing import Corrections
from livekt_core.gradebook.titles import copies_last, numbered_in_order
from livekt_core.records import Imported
from livekt_core.store import ImportSummary, SavedClass, Store, routing
from livekt_core.ui.adding.drafts import Draft

Files = dict[Imported, Draft]


class Receipt(NamedTuple):
    """What became of some uploads. It outlasts them, since a second click may come late."""

    uploads: frozenset[str]
    announcement: str
    class_id: int
    quiz: str | None
    page: str


@dataclass
class Batch:
    """`chosen` are the destinations that the teacher has picked."""

    drafts: list[Draft] = field(default_factory=list)
    destinations: dict[Draft, int] = field(default_factory=dict)
    chosen: dict[Draft, int] = field(default_factory=dict)
    pass_mark: float | None = None  # as it was while the files were watched
    receipt: Receipt | None = None
    turn: Lock = field(default_factory=Lock)
    _routed: tuple[list[Imported], set[int]] | None = None
    _previews: dict[int, tuple[tuple, ImportSummary]] = field(default_factory=dict)

    @property
    def readable(self) -> Files:
        return {one.reading: one for one in self.drafts if isinstance(one.reading, Imported)}

    def by_destination(self) -> dict[int, Files]:
        groups: dict[int, Files] = {}
        # A class list goes first, since it ties names to e-mails.
        for file, draft in sorted(self.readable.items(), key=lambda pair: len(pair[0].answers) > 0):
            groups.setdefault(self.destinations[draft], {})[file] = draft
        return groups

    def route(self, store: Store, classes: Sequence[SavedClass], open_id: int | None) -> bool:
        """Send each file to the class that has most of its pupils.

        Says whether any has changed course because a class was made or deleted meanwhile.
        """
        files, ids = self.readable, {saved.id for saved in classes}
        earlier, self._routed = self._routed, (list(files), ids)
        if earlier == self._routed:
            return False
        has_same_files = earlier is not None and earlier[0] == list(files)
        self.chosen = {draft: to for draft, to in self.chosen.items() if to < 0 or to in ids}
        suggested = routing.destinations(
            store, classes, list(files), open_id if open_id in ids else None
        )
        return self._send(dict(zip(files.values(), suggested, strict=True))) and has_same_files

    def choose(self, drafts: Sequence[Draft], destination: int) -> None:
        self.chosen |= dict.fromkeys(drafts, destination)
        self._send(self.destinations)

    def preview(self, store: Store, to: int, saved: SavedClass | None, name: str) -> ImportSummary:
        """Worked out afresh only when something has changed, since a large file takes a while."""
        files = self.by_destination()[to]
        corrections = [draft.corrections for draft in files.values()]
        inputs = (saved or name, list(files), corrections)
        earlier = self._previews.get(to, (None,))[0]
        if earlier and saved and earlier[0] != saved:
            _drop_corrections(list(files.values()))  # another tab has changed the class
            corrections[:] = [Corrections()] * len(files)
        if earlier != inputs:
            try:
                summary = store.preview(to if saved else None, list(files), corrections, name)
            except LogError:
                if all(one == Corrections() for one in corrections):
                    raise
                _drop_corrections(list(files.values()))  # the class has changed under them
                return self.preview(store, to, saved, name)
            self._previews[to] = inputs, summary
        return self._previews[to][1]

    def _send(self, suggested: dict[Draft, int]) -> bool:
        before = self.destinations
        after = self.destinations = {it: self.chosen.get(it, to) for it, to in suggested.items()}
        moved = [draft for draft, to in after.items() if before.get(draft, to) != to]
        touched = {to for draft in moved for to in (before[draft], after[draft])}
        _drop_corrections([draft for draft, to in after.items() if to in touched])
        return bool(moved)


def batch_of(uploads: Sequence[UploadedFile], store: Store) -> Batch:
    """Each file is read once, however often the page runs."""
    if not uploads:
        st.session_state.pop("batch", None)
        return st.session_state.get("handed") or Batch()
    st.session_state.pop("handed", None)
    batch: Batch = st.session_state.setdefault("batch", Batch())
    if batch.receipt:
        if batch.receipt.uploads == {upload.file_id for upload in uploads}:
            return batch
        batch = st.session_state["batch"] = Batch()
    known = {draft.upload.file_id: draft for draft in batch.drafts}
    with st.spinner("Reading…"):
        drafts = [
            known.get(upload.file_id) or Draft(upload, store.remembered())
            for upload in copies_last(numbered_in_order(uploads, lambda it: it.name))
        ]
    if drafts[: len(known)] != batch.drafts:
        _drop_corrections(drafts)
    batch.drafts = drafts
    return batch


def hand_over(drafts: list[Draft], pass_mark: float | None) -> None:
    """For Add results to show, as if they had been dropped in."""
    st.session_state["handed"] = Batch(drafts, pass_mark=pass_mark)


def _drop_corrections(drafts: Sequence[Draft]) -> None:
    """They speak of a class, and of the files before them, as those were."""
    for draft in drafts:
        draft.corrections = Corrections()
