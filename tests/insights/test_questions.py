import numpy as np
import pytest

from livekt_core.insights.questions import question_report, repeats, to_go_over
from tests.insights.helpers import log_of, run_of
from tests.insights.weeks import sample, sample_table


def test_difficulty_counts_first_tries_only():
    log = log_of([("a", "q", "", 0), ("a", "q", "", 1), ("a", "q", "", 1), ("b", "q", "", 1)])
    assert question_report(log).loc["q", ["students", "right"]].tolist() == [2, pytest.approx(0.5)]


def test_a_handful_of_students_is_not_split_into_thirds():
    assert np.isnan(
        question_report(log_of([*run_of("a", "1110"), *run_of("b", "0001")]))["strong"]
    ).all()


def test_what_to_go_over_can_be_recounted():
    classroom, table = sample(), sample_table()
    quiz = classroom.quizzes[2]
    found = to_go_over(classroom.log, quiz.tries)
    assert len(found) == 3
    for one in found:
        rows = table[(table["quiz"] == quiz.title) & (table["wording"] == one.wording)]
        wrong = rows[rows["correct"] == 0].groupby("response")["student"].agg(sorted)
        assert (one.record, one.answer) == ((rows["correct"].sum(), len(rows)), rows["key"].iloc[0])
        assert {it.response: sorted(it.students) for it in one.wrong} == wrong.to_dict()
        assert len(one.wrong[0].students) == wrong.map(len).max()


def test_before_and_after_counts_only_those_who_answered_both_times():
    classroom, table = sample(), sample_table()
    found = repeats(classroom.log, classroom.quizzes)
    assert len(found) == 5
    for one in found:
        marks = (
            table[table["wording"] == one.wording]
            .pivot(index="student", columns="quiz", values="correct")
            .dropna()
        )
        assert [one.before, one.after] == [(marks[quiz].sum(), len(marks)) for quiz in one.quizzes]
        assert sorted(one.still_wrong) == list(marks.index[marks.sum(axis=1) == 0])
