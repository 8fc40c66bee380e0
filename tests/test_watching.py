import os

import pytest

from livekt_core.watching import SETTLE_SECONDS, STALL_SECONDS, Watcher

HEADER = "student,question,correct\n"
TWO = HEADER + "Ann,Q1,1\nBob,Q1,0\n"


class Desk:
    """A watcher on a clock that the test winds."""

    def __init__(self, path):
        self.now = 1_700_000_000.0
        self.watcher = Watcher(path, clock=lambda: self.now)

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
    assert desk.poll(after=5).written_at == desk.now - 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_half_written_state_shows_whole_answers_only(file, encoding):
    desk, whole = Desk(file), (TWO + "Zoë,Q1,1\n").encode(encoding)
    for size in range(len(TWO.encode(encoding)), len(whole) - 2):
        desk.write(file, whole[:size])
        assert desk.students(after=2) == ["Ann", "Bob"]
    desk.write(file, whole)
    assert desk.students() == ["Ann", "Bob", "Zoë"]


def test_a_last_line_that_never_ends_is_announced_and_then_taken(desk, file):
    desk.write(file, TWO + "Cy,Q1,1")
    assert "Waiting for the end" in desk.poll(after=2).problems[0]
    assert desk.students(after=STALL_SECONDS) == ["Ann", "Bob", "Cy"]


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
        "notes.txt": "Buy milk\n",
        "~$a.xlsx": "lock",
        "photo.jpg": "x",
    }.items():
        desk.write(tmp_path / name, content)
    assert sorted(desk.students(after=2)) == ["Ann", "Bob", "Cy"]
    assert len(desk.poll().problems) == 1
    (tmp_path / "b.csv").unlink()
    assert desk.students(after=2) == ["Ann", "Bob"]
