"""Whom the built-in model listens to, and why."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.models import load_model
from livekt_core.models.builtin import network
from tests.models.small_classes import (
    ANSWER,
    answer_lists,
    log_of,
    queries_of,
    query_lists,
    quiz,
    responses,
    same,
    scores,
    with_answers,
)


@pytest.fixture(scope="module")
def model():
    return load_model("livekt")


@pytest.fixture
def shares(model):
    return lambda log, *query: model.read(log).attention(queries_of(query))[0].classmates


def test_what_is_reported_is_what_the_forward_pass_used(model):
    reading, query = model.read(quiz()), queries_of(("s0", "q2", "k2"))
    rows, seen = model.network.across_classmates, {}
    with (
        rows.combine.register_forward_pre_hook(lambda _, inputs: seen.update(heard=inputs[0])),
        model.network.along_history.register_forward_hook(lambda *a: seen.update(along=a[2][1])),
    ):
        reading.predict(query)

    # The first two things that the query hears are the neighbours' vote, and their whole weight.
    (reported,) = reading.attention(query)
    first_tries = reading.log.answers.query("question == 'q2'").set_index("student")["correct"]
    vote = (reported.classmates * (2 * first_tries - 1)).sum()
    assert seen["heard"][0, :2].tolist() == same([vote, reported.classmates.sum()])
    assert reported.own_answers.tolist() == same(seen["along"][0].mean(dim=0).tolist())


def test_it_names_classmates_and_the_students_own_answers(model):
    log = quiz()
    (attention,) = model.read(log).attention(queries_of(("s3", "q0", "k0")))
    assert set(attention.classmates.index) == {f"s{n}" for n in range(8)} - {"s3"}
    assert set(attention.own_answers.index) == set(log.answers.query("student == 's3'").index)
    assert 0 < attention.classmates.sum() < 1
    assert 0 < attention.own_answers.sum() < 1


@settings(max_examples=60)
@given(answer_lists, query_lists, st.data())
def test_a_classmates_answer_to_the_question_never_sets_their_weight(
    shares, answers, queries, data
):
    student, question, _ = query = queries[0]
    changed = [
        (*answer[:3], data.draw(scores), data.draw(responses))
        if answer[1] == question and answer[0] != student
        else answer
        for answer in answers
    ]
    assert shares(log_of(*changed), *query).equals(shares(log_of(*answers), *query))


def test_nor_does_it_in_a_class_too_large_to_hear_whole(shares):
    log = quiz(students=200, questions=10)
    flipped = log.answers[ANSWER].copy()
    flipped.loc[flipped["question"] == "q4", "score"] = 1 - flipped["score"]
    assert shares(log_of(*flipped.to_numpy()), "s7", "q4", "k1").equals(
        shares(log, "s7", "q4", "k1")
    )


@pytest.mark.parametrize("size", [20, 400])
def test_it_finds_the_few_who_have_tried_the_question(shares, size):
    log = with_answers(quiz(size), ("s4", "new", "k0", 0), ("s9", "new", "k0", 0))
    found = shares(log, "s1", "new", "k0")
    assert set(found.nlargest(2).index) == {"s4", "s9"}
    assert found.index.is_unique


@pytest.mark.parametrize(("size", "student", "twin"), [(30, 0, 29), (400, 3, 250), (1000, 999, 0)])
def test_a_twin_is_the_nearest_wherever_they_sit(shares, size, student, twin):
    marks = quiz(size, 31).answers["score"].to_numpy(copy=True).reshape(31, size)
    marks[:, student] = marks[:, twin] = np.arange(31) % 3 > 0
    rows = [(f"s{s}", f"q{q}", "", mark) for (q, s), mark in np.ndenumerate(marks)]
    del rows[30 * size + student]
    assert shares(log_of(*rows), f"s{student}", "q30", "").idxmax() == f"s{twin}"


def test_it_prefers_classmates_who_answer_alike(model, shares):
    log = log_of(
        *(
            (f"s{s}", f"q{q}", "", s % 2 == q % 2)
            for q in range(25)
            for s in range(16)
            if (s, q) != (0, 24)
        )
    )
    closest = shares(log, "s0", "q24", "").nlargest(5).index
    assert all(int(student[1:]) % 2 == 0 for student in closest)
    assert model.read(log).predict(queries_of(("s0", "q24", "")))[0] > 0.7


@pytest.mark.parametrize("size", [12, 90])
def test_sharing_a_wrong_option_brings_a_classmate_nearer(shares, size):
    """Everyone misses the same questions. Only two pupils, in either case, choose as s0 does."""
    option = {0: "B", 5: "b", size - 1: "B"}
    log = log_of(
        *(
            (f"s{s}", f"q{q}", "", q % 2, "A" if q % 2 else option.get(s, "C"))
            for q in range(9)
            for s in range(size)
        )
    )
    found = shares(log, "s0", "q8", "").sort_values(ascending=False)
    assert set(found.index[:2]) == {"s5", f"s{size - 1}"}
    assert found.iloc[1] > 1.5 * found.iloc[2]


def test_like_part_marks_bring_a_classmate_nearer(shares):
    levels = {"ana": 0.95, "bo": 0.15, "cy": 0.9, "di": 0.5}
    log = log_of(*((who, f"q{q}", "", score) for q in range(5) for who, score in levels.items()))
    assert shares(log, "ana", "q4", "").nlargest(3).index.tolist() == ["cy", "di", "bo"]


@pytest.mark.parametrize("others", [0, 300])
def test_on_an_untried_question_it_hears_like_pupils_with_a_record_on_the_skill(shares, others):
    def sat(student, skill, marks):
        return [(student, f"{skill}{n}", skill, int(mark)) for n, mark in enumerate(marks)]

    log = log_of(
        *(answer for n in range(others) for answer in sat(f"s{n}", "shape", "1111")),
        *sat("ana", "shape", "1111") + sat("ana", "sums", "111101"),
        *sat("like", "shape", "1110") + sat("like", "sums", "111101"),
        *sat("unlike", "shape", "0000") + sat("unlike", "sums", "000010"),
        *sat("absent", "shape", "1111"),
    )
    assert shares(log, "ana", "new", "sums").nlargest(9).index.tolist() == ["like", "unlike"]


def test_where_no_classmate_was_heard_there_are_no_neighbours(shares):
    assert shares(log_of(("a", "q", "", 1)), "a", "q", "").empty
    assert shares(quiz(), "s0", "new", "a skill that nobody has met").empty
    assert shares(quiz(50), "s0", "new", "a skill that nobody has met").empty
    assert shares(log_of(), "a", "q", "").empty


def test_evidence_on_a_question_arrives_through_it(model, monkeypatch):
    def gap():
        untagged = log_of(*quiz(20, 20).answers[ANSWER].assign(skill="").to_numpy())
        easy, hard = (
            model.read(
                with_answers(untagged, *((f"s{s}", "new", "", right) for s in range(1, 13)))
            ).predict(queries_of(("s0", "new", "")))[0]
            for right in (1, 0)
        )
        return easy - hard

    heard = gap()
    score = network.Likeness.forward
    monkeypatch.setattr(network.Likeness, "forward", lambda *inputs: score(*inputs) - 1e4)
    assert heard > 0.4
    assert abs(gap()) < heard / 8
