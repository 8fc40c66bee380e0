"""Each fixture stands for every teacher's saved classes. Never write one afresh."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from livekt_core.store import FlagVerdict, MergedStudent, Store, StoreError, backups, database
from tests.gradebook.files import rows
from tests.store.helpers import everything, run_sql
from tests.store.writers import kills, open_store, start


def install(store, version):
    store.path.parent.mkdir()
    shutil.copyfile(Path(__file__).with_name(f"version-{version}.sqlite3"), store.path)


def version_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_format_version_1_opens_whole(store):
    install(store, 1)
    maths, science = store.classes()
    assert version_of(store.path) == database.FORMAT_VERSION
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
    assert store.flag_verdicts(maths.id) == [FlagVerdict("007", "stuck", "seen", 3)]

    store.undo(maths.id, store.imports(maths.id)[0].id)  # the regrade
    assert rows(store.load(maths.id), "score")[1] == (0.0,)


def test_format_version_2_opens_whole(store):
    install(store, 2)
    maths, science = store.classes()
    assert (maths.pass_mark, store.last_open()) == (0.5, maths.id)
    assert store.context_classes(maths.id) == [science.id]
    log = store.load(maths.id)
    assert rows(log, "student", "quiz", "question", "skill", "score", "response") == [
        ("Zoë", "Sums", "Sums: What is ½ plus ⅓?", "Halves", 1.0, "yes"),
        ("李明", "Sums", "Sums: What is ½ plus ⅓?", "Halves", 0.0, "no"),
        ("Zoë", "Game", "Game: Q1", "", 1.0, ""),
    ]
    assert log.questions["wording"].iloc[0] == "What is ½ add ⅓?"
    assert log.roster["group"]["Zoë"] == "Blue"
    assert store.flag_verdicts(maths.id) == [FlagVerdict("李明", "stuck", "seen", 1)]
    assert store.sharers(maths.id) == {"Sums": ["8C"]}
    assert store.remembered()["0f3a"] == '{"blanks": "skipped"}'

    store.undo(maths.id, store.imports(maths.id)[1].id)  # the rewording, with a new pass mark
    log = store.load(maths.id)
    assert (log.questions["wording"].iloc[0], log.pass_mark) == ("What is ½ plus ⅓?", 0.7)


def test_a_migration_leaves_nothing_for_an_erase_to_miss(store, scratch_home):
    install(store, 1)
    for saved in store.classes():
        for student, name in store.load(saved.id).roster["name"].items():
            if "Varnholt" in name:
                store.erase_student(saved.id, student)
    assert not [path for path in scratch_home.iterdir() if b"Varnholt" in path.read_bytes()]


def test_a_killed_migration_loses_nothing(store, scratch_home):
    install(store, 1)
    whole = None
    for _ in kills(store, lambda: start(open_store, scratch_home), times=40):
        whole = whole or everything(store)
        assert everything(store) == whole
    assert list(whole) == ["8B maths", "8B science"]


def test_a_format_1_backup_restores_and_is_not_changed(store, tmp_path):
    old = Store(tmp_path / "old")
    install(old, 1)
    assert len(backups.restore(store, old.path).restored) == 2
    assert version_of(old.path) == 1
    assert everything(store) == everything(old)
    assert backups.restore(store, old.path).restored == []


def test_a_damaged_class_stops_the_migration_and_the_rest_can_be_rescued(store, tmp_path):
    install(store, 1)
    run_sql(store.path, "UPDATE files SET checksum = 0 WHERE id = 1")
    before, (maths, science) = store.path.read_bytes(), store.classes()
    with pytest.raises(StoreError, match=r"8B maths.* is damaged"):
        store.load(maths.id)
    expected = rows(store.load(science.id))
    backup = backups.back_up(store, tmp_path)
    assert (backup.damaged, store.path.read_bytes()) == (["8B maths"], before)
    backups.restore(store, backup.path)
    assert [rows(store.load(saved.id)) for saved in store.classes()] == [expected]
