import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.errors import LogError
from livekt_core.importing import ChoiceNeededError
from livekt_core.importing.merging import gradebook, merge
from tests.merging.files import grid, imported, random_marks, rows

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
    assert questions(grid("A", {"Al": "1"}), grid("B", {"Al": "1"})) == ["A: Q1", "B: Q1"]


@pytest.mark.parametrize("title", ["quiz", "quiz (1)", "Quiz - Copy"])
def test_a_later_export_updates_regrades_and_adds_latecomers(title):
    marks = {"Al": "1010", "Bo": "0110", "Cy": "1101", "Di": "0100", "Ed": "1011"}
    later = {**marks, "Al": "1110", "Fi": "00-1"}
    assert rows(merge([grid("quiz", marks), grid(title, later)])) == rows(merge([grid("q", later)]))


def test_a_whole_question_regraded_is_still_the_same_quiz():
    marks = random_marks(0, questions=5)
    later = {student: "1" + row[1:] for student, row in marks.items()}
    log = merge([grid("quiz", marks), grid("quiz", later)])
    assert rows(log) == rows(merge([grid("q", later)]))


def test_too_few_marks_to_tell_a_regrade_from_a_new_quiz_are_asked_about():
    files = [grid("quiz", MARKS), grid("quiz (1)", {**MARKS, "Al": "111"})]
    with pytest.raises(ChoiceNeededError, match="that quiz regraded or new results"):
        merge(files)
    assert rows(merge(files, regraded=True)) == rows(merge(files[1:]))
    assert len(merge(files, regraded=False).answers) == 18


@pytest.mark.parametrize("ease", [0, 2])
def test_a_short_quiz_never_silently_overwrites_last_weeks(ease):
    for week in range(40):
        files = [grid("quiz", random_marks(week + n, 10, 5, ease)) for n in (0, 1)]
        assert len(merge(files, regraded=False).answers) == 100


def test_a_renamed_export_is_known_by_its_answers():
    marks = random_marks(1)
    assert len(merge([grid("download", marks), grid("Fractions", marks)]).answers) == 300


@pytest.mark.parametrize("ease", [-1, 0, 2, 3])
def test_quizzes_that_share_a_file_name_do_not_overwrite_each_other(ease):
    files = [grid("quiz", random_marks(seed, ease=ease)) for seed in range(12)]
    assert len(merge(files).answers) == 12 * 300


def test_small_quizzes_that_share_a_file_name_do_not_either():
    assert questions(grid("quiz", MARKS), grid("quiz", OTHER_MARKS))[::3] == [
        "quiz: Q1",
        "quiz (2): Q1",
    ]


def test_equal_marks_at_other_times_are_another_quiz():
    files = [grid("quiz", MARKS, time) for time in (at("09:00"), at("14:00"))]
    assert len(questions(*files)) == 6


def test_two_easy_quizzes_are_not_taken_for_one():
    everyone = dict.fromkeys(random_marks(0), "11111")
    assert len(questions(grid("Monday", everyone), grid("Tuesday", everyone))) == 10


def test_another_groups_export_of_the_quiz_has_the_same_questions():
    assert questions(grid("quiz", MARKS), grid("quiz (1)", {"Di": "101"})) == ["Q1", "Q2", "Q3"]


def test_a_retake_of_worded_questions_adds_attempts():
    def kahoot(title, score):
        return imported([("Al", "What is half of ten?", score)], quiz=title)

    log = merge([kahoot("Monday", 0), kahoot("Friday", 1)])
    assert rows(log) == [("Al", "What is half of ten?", 0), ("Al", "What is half of ten?", 1)]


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
    assert len(merge([*weeks, weeks[1]]).answers) == 80
    assert rows(merge([*weeks, term])) == rows(merge([term]))


def test_files_without_times_follow_in_the_order_added():
    files = [
        grid("first", {"Al": "1"}),
        grid("timed", {"Al": "1"}, at("09:00")),
        grid("untimed", {"Al": "1"}),
        grid("later", {"Al": "1"}, at("10:00")),
        grid("earlier", {"Al": "1"}, at("08:00")),
    ]
    order = [question.removesuffix(": Q1") for question in questions(*files)]
    assert order == ["first", "earlier", "timed", "untimed", "later"]


def test_an_export_without_skills_keeps_the_earlier_ones():
    files = [imported([("Al", "p", 1, at("09:00"), skill)]) for skill in ("Ratio", "")]
    assert rows(merge(files), "skill") == [("Ratio",)]


def test_the_size_limit_counts_each_answer_once(monkeypatch):
    monkeypatch.setattr(gradebook, "MAX_ANSWERS", 10)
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
    assert rows(merge([early, whole])) == rows(merge([whole]))


@settings(max_examples=25)
@given(ANSWERS, st.integers(1, 12), st.integers(0, 11))
def test_overlapping_stretches_of_a_timed_log_make_the_whole(answers, end, start):
    answers = timed(answers)
    stretches = [imported(answers[min(start, end - 1) :] or answers, "b"), imported(answers[:end])]
    assert rows(merge(stretches)) == rows(merge([imported(answers)]))
