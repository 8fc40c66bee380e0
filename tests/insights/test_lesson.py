from livekt_core import expected
from livekt_core.insights import lesson, sentences
from livekt_core.insights.surprises import surprises
from tests.insights.weeks import sample, sample_table


def test_the_starter_has_five_missed_questions_and_none_with_a_doubted_key():
    classroom = sample()
    questions = lesson.starter(classroom.log, classroom.sound_quizzes)
    assert len({one.wording for one in questions}) == 5
    assert all(one.record.share < 0.8 and one.answer for one in questions)
    assert classroom.suspect_questions[0] not in {one.question for one in questions}


def test_each_slip_has_only_that_students_own_misses():
    classroom, table = sample(), sample_table()
    quiz = classroom.quizzes[0]
    slips = lesson.slips(classroom.log, quiz)
    assert len(slips) == 28
    for slip in slips:
        own = table[(table["quiz"] == quiz.title) & (table["student"] == slip.student)]
        misses = set(
            own.loc[own["correct"] == 0, ["wording", "response", "key"]].itertuples(index=False)
        )
        assert sentences.score(quiz, slip.student) == f"{own['correct'].sum()} of {len(own)}"
        assert len(misses & {(it.wording, it.response, it.answer) for it in slip.retries}) == min(
            3, len(misses)
        )


def test_surprises_are_those_of_expected():
    classroom = sample()
    cells = expected(classroom.log).set_index(["student", "question"])
    odds = (cells["correct"] - cells["p_correct"]).abs()
    found = {
        (it.student, it.question) for quiz in classroom.quizzes for it in surprises(classroom, quiz)
    }
    sure = {cell for cell in odds.index[odds > 0.92] if cell[1] not in classroom.suspect_questions}
    assert sure
    assert sure <= found <= set(odds.index[odds > 0.86])
