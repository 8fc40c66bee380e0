"""Responses are pupils' data: saved, corrected, undone, disclosed and erased with the rest."""

import io
from dataclasses import replace

from livekt_core import read_log
from livekt_core.gradebook.entries import Change
from livekt_core.importing import export_csv, read_file
from livekt_core.records import Remembered
from tests.gradebook.files import rows
from tests.importing.helpers import read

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
    assert added.files[0].change == Change(new=0, updated=0, already_there=2, filled=2)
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
