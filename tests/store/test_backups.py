import os
import stat

import pytest

from livekt_core.cli import main
from livekt_core.store import Store
from livekt_core.store.backups import restore
from tests.gradebook.files import grid
from tests.store.helpers import everything, run_sql

QUIZ = grid("Fractions", {"Al": "10", "Bo": "01", "al_the_best": "1-"})


@pytest.fixture
def backup(store, class_id, tmp_path):
    store.add(class_id, [QUIZ], pass_mark=0.5)
    store.set_skills(class_id, {"Q1": "Halves"})
    store.merge_students(class_id, "al_the_best", "Al")
    store.edit_students(class_id, {"Bo": {"group": "Blue"}})
    store.judge_flag(class_id, "Bo", "stuck", "seen", 2)
    store.set_context_classes(class_id, [store.create_class("9C").id])
    assert main(["backup", str(tmp_path)]) == 0
    (path,) = tmp_path.iterdir()
    return path


def test_a_backup_restores_whole_on_another_computer(store, backup, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVEKT_HOME", str(tmp_path / "new laptop"))
    Store().create_class("Made there")
    there = everything(Store())
    assert main(["restore", str(backup)]) == 0
    assert everything(Store()) == everything(store) | there


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_a_backup_is_private(backup):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_restoring_keeps_what_has_changed_since_and_doubles_nothing(store, class_id, backup):
    then = everything(store)
    store.add(class_id, [grid("Ratio", {"Al": "1"})])
    now = everything(store)
    for _ in range(2):
        assert main(["restore", str(backup)]) == 0
        assert everything(store) == then | {"8B (before restoring)": now["8B"]}


def test_restoring_moves_a_damaged_database_out_of_the_way(store, backup, scratch_home):
    then = everything(store)
    store.path.write_bytes(b"damaged" * 100)
    assert main(["restore", str(backup)]) == 0
    assert everything(store) == then
    assert [path for path in scratch_home.iterdir() if path.stat().st_size] == [store.path]
    (moved,) = backup.parent.glob("livekt-damaged-*")
    assert moved.read_bytes() == b"damaged" * 100


@pytest.mark.parametrize("content", [b"", b"student,question,correct\n" * 50, None])
def test_what_is_no_backup_is_refused(store, backup, capsys, content):
    before = store.path.read_bytes()
    backup.write_bytes(backup.read_bytes()[:9000] if content is None else content)
    assert main(["restore", str(backup)]) == 1
    assert "not a LiveKT backup" in capsys.readouterr().err
    assert store.path.read_bytes() == before


@pytest.mark.parametrize("newer", ["backup", "store"])
def test_a_newer_format_on_either_side_is_refused(store, backup, capsys, newer):
    run_sql(backup if newer == "backup" else store.path, "PRAGMA user_version = 99")
    before = store.path.read_bytes()
    assert main(["restore", str(backup)]) == 1
    assert "newer LiveKT" in capsys.readouterr().err
    assert store.path.read_bytes() == before


def test_a_backup_goes_only_to_a_new_file_outside_the_data_folder(backup, scratch_home, capsys):
    causes = {backup: "already exists", scratch_home: "outside", backup / "b": "no folder"}
    for target, cause in causes.items():
        assert main(["backup", str(target)]) == 1
        assert cause in capsys.readouterr().err


def damage(path, name):
    its_id = f"(SELECT id FROM classes WHERE name = '{name}')"
    run_sql(path, f"UPDATE attempts SET score = 0.25 WHERE class_id = {its_id}")


def test_sound_classes_are_backed_up_and_the_damaged_one_is_named(store, backup, capsys, tmp_path):
    damage(store.path, "8B")
    assert main(["backup", str(backup.with_name("second"))]) == 1
    assert "Damaged, and not in this backup: 8B" in capsys.readouterr().err
    assert restore(Store(tmp_path / "elsewhere"), backup.with_name("second")).restored == ["9C"]


def test_restoring_a_damaged_class_keeps_sound_ones_that_are_newer(store, backup):
    newer, _ = store.add_as_class("10D", [QUIZ])
    store.set_context_classes(newer.id, [store.classes()[2].id])
    expected = everything(store)
    damage(store.path, "8B")
    result = restore(store, backup)
    assert (result.restored, result.set_aside) == (["8B"], ["8B"])
    assert everything(store) == expected


def test_the_sound_classes_of_a_damaged_backup_are_restored(backup, tmp_path):
    damage(backup, "8B")
    result = restore(Store(tmp_path / "elsewhere"), backup)
    assert (result.restored, result.unreadable) == (["9C"], ["8B"])


def test_there_is_nothing_to_back_up_at_first(tmp_path, capsys):
    assert main(["backup", str(tmp_path)]) == 1
    assert "no saved classes" in capsys.readouterr().err


@pytest.mark.parametrize("place", [b"CREATE TABLE attempts", b"SQLite format", b"LvKT"])
def test_damage_to_the_files_own_description_costs_no_class(store, backup, place):
    store.add_as_class("10D", [QUIZ])
    expected = everything(store)
    store.path.write_bytes(store.path.read_bytes().replace(place, b"X" + place[1:]))
    assert restore(store, backup).damaged_copy
    assert everything(store) == expected


def test_a_restored_class_is_again_the_context_of_others(store, class_id, backup):
    expected = everything(store)
    store.delete_class(store.classes()[1].id)
    restore(store, backup)
    assert everything(store) == expected
