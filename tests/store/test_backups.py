import os
import stat

import pytest

from livekt_core.cli import main
from livekt_core.store import Store
from tests.merging.files import grid, rows
from tests.store.test_durability import run_sql

QUIZ = grid("Fractions", {"Al": "10", "Bo": "01", "al_the_best": "1-"})


def everything(store):
    names = {saved.id: saved.name for saved in store.classes()}
    return {
        saved.name: (
            saved.pass_mark,
            rows(store.load(saved.id), "student", "question", "skill", "score"),
            store.load(saved.id).roster.to_dict(),
            store.flag_marks(saved.id),
            [(past.added_at, past.files) for past in store.imports(saved.id)],
            [names[other] for other in store.context_classes(saved.id)],
        )
        for saved in store.classes()
    }


@pytest.fixture
def backup(store, class_id, tmp_path):
    store.add(class_id, [QUIZ], pass_mark=0.5)
    store.set_skills(class_id, {"Q1": "Halves"})
    store.merge_students(class_id, "al_the_best", "Al")
    store.edit_students(class_id, {"Bo": {"group": "Blue"}})
    store.mark_flag(class_id, "Bo", "stuck", "seen", 2)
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
    assert list(scratch_home.iterdir()) == [store.path]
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


def test_a_damaged_database_is_not_passed_off_as_a_backup(store, backup, capsys):
    run_sql(store.path, "UPDATE files SET people = '['")
    assert main(["backup", str(backup.with_name("second"))]) == 1
    assert "is damaged" in capsys.readouterr().err
    assert list(backup.parent.iterdir()) == [backup]


def test_there_is_nothing_to_back_up_at_first(tmp_path, capsys):
    assert main(["backup", str(tmp_path)]) == 1
    assert "no saved classes" in capsys.readouterr().err
