"""Responses are pupils' data: saved, corrected, undone, disclosed and erased with the rest."""

import io
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from livekt_core import read_log
from livekt_core.importing import export_csv, read_file
from livekt_core.importing.imported import Remembered
from livekt_core.store import Store, backups, database
from tests.importing.helpers import read
from tests.merging.files import rows

HEADER = "student,question,correct,time,response\n"


def file(**given):
    lines = (
        f"{who},q,0,2026-03-20 09:0{n}:30,{text}\n" for n, (who, text) in enumerate(given.items())
    )
    return read(HEADER + "".join(lines))


def responses(store, class_id):
    return dict(rows(store.load(class_id), "student", "response"))


def test_a_newer_export_fills_them_in_and_one_without_takes_none_away(store, class_id):
    store.add(class_id, [file(Ana="", Bo="")])
    added = store.add(class_id, [file(Ana="2/5", Bo="1/6")])
    assert (added.new, added.updated) == (0, 2)
    assert store.add(class_id, [file(Ana="", Bo="")]).already_there == 2
    assert responses(store, class_id) == {"Ana": "2/5", "Bo": "1/6"}
    store.undo(class_id, added.import_id)
    assert responses(store, class_id) == {"Ana": "", "Bo": ""}


def test_erasing_takes_a_pupils_own_and_their_name_in_other_peoples(store, class_id, scratch_home):
    store.add(class_id, [file(**{"Ilsa Varnholt": "zebra", "Bo": "I asked Ilsa Varnholt"})])
    assert store.held_on(class_id, "Ilsa Varnholt")["files"][0]["answers"][0]["response"] == "zebra"
    store.erase_student(class_id, "Ilsa Varnholt")
    assert responses(store, class_id) == {"Bo": "I asked (erased)"}
    held = b"".join(path.read_bytes() for path in scratch_home.iterdir())
    assert b"zebra" not in held
    assert b"Varnholt" not in held


def test_erasing_takes_a_first_name_from_a_remark_but_not_from_an_answer(store, class_id):
    said = {"Paris Long": "a", "Bo": "copied Paris's", "Cy": "Paris", "Di": "too long"}
    store.add(class_id, [file(**said)])
    store.erase_student(class_id, "Paris Long")
    assert list(responses(store, class_id).values()) == ["copied (erased)'s", "Paris", "too long"]


def opened(store, version):
    store.path.parent.mkdir()
    shutil.copyfile(Path(__file__).with_name(f"version-{version}.sqlite3"), store.path)
    return store.classes()[0].id


def version_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_format_1_is_read_untouched_and_migrates_with_the_first_change(store):
    class_id = opened(store, 1)
    before, untouched = store.load(class_id).answers, store.path.read_bytes()
    with pytest.raises(database.StoreError):
        store.rename_class(class_id, "")
    assert store.path.read_bytes() == untouched

    store.add(class_id, [file(Ana="2/5")])
    assert version_of(store.path) == database.FORMAT_VERSION
    after = store.load(class_id).answers
    assert after[after["student"] != "Ana"].reset_index(drop=True).equals(before)
    assert responses(store, class_id)["Ana"] == "2/5"


def test_a_format_1_backup_restores(store, tmp_path):
    old = Store(tmp_path / "old")
    class_id = opened(old, 1)
    assert backups.restore(store, old.path).restored == 2
    assert store.load(store.classes()[0].id).answers.equals(old.load(class_id).answers)
    assert version_of(old.path) == 1


def test_format_version_2_opens_whole(store):
    """The fixture stands for every teacher's saved classes. Never write it afresh."""
    log = store.load(opened(store, 2))
    assert rows(log, "student", "quiz", "question", "score", "response") == [
        ("Zoë", "Sums", "add", 0.0, "2/5"),
        ("李明", "Sums", "add", 1.0, "⅚"),
        ("Zoë", "Sums", "explain", 0.5, ""),
    ]
    assert log.questions.loc["add"].tolist() == ["Add ½ and ⅓", "Sums", 1, "⅚"]
    assert store.remembered() == {"0f3a": '{"blanks": "skipped"}'}


def test_questions_details_are_saved_exported_and_lose_an_erased_name(
    store, class_id, scratch_home
):
    asked = "Why did Ilsa Varnholt " + "really " * 20 + "win?"
    text = f"Name,{asked},Q2\nKey,Speed,B\nIlsa Varnholt,Luck,B\nBo Chen,Speed,A\n"
    quiz = read_file(io.StringIO(text), name="Race.csv")
    store.add(class_id, [replace(quiz, remembered=Remembered("0f", '{"rows": {"1a": "pupil"}}'))])
    store.rename_quiz(class_id, "Race", "Sports day")
    log = store.load(class_id)
    details = log.questions[["wording", "quiz", "key"]].to_numpy().tolist()
    assert details == [[asked, "Sports day", "Speed"], ["", "Sports day", "B"]]
    assert read_log(io.StringIO(export_csv(log))).questions.equals(log.questions)

    store.erase_student(class_id, "Ilsa Varnholt")
    assert store.load(class_id).questions["wording"].iloc[0].startswith("Why did (erased) really")
    assert b"Varnholt" not in b"".join(path.read_bytes() for path in scratch_home.iterdir())
    assert not any(store.remembered().values())
