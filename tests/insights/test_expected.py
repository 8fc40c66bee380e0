import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import livekt_core as lk
from livekt_core.models.builtin import BuiltinModel
from tests.models.small_classes import answer_lists, log_of, quiz, responses, same, scores


def in_few_passes():
    model = BuiltinModel()
    model.answers_in_a_moment = 0
    return model


@settings(max_examples=25)
@given(answer_lists, st.data(), st.sampled_from(["livekt", in_few_passes(), "percent-correct"]))
def test_changing_an_answer_never_changes_its_own_chance(answers, data, model):
    row = data.draw(st.integers(0, len(answers) - 1))
    changed = [*answers]
    changed[row] = (*answers[row][:3], data.draw(scores), data.draw(responses))
    before, after = (
        lk.expected(log_of(*some), model)["p_correct"][row] for some in (answers, changed)
    )
    assert after == pytest.approx(before, abs=1e-6)


def test_on_one_quiz_each_answer_is_hidden_alone_and_has_the_same_neighbours():
    log = quiz(students=30, questions=16)
    found = lk.expected(log)
    assert found.drop(columns="p_correct").equals(log.answers)
    for row in (0, 77, 479):
        query, hidden = log.answers.iloc[[row]], log.hiding([row])
        assert [found["p_correct"][row]] == same(lk.predict(hidden, query)["p_correct"].tolist())
        student, question = query[["student", "question"]].iloc[0]
        listed = lk.neighbours(log, student, question, hide_answer=True)
        assert listed.equals(lk.neighbours(hidden, student, question))


def test_a_retry_is_hidden_with_the_try_before_it_but_may_see_that_one():
    def chances(*tries):
        log = log_of(*quiz().answers[["student", "question", "skill", "score"]].to_numpy(), *tries)
        return lk.expected(log)["p_correct"].tail(len(tries)).tolist()

    missed, solved = (("s0", "hard", "", right) for right in (0, 1))
    assert chances(missed, solved)[0] == pytest.approx(chances(missed)[0], abs=1e-6)
    assert chances(missed, solved)[1] < chances(solved, solved)[1]


@pytest.mark.parametrize("model", ["livekt", in_few_passes()])
def test_a_strong_students_slip_on_an_easy_question_is_the_biggest_surprise(model):
    log = log_of(
        *(
            (f"s{s}", f"q{q}", "", s + 2 >= q and (s, q) != (11, 1))
            for q in range(12)
            for s in range(12)
        )
    )
    found = lk.expected(log, model)
    surprise = found.loc[(found["p_correct"] - found["correct"]).abs().idxmax()]
    assert (surprise["student"], surprise["question"]) == ("s11", "q1")
    assert surprise["p_correct"] > 0.85


def test_a_log_without_answers_has_no_chances():
    assert lk.expected(log_of())["p_correct"].tolist() == []
