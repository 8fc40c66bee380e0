import io
import os

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core import read_log
from livekt_core.importing import Choices
from livekt_core.importing.combining import Decisions
from livekt_core.insights.live_lesson import Lesson
from livekt_core.live import growing
from livekt_core.live.watched_file import SETTLE_SECONDS
from livekt_core.live.watching import Watcher

HEADER = "student,question,correct\n"
TWO = HEADER + "Ann,Q1,1\nBob,Q1,0\n"


class Desk:
    """A watcher on a clock that the test winds."""

    def __init__(self, path, decisions=None):
        self.now = 1_700_000_000.0
        self.watcher = Watcher(path, decisions, clock=lambda: self.now)

    def write(self, path, content):
        self.now += 0.01
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (self.now, self.now))

    def poll(self, after=0):
        self.watcher.poll()
        self.now += after
        return self.watcher.poll()

    def students(self, after=0):
        return self.poll(after).log.answers["student"].tolist()

    def lesson(self, after=2):
        snapshot = self.poll(after)
        return Lesson(snapshot.log, snapshot.heard, pd.Timestamp.fromtimestamp(self.now))

    def waiting(self, after=2, visits=None):
        return [one.student for one in self.lesson(after).queue(visits)]

    def timed(self, *runs):
        """Each run is a student, their marks, and how many minutes ago they gave them."""
        start = int(self.now) - 9
        rows = (
            f"{student},Q{n},{mark},{pd.Timestamp.fromtimestamp(start - 60 * ago + n)}\n"
            for student, marks, ago in runs
            for n, mark in enumerate(marks)
        )
        return "student,question,correct,time\n" + "".join(rows)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lesson.csv"


@pytest.fixture
def desk(file):
    desk = Desk(file)
    desk.write(file, TWO)
    desk.poll()
    return desk


def test_a_new_line_shows_at_once_and_no_change_makes_no_revision(desk, file):
    before = desk.poll()
    assert desk.poll(after=100).revision == before.revision
    desk.write(file, TWO + "Cy,Q1,1\n")
    assert desk.students() == ["Ann", "Bob", "Cy"]
    assert desk.poll(after=5).good_at == desk.now - 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_half_written_state_shows_whole_answers_only(file, encoding):
    desk, whole = Desk(file), (TWO + "Zoë,Q1,1\n").encode(encoding)
    for size in range(len(TWO.encode(encoding)), len(whole) - 2):
        desk.write(file, whole[:size])
        assert desk.students(after=2) == ["Ann", "Bob"]
    desk.write(file, whole)
    assert desk.students() == ["Ann", "Bob", "Zoë"]


@pytest.mark.parametrize("half", ["Cy,Q1,10,1", "Cy"])
def test_a_last_line_that_may_be_half_written_waits_however_long(file, half):
    desk, whole = Desk(file), "student,question,out of,score\nAnn,Q1,10,2\nBob,Q1,10,3\n"
    desk.write(file, whole + half)
    assert desk.students(after=3600) == ["Ann", "Bob"]
    assert "Waiting for the end" in desk.poll().problems[0]
    desk.write(file, whole + "Cy,Q1,10,10")
    desk.poll(after=2)
    desk.watcher.files[0].take_last_line()
    assert desk.poll().log.answers["score"].tolist() == [0.2, 0.3, 1]


def test_a_program_that_never_ends_its_last_line_is_not_kept_waiting(file):
    desk = Desk(file)
    desk.write(file, TWO.rstrip())
    assert desk.students(after=1) == ["Ann", "Bob"]


def test_a_file_being_saved_again_keeps_its_answers_but_a_real_deletion_counts(desk, file):
    desk.write(file, HEADER + "Ann,Q1,1\n")
    assert desk.students() == ["Ann", "Bob"]
    assert desk.students(after=2 * SETTLE_SECONDS) == ["Ann"]


@pytest.mark.parametrize("damage", [b"", b"PK\x03\x04 half a workbook\n", None])
def test_an_unreadable_file_keeps_the_last_good_class_and_says_why(desk, file, damage):
    file.unlink() if damage is None else desk.write(file, damage)
    assert desk.students(after=2) == ["Ann", "Bob"]
    assert "lesson.csv" in desk.poll().problems[0]
    desk.write(file, TWO + "Cy,Q1,1\n")
    assert (desk.students(), desk.poll().problems) == (["Ann", "Bob", "Cy"], ())


def test_a_folder_takes_in_new_files_and_one_bad_file_spoils_nothing(tmp_path):
    desk = Desk(tmp_path)
    assert desk.poll().log is None
    for name, content in {
        "a.csv": TWO,
        "b.csv": HEADER + "Cy,Q2,1\n",
        "notes.txt": "Buy milk\nRing Sam\n",
        "~$a.xlsx": "lock",
        "photo.jpg": "x",
    }.items():
        desk.write(tmp_path / name, content)
    assert sorted(desk.students(after=2)) == ["Ann", "Bob", "Cy"]
    assert len(desk.poll().problems) == 1
    (tmp_path / "b.csv").unlink()
    assert desk.students(after=2) == ["Ann", "Bob"]


@pytest.mark.parametrize("content", ["", HEADER, HEADER.strip(), "Pupil,Q1,Q2\nAnn,,\n"])
def test_a_file_without_answers_is_waited_for(file, content):
    desk = Desk(file)
    desk.write(file, content)
    snapshot = desk.poll(after=2)
    assert (snapshot.log, snapshot.problems) == (None, ())


