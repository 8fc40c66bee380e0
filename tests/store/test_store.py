import io
import os
import stat

import pandas as pd
import pytest

from livekt_core.errors import LogError
from livekt_core.gradebook import results
from livekt_core.gradebook.placing import Corrections, Placement
from livekt_core.importing import Choices, read_file
from livekt_core.importing.combining import merge
from livekt_core.store import FlagVerdict, MergedStudent, Store, StoreError
from livekt_core.store.database import reading, writing
from tests.gradebook.files import grid, imported, rows

SAT_AT = "2026-03-02 09:00"
QUIZ = grid("Fractions", {"Al": "10", "Bo": "01"}, SAT_AT)
REGRADED = grid("Fractions (1)", {"Al": "11", "Bo": "01", "Cy": "1-"}, SAT_AT)
KAHOOT = grid("Kahoot", {"al_the_best": "0"}, layout="Kahoot")


def counts(summary):
    return summary.new, summary.updated, summary.already_there


def matches(summary):
    return {key: match.student for key, match in summary.files[0].matches.items()}


def test_looking_creates_nothing(store, scratch_home):
    assert store.classes() == []
    assert store.last_open() is None
    assert store.preview(None, [QUIZ]).new == 4
    assert not scratch_home.exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps the folder private with its own ACLs")
def test_the_folder_database_and_journal_are_private(store, class_id, scratch_home):
    with writing(store.path) as database:
        database.execute("DELETE FROM classes")
        modes = [stat.S_IMODE(path.stat().st_mode) for path in scratch_home.iterdir()]
    assert len(modes) > 1
    assert set(modes) == {0o600}
    assert stat.S_IMODE(scratch_home.stat().st_mode) == 0o700


def test_classes_are_created_renamed_and_deleted(store, class_id):
    other = store.create_class("  7'A;  -- ").id
    store.rename_class(class_id, "8b")
    store.remember_open(other)
    assert [saved.name for saved in Store().classes()] == ["7'A; --", "8b"]
    assert store.last_open() == other
    store.delete_class(other)
    assert store.last_open() is None
    assert store.create_class("9C").id != other
    with pytest.raises(StoreError, match="has been deleted"):
        store.load(other)


@pytest.mark.parametrize(("name", "cause"), [(" ", "1 to 100"), ("8b", "already have")])
def test_a_class_needs_a_name_of_its_own(store, class_id, name, cause):
    with pytest.raises(StoreError, match=cause):
        store.create_class(name)


def test_a_saved_class_is_the_log_that_its_files_make(store, class_id):
    timed = imported([("Bo", "p", 0.25, "2026-03-09 09:00:01.5", "a~~b")], students={"Di": {}})
    files = [QUIZ, timed, REGRADED]
    for file in files:
        store.add(class_id, [file])
    pd.testing.assert_frame_equal(Store().load(class_id).answers, merge(files).answers)
    pd.testing.assert_frame_equal(Store().load(class_id).roster, merge(files).roster)


def test_a_preview_says_what_adding_will_do_and_changes_nothing(store, class_id):
    store.add(class_id, [QUIZ])
    before = store.path.read_bytes()
    preview = store.preview(class_id, [REGRADED])
    assert store.path.read_bytes() == before
    assert counts(preview) == counts(store.add(class_id, [REGRADED])) == (1, 1, 3)
    assert matches(preview) == {"Al": "Al", "Bo": "Bo", "Cy": None}


def test_the_same_file_again_leaves_no_entry_in_the_history(store, class_id):
    store.add(class_id, [QUIZ])
    again = store.add(class_id, [QUIZ])
    assert (counts(again), again.import_id) == ((0, 0, 4), None)
    assert [past.files for past in store.imports(class_id)] == [[("Fractions.csv", 4)]]


def test_undo_takes_back_regrades_and_newcomers(store, class_id):
    store.add(class_id, [QUIZ])
    import_id = store.add(class_id, [REGRADED, KAHOOT]).import_id
    store.undo(class_id, import_id)
    assert rows(store.load(class_id)) == rows(merge([QUIZ]))
    assert list(store.load(class_id).roster.index) == ["Al", "Bo"]
    with pytest.raises(StoreError, match="already been undone"):
        store.undo(class_id, import_id)


def test_undoing_an_older_import_leaves_the_newer_whole(store, class_id):
    first = store.add(class_id, [QUIZ]).import_id
    store.add(class_id, [REGRADED])
    store.undo(class_id, first)
    assert rows(store.load(class_id)) == rows(merge([REGRADED]))


def test_an_import_past_the_limit_adds_none_of_its_files(store, class_id, monkeypatch):
    monkeypatch.setattr(results, "MAX_ANSWERS", 4)
    with pytest.raises(LogError, match="at most 4"):
        store.add(class_id, [QUIZ, KAHOOT])
    with pytest.raises(LogError, match="at most 4"):
        store.add_as_class("9C", [QUIZ, KAHOOT])
    assert store.load(class_id).answers.empty
    assert len(store.classes()) == 1


