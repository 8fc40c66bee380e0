import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from livekt_core.importing.combining import merge
from livekt_core.store import Store, StoreError, database
from tests.gradebook.files import grid, random_marks, rows
from tests.store.helpers import everything, run_sql
from tests.store.writers import add_quizzes, kills, start

QUIZ = grid("Fractions", random_marks(0))
IMPORT = [grid(f"Week {week}", random_marks(week)) for week in (1, 2, 3)]


@pytest.fixture
def saved(store, class_id):
    store.add(class_id, [QUIZ])
    return class_id


def start_import(folder, class_id, prefix):
    return start(add_quizzes, folder, class_id, IMPORT, prefix)


def test_a_hundred_kills_each_leave_all_of_an_import_or_none(store, saved, scratch_home):
    nothing, whole = rows(merge([QUIZ])), None
    for _ in kills(store, lambda: start_import(scratch_home, saved, "whole"), times=100):
        whole = whole or rows(store.load(saved))
        assert rows(store.load(saved)) in (nothing, whole)
        store.rename_class(saved, "Still writable")
    assert len(whole) == 4 * len(nothing)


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


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "overwritten": lambda path: path.write_bytes(b"Dear parents, " * 500),
    "zeroed pages": lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(99999, b"\0")),
    "another program's": lambda path: run_sql(path, "PRAGMA application_id = 0"),
    "a mark changed": lambda path: run_sql(
        path, "UPDATE attempts SET score = 1 - score WHERE position = 7"
    ),
    "an answer gone": lambda path: run_sql(path, "DELETE FROM attempts WHERE position = 299"),
    "names changed": lambda path: run_sql(path, "UPDATE students SET name = 'x'"),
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


def test_no_flipped_bit_changes_a_class_unnoticed(store, saved):
    store.merge_students(saved, "Pupil 1", "Pupil 2")
    store.set_skills(saved, {"Q1": "Halves"})
    store.judge_flag(saved, "Pupil 3", "stuck", "seen", 10)
    store.set_context_classes(saved, [store.add_as_class("9C", IMPORT[:1])[0].id])
    sound, expected, dice = store.path.read_bytes(), everything(store), random.Random(0)
    refused = 0
    for position in dice.sample([place for place, byte in enumerate(sound) if byte], 500):
        flipped = sound[position] ^ 1 << dice.randrange(8)
        store.path.write_bytes(sound[:position] + bytes([flipped]) + sound[position + 1 :])
        try:
            assert everything(store) == expected
        except StoreError:
            refused += 1
    assert refused > 250


def test_a_damaged_class_is_named_and_the_others_stay_in_use(store, saved):
    other, _ = store.add_as_class("9C", [QUIZ])
    run_sql(store.path, f"UPDATE attempts SET score = 0.5 WHERE class_id = {saved}")
    with pytest.raises(StoreError, match=r'The class "8B" in .* is damaged'):
        store.load(saved)
    assert store.add(other.id, IMPORT).new == 900


def test_an_empty_file_is_not_taken_for_no_classes(store, saved):
    store.path.write_bytes(b"")
    with pytest.raises(StoreError, match=r"is empty.*livekt restore"):
        store.classes()
    store.add_as_class("9C", [QUIZ])
    assert len(store.classes()) == 1


def test_a_newer_database_is_named_and_left_alone(store, saved):
    run_sql(store.path, f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    newer = store.path.read_bytes()
    for attempt in (store.classes, lambda: store.create_class("9C")):
        with pytest.raises(StoreError, match=r"newer LiveKT.*Update LiveKT"):
            attempt()
    assert store.path.read_bytes() == newer
