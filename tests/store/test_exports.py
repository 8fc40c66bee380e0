"""A saved class leaves as one CSV file, and comes back as the same class."""

import pandas as pd
import pytest

from livekt_core.errors import ChoiceNeededError
from livekt_core.gradebook.placing import Corrections, Placement
from livekt_core.importing import export_csv
from tests.gradebook.files import forms, grid, imported, read, rows

WORDINGS = ["What is half of 28?", "Round 6.48 to one decimal place"]
SAMS = {key: {"name": "Sam Lee", "id": key} for key in ("1", "2")}
FILES = [
    (forms("Week 1", WORDINGS, {"Ana Ruiz": "10", "Bo Li": "01"}), Corrections()),
    (grid("Week 2", {"Ana Ruiz": "10", "1": "11", "2": "00"}, students=SAMS), Corrections()),
    (grid("Resit", {"Ana Ruiz": "01"}), Corrections(Placement(retakes=2, title="Resit"))),
    (imported([("Bo Li", "p", 0.65), ("Bo Li", "p", 1)], students={"Away": {}}), Corrections()),
]


def exported(store, class_id):
    return read(export_csv(store.load(class_id)), "class-export.csv")


@pytest.fixture(params=range(1, len(FILES) + 1))
def full(request, store, class_id):
    store.add(class_id, *zip(*FILES[: request.param], strict=True), pass_mark=0.6)
    store.set_skills(class_id, {store.load(class_id).questions.index[0]: "Halves"})
    store.edit_students(class_id, {"Ana Ruiz": {"name": "Ana R", "group": "Blue"}})
    return class_id


def test_it_makes_the_same_class(store, full):
    copy, _ = store.add_as_class("Copy", [exported(store, full)])
    log, again = store.load(full), store.load(copy.id)
    for table in ("answers", "roster", "questions"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(log, table), check_like=True)
    assert (again.pass_mark, again.identities) == (0.6, log.identities)
    assert store.quizzes(copy.id) == store.quizzes(full)


def test_it_adds_nothing_to_its_own_class_even_after_a_renaming(store, full):
    export = exported(store, full)
    assert store.add(full, [export]).import_id is None
    store.rename_quiz(full, "Week 1", "Halves and rounding")
    assert store.add(full, [export]).import_id is None


def test_a_newer_export_of_one_of_its_quizzes_adds_only_what_is_new(store, full):
    copy, _ = store.add_as_class("Copy", [exported(store, full)])
    later = forms("Week 1 (1)", WORDINGS, {"Bo Li": "11", "Di Oke": "00"})
    summary = store.add(copy.id, [later])
    assert (summary.new, summary.updated) == (2, 1)


def test_an_export_of_release_0_1_keeps_its_quizzes(store):
    marks = [("Week 1", WORDINGS[0], 0), ("Week 1", WORDINGS[1], 1), ("B", "Q1", 1), ("B", "Q2", 1)]
    later = forms("Week 1 (1)", WORDINGS, {"Bo Li": "01", "Di Oke": "00"}, zone="")
    time = later.answers["time"][0]
    lines = [f"Bo Li,Bo Li,,,,{quiz}: {one},,{mark},{mark},{time}" for quiz, one, mark in marks]
    header = "student,name,email,section,group,question,skill,correct,score,time"
    saved, _ = store.add_as_class("8B", [read("\n".join([header, *lines]))])
    assert store.quizzes(saved.id) == ["Week 1", "B"]
    assert store.add(saved.id, [later]).new == 2


def test_another_classes_export_overwrites_nothing_unasked(store, class_id):
    store.add(class_id, [grid("Test", {"Sam": "10", "Ava": "11"})])
    other, _ = store.add_as_class("9C", [grid("Test", {"Sam": "01", "Leo": "00"})])
    export = exported(store, other.id)
    with pytest.raises(ChoiceNeededError, match="regraded or new results"):
        store.add(class_id, [export])
    store.add(class_id, [export], [Corrections(regraded=False)])
    assert len(rows(store.load(class_id))) == 8


@pytest.mark.parametrize("change", ["join", "join back", "undo"])
def test_it_comes_back_after_a_join_or_an_undo(store, class_id, change):
    imports = [store.add(class_id, [file], [decided]).import_id for file, decided in FILES]
    if change == "undo":
        store.undo(class_id, imports[1])
    else:
        store.join_questions(class_id, *["p", "Week 2: Q1"][:: 1 if change == "join" else -1])
    export = exported(store, class_id)
    assert store.add(class_id, [export]).import_id is None
    copy, _ = store.add_as_class("Copy", [export])
    pd.testing.assert_frame_equal(store.load(copy.id).answers, store.load(class_id).answers)


def test_another_weeks_export_of_a_log_is_added_under_its_own_dates(store, class_id):
    store.add(class_id, [imported([("Al", "p", 0, "2026-03-16"), ("Bo", "p", 0, "2026-03-16")])])
    other, _ = store.add_as_class("9C", [imported([("Al", "p", 1, "2026-03-23")])])
    assert store.add(class_id, [exported(store, other.id)]).new == 1