@pytest.mark.parametrize(
    ("placement", "answers", "questions"),
    [
        (Placement(1), 5, 2),
        (Placement(retakes=1, title="Again"), 9, 2),
        (Placement(title="Mine"), 9, 4),
    ],
    ids=["newer export", "retake", "new quiz"],
)
def test_the_teacher_says_what_a_file_is(store, class_id, placement, answers, questions):
    store.add(class_id, [grid("Fractions", {"Al": "10", "Bo": "01"})])
    later = grid("Fractions (1)", {"Al": "11", "Bo": "01", "Cy": "1-"})
    store.add(class_id, [later], [Corrections(placement)])
    log = store.load(class_id)
    assert (len(log.answers), log.answers["question"].nunique()) == (answers, questions)


def test_a_file_that_may_be_a_regrade_is_not_saved_on_a_guess(store, class_id):
    store.add(class_id, [grid("A", {"Al": "10", "Bo": "01"})])
    with pytest.raises(LogError, match="regraded or new results"):
        store.add(class_id, [grid("A", {"Al": "11", "Bo": "01"})])
    assert len(store.imports(class_id)) == 1


def test_a_date_that_reads_either_way_is_not_saved_on_a_guess(store, class_id):
    text = "student,question,correct,time\nAl,p,1,03/04/2026"
    with pytest.raises(LogError, match="day first or the month first"):
        store.add(class_id, [read_file(io.StringIO(text))])
    store.add(class_id, [read_file(io.StringIO(text), Choices(day_first=False))])
    assert rows(store.load(class_id), "time") == [(pd.Timestamp("2026-03-04"),)]


def test_a_renamed_quiz_keeps_its_skills_and_takes_its_regrades(store, class_id):
    store.add(class_id, [QUIZ, KAHOOT])
    store.set_skills(class_id, {"Fractions: Q2": "Halves"})
    store.rename_quiz(class_id, "Fractions", " Week  1")
    assert store.quizzes(class_id) == ["Week 1", "Kahoot"]
    assert counts(store.add(class_id, [REGRADED])) == (1, 1, 3)
    assert dict(rows(store.load(class_id), "question", "skill"))["Week 1: Q2"] == "Halves"
    with pytest.raises(StoreError, match="already has a quiz"):
        store.rename_quiz(class_id, "Week 1", "Kahoot")


def test_the_teacher_says_who_is_who(store, class_id):
    store.add(class_id, [QUIZ])
    later = grid("Ratio", {"Al": "1", "Bobby": "0"})
    store.add(class_id, [later], [Corrections(students={"Al": None, "Bobby": "Bo"})])
    assert rows(store.load(class_id), "student")[4:] == [("Al (2)",), ("Bo",)]
    assert store.add(class_id, [later]).new == 0


def test_a_merge_lasts_into_later_imports_and_can_be_taken_back(store, class_id):
    store.add(class_id, [QUIZ, KAHOOT])
    store.merge_students(class_id, "al_the_best", "Al")
    store.add(class_id, [grid("Kahoot 2", {"AL_the_best": "1"}, layout="Kahoot")])
    assert list(store.load(class_id).roster.index) == ["Al", "Bo"]
    assert rows(store.load(class_id), "student").count(("Al",)) == 4
    assert store.merged_students(class_id) == [MergedStudent("al_the_best", "al_the_best", "Al")]
    store.unmerge_student(class_id, "al_the_best")
    assert rows(store.load(class_id), "student").count(("al_the_best",)) == 2


def test_merging_a_misspelt_name_counts_each_answer_once(store, class_id):
    for name in ("Ilza", "Ilsa"):
        marks = {name: "10", "Bo": "01", "Cy": "11", "Di": "00", "Ed": "10"}
        store.add(class_id, [grid("A", marks, SAT_AT)], [Corrections(students={name: None})])
    store.merge_students(class_id, "Ilza", "Ilsa")
    assert len(store.load(class_id).answers) == 10


def test_merges_chain_but_never_loop(store, class_id):
    store.add(class_id, [QUIZ])
    middle = store.add(class_id, [KAHOOT]).import_id
    store.merge_students(class_id, "Bo", "al_the_best")
    store.merge_students(class_id, "al_the_best", "Al")
    for student, into in [("Al", "Bo"), ("Al", "Al"), ("Al", "Nobody")]:
        with pytest.raises(StoreError):
            store.merge_students(class_id, student, into)
    store.undo(class_id, middle)
    assert list(store.load(class_id).roster.index) == ["Al"]


def test_what_the_teacher_added_survives_later_imports(store, class_id):
    store.add(class_id, [QUIZ])
    store.set_skills(class_id, {"Q1": " Halves ~~Thirds"})
    store.edit_students(class_id, {"Al": {"name": "Alma", "group": "Blue"}})
    store.judge_flag(class_id, "Al", "stuck", "seen", 2)
    store.add(class_id, [REGRADED, KAHOOT])
    log = store.load(class_id)
    assert dict(rows(log, "question", "skill")) == {
        "Fractions: Q1": "Halves~~Thirds",
        "Fractions: Q2": "",
        "Kahoot: Q1": "",
    }
    assert list(log.roster.loc["Al", ["name", "group"]]) == ["Alma", "Blue"]
    assert store.flag_verdicts(class_id) == [FlagVerdict("Al", "stuck", "seen", 2)]
    store.judge_flag(class_id, "Al", "stuck", None, 2)
    assert store.flag_verdicts(class_id) == []


