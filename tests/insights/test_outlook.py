from dataclasses import replace

import pandas as pd

from livekt_core.insights import outlook
from livekt_core.insights.classroom import Classroom
from tests.insights.helpers import by_student, log_of, run_of
from tests.insights.weeks import sample, weeks


def test_a_range_is_round_the_likely_score_and_says_what_is_unknown():
    classroom = Classroom(log_of(run_of("a", "10") + run_of("b", "01")), by_student(a=0.5, b=0.99))
    found = outlook.outlook(classroom, outlook.paper_on("Ratio"), pd.Index(["a", "b"]))
    assert found.scores.to_numpy().tolist() == [[5, 3, 7], [10, 10, 10]]
    assert (found.questions, found.known) == (10, 0)


def test_the_forecast_of_a_quiz_owes_nothing_to_its_results():
    classroom = sample()
    answers, quiz = classroom.as_tagged.answers.copy(), classroom.quizzes[3]
    answers.loc[quiz.tries.index[0] :, ["correct", "score"]] = 0
    other = Classroom(replace(classroom.as_tagged, answers=answers), classroom.model)
    reviews = outlook.review(classroom, quiz), outlook.review(other, other.quizzes[3])
    pd.testing.assert_frame_equal(*(one.outlook.scores for one in reviews))
    assert reviews[0].within > 0.6 * reviews[0].students > reviews[1].within
    assert outlook.review(classroom, classroom.quizzes[0]) is None


def test_the_range_of_a_student_who_has_fallen_reaches_their_recent_scores():
    classroom = weeks(ada=["1111111111", "1111111110", "0000010001", "0001000000"])
    forecast = outlook.outlook(classroom, outlook.paper_on("Rocks"), classroom.log.roster.index)
    assert forecast.scores["low"]["ada"] <= 1
    assert list(forecast.changed) == ["ada"]


def test_a_sections_forecast_sees_nothing_of_the_others_sitting():
    classroom = sample()
    quiz = classroom.quizzes[3]
    whole = outlook.review(classroom, quiz).outlook
    part = outlook.review(classroom, quiz, whole.scores.index[-5:]).outlook
    assert part.known == whole.known
    pd.testing.assert_frame_equal(part.scores, whole.scores[-5:])
