import io

from livekt_core import read_log
from livekt_core.insights import lesson, sentences
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.insights.quizzes import markbook, quizzes_of
from tests.insights.weeks import USUAL, weeks


def only_quiz(text):
    log = read_log(io.StringIO(text))
    [quiz] = quizzes_of(log)
    return log, quiz


def test_the_markbook_weighs_each_question_by_its_marks():
    log, quiz = only_quiz("Pupil,Q1 /4,Q2 /6,Q3 /2,Q4 /10\nAnn,4,6,2,9\nEve,4,3,1,4")
    assert markbook([quiz], log.roster.index).iloc[:, 0].tolist() == [21 / 22, 12 / 22]
    assert sentences.score(quiz, "Eve") == "12 of 22 marks"


def test_questions_left_blank_do_not_make_a_perfect_score():
    log, quiz = only_quiz("Pupil,Q1,Q2,Q3,Q4\nAbe,1,,,\nBea,1,0,1,0\nCy,0,1,1,1\nDi,1,1,0,1")
    assert markbook([quiz], log.roster.index).iloc[0, 0] == 0.25
    slip = lesson.slips(log, quiz)[0]
    assert (sentences.score(quiz, "Abe"), slip.blank, len(slip.retries)) == ("1 of 4", 3, 3)


def test_students_with_their_own_questions_are_scored_on_those():
    _, quiz = only_quiz("student,question,correct\na,x,1\na,y,1\nb,y,0\nb,z,1")
    assert [sentences.score(quiz, student) for student in "ab"] == ["2 of 2", "1 of 2"]


def test_absentees_are_listed_even_if_they_are_most_of_the_class():
    _, quiz = only_quiz("Pupil,Q1,Q2\nAbe,1,0\nBea,abs,abs\nCy,abs,abs")
    assert quiz.absentees == ("Bea", "Cy")


def test_one_students_catch_up_does_not_take_over_the_class():
    alone = {f"s{n}": [USUAL, USUAL, None] for n in range(10)}
    classroom = weeks(cleo=[USUAL, USUAL, "0000"], **alone)
    assert classroom.latest_quiz.title == "Week 2 Forces"
    assert (classroom.quizzes[-1].absentees, classroom.news) == ((), [])
    assert set(classroom.next_steps["question"]) == {NEW_QUESTION}
    starter = lesson.starter(classroom.log, classroom.quizzes)
    assert starter
    assert not any("Acids" in one.question for one in starter)
