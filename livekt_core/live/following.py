"""Follows a Moodle quiz while the class is answering it. Nothing is saved until `save`."""

import threading
import time
from dataclasses import replace

import pandas as pd

from livekt_core.connections import as_records, course, syncing
from livekt_core.connections.course import Answer, Attempt, Member, MoodleQuiz
from livekt_core.connections.moodle import DEAD_TOKEN
from livekt_core.connections.tokens import Connections
from livekt_core.errors import LiveKTError, MoodleError
from livekt_core.live.snapshot import Snapshot
from livekt_core.records import Imported, Link
from livekt_core.store import ImportSummary, Store

REST_SECONDS, LONGEST_REST_SECONDS = 2.0, 10.0  # between rounds; it grows while Moodle fails
_ROSTER_SECONDS = 120


class Follower:
    """`poll` never waits for Moodle, and Moodle is asked only for as long as someone polls."""

    def __init__(
        self, store: Store, connections: Connections, class_id: int, link: Link, quiz: MoodleQuiz
    ) -> None:
        self.class_id, self.link, self.quiz = class_id, link, quiz
        self._store, self._connections = store, connections
        self.needs_token = self.has_questions = False
        self._students: list[Member] = []
        self._marked: dict[str, tuple[Attempt, list[Answer] | None]] = {}
        self._listed_at = self._due_at = 0.0
        self._rest = REST_SECONDS
        self._published: object = None
        self._snapshot = Snapshot()
        self._busy = threading.Lock()

    def poll(self) -> Snapshot:
        if time.monotonic() >= self._due_at and not self._busy.locked():
            self._due_at = time.monotonic() + self._rest
            threading.Thread(target=self.refresh, daemon=True).start()
        return self._snapshot

    def refresh(self) -> Snapshot:
        with self._busy:
            problems = []
            for step in (self._fetch, self._publish):
                try:
                    step()
                except LiveKTError as error:
                    problems.append(str(error))
                    self.needs_token |= isinstance(error, MoodleError) and error.code == DEAD_TOKEN
            self._rest = min(2 * self._rest, LONGEST_REST_SECONDS) if problems else REST_SECONDS
            self._due_at = time.monotonic() + self._rest
            withheld = sum(answers is None for _, answers in self._marked.values())
            problems.append(syncing.Changes([], withheld).caveat)
            self._snapshot = replace(self._snapshot, problems=tuple(filter(None, problems)))
            return self._snapshot

    def save(self) -> ImportSummary:
        """With the very latest answers, or not at all."""
        with self._busy:
            self._fetch()
            for outcome in self._store.preview(self.class_id, files := self._files()).files:
                outcome.check_nothing_is_offered()
            return self._store.add(self.class_id, files)

    def forget(self) -> None:
        """Show nothing until the class has been read again, since a pupil may have been erased."""
        self._snapshot = Snapshot(revision=self._snapshot.revision + 1)
        self._published, self._due_at = None, 0.0

    def _fetch(self) -> None:
        moodle = self._connections.need(self.link.site)
        if not self._students or time.monotonic() - self._listed_at > _ROSTER_SECONDS:
            self._students = syncing.members(moodle, self.link, self._store.fetched(self.class_id))
            self._listed_at = time.monotonic()
        lists = course.attempts(moodle, [self.quiz], self._students)
        versions = {id_: attempt.version for id_, (attempt, _) in self._marked.items()}
        due = syncing.needing_review((one for its in lists for one in its), versions)
        reviews = list(zip(due, course.answers(moodle, due), strict=True))
        self._marked |= {attempt.id: (attempt, answers) for attempt, answers in reviews}
        self._snapshot, self.needs_token = replace(self._snapshot, good_at=time.time()), False

    def _publish(self) -> None:
        classes = [one for one in self._store.sound_classes()[0] if one.id == self.class_id]
        state = classes, self._students, {id_: its for id_, (_, its) in self._marked.items()}
        if state == self._published or not self._students:
            return
        log, outcomes = self._store.load_with(self.class_id, self._files())
        titles = [title for outcome in outcomes for title in outcome.quiz_titles]
        self.has_questions = any(one.is_open or one.likely_matches for one in outcomes)
        times = log.answers["time"].where(log.answers["quiz"].isin(titles))
        heard = times.mask(times > (now := pd.Timestamp.now().as_unit("us")), now)
        revision = self._snapshot.revision + 1
        self._snapshot = replace(self._snapshot, log=log, heard=heard, revision=revision)
        self._published = state

    def _files(self) -> list[Imported]:
        erased = self._store.fetched(self.class_id).erased
        self._students = [one for one in self._students if one.id not in erased]
        present = {one.id for one in self._students}
        self._marked = {it: its for it, its in self._marked.items() if its[0].student.id in present}
        marked = {attempt: answers for attempt, answers in self._marked.values() if answers}
        results = [as_records.results(self.link.site, self.quiz, marked)] if marked else []
        return [as_records.roster(self.link.site, self._students), *results]
