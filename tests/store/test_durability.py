import multiprocessing
import random
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from livekt_core.importing.merging import merge
from livekt_core.store import FlagMark, MergedStudent, Store, StoreError, database
from tests.merging.files import grid, random_marks, rows
from tests.store.writers import add_quizzes

QUIZ = grid("Fractions", random_marks(0))
IMPORT = [grid(f"Week {week}", random_marks(week)) for week in (1, 2, 3)]


@pytest.fixture
def saved(store, class_id):
    store.add(class_id, [QUIZ])
    return class_id


def start_import(folder, class_id, prefix):
    # A fork server imports pandas once for all the processes, where the system has one.
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(["livekt_core.store", "pytest"])
    started, signal = context.Pipe(duplex=False)
    process = context.Process(target=add_quizzes, args=(folder, class_id, IMPORT, prefix, signal))
    process.start()
    assert started.poll(60)
    return process


def test_a_hundred_kills_each_leave_all_of_an_import_or_none(store, saved, scratch_home):
    journal = Path(f"{store.path}-journal")
    before = store.path.read_bytes()
    process, began = start_import(scratch_home, saved, "whole"), time.perf_counter()
    process.join()
    duration = time.perf_counter() - began
    nothing, everything = rows(merge([QUIZ])), rows(store.load(saved))
    assert len(everything) == 4 * len(nothing)

    dice, cut_while_writing = random.Random(0), 0
    for kill in range(100):
        journal.unlink(missing_ok=True)
        store.path.write_bytes(before)
        process = start_import(scratch_home, saved, "whole")
        if kill % 2:
            time.sleep(dice.uniform(0, duration))
        else:
            # The write is the risky part and the shortest, so half of the kills aim at it.
            while process.is_alive() and not journal.exists():
                time.sleep(0.0001)
            time.sleep(dice.choice([0, dice.uniform(0, 0.003)]))
        process.kill()
        process.join()
        cut_while_writing += journal.exists()
        assert rows(Store().load(saved)) in (nothing, everything)
        store.rename_class(saved, "Still writable")
    assert cut_while_writing > 0


def test_two_processes_writing_at_once_both_succeed(store, saved, scratch_home):
    with database.writing(store.path):  # holds both at the door
        processes = [start_import(scratch_home, saved, prefix) for prefix in "ab"]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert len(store.load(saved).answers) == 7 * 300


def test_many_threads_can_be_the_first_to_use_the_folder(store):
    def save_and_load(number):
        created, _ = store.add_as_class(f"Class {number}", [QUIZ])
        return len(store.load(created.id).answers)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(save_and_load, range(8))) == [300] * 8
    assert len(store.classes()) == 8


def test_one_file_added_from_two_tabs_at_once_counts_once(store, class_id):
    with ThreadPoolExecutor(2) as threads:
        added = threads.map(lambda _: store.add(class_id, [QUIZ]).new, range(2))
    assert sorted(added) == [0, 300]


def test_a_full_disk_is_named_and_changes_nothing(store, saved, monkeypatch):
    connect, before = database.connect, store.path.read_bytes()

    def connect_without_room(path):
        connection = connect(path)
        connection.execute("PRAGMA max_page_count = 1")  # SQLite reads this as "no more"
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", connect_without_room)
        with pytest.raises(StoreError, match=r"is full, so nothing was saved\. Free some space"):
            store.add(saved, IMPORT)
    assert store.path.read_bytes() == before
    assert store.add(saved, IMPORT).new == 900


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="cannot use"):
        Store(tmp_path / "file" / "livekt").create_class("8B")


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "overwritten": lambda path: path.write_bytes(b"Dear parents, " * 500),
    "zeroed pages": lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(99999, b"\0")),
    "another program's": lambda path: run_sql(path, "PRAGMA application_id = 0"),
    "answers changed": lambda path: run_sql(
        path, "UPDATE files SET answers = CAST(substr(answers, 1, 99) || 'x' AS BLOB)"
    ),
    "names changed": lambda path: run_sql(path, "UPDATE files SET people = '[]'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_and_left_alone(store, saved, damage):
    DAMAGE[damage](store.path)
    damaged = store.path.read_bytes()
    for attempt in (lambda: store.load(saved), lambda: store.add(saved, IMPORT)):
        with pytest.raises(StoreError, match=r"is damaged.*livekt restore"):
            attempt()
    assert store.path.read_bytes() == damaged


@pytest.mark.parametrize("sql", ["classes SET name = x'00'", "imports SET added_at = 'x'"])
def test_a_damaged_name_or_date_is_named_as_damage(store, saved, sql):
    run_sql(store.path, f"UPDATE {sql}")
    with pytest.raises(StoreError, match="is damaged"):
        store.imports(saved)


def test_random_damage_gives_a_log_or_a_clear_error(store, saved):
    store.merge_students(saved, "Pupil 1", "Pupil 2")
    sound, dice = store.path.read_bytes(), random.Random(0)
    in_use = [position for position, byte in enumerate(sound) if byte]
    refused = 0
    for position in dice.sample(in_use, 200):
        store.path.write_bytes(sound[:position] + dice.randbytes(1) + sound[position + 1 :])
        try:
            assert len(store.load(saved).answers) <= 300
        except StoreError:
            refused += 1
    assert refused > 0


def test_a_newer_database_is_named_and_left_alone(store, saved):
    run_sql(store.path, f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    newer = store.path.read_bytes()
    for attempt in (store.classes, lambda: store.create_class("9C")):
        with pytest.raises(StoreError, match=r"newer LiveKT.*Update LiveKT"):
            attempt()
    assert store.path.read_bytes() == newer


def test_format_version_1_opens_whole(store, scratch_home):
    """The fixture stands for every teacher's saved classes. Never write it afresh."""
    scratch_home.mkdir()
    shutil.copyfile(Path(__file__).with_name("version-1.sqlite3"), store.path)
    maths, science = store.classes()
    assert (maths.name, maths.pass_mark, science.name) == ("8B maths", 0.5, "8B science")
    assert (store.last_open(), store.context_classes(maths.id)) == (maths.id, [science.id])

    log = store.load(maths.id)
    assert rows(log, "student", "question", "skill", "score", "correct") == [
        ("zoe@example.org", "Fractions: Q1", "Halves", 1.0, 1),
        ("zoe@example.org", "Fractions: Q2", "", 1.0, 1),
        ("007", "Fractions: Q1", "Halves", 0.0, 0),
        ("007", "Fractions: Q2", "", 1.0, 1),
        ("007", "p17", "Ratio~~Scale", 0.5, 1),
        ("zoe@example.org", "Kahoot: Q1", "", 0.0, 0),
    ]
    assert str(log.answers["time"][4]) == "2026-03-09 09:00:30"
    assert log.answers["time"].isna().sum() == 5
    assert log.roster.to_dict("split")["data"] == [
        ["Zoë Varnholt", "zoe@example.org", "8B", "Blue"],
        ["李明", "", "", ""],
        ["Absent", "", "", ""],
    ]
    assert store.merged_students(maths.id) == [MergedStudent("zed", "zed", "zoe@example.org")]
    assert store.flag_marks(maths.id) == [FlagMark("007", "stuck", "seen", 3)]

    store.undo(maths.id, store.imports(maths.id)[0].id)  # the regrade
    assert rows(store.load(maths.id), "score")[1] == (0.0,)
