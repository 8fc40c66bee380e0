"""A tool's ids and times settle what a newer export repeats, whatever its marks."""

from zoneinfo import ZoneInfo

import pytest

from livekt_core import clock
from livekt_core.errors import ChoiceNeededError
from livekt_core.gradebook.placing import Corrections
from livekt_core.importing.combining import merge
from livekt_core.store import Store
from tests.gradebook.files import forms, imported, read, rows

HALF, ROUND = "What is half of 28?", "Round 6.48 to one decimal place"
MARKS = {"Ana Ruiz": "10", "Bo Li": "01", "Cy Marsh": "11"}


def canvas_gradebook(name, test, *marks):
    pupils = [f"P{n} Adler,{6200 + n},1.00,{mark}" for n, mark in enumerate(marks)]
    lines = [f"Student,ID,Warm-up (8801),{test} (8802)", "Points Possible,,1.00,10.00", *pupils]
    return read("\n".join(lines), name)


def canvas_quiz(*attempts):
    lines = [f"Ana Ruiz,4071,{number},x,{mark},0,0,0" for number, mark in attempts]
    header = "name,id,attempt,70411: What is half of 28?,1.0,n correct,n incorrect,score"
    return read("\n".join([header, "Bo Li,4072,1,14,1,1,0,1", *lines]), f"{len(lines)}.csv")


def in_zone(monkeypatch, zone):
    monkeypatch.setattr(clock, "local_zone", lambda: ZoneInfo(zone))


def test_a_regraded_and_renamed_canvas_assignment_is_not_doubled():
    first = canvas_gradebook("2026-03-09_Grades.csv", "Ratio test", 7, 5, 2)
    later = canvas_gradebook("2026-03-16_Grades.csv", "Proportion", 1, 9, 8)
    log = merge([first, later])
    assert sorted(log.answers["score"]) == [0.1, 0.8, 0.9, 1, 1, 1]
    assert len(log.questions) == 2


def test_canvas_attempts_go_by_their_numbers():
    log = merge([canvas_quiz((1, 0)), canvas_quiz((2, 0), (1, 1))])
    assert sorted(rows(log, "student", "score")) == [("4071", 0), ("4071", 1), ("4072", 1)]
    assert len(merge([canvas_quiz((1, 0)), canvas_quiz((2, 0))]).answers) == 3


def test_the_same_submissions_with_every_mark_changed_are_a_regrade():
    flipped = {"Ana Ruiz": "01", "Bo Li": "10", "Cy Marsh": "00"}
    later = forms("renamed", [HALF, ROUND], flipped)
    assert rows(merge([forms("quiz", [HALF, ROUND], MARKS), later])) == rows(merge([later]))


def test_a_reworded_question_stays_the_same_question_until_it_is_split():
    store, reworded = Store(), "Round 6.48 to 1 d.p."
    saved, _ = store.add_as_class("8B", [forms("quiz", [HALF, ROUND], MARKS)])
    store.set_skills(saved.id, {ROUND: "Rounding"})
    before = store.load(saved.id)
    assert store.add(saved.id, [forms("quiz (1)", [HALF, reworded], MARKS)]).new == 0
    log = store.load(saved.id)
    assert log.answers.equals(before.answers)
    assert (log.identities, log.questions["wording"][ROUND]) == (before.identities, reworded)

    [identity] = store.joined_questions(saved.id)
    store.split_question(saved.id, identity)
    assert len(store.load(saved.id).answers) == 9
    store.join_questions(saved.id, reworded, ROUND)
    assert store.load(saved.id).answers.equals(before.answers)


def test_a_question_that_is_reworded_and_regraded_at_once_is_asked_about():
    store = Store()
    saved, _ = store.add_as_class("8B", [forms("quiz", [HALF, ROUND], MARKS)])
    later = forms("quiz", [HALF, "Give 6.48 to the nearest tenth"], {**MARKS, "Ana Ruiz": "11"})
    with pytest.raises(ChoiceNeededError, match="reworded, or another question"):
        store.add(saved.id, [later])
    for is_same, new in ((False, 3), (True, 0)):
        decided = Corrections(reworded={"Give 6.48 to the nearest tenth": is_same})
        assert store.preview(saved.id, [later], [decided]).new == new


