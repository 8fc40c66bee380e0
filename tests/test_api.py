import subprocess
import sys

import pandas as pd
import pytest

import livekt_core as lk
from livekt_core.insights.next_step import NEW_QUESTION, next_steps
from tests.models.small_classes import log_of, queries_of, quiz


def chance(log, *query):
    return lk.predict(log, queries_of(query))["p_correct"].item()


class TestPredict:
    def test_queries_keep_their_order_index_and_other_columns(self):
        queries = pd.DataFrame(
            {"student": ["s2", "new", "s0"], "question": ["q1", "q1", "new"], "note": [1, 2, 3]},
            index=[9, 9, 4],
        )
        result = lk.predict(quiz(), queries)
        pd.testing.assert_frame_equal(result.drop(columns="p_correct"), queries)
        assert result["p_correct"].iloc[0] == pytest.approx(chance(quiz(), "s2", "q1", "k1"))

    def test_ids_may_be_numbers(self):
        log = log_of(("1", "7", "3", 1), ("2", "7", "3", 0))
        numbers = pd.DataFrame({"student": [1, 2], "question": [7, 7], "skill": [3, None]})
        texts = queries_of(("1", "7", "3"), ("2", "7", "3"))
        assert lk.predict(log, numbers)["p_correct"].equals(lk.predict(log, texts)["p_correct"])

    def test_case_and_spaces_matter_no_more_than_in_a_file(self):
        assert chance(quiz(), " S1 ", "Q2", "K2 ~~ k0") == chance(quiz(), "s1", "q2", "k2~~k0")

    def test_a_student_may_go_by_a_name_that_is_theirs_alone(self):
        names = pd.DataFrame({"name": ["Ada", "Bo", "Bo"]}, index=["s0", "s1", "s2"])
        log = lk.Log(quiz().answers, names)
        assert chance(log, "ada", "q1", "") == chance(log, "s0", "q1", "")
        with pytest.raises(lk.LogError, match="Query 1 gives a name that several students share"):
            chance(log, "Bo", "q1", "")

    @pytest.mark.parametrize(
        ("queries", "message"),
        [
            (pd.DataFrame({"student": ["s0"]}), 'no "question" column'),
            (queries_of(("s0", "q0", ""), (None, "q0", "")), "Query 2 has no student"),
            ([("s0", "q0")], "must be a DataFrame"),
        ],
    )
    def test_bad_queries_say_what_is_wrong(self, queries, message):
        with pytest.raises(lk.LogError, match=message):
            lk.predict(quiz(), queries)

    def test_a_table_is_not_a_log(self):
        with pytest.raises(lk.LogError, match="Make one with read_log"):
            lk.predict(quiz().answers)

    def test_an_unknown_model_is_refused(self):
        with pytest.raises(lk.ModelError, match="Choose one of: livekt"):
            lk.predict(quiz(), model="oracle")


class TestNextStep:
    def steps(self, **paths):
        """Each path is like "a+ b-": right on a, then wrong on b."""
        log = log_of(
            *(
                (student, step[0], f"skill {step[0]}", step[1] == "+")
                for student, path in paths.items()
                for step in path.split()
            )
        )
        return next_steps(log).set_index("student").loc["me"].tolist()

    def test_it_is_where_most_classmates_went(self):
        assert self.steps(me="a+", x="a+ b+", y="a- c+", z="a+ c-") == ["c", "skill c"]

    def test_the_furthest_student_gets_a_new_question_on_their_skill(self):
        assert self.steps(me="a+ b+", x="a+") == [NEW_QUESTION, "skill b"]

    def test_their_own_path_does_not_count(self):
        assert self.steps(me="a+ b+ a+ b+ a+", x="a+ c+")[0] == "c"

    @pytest.mark.parametrize(("path", "question"), [("a-", "a"), ("a+", "b")])
    def test_a_retry_is_expected_only_after_a_like_outcome(self, path, question):
        assert self.steps(me=path, x="a- a- a+ b+")[0] == question


class TestNeighbours:
    def test_they_fall_by_attention_with_their_true_effect(self):
        log = quiz()
        listed = lk.neighbours(log, "s0", "q3", k=4)
        assert len(listed) == 4
        assert listed["attention"].is_monotonic_decreasing
        for classmate, effect in listed[["student", "effect"]].to_numpy():
            without = lk.read_log(log.answers[log.answers["student"] != classmate])
            expected = chance(log, "s0", "q3", "") - chance(without, "s0", "q3", "")
            assert effect == pytest.approx(expected, abs=1e-6)

    def test_they_say_what_each_did(self):
        log = log_of(
            ("me", "a", "x", 1), ("y", "a", "x~~z", 1), ("y", "b", "x", 0), ("y", "b", "x", 1)
        )
        did = lk.neighbours(log, "me").iloc[0].drop(["attention", "effect"])
        assert did.to_dict() == {
            "student": "y",
            "question_tries": 2,
            "question_right": 1,
            "skill_tries": 3,
            "skill_right": 2,
        }

    def test_a_lone_student_has_none(self):
        listed = lk.neighbours(log_of(("me", "a", "", 1)), "me")
        assert listed.empty
        assert {"student", "attention", "effect"} <= set(listed)

    def test_an_unknown_student_has_no_next_step_to_explain(self):
        with pytest.raises(lk.LogError, match="Check the id, or name a question"):
            lk.neighbours(quiz(), "nobody")

    def test_a_model_without_attention_says_so(self):
        with pytest.raises(lk.ModelError, match="has no attention"):
            lk.neighbours(quiz(), "s0", model="percent-correct")


def test_heavy_libraries_load_only_when_used():
    script = "import sys, livekt_core.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "numba", "sklearn", "streamlit", "tabpfn", "tabicl"} & set(loaded)