def test_it_takes_the_choices_of_an_import(file):
    desk = Desk(file, Decisions(Choices(key=["A", "C"]), pass_mark=0.5))
    desk.write(file, "Pupil,Q1,Q2\nAnn,A,B\nBob,B,C\n")
    log = desk.poll(after=2).log
    assert (log.answers["correct"].tolist(), log.pass_mark) == ([1, 0, 0, 1], 0.5)


def test_a_visit_does_not_outlast_its_lesson(file):
    desk = Desk(file)
    desk.write(file, HEADER + "".join(f"Dav,Q{n},0\n" for n in range(9)))
    visits = {"Dav": desk.lesson().visit("Dav")}
    assert desk.waiting(visits=visits) == []
    desk.write(file, HEADER + "".join(f"Dav,Q{n},0\n" for n in range(20, 26)))
    assert desk.waiting(visits=visits) == ["Dav"]


def test_last_weeks_file_without_times_is_not_in_the_lesson(tmp_path):
    desk = Desk(tmp_path)
    desk.write(tmp_path / "week 1.csv", "Pupil,Q1,Q2,Q3\nAnn,0,0,0\nBob,1,1,1\n")
    desk.now += 7 * 86400
    desk.write(tmp_path / "week 2.csv", "Pupil,Q1,Q2,Q3,Q4\nAnn,0,1,0,1\nBob,0,0,0,0\n")
    assert (desk.waiting(), len(desk.lesson().answers)) == (["Bob"], 8)


def test_a_file_without_times_that_grows_the_next_day_starts_a_new_lesson(desk, file):
    desk.write(file, yesterday := TWO + "Bob,Q2,0\nBob,Q3,0\n")
    assert desk.waiting() == ["Bob"]
    assert desk.waiting(after=86400) == []
    desk.write(file, yesterday + "Ann,Q2,1\n")
    assert (desk.waiting(), len(desk.lesson().answers)) == ([], 1)


def test_files_keep_their_order_after_a_restart(tmp_path):
    desk = Desk(tmp_path)
    desk.write(tmp_path / "starter.csv", "Pupil,Q1,Q2,Q3\nAnn,0,0,0\nBob,1,1,1\n")
    desk.poll(after=60)
    desk.write(tmp_path / "exit ticket.csv", "Pupil,Q1,Q2,Q3,Q4\nAnn,1,1,1,1\nBob,0,0,0,0\n")
    restarted = Desk(tmp_path)
    restarted.now = desk.now
    assert desk.waiting() == restarted.waiting() == ["Bob"]


@pytest.mark.parametrize(
    ("ago", "waiting"), [(0, ["Ann"]), (120, ["Ann"]), (-300, ["Ann"]), (24 * 60, [])]
)
def test_a_wrong_clock_or_zone_empties_no_queue_and_an_old_lesson_has_none(file, ago, waiting):
    desk = Desk(file)
    desk.write(file, desk.timed(("Ann", "000", ago), ("Bob", "11", ago), ("Cy", "1", ago - 75)))
    assert desk.waiting() == waiting


_LINE = st.tuples(
    st.sampled_from(["Ann", "ann", "Bob", "Zoë", "New"]),
    st.sampled_from(["Q1", "q1", "Q2", "Q9"]),
    st.sampled_from(["0", "1", "1", "0.5", ""]),
    st.integers(0, 59),
)


@settings(max_examples=25)
@given(st.lists(st.lists(_LINE, min_size=1, max_size=3), min_size=1, max_size=3))
def test_reading_only_the_new_lines_is_the_same_as_reading_it_all(tmp_path_factory, batches):
    file = tmp_path_factory.mktemp("growing") / "lesson.csv"
    desk, text = Desk(file), "student,question,score,time\n"
    text += "".join(
        f"{'Bob' if n == 200 else 'Ann'},Q{n % 2 + 1},{n % 3 % 2},"
        f"2026-03-02 09:{n // 60:02}:{n % 60:02}\n"
        for n in range(400)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(growing, "QUICK_UP_TO_BYTES", 0)
        for batch in ([], *batches):
            text += "".join("{},{},{},2026-03-02 09:10:{:02}\n".format(*line) for line in batch)
            desk.write(file, text)
            whole = read_log(io.StringIO(text)).answers
            pd.testing.assert_frame_equal(desk.poll().log.answers, whole)


def test_a_new_line_in_a_long_file_is_read_without_the_rest(file, monkeypatch):
    desk, text = Desk(file), HEADER + "".join(f"P{n % 30},Q{n},1\n" for n in range(30_000))
    desk.write(file, text)
    desk.poll()
    monkeypatch.delattr("livekt_core.live.watched_file.read_file")
    desk.write(file, text + "Zoë,Q1,0\n")
    assert desk.students()[-2:] == ["P29", "Zoë"]


def test_filling_in_an_earlier_question_does_not_undo_a_visit(file):
    desk, grid = Desk(file), "Pupil,Q1,Q2,Q3,Q4\nAnn,1,1,0,1\nCy,{},0,0,0\n"
    desk.write(file, grid.format(""))
    visits = {"Cy": desk.lesson().visit("Cy")}
    desk.write(file, grid.format(1))
    assert desk.waiting(visits=visits) == []
