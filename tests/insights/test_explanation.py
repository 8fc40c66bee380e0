from dataclasses import replace

import pandas as pd
import pytest

import livekt_core as lk
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.explanation import (
    Influence,
    explain,
    first_to_explain,
    influence,
    verdict,
)
from livekt_core.models import load_model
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


def test_after_a_quiz_it_starts_from_the_latest_miss_and_in_a_lesson_from_the_next_step():
    classroom = Classroom(LOG, load_model())
    assert first_to_explain(classroom, "ann") == ("Their next question", None)
    assert first_to_explain(classroom, "bob") == ("Their latest miss", ("q4", "Add"))
    flawless = Classroom(log_of(run_of("di", "11")), load_model())
    assert first_to_explain(flawless, "di") == ("Their latest answer", ("q2", ""))