def test_a_file_is_the_same_answers_in_london_and_in_paris(monkeypatch):
    store = Store()
    in_zone(monkeypatch, "Europe/London")
    saved, _ = store.add_as_class("8B", [forms("quiz", [HALF, ROUND], MARKS)])
    assert store.load(saved.id).answers["time"][0].hour == 11
    in_zone(monkeypatch, "Europe/Paris")
    assert store.load(saved.id).answers["time"][0].hour == 12
    later = forms("quiz", [HALF, ROUND], {**MARKS, "Di Oke": "00"})
    assert store.add(saved.id, [later]).new == 2


def test_times_that_are_all_an_hour_out_are_asked_about_and_then_hold_anywhere(monkeypatch):
    store = Store()
    in_zone(monkeypatch, "Europe/Paris")
    saved, _ = store.add_as_class("8B", [forms("quiz", [HALF, ROUND], MARKS, zone="")])
    later = forms("quiz", [HALF, ROUND], {**MARKS, "Di Oke": "00"})
    with pytest.raises(ChoiceNeededError, match="regraded or new results"):
        store.add(saved.id, [later])
    assert store.add(saved.id, [later], [Corrections(regraded=True)]).new == 2
    in_zone(monkeypatch, "Asia/Tokyo")
    store.unmerge_student(saved.id, "nobody")  # it recounts
    assert len(store.load(saved.id).answers) == 8


def test_a_whole_export_repeats_each_of_the_quizzes_that_it_spans():
    def sitting(title, *days):
        pupils = [("Al", 1), ("Bo", 2), ("Cy", 3)]
        answers = [
            (who, "Q1", day % 2, f"2026-03-0{day} 09:0{n}:30") for day in days for who, n in pupils
        ]
        return imported(answers, f"{title}.csv", title)

    parts = [sitting("first", 2), sitting("catch-up", 9)]
    assert rows(merge([*parts, sitting("all", 2, 9)])) == rows(merge(parts))


def test_a_resit_added_twice_leaves_the_first_sitting_alone():
    first, resit = forms("quiz", [HALF], {"Al": "0"}), forms("resit", [HALF], {"Al": "1"}, day=21)
    assert rows(merge([first, resit, resit]), "score") == [(0,), (1,)]


def test_a_canvas_question_in_two_quizzes_has_two_first_attempts():
    def quiz(month, mark):
        header = "name,id,submitted,attempt,70411: Half of 28?,1.0,n correct,n incorrect,score"
        al = f"Al Oke,4071,2026-{month}-14 09:00:11 UTC,1,x,{mark},0,1,0"
        bo = f"Bo Li,4072,2026-{month}-14 09:01:11 UTC,1,y,1,1,0,1"
        return read("\n".join([header, al, bo]), f"{month}.csv")

    assert len(merge([quiz("03", 0), quiz("05", 1)]).answers) == 4


def test_an_old_file_takes_back_no_regrade_unless_the_teacher_says_so():
    old, new = (
        forms("quiz", [HALF, ROUND], MARKS),
        forms("quiz", [HALF, ROUND], {**MARKS, "Bo Li": "11"}),
    )
    assert rows(merge([old, new, old])) == rows(merge([new]))
    assert rows(merge([old, new, old], regraded=True)) == rows(merge([old]))


def test_a_name_corrected_in_a_newer_export_is_asked_about():
    marks = {"Ana Ruiz": "10", "Bo Li": "01", "Cy Marsh": "11"}
    later = {name.replace("Cy Marsh", "Cyril Ma"): row for name, row in marks.items()}
    files = [forms("quiz", [HALF, ROUND], one) for one in (marks, later)]
    with pytest.raises(ChoiceNeededError, match="same answers, another name"):
        merge(files)
    assert len(merge(files, pupils={"Cyril Ma": "Cy Marsh"}).answers) == 6
    assert len(merge(files, pupils={"Cyril Ma": None}).answers) == 8