def test_a_name_that_the_teacher_typed_is_recognised_in_later_files(store, class_id):
    store.add(class_id, [QUIZ])
    store.edit_students(class_id, {"Al": {"name": "Alma Brandt"}})
    later = grid("Ratio", {"Brandt, Alma": "1"})
    assert matches(store.preview(class_id, [later])) == {"Brandt, Alma": "Al"}


def test_nicknames_and_misspellings_are_offered_and_never_applied(store, class_id):
    names = ["Ilsa Varnholt", "Sam Lee", "Sam Oke", "Zoë Müller", "Tobin Okerlund"]
    store.add(class_id, [grid("A", dict.fromkeys(names, "1"))])
    players = ["ilsa_v", "Sam", "sam.oke7", "Zoe Muller", "Tobin Okerland", "xx"]
    summary = store.preview(class_id, [grid("B", dict.fromkeys(players, "1"))])
    offered = [[one.student for one in it.candidates] for it in summary.files[0].matches.values()]
    assert offered == [names[:1], names[1:3], names[2:3], names[3:4], names[4:], []]
    assert set(matches(summary).values()) == {None}


def test_a_pass_mark_set_with_an_import_goes_back_with_it(store, class_id):
    first = store.add(class_id, [QUIZ], pass_mark=0.5).import_id
    second = store.add(class_id, [KAHOOT], pass_mark=0.9).import_id
    store.undo(class_id, first)
    assert store.load(class_id).pass_mark == 0.9
    store.undo(class_id, second)
    assert store.load(class_id).pass_mark == 0.7
    third = store.add(class_id, [QUIZ], pass_mark=0.5).import_id
    store.set_pass_mark(class_id, 0.6)
    store.undo(class_id, third)
    assert store.load(class_id).pass_mark == 0.6
    assert len({first, second, third}) == 3


def test_a_skill_spelt_two_ways_is_one(store, class_id):
    for question, skill in (("p", "Fractions"), ("q", "fractions~~Ratio")):
        store.add(class_id, [imported([("Al", question, 1, None, skill)])])
    assert rows(store.load(class_id), "skill") == [("Fractions",), ("Fractions~~Ratio",)]


def test_each_attempt_is_a_row_that_names_the_imports_behind_it(store, class_id):
    first, second = (store.add(class_id, [file]).import_id for file in (QUIZ, REGRADED))
    with reading(store.path) as database:
        found = database.execute("SELECT score, added_by, changed_by FROM attempts").fetchall()
    assert found[:2] == [(1, first, first), (1, first, second)]
    assert found[4:] == [(1, second, second)]


def test_opening_a_class_reads_none_of_its_files(store, class_id):
    store.add(class_id, [QUIZ, REGRADED])
    before = rows(store.load(class_id))
    with writing(store.path) as database:
        database.execute("DROP TABLE files")
    assert rows(store.load(class_id)) == before


def test_tags_for_questions_that_have_changed_are_refused_whole(store, class_id):
    store.add(class_id, [QUIZ])
    with pytest.raises(StoreError, match="questions have changed"):
        store.set_skills(class_id, {"Q1": "Halves", "Q9": "Thirds"})
    assert set(store.load(class_id).answers["skill"]) == {""}


def test_the_pass_mark_changes_without_importing_again(store, class_id):
    store.add(class_id, [imported([("Al", "p", 0.5)])])
    assert rows(store.load(class_id), "correct") == [(0,)]
    store.set_pass_mark(class_id, 0.5)
    assert rows(store.load(class_id), "correct") == [(1,)]


def test_a_deleted_class_is_no_longer_context(store, class_id):
    other = store.create_class("9C").id
    store.set_context_classes(class_id, [class_id, other, 99])
    assert store.context_classes(class_id) == [other]
    store.delete_class(other)
    assert store.context_classes(class_id) == []


def test_every_write_gives_a_new_revision(store, class_id):
    writes = [
        lambda: store.add(class_id, [QUIZ, KAHOOT]),
        lambda: store.rename_class(class_id, "9C"),
        lambda: store.set_pass_mark(class_id, 0.5),
        lambda: store.set_skills(class_id, {"Kahoot: Q1": "a"}),
        lambda: store.edit_students(class_id, {"Al": {"section": "1"}}),
        lambda: store.merge_students(class_id, "Bo", "Al"),
        lambda: store.unmerge_student(class_id, "Bo"),
        lambda: store.judge_flag(class_id, "Al", "stuck", "wrong", 1),
        lambda: store.erase_student(class_id, "Bo"),
        lambda: store.undo(class_id, 1),
    ]
    revisions = {store.classes()[0].revision}
    for write in writes:
        write()
        revisions.add(store.classes()[0].revision)
    assert len(revisions) == 1 + len(writes)
