import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from livekt_core.models import load_model
from livekt_core.models.tabular.baselines import BestLR
from livekt_core.models.tabular.encodings import AnswerRows, StudentRows
from livekt_core.models.tabular.timeline import Timeline
from tests.models.small_classes import log_of, queries_of, quiz

answer = st.tuples(
    st.sampled_from("abc"),
    st.sampled_from("wxyz"),
    st.sampled_from(["", "k", "k~~l"]),
    st.booleans(),
)


def query_rows(encoding, log, queries):
    timeline = Timeline(log.answers, queries)
    return encoding.features(timeline, np.flatnonzero(~timeline.answered))


def test_the_papers_rows_are_aligned_right_and_leave_test_students_out():
    log = log_of(
        ("ann", "9", "k", 1),
        ("bob", "10", "", 0),
        ("cat", "9", "k", 0),
        ("ann", "10", "", 0),
        ("bob", "9", "k", 1),
        ("cat", "10", "", 1),
        ("ann", "12", "m", 1),
    )
    encoding = StudentRows(3, frozenset({"cat"}))
    rows = encoding.context(log.answers)

    assert rows.tolist() == [4, 6]
    assert_array_equal(
        encoding.features(Timeline(log.answers), rows),
        # q1  q2 q3  s1   s2   s3  c1  c2
        [[nan, 3, 1, nan, nan, 3, nan, 0], [1, 3, 5, 3, nan, 5, 1, 0]],
    )
    unseen = query_rows(encoding, log, queries_of(("cat", "11", "m")))
    assert_array_equal(unseen, [[1, 3, 4, 3, nan, 5, 0, 1]])


@pytest.mark.parametrize("encoding", [AnswerRows(), BestLR.encoding], ids=["answers", "best-lr"])
@settings(max_examples=25)
@given(answers=st.lists(answer, min_size=1, max_size=12), data=st.data())
def test_an_answers_row_is_what_a_query_would_have_been_just_before_it(encoding, answers, data):
    log, row = log_of(*answers), data.draw(st.integers(0, len(answers) - 1))
    in_hindsight = encoding.features(Timeline(log.answers), np.array([row]))
    assert_allclose(
        query_rows(encoding, log.first(row), log.answers[row : row + 1]), in_hindsight, atol=1e-12
    )


@pytest.mark.parametrize("encoding", [AnswerRows(), StudentRows(3)], ids=["answers", "students"])
@settings(max_examples=25)
@given(answers=st.lists(answer, max_size=8), asked=st.lists(answer, min_size=2, max_size=4))
def test_a_querys_row_ignores_other_queries(encoding, answers, asked):
    log, queries = log_of(*answers), log_of(*asked).answers
    alone = query_rows(encoding, log, queries.tail(1))
    assert_allclose(query_rows(encoding, log, queries)[-1:], alone, atol=1e-12)


def test_rows_for_a_class_do_not_depend_on_what_things_are_called():
    answers = quiz().answers
    renamed = answers.replace({"s0": "zoe", "q0": "zz", "k0": "z"})
    rows = np.arange(len(answers))
    assert_array_equal(
        *(AnswerRows().features(Timeline(table), rows) for table in (answers, renamed))
    )


def test_a_capped_context_keeps_recent_answers_and_those_at_a_stragglers_next_step():
    ahead = quiz(students=4, questions=30).answers[["student", "question", "skill", "correct"]]
    answers = log_of(("late", "q3", "k0", 1), *ahead.to_numpy()).answers

    kept = answers.iloc[AnswerRows(most_rows=24).context(answers)]

    assert len(kept) == 24
    assert "late" in set(kept["student"])
    assert kept["question"].value_counts()[["q4", "q29", "q28", "q27"]].tolist() == [4, 4, 4, 4]


@pytest.mark.parametrize("name", ["best-lr", "lr", "gbm"])
@pytest.mark.parametrize("answers", [[], [("a", "q", "", 1), ("b", "q", "", 1)]])
def test_baselines_cope_with_empty_and_all_right_classes(name, answers):
    model, query = load_model(name), queries_of(("a", "r", "k"))
    for encoded in (model, model.as_in_paper(5)):
        assert 0 < encoded.read(log_of(*answers)).predict(query)[0] < 1


def test_a_replay_is_blind_to_later_answers_but_not_to_the_latest():
    log, changed = quiz(students=2, questions=60), 61
    answers = log.answers.copy()
    answers.loc[changed, "correct"] = 1 - answers.loc[changed, "correct"]

    before, after = (load_model("best-lr").replay(each) for each in (log, type(log)(answers)))

    assert_array_equal(before[: changed + 1], after[: changed + 1])
    assert before[changed + 2] != after[changed + 2]


@settings(max_examples=40)
@given(st.lists(answer, max_size=25))
def test_a_fading_tally_weighs_each_earlier_answer_by_how_many_came_after_it(answers):
    queries = [("a", "w", ""), ("new", "w", ""), ("a", "x", "")]
    timeline = Timeline(log_of(*answers).answers, queries_of(*queries))
    found = np.transpose(timeline.fading_tally(0.8, timeline.student, timeline.question))
    for row, step in enumerate([*answers, *queries]):
        earlier = np.array([one[3] for one in answers[:row] if one[:2] == step[:2]])
        weights = 0.8 ** np.arange(len(earlier))[::-1]
        assert_allclose(found[row], [weights @ earlier, weights.sum()], atol=1e-9)
