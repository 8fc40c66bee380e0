from dataclasses import replace

import pandas as pd
import pytest

import livekt_core as lk
from livekt_core.insights.attention_map import attention_map
from livekt_core.insights.explanation import (
    Influence,
    agreement,
    explain,
    influence,
    line_up,
    verdict,
)
from livekt_core.models import Attention, Reading, load_model
from tests.insights.helpers import log_of, run_of

LOG = log_of(
    [
        *run_of("ann", "1010", "Add"),
        *run_of("bob", "10101", "Add"),
        *run_of("cy", "01010", "Add"),
        *run_of("di", "111", "Add"),
        ("cy", "q5", "Add", 1),
    ]
)


def asking(question, student="ann"):
    return pd.DataFrame({"student": [student], "question": [question], "skill": ["Add"]})


def test_the_shares_of_attention_add_up_and_match_the_api():
    explanation = explain(load_model().read(LOG), asking("q5"), k=1)
    listed = lk.neighbours(LOG, "ann", "q5", k=1)
    assert explanation.neighbours["student"].tolist() == listed["student"].tolist()
    assert listed[
        "attention"
    ].sum() + explanation.to_others + explanation.to_nobody == pytest.approx(1)
    assert explanation.tried_by == 2
    assert set(explanation.own_answers["student"]) == {"ann"}


def test_an_effect_is_the_chance_from_the_log_without_that_classmate():
    found = influence(load_model().read(LOG), asking("q5"), ["bob"])
    alone = LOG.without("bob").without("cy").without("di")
    assert found.without_each["bob"] == pytest.approx(
        lk.predict(LOG.without("bob"), asking("q5"))["p_correct"][0]
    )
    assert found.without_any == pytest.approx(lk.predict(alone, asking("q5"))["p_correct"][0])


def test_it_says_when_nobody_has_tried_the_question_and_when_classmates_mattered_little():
    explanation = replace(explain(load_model().read(LOG), asking("q5")), tried_by=0)
    slight = Influence({"bob": explanation.chance + 0.01}, explanation.chance - 0.01)
    assert "No classmate has tried" in verdict(explanation, slight, "q9")
    assert "little difference" in verdict(explanation, slight, "q9")
    assert "little difference" not in verdict(
        explanation, Influence({}, explanation.chance + 0.2), "q9"
    )


def test_answers_line_up_by_question_with_the_predicted_one_last():
    grid = line_up(LOG, asking("q5"), ["bob", "cy", "di"], width=2)
    assert grid.columns.tolist() == ["q3", "q4", "q5"]
    assert grid.loc["cy"].tolist() == [(0,), (1,), (0, 1)]
    assert grid.loc["ann", "q5"] == ()
    assert agreement(grid) == {"bob": (2, 2), "cy": (0, 2), "di": (1, 1)}


class OddsAndEvens(Reading):
    """Each student attends to those of the same parity, and to someone from another class."""

    def predict(self, queries):
        raise NotImplementedError

    def attention(self, queries):
        return [
            Attention(
                pd.Series(
                    0.2,
                    [
                        "outsider",
                        *(str(n) for n in range(int(student) % 2, 6, 2) if str(n) != student),
                    ],
                ),
                pd.Series(),
            )
            for student in queries["student"]
        ]


def test_the_attention_map_seats_linked_students_together():
    asked = pd.DataFrame({"question": ["q1", "q2"], "skill": ""})
    shares = attention_map(OddsAndEvens(None, LOG), list("012345"), asked)
    assert len({int(student) % 2 for student in shares.index[:3]}) == 1
    assert shares.index.equals(shares.columns)
    assert (shares.loc["0", "2"], shares.loc["0", "1"]) == (pytest.approx(0.2), 0)
