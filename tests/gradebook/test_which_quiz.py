from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.errors import LogError
from livekt_core.gradebook import results
from livekt_core.importing import ChoiceNeededError
from livekt_core.importing.combining import merge
from tests.gradebook.files import grid, imported, random_marks, rows

MARKS = {"Al": "101", "Bo": "011", "Cy": "110"}
OTHER_MARKS = {"Al": "011", "Bo": "110", "Cy": "100"}


def questions(*files):
    return list(merge(files).answers["question"].unique())


def at(clock):
    return f"2026-03-09 {clock}"


def test_one_file_keeps_its_labels_and_order():
    file = imported([("Bo", "Q2", 1, at("09:01")), ("Al", "Q1", 0.5), ("Al", "Q1", 1)], quiz="A")
    assert rows(merge([file])) == [("Bo", "Q2", 1), ("Al", "Q1", 0), ("Al", "Q1", 1)]
    assert "correct" not in file.answers


def test_the_pass_mark_decides_what_is_correct():
    file = imported([("Al", "a", 2.1 / 3), ("Al", "b", 0.69)])
    assert rows(merge([file], 0.7), "correct") == [(1,), (0,)]
    with pytest.raises(LogError, match="share of full marks"):
        merge([file], 70)


def test_q1_of_two_quizzes_is_two_questions():
    assert questions(grid("A", {"Al": "1"}), grid("B", {"Al": "0"})) == ["A: Q1", "B: Q1"]


@pytest.mark.parametrize("title", ["quiz", "quiz (1)", "Quiz - Copy"])
def test_marks_alone_never_settle_that_a_file_is_a_newer_export(title):
    marks = random_marks(0, questions=5)
    later = {student: "1" + row[1:] for student, row in marks.items()} | {"Late": "00-11"}
    files = [grid("quiz", marks), grid(title, later)]
    with pytest.raises(ChoiceNeededError, match=r"of 150 marks different.*regraded or new results"):
        merge(files)
    assert sorted(rows(merge(files, regraded=True))) == sorted(rows(merge(files[1:])))
    assert len(merge(files, regraded=False).answers) == 304


def test_much_the_same_marks_under_another_name_are_asked_about():
    marks = random_marks(0)
    later = {student: "111" + row[3:] for student, row in marks.items()}
    with pytest.raises(ChoiceNeededError, match="regraded or new results"):
        merge([grid("2026-03-09 marks", marks), grid("2026-03-16 marks", later)])


@pytest.mark.parametrize("ease", [-1, 0, 2])
def test_weekly_quizzes_with_names_of_their_own_need_no_question(ease):
    files = [grid(f"Week {seed}", random_marks(seed, ease=ease)) for seed in range(12)]
    assert len(merge(files).answers) == 12 * 300


@pytest.mark.parametrize("students", range(1, 7))
def test_a_small_groups_weekly_quiz_is_asked_about_unless_the_bytes_are_the_same(students):
    for week in range(15):
        files = [grid("quiz", random_marks(week + n, students, 4, ease=2)) for n in (0, 1)]
        if files[0].digest == files[1].digest:
            assert len(merge(files).answers) == 4 * students
        else:
            with pytest.raises(ChoiceNeededError):
                merge(files)
        assert len(merge(files, regraded=False).answers) == 8 * students


def test_a_renamed_export_is_known_by_its_bytes():
    marks = random_marks(1)
    assert len(merge([grid("download", marks), grid("Fractions", marks)]).answers) == 300


def test_quizzes_that_share_a_file_name_are_numbered():
    log = merge([grid("quiz", MARKS), grid("quiz", OTHER_MARKS)], regraded=False)
    assert list(log.questions.index[::3]) == ["quiz: Q1", "quiz (2): Q1"]


def test_equal_marks_at_other_times_are_another_quiz():
    files = [grid("quiz", MARKS, time) for time in (at("09:00"), at("14:00"))]
    assert len(questions(*files)) == 6


def test_two_easy_quizzes_are_not_taken_for_one():
    everyone = dict.fromkeys(random_marks(0), "11111")
    with pytest.raises(ChoiceNeededError):
        merge([grid("Monday", everyone), grid("Tuesday", everyone)])


def test_another_groups_export_of_the_quiz_has_the_same_questions():
    assert questions(grid("quiz", MARKS), grid("quiz (1)", {"Di": "101"})) == ["Q1", "Q2", "Q3"]


def test_a_retake_of_worded_questions_adds_attempts():
    def kahoot(title, score):
        return imported(
            [("Al", "What is half of ten?", score, f"2026-03-0{2 + score}")], quiz=title
        )

    log = merge([kahoot("Monday", 0), kahoot("Friday", 1)])
    assert rows(log) == [("Al", "What is half of ten?", 0), ("Al", "What is half of ten?", 1)]
    assert rows(log, "quiz") == [("Monday",), ("Friday",)]


def test_a_newer_export_keeps_real_attempts_and_takes_regrades():
    first = [("Al", "Q1", 0, at("09:00:10")), ("Bo", "Q1", 0, at("09:00:20"))]
    later = [first[0], ("Bo", "Q1", 1, at("09:00:20")), ("Al", "Q1", 0, at("10:00:00"))]
    log = merge([imported(first, quiz="quiz"), imported(later, quiz="quiz (1)")])
    assert rows(log) == [("Al", "Q1", 0), ("Bo", "Q1", 1), ("Al", "Q1", 0)]


def test_a_copy_that_lost_its_seconds_duplicates_nothing():
    def export(seconds):
        return imported([("Al", f"p{n}", n % 2, at(f"09:0{n}:{seconds}")) for n in range(4)])

    assert rows(merge([export("27"), export("00")])) == rows(merge([export("27")]))


def test_a_retry_seconds_later_in_another_file_stays():
    files = [imported([("Al", "p", 0, at(clock))]) for clock in ("09:00:00", "09:00:30")]
    assert len(merge(files).answers) == 2


def test_weekly_logs_without_times_add_up_and_the_terms_log_repeats_them():
    def practice(seed):
        return [("Al", "tables", int(mark)) for mark in random_marks(seed, 1, 40)["Pupil 0"]]

    weeks = [imported(practice(week), f"week {week}.csv") for week in (1, 2)]
    term = imported(practice(1) + practice(2) + practice(3), "term.csv")
    assert len(merge(weeks, regraded=False).answers) == 80
    assert rows(merge([*weeks, term], regraded=["term.csv"])) == rows(merge([term]))


def test_files_without_times_follow_in_the_order_added():
    files = [
        grid("first", {"Cy": "1"}),
        grid("timed", {"Al": "1"}, at("09:00")),
        grid("untimed", {"Bo": "1"}),
        grid("later", {"Al": "1"}, at("10:00")),
        grid("earlier", {"Al": "1"}, at("08:00")),
    ]
    order = [question.removesuffix(": Q1") for question in questions(*files)]
    assert order == ["first", "earlier", "timed", "untimed", "later"]


def test_an_export_without_skills_keeps_the_earlier_ones():
    files = [imported([("Al", "p", 1, at("09:00"), skill)]) for skill in ("Ratio", "")]
    assert rows(merge(files), "skill") == [("Ratio",)]


def test_the_size_limit_counts_each_answer_once(monkeypatch):
    monkeypatch.setattr(results, "MAX_ANSWERS", 10)
    assert len(merge([grid("A", MARKS)] * 2).answers) == 9
    with pytest.raises(LogError, match="18 answers, and a class holds at most 10"):
        merge([grid("A", MARKS), grid("B", OTHER_MARKS)])


ANSWERS = st.lists(
    st.tuples(st.sampled_from(["Al", "Bo", "7"]), st.sampled_from("pq"), st.sampled_from([0, 1])),
    min_size=1,
    max_size=12,
)


def timed(answers):
    return [(*answer, at(f"09:00:{10 + second}")) for second, answer in enumerate(answers)]


@settings(max_examples=25)
@given(ANSWERS, st.sampled_from([None, "quiz"]), st.booleans())
def test_adding_a_file_again_changes_nothing(answers, quiz, has_times):
    file = imported(timed(answers) if has_times else answers, quiz=quiz)
    pd.testing.assert_frame_equal(merge([file, file]).answers, merge([file]).answers)


@settings(max_examples=25)
@given(ANSWERS, st.sampled_from([None, "quiz"]), st.booleans(), st.integers(1, 12))
def test_a_log_that_has_grown_replaces_its_beginning(answers, quiz, has_times, count):
    answers = timed(answers) if has_times else answers
    early, whole = imported(answers[:count], quiz=quiz), imported(answers, quiz=quiz)
    assert rows(merge([early, whole], regraded=None if has_times else True)) == rows(merge([whole]))


@settings(max_examples=25)
@given(ANSWERS, st.integers(1, 12), st.integers(0, 11))
def test_overlapping_stretches_of_a_timed_log_make_the_whole(answers, end, start):
    answers = timed(answers)
    stretches = [imported(answers[min(start, end - 1) :] or answers, "b"), imported(answers[:end])]
    assert rows(merge(stretches)) == rows(merge([imported(answers)]))


def test_tidied_headings_are_asked_about_and_not_doubled():
    first = grid("Week 1", random_marks(0, 12, 5, ease=1))
    tidied = first.answers.assign(question=first.answers["question"].str.replace("Q", "Question "))
    files = [first, replace(first, answers=tidied, digest="other")]
    with pytest.raises(ChoiceNeededError):
        merge(files)
    assert rows(merge(files, regraded=True)) == rows(merge([first]))


def test_a_longer_name_is_asked_about_unless_it_only_counts_on():
    with pytest.raises(ChoiceNeededError):
        merge([grid("Ratio", MARKS), grid("Ratio v2", OTHER_MARKS)])
    assert len(merge([grid("Ratio", MARKS), grid("Ratio 2", OTHER_MARKS)]).answers) == 18
